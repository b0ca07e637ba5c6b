hone_library(certifier FOLDERS certifier PUBLIC hone::solver)
# Forking needs none of core, so that the property harness links no GMP for it.
file(GLOB process_sources CONFIGURE_DEPENDS process/*.cc)
set(spawn_sources ${process_sources})
list(FILTER spawn_sources INCLUDE REGEX "/(child|descriptor|spawn)\\.cc$")
list(REMOVE_ITEM process_sources ${spawn_sources})
hone_library(spawn GLOB ${spawn_sources})
hone_library(process GLOB ${process_sources} PUBLIC hone::core hone::spawn)
hone_library(enumerator FOLDERS enumerator PUBLIC hone::core)
hone_library(covering FOLDERS covering PUBLIC hone::core)
hone_library(property FOLDERS property PRIVATE hone::spawn)
hone_library(testing FOLDERS testing PUBLIC hone::analysis hone::backends)
hone_library(checkers FOLDERS verilog portfolio prover traces contracts sysml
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
