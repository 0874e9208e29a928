if(NOT TARGET slosh-client OR NOT TARGET slosh-server)
    return()
endif()

foreach(part flags connection private_server playback window)
    slosh_pytest(e2e_${part} test_${part}.py)
endforeach()
slosh_pytest(e2e_bad_server test_bad_server.py LABELS threads)
