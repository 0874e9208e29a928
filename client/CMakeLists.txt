if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/render/CMakeLists.txt)
    add_subdirectory(render)
endif()
