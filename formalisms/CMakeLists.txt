hone_library(formalisms
  GLOB *.cc */*.cc */detail/*.cc c/detail/memory/*.cc c/detail/threads/*.cc
  PUBLIC hone::core
  PRIVATE absl::str_format ZLIB::ZLIB pugixml::pugixml hone_external::yaml-cpp hone_external::md ${CMAKE_DL_LIBS}
    $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)

include(${PROJECT_SOURCE_DIR}/cmake/ClangModule.cmake)
set_source_files_properties(c/witness.cc PROPERTIES COMPILE_DEFINITIONS HONE_VERSION="${PROJECT_VERSION}")
