# A project that builds hone inside itself: from HONE_SOURCE, after fetching HONE_URL there if that is set.
cmake_minimum_required(VERSION 3.25)
project(embedded LANGUAGES CXX)
enable_testing()

set(HONE_WITH_CVC5 OFF)
if(HONE_URL)
  include(FetchContent)
  FetchContent_Declare(hone GIT_REPOSITORY ${HONE_URL} GIT_TAG main
    SOURCE_DIR ${HONE_SOURCE} BINARY_DIR ${PROJECT_BINARY_DIR}/hone)
  FetchContent_MakeAvailable(hone)
else()
  add_subdirectory(${HONE_SOURCE} hone)
endif()

get_target_property(imposed_options hone::core INTERFACE_COMPILE_OPTIONS)
if(TARGET core_test OR CMAKE_BUILD_TYPE OR imposed_options)
  message(FATAL_ERROR "hone has brought its tests or its flags into this project")
endif()

add_executable(uses_core uses_core.cc)
target_link_libraries(uses_core PRIVATE hone::core)
add_test(NAME uses_core COMMAND uses_core)
add_custom_target(programs DEPENDS uses_core)
