#include "hone/solver/backends/backends.h"

#include <array>
#include <string>

#include "hone/core/diagnostics.h"
#include "hone/solver/arithmetic/backend.h"
#include "hone/solver/backends/cvc5.h"
#include "hone/solver/backends/detail/versions.h"
#include "hone/solver/backends/z3.h"

namespace hone {

std::span<const std::string_view> backend_names() {
#ifdef HONE_HAS_CVC5
  static constexpr std::array<std::string_view, 2> kNames{"z3", "cvc5"};
#else
  static constexpr std::array<std::string_view, 1> kNames{"z3"};
#endif
  return kNames;
}

std::string backend_version(std::string_view name) {
#ifdef HONE_HAS_CVC5
  if (name == "cvc5") return detail::cvc5_version();
#endif
  return name == "z3" ? detail::z3_version() : "";
}

std::unique_ptr<Backend> make_backend(std::string_view name, Session& session) {
  if (name == "simplex") return make_simplex(make_z3(session));
  if (name == "z3") return make_z3(session);
#ifdef HONE_HAS_CVC5
  if (name == "cvc5") return make_cvc5(session);
#endif
  std::string message = "this build has no solver '" + std::string(name) + "'; it has simplex";
  for (const std::string_view known : backend_names()) message.append(" ").append(known);
  throw InputError("solver", message);
}

}  // namespace hone
