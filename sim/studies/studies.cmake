# NLopt solves the steps of a fit, and Eigen gives its uncertainties.
pkg_check_modules(NLopt REQUIRED IMPORTED_TARGET GLOBAL nlopt)
pkg_check_modules(Eigen REQUIRED eigen3)
target_link_libraries(cubesim_sim PRIVATE PkgConfig::NLopt)
target_include_directories(cubesim_sim SYSTEM PRIVATE ${Eigen_INCLUDE_DIRS})

# The record of the validation is built in.
file(GLOB record_files CONFIGURE_DEPENDS trust/data/*.txt)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${record_files})
foreach(record_file IN LISTS record_files)
  file(READ ${record_file} text)
  string(APPEND validated_text "${text}")
endforeach()
file(CONFIGURE OUTPUT generated/validated_text.h @ONLY CONTENT
     "#pragma once\nnamespace cubesim {\ninline constexpr const char* kValidatedText = R\"(@validated_text@)\";\n}\n")
target_include_directories(cubesim_sim PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated)
