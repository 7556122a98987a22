cubesim_layer(plots)
target_link_libraries(cubesim_plots PUBLIC cubesim_models PRIVATE nlohmann_json::nlohmann_json fmt::fmt)

set(web ${CMAKE_CURRENT_SOURCE_DIR}/html/web)
set(web_assets ${CMAKE_CURRENT_BINARY_DIR}/web_assets.cpp)
file(GLOB web_sources CONFIGURE_DEPENDS ${web}/*.js ${web}/*.css)
add_custom_command(OUTPUT ${web_assets}
                   COMMAND ${CMAKE_COMMAND} -DWEB=${web} -DOUTPUT=${web_assets}
                           -P ${CMAKE_CURRENT_SOURCE_DIR}/html/embed_web.cmake
                   DEPENDS html/embed_web.cmake ${web_sources} VERBATIM)
target_sources(cubesim_plots PRIVATE ${web_assets})
set_source_files_properties(${web_assets} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
