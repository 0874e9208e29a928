# Installation and the CPack package. The programs carry their shaders and assets inside them, and
# slosh_program and protocol/ hold the rules for what they build.

if(NOT PROJECT_IS_TOP_LEVEL)
    return()
endif()

string(TOLOWER ${PROJECT_NAME} CPACK_PACKAGE_NAME)
set(manual ${CMAKE_INSTALL_DATAROOTDIR}/doc/${CPACK_PACKAGE_NAME})
set(terms LICENSE server/container/assets/README.md client/assets/README.md
          client/overlay/FONT-LICENSE.txt)

# Slim images keep no other file of a package's manual, so this one holds all the terms in full.
foreach(file ${terms})
    file(READ ${file} text)
    string(APPEND copyright "==== ${file}\n\n${text}\n")
endforeach()
file(WRITE ${PROJECT_BINARY_DIR}/copyright "${copyright}")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${terms})
install(FILES ${PROJECT_BINARY_DIR}/copyright DESTINATION ${manual})

# With the checkout's layout, so that the links between pages hold.
foreach(file ${terms} README.md protocol/README.md protocol/control.md protocol/library/slosh.h)
    get_filename_component(folder ${file} DIRECTORY)
    install(FILES ${file} DESTINATION ${manual}/${folder} OPTIONAL)
endforeach()
install(DIRECTORY docs examples DESTINATION ${manual} PATTERN __pycache__ EXCLUDE)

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
