cubesim_layer(sim)
target_link_libraries(cubesim_sim PUBLIC cubesim_models PRIVATE PkgConfig::SimGrid nlohmann_json::nlohmann_json fmt::fmt Boost::headers)

# The tests replay billions of cycles, so the machine is optimised in every build type.
file(GLOB_RECURSE hot_sources CONFIGURE_DEPENDS machine/*.cpp memory/*.cpp)
set_source_files_properties(${hot_sources} PROPERTIES COMPILE_OPTIONS "-O2;-fno-tree-vectorize")

include(studies/studies.cmake)
