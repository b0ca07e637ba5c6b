#pragma once

#include <functional>
#include <optional>
#include <string>

#include "hone/analysis/domains/any_domain.h"
#include "hone/solver/solver.h"

/// Checks a domain on random programs, against brute force. With any test framework:
///
///     EXPECT_EQ(hone::broken_law<MyDomain>(), std::nullopt);
///
/// The laws: `leq` is a preorder, implies entailment and agrees with `key`; `init` covers every valuation;
/// `post` covers every concrete successor; `widen` includes its state; `merge` is above both of its
/// states; and once `refine` is told the exact
/// states along a spurious path, the domain cannot take that path any more.
namespace hone {

struct LawOptions {
  /// What the law of refinement is checked on. Few domains can express every set of states.
  enum class Precise : std::uint8_t {
    Never,
    OnSingleStates,  ///< Paths that allow only one concrete state at each step.
    Always,
  };

  Precise precise = Precise::Always;
  std::size_t programs = 60;
  std::uint64_t seed = 1;
};

/// The first law that the domain breaks, with the program and the states that show it.
std::optional<std::string> broken_law(const std::function<AnyDomain(Backend&)>& make_domain,
                                      const LawOptions& options = {});

/// The same for `D(backend, arguments...)`, or for `D(arguments...)` if it takes no back end.
template <RefinableDomain D, class... Arguments>
std::optional<std::string> broken_law(const LawOptions& options = {}, const Arguments&... arguments) {
  return broken_law(
      [&](Backend& backend) {
        if constexpr (std::constructible_from<D, Backend&, const Arguments&...>) {
          return AnyDomain(D(backend, arguments...));
        } else {
          return AnyDomain(D(arguments...));
        }
      },
      options);
}

}  // namespace hone
