# Sets SLOSH_HAS_CUDA, in CMake and in C, when the CUDA back end is wanted and nvcc is found.

set(SLOSH_HAS_CUDA OFF)
if(SLOSH_SERVER AND SLOSH_CUDA)
    include(CheckLanguage)
    check_language(CUDA)
    if(CMAKE_CUDA_COMPILER)
        # Machine code for Turing to Hopper; the driver compiles the PTX for anything newer.
        set(CMAKE_CUDA_ARCHITECTURES 75-real 80-real 90 CACHE STRING "GPU generations to build for")
        set(CMAKE_CUDA_STANDARD 17)
        # With the static runtime the programs start on machines that have no driver.
        set(CMAKE_CUDA_RUNTIME_LIBRARY Static)
        enable_language(CUDA)
        set(SLOSH_HAS_CUDA ON)
        add_compile_definitions(SLOSH_HAS_CUDA)
        if(SLOSH_WERROR)
            add_compile_options("$<$<COMPILE_LANGUAGE:CUDA>:--Werror=all-warnings>")
        endif()
    endif()
endif()
