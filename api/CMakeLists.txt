cubesim_layer(api)
target_link_libraries(cubesim_api PRIVATE cubesim_sim cubesim_plots fmt::fmt)
target_include_directories(cubesim_api PUBLIC . released)
target_compile_definitions(cubesim_api PRIVATE CUBESIM_BUILDING_ADAPTERS)
