cmake_minimum_required(VERSION 3.25)
project(parity_domain LANGUAGES CXX)

find_package(hone 0.1 REQUIRED)

add_executable(parity_domain parity_domain.cc)
target_link_libraries(parity_domain PRIVATE hone::checkers hone::testing)
