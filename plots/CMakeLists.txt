cubesim_layer(plots)
target_link_libraries(cubesim_plots PUBLIC cubesim_models PRIVATE nlohmann_json::nlohmann_json fmt::fmt)
