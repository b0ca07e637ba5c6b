cmake_minimum_required(VERSION 3.25)
project(check_model LANGUAGES CXX)

find_package(hone 0.1 REQUIRED)

add_executable(check_model check_model.cc)
target_link_libraries(check_model PRIVATE hone::checkers)

enable_testing()
add_test(NAME check_model COMMAND check_model ${CMAKE_CURRENT_SOURCE_DIR}/../models/counter.cfa)
