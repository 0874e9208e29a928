if(TARGET slosh_messages)
    slosh_test(messages SOURCES test_messages.c LINK slosh_messages)
endif()
if(NOT SLOSH_SERVER)
    return()
endif()

slosh_test(net_control SOURCES test_control.c LINK slosh_net)
slosh_test(net_timing SOURCES test_timing.c LINK slosh_net)

# The server's own code around an engine that misbehaves on request.
add_executable(slosh-stand-in ${PROJECT_SOURCE_DIR}/server/net/main.c stand_in_engine.c)
add_executable(slosh-load load.c)
foreach(program slosh-stand-in slosh-load)
    target_link_libraries(${program} PRIVATE slosh_net)
    set_target_properties(${program} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
endforeach()

foreach(part service safety hand_offs water)
    slosh_pytest(net_${part} test_${part}.py)
endforeach()
