# run.sh sets this. In other builds the targets are only compiled, so that they stay in step.
string(FIND "${SLOSH_SANITIZE}" fuzzer-no-link fuzzing)
foreach(name container frame recording client_message server_message)
    if(fuzzing EQUAL -1)
        add_library(fuzz_${name} OBJECT ${name}.c)
    else()
        add_executable(fuzz_${name} ${name}.c)
        target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
    endif()
    target_link_libraries(fuzz_${name} PRIVATE slosh_fuzz_water)
endforeach()
slosh_library(slosh_fuzz_water SOURCES water.c LINK slosh_protocol)
target_compile_definitions(fuzz_frame PRIVATE
    SAMPLE_RECORDING="${PROJECT_SOURCE_DIR}/tests/protocol/version1.slosh")
