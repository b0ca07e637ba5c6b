# The part of the C front end that links Clang. It is a module, so that only a run on C pays for loading Clang.

set(module_folder ${CMAKE_INSTALL_LIBDIR}/hone)
set(module_file hone-clang-${PROJECT_VERSION}.so)
set(HONE_MODULE_PATHS "")

if(HONE_CLANG_FOUND)
  file(GLOB sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/formalisms/c/detail/clang/*.cc)
  add_library(hone_clang MODULE ${sources})
  hone_compile_options(hone_clang)
  hone_join_sources(hone_clang)
  set_target_properties(hone_clang PROPERTIES PREFIX "" SUFFIX "" OUTPUT_NAME ${module_file}
    LIBRARY_OUTPUT_DIRECTORY $<1:${PROJECT_BINARY_DIR}/${module_folder}> INSTALL_RPATH_USE_LINK_PATH ON
    CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
  # Its time goes to Clang. GCC warns of null pointers in Clang's inline functions, wrongly.
  target_compile_options(hone_clang PRIVATE -O1 $<$<CXX_COMPILER_ID:GNU>:-Wno-nonnull>
    $<$<BOOL:${HONE_WARNINGS_AS_ERRORS}>:-Werror>)
  # It holds the text of <hone/contracts.h>, so that this is found without flags.
  hone_embed(hone_clang contracts_header.inc ${PROJECT_SOURCE_DIR}/include/hone/contracts.h)
  # And that of the models of the standard library.
  set(library ${PROJECT_SOURCE_DIR}/formalisms/c/library)
  file(GLOB models CONFIGURE_DEPENDS ${library}/*.c)
  hone_embed(hone_clang library.inc ${library}/intrinsics.inc ${models})
  hone_embed(hone_clang library_header.inc ${library}/libc.inc)
  hone_embed(hone_clang assert_header.inc ${library}/assert.inc)
  target_include_directories(hone_clang PRIVATE ${HONE_INCLUDE_DIR})
  target_include_directories(hone_clang SYSTEM PRIVATE ${HONE_CLANG_ROOT}/include)
  target_compile_definitions(hone_clang PRIVATE HONE_CLANG_ROOT="${HONE_CLANG_ROOT}")
  target_precompile_headers(hone_clang PRIVATE
    <clang/AST/ASTContext.h> <clang/AST/Attr.h> <clang/AST/Expr.h> <clang/Basic/SourceManager.h>)
  target_link_libraries(hone_clang PRIVATE ${HONE_CLANG_LIBRARY} ${HONE_LLVM_LIBRARY} Threads::Threads)
  add_dependencies(hone_formalisms hone_clang)
  if(HONE_INSTALL)
    install(TARGETS hone_clang LIBRARY DESTINATION ${module_folder})
    # So that an outside program finds the module under whichever prefix it found the package.
    cmake_path(ABSOLUTE_PATH module_folder BASE_DIRECTORY "/PREFIX" OUTPUT_VARIABLE installed)
    string(REGEX REPLACE "^/PREFIX" "$<INSTALL_PREFIX>" installed ${installed})
    target_link_options(hone_formalisms INTERFACE $<INSTALL_INTERFACE:LINKER:-rpath=${installed}>)
  endif()

  file(RELATIVE_PATH beside ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR}/hone)
  cmake_path(ABSOLUTE_PATH module_folder BASE_DIRECTORY ${PROJECT_BINARY_DIR} OUTPUT_VARIABLE built)
  foreach(folder ${beside}/ "" ${CMAKE_INSTALL_FULL_LIBDIR}/hone/ ${built}/)
    string(APPEND HONE_MODULE_PATHS "R\"(${folder}${module_file})\", ")
  endforeach()
endif()

configure_file(${CMAKE_CURRENT_LIST_DIR}/front_end_paths.cc.in front_end_paths.cc @ONLY)
target_sources(hone_formalisms PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/front_end_paths.cc)
