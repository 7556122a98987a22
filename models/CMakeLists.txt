cubesim_layer(models)
target_link_libraries(cubesim_models PRIVATE yaml-cpp nlohmann_json::nlohmann_json fmt::fmt Boost::headers)

file(GLOB_RECURSE data_files CONFIGURE_DEPENDS *.yaml)
add_custom_command(
  OUTPUT builtin_files.cpp
  COMMAND ${CMAKE_COMMAND} -DDATA=${CMAKE_CURRENT_SOURCE_DIR} -DOUTPUT=builtin_files.cpp
          -P ${CMAKE_CURRENT_SOURCE_DIR}/input/embed_data.cmake
  DEPENDS ${data_files} input/embed_data.cmake)
target_sources(cubesim_models PRIVATE builtin_files.cpp $<TARGET_OBJECTS:ascendc_kit>)
set_source_files_properties(builtin_files.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

cubesim_always_optimise(blocks/mmad/*.cpp operators/copy/*.cpp operators/attention/*.cpp operators/vector/*.cpp
                        operators/source/record/*.cpp operators/source/replay/*.cpp)

find_library(CSV_LIBRARY csv REQUIRED)
find_library(UTF8PROC_LIBRARY utf8proc REQUIRED)
target_link_libraries(cubesim_models PRIVATE ${CSV_LIBRARY} ${UTF8PROC_LIBRARY})

# So that registering a family takes one line of operators/families.cpp.
file(GLOB family_headers CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} operators/*/*.h)
list(FILTER family_headers INCLUDE REGEX "/operator\\.h$")
list(TRANSFORM family_headers REPLACE ".+" "#include \"\\0\"\n")
string(JOIN "" family_includes ${family_headers})
file(CONFIGURE OUTPUT generated/family_headers.h CONTENT "${family_includes}")
target_include_directories(cubesim_models PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated)
