if(TARGET slosh_motion)
    slosh_test(motion SOURCES motion_test.c LINK slosh_motion)
endif()
slosh_test(motion_files SOURCES file_test.c)
