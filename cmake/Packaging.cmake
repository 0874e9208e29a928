# Installation and the CPack package. The programs carry their shaders and assets inside them, and
# slosh_program and protocol/ hold the rules for what they build.

if(NOT PROJECT_IS_TOP_LEVEL)
    return()
endif()

string(TOLOWER ${PROJECT_NAME} CPACK_PACKAGE_NAME)
set(manual ${CMAKE_INSTALL_DATAROOTDIR}/doc/${CPACK_PACKAGE_NAME})
install(FILES LICENSE DESTINATION ${manual} RENAME copyright)
# With the checkout's layout, so that the links between pages hold.
install(FILES LICENSE README.md DESTINATION ${manual} OPTIONAL)
install(DIRECTORY docs DESTINATION ${manual})
install(DIRECTORY protocol DESTINATION ${manual} FILES_MATCHING PATTERN "*.md")

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The Slosh project")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY ${PROJECT_DESCRIPTION})
set(CPACK_PACKAGE_DESCRIPTION "slosh-server simulates the water and streams its surface, slosh-client
shakes and draws it, and slosh-sim measures it with no network.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
if(SLOSH_CLIENT)
    # The client loads these as it runs, where dpkg-shlibdeps cannot see them.
    set(CPACK_DEBIAN_PACKAGE_DEPENDS "libgl1, libegl1")
    set(CPACK_DEBIAN_PACKAGE_RECOMMENDS libgl1-mesa-dri)
endif()
include(CPack)
