# One binary a layer, from every source in the layer's folder. A test may use any layer.

# Tests spend their time in the libraries, so their own code is not worth optimising.
function(hone_test_options target)
  hone_compile_options(${target})
  target_compile_options(${target} PRIVATE -O0)
endfunction()

file(GLOB support_sources CONFIGURE_DEPENDS support/*.cc)
add_library(hone_test_support STATIC ${support_sources})
hone_test_options(hone_test_support)
hone_join_sources(hone_test_support)
target_link_libraries(hone_test_support PUBLIC hone::checkers hone::property hone::testing
  GTest::gmock GTest::gtest_main rapidcheck nlohmann_json::nlohmann_json)
set_source_files_properties(support/workbench.cc PROPERTIES COMPILE_DEFINITIONS HONE_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_precompile_headers(hone_test_support PRIVATE ${HONE_COMMON_HEADERS} <gmock/gmock.h> <gtest/gtest.h>)

foreach(layer ${HONE_LAYERS})
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${layer}/*.cc)
  add_executable(${layer}_test ${sources})
  hone_test_options(${layer}_test)
  hone_join_sources(${layer}_test)
  target_link_libraries(${layer}_test PRIVATE hone_test_support)
  target_precompile_headers(${layer}_test REUSE_FROM hone_test_support)
  target_compile_definitions(${layer}_test PRIVATE HONE_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
    HONE_BINARY="${PROJECT_BINARY_DIR}/bin/hone")
  add_test(NAME ${layer} COMMAND ${layer}_test --gtest_brief=1)
endforeach()
add_dependencies(checkers_test hone_program)

add_library(hone_fuzz_targets STATIC fuzz/targets.cc)
hone_compile_options(hone_fuzz_targets)
target_link_libraries(hone_fuzz_targets PUBLIC hone::checkers)
target_compile_definitions(hone_fuzz_targets PRIVATE HONE_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_link_libraries(checkers_test PRIVATE hone_fuzz_targets)

add_executable(hone_fuzz EXCLUDE_FROM_ALL fuzz/entry.cc)
hone_compile_options(hone_fuzz)
target_link_libraries(hone_fuzz PRIVATE hone_fuzz_targets)
target_link_options(hone_fuzz PRIVATE -fsanitize=fuzzer)
# libFuzzer's coverage, for the libraries that read input. It would only slow the engines down.
# With -fsanitize=fuzzer-no-link, they could not share a precompiled header with the others.
if(HONE_SANITIZE MATCHES address AND CMAKE_CXX_COMPILER_ID STREQUAL Clang)
  foreach(library core formalisms certifier)
    target_compile_options(hone_${library} PRIVATE -fsanitize-coverage=inline-8bit-counters,pc-table,trace-cmp)
  endforeach()
endif()

add_executable(threads_test threads/threads_test.cc)
hone_test_options(threads_test)
target_link_libraries(threads_test PRIVATE hone::checkers GTest::gtest_main)
target_compile_definitions(threads_test PRIVATE HONE_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
add_test(NAME threads COMMAND threads_test --gtest_brief=1)

add_test(NAME compile_errors COMMAND python3 -B ${CMAKE_CURRENT_SOURCE_DIR}/compile_errors/expect_errors.py
  ${CMAKE_CURRENT_SOURCE_DIR}/compile_errors/near_misses.cxx ${CMAKE_CXX_COMPILER} -std=c++20
  $<$<STREQUAL:${CMAKE_CXX_COMPILER_ID},Clang>:-ferror-limit=0> "-I$<JOIN:$<TARGET_PROPERTY:hone_analysis,INCLUDE_DIRECTORIES>,;-I>"
  COMMAND_EXPAND_LISTS)

add_executable(random_verdicts EXCLUDE_FROM_ALL faults/verdicts.cc)
hone_test_options(random_verdicts)
target_link_libraries(random_verdicts PRIVATE hone_test_support)
add_test(NAME places_of_faults COMMAND python3 -B ${CMAKE_CURRENT_SOURCE_DIR}/faults/seed.py --check)
set_tests_properties(places_of_faults PROPERTIES ENVIRONMENT PYTHONPATH=${PROJECT_SOURCE_DIR}/scripts/lib)
