hone_library(certifier FOLDERS certifier PUBLIC hone::solver)
hone_library(process FOLDERS process PUBLIC hone::core)
hone_library(enumerator FOLDERS enumerator PUBLIC hone::core)
hone_library(covering FOLDERS covering PUBLIC hone::core)
hone_library(property FOLDERS property)
hone_library(testing FOLDERS testing PUBLIC hone::analysis hone::backends)
hone_library(checkers FOLDERS options portfolio prover traces contracts sysml
  PUBLIC hone::analysis hone::backends hone::certifier hone::covering hone::enumerator hone::formalisms
  PRIVATE hone::process $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)
hone_library(cli FOLDERS output suite cli PUBLIC hone::checkers
  PRIVATE hone::process absl::str_format hone_external::md
    $<BUILD_INTERFACE:CLI11::CLI11> $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)
target_compile_definitions(hone_cli PRIVATE HONE_VERSION="${PROJECT_VERSION}")

set(pages ${CMAKE_CURRENT_SOURCE_DIR}/output/pages)
hone_embed(hone_cli page_style.inc ${pages}/page.css)
hone_embed(hone_cli check_script.inc ${pages}/dom.js ${pages}/check.js)
hone_embed(hone_cli suite_script.inc ${pages}/dom.js ${pages}/plots.js ${pages}/runs_table.js ${pages}/suite.js)

hone_program(hone GLOB main.cc PRIVATE hone::cli)
