find_package(GTest REQUIRED)
include(GoogleTest)

# The tests' own code runs for less time than the optimiser would take.
add_compile_options($<$<CONFIG:Release>:-O1>)

file(GLOB support_sources CONFIGURE_DEPENDS support/*.cpp)
add_library(test_support STATIC ${support_sources})
target_link_libraries(test_support PUBLIC cubesim_sim cubesim_plots GTest::gmock nlohmann_json::nlohmann_json fmt::fmt)
set(program $<TARGET_FILE:cubesim>)
if(CMAKE_CROSSCOMPILING_EMULATOR)
  # The tests' shell cannot start a program for another processor by itself.
  list(JOIN CMAKE_CROSSCOMPILING_EMULATOR "' '" emulator)
  file(GENERATE OUTPUT ${PROJECT_BINARY_DIR}/emulated/cubesim CONTENT "#!/bin/sh\nexec '${emulator}' '${program}' \"$@\"\n"
       FILE_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE)
  set(program ${PROJECT_BINARY_DIR}/emulated/cubesim)
endif()
target_compile_definitions(test_support PRIVATE CUBESIM_SOURCE_DIR="${PROJECT_SOURCE_DIR}" CUBESIM_BINARY="${program}")
set_source_files_properties(support/request_oracle.cpp PROPERTIES COMPILE_OPTIONS -O2)

# One executable for each folder that holds tests: tests/sim/memory becomes sim_memory_test.
file(GLOB_RECURSE test_files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *_test.cpp)
list(TRANSFORM test_files REPLACE "/[^/]*$" "" OUTPUT_VARIABLE test_folders)
list(REMOVE_DUPLICATES test_folders)
foreach(folder IN LISTS test_folders)
  string(REPLACE "/" "_" name "${folder}_test")
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  add_executable(${name} ${sources})
  target_link_libraries(${name} PRIVATE test_support GTest::gmock_main)
  if(folder MATCHES "^api")
    target_link_libraries(${name} PRIVATE cubesim_api)
  elseif(folder MATCHES "^cli")
    target_link_libraries(${name} PRIVATE cubesim_cli)
    add_dependencies(${name} cubesim)
  endif()
  gtest_discover_tests(${name} DISCOVERY_MODE PRE_TEST)
endforeach()

find_package(benchmark REQUIRED)
add_executable(cubesim_benchmark benchmarks/benchmarks.cpp benchmarks/process_cost.cpp)
target_link_libraries(cubesim_benchmark PRIVATE test_support benchmark::benchmark)
add_dependencies(cubesim_benchmark cubesim)

add_test(NAME ReportsSlow.OpenInChromium COMMAND node ${CMAKE_CURRENT_SOURCE_DIR}/browser/reports_test.js ${program})

if(CUBESIM_SANITIZE AND CMAKE_CXX_COMPILER_ID MATCHES "Clang")
  add_subdirectory(fuzz)
endif()
