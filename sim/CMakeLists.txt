cubesim_layer(sim)
target_link_libraries(cubesim_sim PUBLIC cubesim_models PRIVATE PkgConfig::SimGrid nlohmann_json::nlohmann_json fmt::fmt Boost::headers)

cubesim_always_optimise(machine/*.cpp memory/*.cpp)
# Vectorised copies of freshly written pairs stall the processor.
target_compile_options(cubesim_sim PRIVATE -fno-tree-vectorize $<$<CONFIG:Release>:-O2>)

include(studies/studies.cmake)
