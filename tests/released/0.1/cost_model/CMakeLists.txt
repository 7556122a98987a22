cmake_minimum_required(VERSION 3.20)
project(cost_model LANGUAGES CXX)

find_package(cubesim 0.1 REQUIRED)
add_executable(cost_model cost_model.cpp)
target_link_libraries(cost_model PRIVATE cubesim::cubesim)
