slosh_library(slosh_test_sample SOURCES sample.c LINK slosh_test_shapes slosh_protocol)
slosh_test(codec SOURCES test_codec.c LINK slosh_test_sample)
slosh_test(recording SOURCES test_recording.c LINK slosh_test_sample slosh)
target_compile_definitions(test_recording PRIVATE
    VERSION_1_FILE="${CMAKE_CURRENT_SOURCE_DIR}/version1.slosh")

add_executable(frame_to_obj ${PROJECT_SOURCE_DIR}/examples/frame_to_obj.c)
target_link_libraries(frame_to_obj PRIVATE Slosh::slosh)
set_target_properties(frame_to_obj PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

slosh_pytest(python_client test_python_client.py)
slosh_pytest(installed_library test_installed_library.py LABELS slow)
