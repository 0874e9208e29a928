# The settings that every Slosh target shares, and the functions that declare one.

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)

set(c_flags -Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wvla -fno-math-errno)
if(SLOSH_WERROR)
    list(APPEND c_flags -Werror)
endif()
if(SLOSH_SANITIZE)
    # More optimisation or debugging information doubles the compile time, and runs no faster.
    list(APPEND c_flags -fsanitize=${SLOSH_SANITIZE} -fno-sanitize-recover=all -O1 -g1 -UNDEBUG)
    add_link_options(-fsanitize=${SLOSH_SANITIZE})
endif()
add_compile_options("$<$<COMPILE_LANGUAGE:C>:${c_flags}>")
add_compile_definitions(_GNU_SOURCE SLOSH_VERSION="${PROJECT_VERSION}")
include_directories(${PROJECT_SOURCE_DIR})

# slosh_library(NAME SOURCES a.c ... LINK target ...): an internal static library.
function(slosh_library name)
    cmake_parse_arguments(ARG "" "" "SOURCES;LINK" ${ARGN})
    add_library(${name} STATIC ${ARG_SOURCES})
    target_link_libraries(${name} PUBLIC ${ARG_LINK})
endfunction()

# slosh_program(NAME SOURCES a.c ... LINK target ...): an installed program, built into bin/.
function(slosh_program name)
    cmake_parse_arguments(ARG "" "" "SOURCES;LINK" ${ARGN})
    add_executable(${name} ${ARG_SOURCES})
    target_link_libraries(${name} PRIVATE ${ARG_LINK})
    set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
    install(TARGETS ${name})
endfunction()

# slosh_embed(TARGET SYMBOL FILE): links FILE's bytes into TARGET, followed by a NUL that the size
# leaves out, as `const unsigned char SYMBOL[]` and `const size_t SYMBOL_size`.
function(slosh_embed target symbol file)
    get_filename_component(input ${file} ABSOLUTE)
    set(output ${CMAKE_CURRENT_BINARY_DIR}/embedded_${symbol}.c)
    set(script ${PROJECT_SOURCE_DIR}/cmake/Embed.cmake)
    add_custom_command(OUTPUT ${output} DEPENDS ${input} ${script} VERBATIM
        COMMAND ${CMAKE_COMMAND} -DINPUT=${input} -DOUTPUT=${output} -DSYMBOL=${symbol} -P ${script})
    target_sources(${target} PRIVATE ${output})
endfunction()
