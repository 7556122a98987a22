# What `cmake --install` installs, and the Debian package that `cpack` makes of it.
include(GNUInstallDirs)

install(TARGETS cubesim)
install(DIRECTORY scenarios DESTINATION ${CMAKE_INSTALL_DATADIR}/cubesim)
install(FILES docs/scenario.schema.json DESTINATION ${CMAKE_INSTALL_DATADIR}/cubesim)
install(DIRECTORY docs DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(FILES README.md DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(FILES LICENSE DESTINATION ${CMAKE_INSTALL_DOCDIR} RENAME copyright)

# The program describes itself, so these cannot drift from its options.
function(install_self_description flag name destination)
  set(file ${PROJECT_BINARY_DIR}/cubesim.${flag})
  install(CODE "execute_process(COMMAND \"$<TARGET_FILE:cubesim>\" --${flag} OUTPUT_FILE \"${file}\"
                                COMMAND_ERROR_IS_FATAL ANY)")
  install(FILES ${file} DESTINATION ${destination} RENAME ${name})
endfunction()
install_self_description(man cubesim.1 ${CMAKE_INSTALL_MANDIR}/man1)
install_self_description(completion cubesim ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The cubesim maintainers")
set(CPACK_PACKAGE_DESCRIPTION "From a few lines of YAML, cubesim predicts how long a kernel takes, what limits it,
and what an optimisation would change.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "g++")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "bash-completion, clang, parallel")
include(CPack)
