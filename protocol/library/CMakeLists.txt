# The installed library. It is shared, so that the internal names, which have no prefix, stay hidden.
add_library(slosh SHARED slosh.c)
add_library(Slosh::slosh ALIAS slosh)
target_link_libraries(slosh PRIVATE slosh_protocol)
target_include_directories(slosh INTERFACE $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}>)
set_target_properties(slosh PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION 0 PUBLIC_HEADER slosh.h)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/Slosh)
install(TARGETS slosh EXPORT Slosh INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(EXPORT Slosh NAMESPACE Slosh:: FILE SloshConfig.cmake DESTINATION ${package_folder})

include(CMakePackageConfigHelpers)
write_basic_package_version_file(SloshConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/SloshConfigVersion.cmake DESTINATION ${package_folder})

# Its paths start from the file's own folder, so they hold under any prefix given at install time.
file(RELATIVE_PATH prefix_from_pkgconfig ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig
     ${CMAKE_INSTALL_PREFIX})
file(RELATIVE_PATH libdir_from_prefix ${CMAKE_INSTALL_PREFIX} ${CMAKE_INSTALL_FULL_LIBDIR})
file(RELATIVE_PATH includedir_from_prefix ${CMAKE_INSTALL_PREFIX} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(slosh.pc.in slosh.pc @ONLY)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/slosh.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
