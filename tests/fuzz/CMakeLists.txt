# One libFuzzer program for each reader. scripts/fuzz runs them.
target_compile_options(cubesim_models PRIVATE -fsanitize=fuzzer-no-link)

file(GLOB harnesses CONFIGURE_DEPENDS *_fuzzer.cpp)
foreach(harness IN LISTS harnesses)
  cmake_path(GET harness STEM name)
  add_executable(${name} ${harness})
  target_link_libraries(${name} PRIVATE cubesim_models)
  target_link_options(${name} PRIVATE -fsanitize=fuzzer)
endforeach()
