hone_library(formalisms
  GLOB *.cc c/*.cc detail/*.cc evidence/*.cc */detail/*.cc
  PUBLIC hone::core
  PRIVATE ZLIB::ZLIB pugixml::pugixml $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)
