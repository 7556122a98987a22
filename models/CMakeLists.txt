cubesim_layer(models)
target_link_libraries(cubesim_models PRIVATE yaml-cpp fmt::fmt Boost::headers)
