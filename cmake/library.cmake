# Installs the library, so that find_package(cubesim) gives the target cubesim::cubesim.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

# Stages a header and all that it includes, with their includes moved below cubesim/.
set(staged_headers ${PROJECT_BINARY_DIR}/include/cubesim)
function(stage_header source name)
  get_property(seen GLOBAL PROPERTY cubesim_public_headers)
  if(name IN_LIST seen)
    return()
  endif()
  set_property(GLOBAL APPEND PROPERTY cubesim_public_headers ${name})
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${source})
  file(READ ${PROJECT_SOURCE_DIR}/${source} text)
  if(text MATCHES "#include <([^>]*[/.][^>]*)>\n")
    message(FATAL_ERROR "${source} is a public header, so it cannot include the third-party ${CMAKE_MATCH_1}")
  endif()
  string(REGEX MATCHALL "#include \"[^\"]+" includes "${text}")
  string(REPLACE "#include \"" "#include \"cubesim/" text "${text}")
  file(WRITE ${staged_headers}/${name} "${text}")
  cmake_path(GET name PARENT_PATH folder)
  install(FILES ${staged_headers}/${name} DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/cubesim/${folder} COMPONENT library)
  list(TRANSFORM includes REPLACE "#include \"" "")
  foreach(header IN LISTS includes)
    stage_header(${header} ${header})
  endforeach()
endfunction()
stage_header(api/cubesim.h cubesim.h)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/cubesim)
configure_package_config_file(cmake/cubesim-config.cmake.in cubesim-config.cmake INSTALL_DESTINATION ${package_folder}
                              PATH_VARS CMAKE_INSTALL_INCLUDEDIR CMAKE_INSTALL_LIBDIR)
write_basic_package_version_file(cubesim-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES ${PROJECT_BINARY_DIR}/cubesim-config.cmake ${PROJECT_BINARY_DIR}/cubesim-config-version.cmake
        DESTINATION ${package_folder} COMPONENT library)
install(TARGETS cubesim_sim cubesim_models COMPONENT library)
install(DIRECTORY examples DESTINATION ${CMAKE_INSTALL_DATADIR}/cubesim COMPONENT library)

# A library built with the sanitizers cannot be linked into an ordinary program.
if(CUBESIM_TESTS AND NOT CUBESIM_SANITIZE)
  enable_testing()
  add_test(NAME Library.TheExampleBuildsAndRunsAgainstAnInstall
           COMMAND ${CMAKE_COMMAND} -DBUILD=${PROJECT_BINARY_DIR} -DCOMPILER=${CMAKE_CXX_COMPILER}
                   -DGENERATOR=${CMAKE_GENERATOR} -P ${PROJECT_SOURCE_DIR}/tests/installed_example.cmake)
endif()
