#include "hone/checkers/output/graphviz.h"

#include <absl/strings/match.h>

#include "hone/checkers/process/program.h"
#include "hone/core/diagnostics.h"

namespace hone::cli {

bool is_svg(const std::string& path) { return absl::EndsWithIgnoreCase(path, ".svg"); }

void require_graphviz() {
  if (!process::find_program("dot"))
    throw InputError("hone",
                     "SVG needs Graphviz, whose 'dot' is not on the PATH; install it, or ask for DOT");
}

std::string to_svg(const std::string& dot) {
  require_graphviz();
  process::ProgramResult result = process::run_program({"dot", "-Tsvg"}, dot);
  if (!result.succeeded) throw InputError("hone", "Graphviz could not draw the graph");
  return std::move(result.out);
}

}  // namespace hone::cli
