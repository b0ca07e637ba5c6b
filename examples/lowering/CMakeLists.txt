cmake_minimum_required(VERSION 3.25)
project(lowering LANGUAGES CXX)

find_package(hone 0.1 REQUIRED)

add_executable(lowering lowering.cc)
target_link_libraries(lowering PRIVATE hone::checkers)
