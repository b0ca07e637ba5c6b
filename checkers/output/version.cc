#include "hone/checkers/output/version.h"

#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>

#include "hone/formalisms/c/front_end_paths.h"
#include "hone/solver/backends/backends.h"
#include "hone/solver/backends/cadical.h"

namespace hone::cli {

std::string version_text() {
  const auto append = [](std::string* out, std::string_view name) {
    out->append(name).append(" ").append(backend_version(name));
  };
  std::string text =
      absl::StrCat("hone " HONE_VERSION "\nsolvers: ", absl::StrJoin(backend_names(), ", ", append),
                   ", CaDiCaL ", bits::cadical_version(), "\n");
  if (std::ranges::count(backend_names(), "cvc5") == 0)
    text += "built without cvc5: a fresh Z3 checks the proofs\n";
  return text + (c::front::module_paths().empty() ? "built without Clang: C cannot be read\n"
                                                  : "C front end: Clang 19\n");
}

}  // namespace hone::cli
