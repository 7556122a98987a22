cubesim_layer(models)
target_link_libraries(cubesim_models PRIVATE yaml-cpp nlohmann_json::nlohmann_json fmt::fmt Boost::headers)

file(GLOB_RECURSE chip_data CONFIGURE_DEPENDS chip/data/*.yaml)
add_custom_command(
  OUTPUT builtin_files.cpp
  COMMAND ${CMAKE_COMMAND} -DDATA=${CMAKE_CURRENT_SOURCE_DIR}/chip/data -DOUTPUT=builtin_files.cpp
          -P ${CMAKE_CURRENT_SOURCE_DIR}/chip/embed_data.cmake
  DEPENDS ${chip_data} chip/embed_data.cmake)
target_sources(cubesim_models PRIVATE builtin_files.cpp)
set_source_files_properties(builtin_files.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

cubesim_always_optimise(blocks/mmad/*.cpp operators/matmul/templates/*.cpp operators/copy/*.cpp)

find_library(CSV_LIBRARY csv REQUIRED)
find_library(UTF8PROC_LIBRARY utf8proc REQUIRED)
target_link_libraries(cubesim_models PRIVATE ${CSV_LIBRARY} ${UTF8PROC_LIBRARY})
