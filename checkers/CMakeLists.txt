hone_library(certifier GLOB certifier/*.cc certifier/detail/*.cc PUBLIC hone::solver)
hone_library(enumerator GLOB enumerator/*.cc PUBLIC hone::core)
hone_library(covering GLOB covering/*.cc covering/detail/*.cc PUBLIC hone::core)
hone_library(checkers GLOB *.cc detail/*.cc sysml/*.cc sysml/detail/*.cc
  PUBLIC hone::analysis hone::backends hone::certifier hone::covering hone::enumerator hone::formalisms)
hone_library(testing GLOB testing/*.cc testing/detail/*.cc PUBLIC hone::analysis hone::backends)
hone_library(property GLOB property/*.cc property/detail/*.cc)

hone_program(hone GLOB detail/cli/*.cc detail/cli/suite/*.cc
  PRIVATE hone::checkers absl::str_format CLI11::CLI11 hone_external::md nlohmann_json::nlohmann_json)
target_compile_definitions(hone_program PRIVATE HONE_VERSION="${PROJECT_VERSION}")

set(pages ${CMAKE_CURRENT_SOURCE_DIR}/detail/cli/pages)
hone_embed(hone_program page_style.inc ${pages}/page.css)
hone_embed(hone_program check_script.inc ${pages}/dom.js ${pages}/check.js)
hone_embed(hone_program suite_script.inc ${pages}/dom.js ${pages}/plots.js ${pages}/runs_table.js ${pages}/suite.js)
