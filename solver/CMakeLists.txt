hone_library(solver GLOB *.cc detail/*.cc arithmetic/*.cc PUBLIC hone::core)
add_subdirectory(backends)
