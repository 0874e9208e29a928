if(NOT TARGET slosh_render)
    return()
endif()

# One program, because compiling the shaders for the software rasteriser is most of the cost.
slosh_test(render SOURCES rig.c test_optics.c test_renderer.c LINK slosh_render slosh_offscreen)
slosh_test(environment SOURCES test_environment.c LINK slosh_render)
