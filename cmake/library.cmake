# Installs the library, so that find_package(cubesim) gives the target cubesim::cubesim.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

install(DIRECTORY api/cubesim api/released/cubesim DESTINATION ${CMAKE_INSTALL_INCLUDEDIR} COMPONENT library
        REGEX "/(errors|units)\\.h$" EXCLUDE)
install(FILES models/base/errors.h models/base/units.h DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/cubesim/models
        COMPONENT library)

# In the order of the names in cubesim-config.cmake.in.
set(library_folders ${pkgcfg_lib_SimGrid_simgrid} ${yaml-cpp_DIR} ${fmt_DIR} ${CSV_LIBRARY} ${UTF8PROC_LIBRARY}
                    ${pkgcfg_lib_NLopt_nlopt})
list(TRANSFORM library_folders REPLACE "(/cmake)?/[^/]+$" "")
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/cubesim)
configure_package_config_file(cmake/cubesim-config.cmake.in cubesim-config.cmake INSTALL_DESTINATION ${package_folder}
                              PATH_VARS CMAKE_INSTALL_INCLUDEDIR CMAKE_INSTALL_LIBDIR)
write_basic_package_version_file(cubesim-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${PROJECT_BINARY_DIR}/cubesim-config.cmake ${PROJECT_BINARY_DIR}/cubesim-config-version.cmake
        DESTINATION ${package_folder} COMPONENT library)
install(TARGETS cubesim_api cubesim_sim cubesim_plots cubesim_models COMPONENT library)
install(DIRECTORY examples DESTINATION ${CMAKE_INSTALL_DATADIR}/cubesim COMPONENT library)

# A library built with the sanitizers cannot be linked into an ordinary program, nor can one for another processor.
if(CUBESIM_TESTS AND NOT CUBESIM_SANITIZE AND NOT CMAKE_CROSSCOMPILING)
  add_test(NAME Library.ExamplesOfThisAndTheFirstReleaseRunAgainstAnInstall
           COMMAND ${CMAKE_COMMAND} -DBUILD=${PROJECT_BINARY_DIR} -DCOMPILER=${CMAKE_CXX_COMPILER}
                   -DGENERATOR=${CMAKE_GENERATOR} -P ${PROJECT_SOURCE_DIR}/tests/installed_example.cmake)
endif()
