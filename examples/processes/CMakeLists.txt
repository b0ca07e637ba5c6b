cmake_minimum_required(VERSION 3.25)
project(processes LANGUAGES CXX)

find_package(hone 0.1 REQUIRED)

add_executable(processes processes.cc)
target_link_libraries(processes PRIVATE hone::analysis hone::backends hone::certifier hone::formalisms)
