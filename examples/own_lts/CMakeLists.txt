cmake_minimum_required(VERSION 3.25)
project(own_lts LANGUAGES CXX)

find_package(hone 0.1 REQUIRED)

add_executable(own_lts own_lts.cc)
target_link_libraries(own_lts PRIVATE hone::checkers)
