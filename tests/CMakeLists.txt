# One binary a layer, from every source in the layer's folder.

# Tests spend their time in the libraries, so their own code is not worth optimising.
function(hone_test_options target)
  hone_compile_options(${target})
  target_compile_options(${target} PRIVATE -O0)
endfunction()

file(GLOB support_sources CONFIGURE_DEPENDS support/*.cc)
add_library(hone_test_support STATIC ${support_sources})
hone_test_options(hone_test_support)
target_link_libraries(hone_test_support PUBLIC hone::core GTest::gmock GTest::gtest_main rapidcheck)
target_precompile_headers(hone_test_support PRIVATE ${HONE_COMMON_HEADERS} <gmock/gmock.h> <gtest/gtest.h>)

function(hone_layer_test layer)
  foreach(library ${ARGN})
    if(NOT TARGET ${library})
      return()
    endif()
  endforeach()
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${layer}/*.cc)
  if(NOT sources)
    return()
  endif()
  add_executable(${layer}_test ${sources})
  hone_test_options(${layer}_test)
  target_link_libraries(${layer}_test PRIVATE hone_test_support ${ARGN})
  target_precompile_headers(${layer}_test REUSE_FROM hone_test_support)
  target_compile_definitions(${layer}_test PRIVATE HONE_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
    HONE_BINARY="${PROJECT_BINARY_DIR}/bin/hone")
  add_test(NAME ${layer} COMMAND ${layer}_test --gtest_brief=1)
endfunction()

hone_layer_test(core hone::core)
hone_layer_test(solver hone::backends)
hone_layer_test(formalisms hone::formalisms)
hone_layer_test(analysis hone::analysis hone::checkers)
hone_layer_test(checkers hone::checkers)
