hone_library(solver GLOB *.cc detail/*.cc PUBLIC hone::core)
add_subdirectory(backends)
