hone_library(formalisms
  GLOB *.cc c/*.cc detail/*.cc evidence/*.cc */detail/*.cc
  PUBLIC hone::core
  PRIVATE ZLIB::ZLIB pugixml::pugixml hone_external::yaml-cpp ${CMAKE_DL_LIBS}
    $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)

include(${PROJECT_SOURCE_DIR}/cmake/ClangModule.cmake)
