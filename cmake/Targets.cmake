# The functions that declare hone's own targets.

include(GNUInstallDirs)

# Headers sit beside their sources but are included as "hone/<layer>/...", here as after installation.
set(HONE_INCLUDE_DIR ${PROJECT_BINARY_DIR}/include)
file(MAKE_DIRECTORY ${HONE_INCLUDE_DIR}/hone)
foreach(layer ${HONE_LAYERS} tests)
  file(CREATE_LINK ${PROJECT_SOURCE_DIR}/${layer} ${HONE_INCLUDE_DIR}/hone/${layer} SYMBOLIC)
endforeach()
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/include/hone/contracts.h ${HONE_INCLUDE_DIR}/hone/contracts.h SYMBOLIC)

set(HONE_COMMON_HEADERS
  <algorithm> <chrono> <functional> <map> <memory> <optional> <span> <string> <variant> <vector>
  <absl/container/flat_hash_map.h> <absl/container/flat_hash_set.h> <absl/strings/str_cat.h>)

function(hone_compile_options target)
  target_compile_features(${target} PUBLIC cxx_std_20)
  set_target_properties(${target} PROPERTIES CXX_EXTENSIONS OFF POSITION_INDEPENDENT_CODE ON)
  # CMake would give an executable -fPIE, which cannot use a header precompiled for a library.
  target_compile_options(${target} PRIVATE $<$<STREQUAL:$<TARGET_PROPERTY:TYPE>,EXECUTABLE>:-fPIC>)
  # Without this, -fPIC stops GCC from inlining any function that other files can see.
  target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-fno-semantic-interposition>)
  # GCC 12 can leave a function's cold part empty. lld 14 then loses the next one's unwind entry, and a throw aborts.
  target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-fno-reorder-blocks-and-partition>)
  # GCC 12 reports false positives inside the standard library for the last three.
  target_compile_options(${target} PRIVATE -Wall -Wextra -Wpedantic -Wno-missing-field-initializers
    $<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized -Wno-restrict -Wno-free-nonheap-object>)
endfunction()

# Compiles a folder's sources a few at a time. Most of the time for a file goes to templates that its neighbours need too.
function(hone_join_sources target)
  set(most_in_a_group 9)
  get_target_property(sources ${target} SOURCES)
  foreach(source ${sources})
    cmake_path(GET source PARENT_PATH folder)
    file(RELATIVE_PATH folder ${PROJECT_SOURCE_DIR} ${folder})
    string(MAKE_C_IDENTIFIER ${folder} folder)
    if(NOT DEFINED seen_in_${folder})
      set(seen_in_${folder} 0)
    endif()
    math(EXPR group "${seen_in_${folder}} / ${most_in_a_group}")
    math(EXPR seen_in_${folder} "${seen_in_${folder}} + 1")
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${folder}_${group})
  endforeach()
  set_target_properties(${target} PROPERTIES UNITY_BUILD ${HONE_JOIN_SOURCES} UNITY_BUILD_MODE GROUP)
  # GCC takes an included source for a header, in which a member of a file's own type would be a fault.
  target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)
endfunction()

# hone_library(<name> [FOLDERS <folders>...] [GLOB <patterns>...] [PUBLIC <targets>...] [PRIVATE <targets>...]) makes
# hone::<name>, from every source below the folders and those that match.
function(hone_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "FOLDERS;GLOB;PUBLIC;PRIVATE")
  list(TRANSFORM arg_FOLDERS PREPEND ${CMAKE_CURRENT_SOURCE_DIR}/)
  list(TRANSFORM arg_FOLDERS APPEND /*.cc)
  list(TRANSFORM arg_FOLDERS REPLACE "/\\./" /)
  set(sources "")
  if(arg_FOLDERS)
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${arg_FOLDERS})
  endif()
  if(arg_GLOB)
    file(GLOB matching CONFIGURE_DEPENDS ${arg_GLOB})
    list(APPEND sources ${matching})
  endif()
  add_library(hone_${name} STATIC ${sources})
  add_library(hone::${name} ALIAS hone_${name})
  set_target_properties(hone_${name} PROPERTIES EXPORT_NAME ${name})
  hone_compile_options(hone_${name})
  hone_join_sources(hone_${name})
  target_compile_options(hone_${name} PRIVATE $<$<BOOL:${HONE_WARNINGS_AS_ERRORS}>:-Werror>)
  target_include_directories(hone_${name} PUBLIC
    $<BUILD_INTERFACE:${HONE_INCLUDE_DIR}> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
  target_link_libraries(hone_${name} PUBLIC ${arg_PUBLIC} PRIVATE ${arg_PRIVATE})
  # Boost::headers defines this for core, and a precompiled header serves only those who agree with its macros.
  target_compile_definitions(hone_${name} PRIVATE BOOST_ALL_NO_LIB)
  if(name STREQUAL core)
    target_precompile_headers(hone_core PRIVATE ${HONE_COMMON_HEADERS})
  else()
    target_precompile_headers(hone_${name} REUSE_FROM hone_core)
  endif()
  set_property(GLOBAL APPEND PROPERTY HONE_LIBRARIES hone_${name})
endfunction()

# hone_program(<name> GLOB <patterns>... PRIVATE <targets>...) makes bin/<name>, installed as hone::<name>.
function(hone_program name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "GLOB;PRIVATE")
  file(GLOB sources CONFIGURE_DEPENDS ${arg_GLOB})
  add_executable(${name}_program ${sources})
  add_executable(hone::${name} ALIAS ${name}_program)
  set_target_properties(${name}_program PROPERTIES OUTPUT_NAME ${name} EXPORT_NAME ${name}
    RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin INSTALL_RPATH_USE_LINK_PATH ON)
  hone_compile_options(${name}_program)
  hone_join_sources(${name}_program)
  target_compile_options(${name}_program PRIVATE $<$<BOOL:${HONE_WARNINGS_AS_ERRORS}>:-Werror>)
  target_link_libraries(${name}_program PRIVATE ${arg_PRIVATE})
  target_precompile_headers(${name}_program PRIVATE ${HONE_COMMON_HEADERS} <filesystem>)
  set_property(GLOBAL APPEND PROPERTY HONE_PROGRAMS ${name}_program)
endfunction()

# hone_embed(<target> <name> <files>...) lets the target include <name>, which is the files' text as a literal.
function(hone_embed target name)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${ARGN})
  set(text "")
  foreach(file ${ARGN})
    file(READ ${file} part)
    string(APPEND text "${part}")
  endforeach()
  file(CONFIGURE OUTPUT ${name} CONTENT "R\"embedded(@text@)embedded\"\n" @ONLY)
  target_include_directories(${target} PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
endfunction()
