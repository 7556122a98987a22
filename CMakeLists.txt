cmake_minimum_required(VERSION 3.22)
project(cubesim VERSION 0.1.0 LANGUAGES CXX
        DESCRIPTION "Performance simulator of kernels on Ascend NPUs")

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

option(CUBESIM_TESTS "Build the tests and the benchmark" ON)
option(CUBESIM_PYTHON "Build the Python package, in the folder python of the build" OFF)
option(CUBESIM_SANITIZE "Build with ASan and UBSan, and with Clang also the fuzzers" OFF)
option(CUBESIM_WERROR "Treat warnings as errors" OFF)
# Designated initialisers leave fields to their defaults on purpose. Fused multiply-adds would make results differ
# between processors.
add_compile_options(-Wall -Wextra -Wshadow -Wno-missing-field-initializers -ffp-contract=off
                    $<$<BOOL:${CUBESIM_WERROR}>:-Werror>)
if(CMAKE_BUILD_TYPE STREQUAL "Release" AND CMAKE_CXX_COMPILER_ID STREQUAL "GNU"
   AND CMAKE_CXX_COMPILER_VERSION VERSION_GREATER_EQUAL 11)
  # GCC 12's optimiser raises these inside std::string, std::vector and std::optional. The sanitizers check the same.
  add_compile_options(-Wno-restrict -Wno-error=maybe-uninitialized -Wno-error=stringop-overflow
                      -Wno-error=stringop-overread -Wno-error=array-bounds)
endif()

if(CUBESIM_SANITIZE)
  set(sanitizers -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all)
  add_compile_options(${sanitizers} -g1 -fno-omit-frame-pointer)
  add_link_options(${sanitizers})
  add_compile_definitions(_GLIBCXX_ASSERTIONS)
endif()

if(CUBESIM_PYTHON)
  # The extension module links the same objects as the program, which is no slower for it.
  set(CMAKE_POSITION_INDEPENDENT_CODE ON)
  add_compile_options(-fno-semantic-interposition)
endif()

# Most of a build's time goes on parsing the same headers, so the builds that start from nothing join their files.
if(NOT DEFINED CMAKE_UNITY_BUILD AND (CMAKE_BUILD_TYPE STREQUAL "Release" OR CUBESIM_SANITIZE))
  set(CMAKE_UNITY_BUILD ON)
endif()
set(CMAKE_UNITY_BUILD_BATCH_SIZE 24)

set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)  # What is installed must still find a library in a prefix of its own.
find_package(PkgConfig REQUIRED)
pkg_check_modules(SimGrid REQUIRED IMPORTED_TARGET simgrid)
find_package(Boost 1.74 CONFIG REQUIRED COMPONENTS program_options)
find_package(yaml-cpp REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(fmt REQUIRED)

# Each folder is a target made of every source file below it, so a wrong dependency fails to link.
function(cubesim_layer name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
  list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
  add_library(cubesim_${name} STATIC ${sources})
  target_include_directories(cubesim_${name} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>)
endfunction()

# The tests replay billions of cycles, so these files are optimised in every build type. A file with options of its own
# is left out of a unity build, so there the whole layer gets them.
function(cubesim_always_optimise)
  if(CUBESIM_SANITIZE)
    cmake_path(GET CMAKE_CURRENT_SOURCE_DIR FILENAME layer)
    target_compile_options(cubesim_${layer} PRIVATE -O1)
  elseif(NOT CMAKE_BUILD_TYPE STREQUAL "Release")
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${ARGN})
    set_source_files_properties(${sources} PROPERTIES COMPILE_OPTIONS -O2)
  endif()
endfunction()

enable_testing()
add_subdirectory(ascendc)
add_subdirectory(models)
add_subdirectory(sim)
add_subdirectory(plots)
add_subdirectory(api)
add_subdirectory(cli)
if(CUBESIM_PYTHON)
  add_subdirectory(python)
endif()
include(cmake/library.cmake)
include(cmake/package.cmake)
if(CUBESIM_TESTS)
  add_subdirectory(tests)
endif()
