cmake_minimum_required(VERSION 3.25)
project(custom_refiner LANGUAGES CXX)

find_package(hone 0.1 REQUIRED)

add_executable(custom_refiner custom_refiner.cc)
target_link_libraries(custom_refiner PRIVATE hone::checkers)
