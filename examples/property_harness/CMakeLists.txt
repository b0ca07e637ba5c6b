cmake_minimum_required(VERSION 3.25)
project(property_harness LANGUAGES CXX)

find_package(hone 0.1 REQUIRED)

add_executable(property_harness property_harness.cc)
target_link_libraries(property_harness PRIVATE hone::property)
