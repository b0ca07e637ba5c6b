#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "hone/solver/solver.h"

namespace hone {

enum class InterpolationMethod : std::uint8_t {
  Farkas,      ///< One linear program, if the linear conjuncts alone are contradictory.
  HornEngine,  ///< The back end's own Horn solver. Z3 4.8.12 can abort if it is interrupted there.
  Projection,  ///< Backward model-based projection, generalised by cores and Farkas lemmas.
};

/// Craig interpolation on any back end. It tries its methods in order, and checks the implications and
/// the vocabulary of what they find.
class Interpolator {
 public:
  explicit Interpolator(Backend& backend, std::vector<InterpolationMethod> methods = {
                                              InterpolationMethod::Projection, InterpolationMethod::Farkas});

  /// For n contradictory parts, n - 1 formulas. With `true` before them and `false` after, each and the
  /// next part imply the next, and each speaks only of variables that occur on both of its sides.
  /// Nothing if no method succeeds, as when the parts are satisfiable.
  std::optional<std::vector<Term>> sequence(std::span<const Term> parts);
  std::optional<Term> binary(Term first, Term second);

  Backend& backend() const { return *backend_; }

 private:
  using Vocabularies = std::span<const std::vector<Term>>;
  std::optional<std::vector<Term>> attempt(InterpolationMethod method, std::span<const Term> parts,
                                           Vocabularies shared);
  bool is_valid(std::span<const Term> parts, Vocabularies shared, std::span<const Term> interpolants);

  Backend* backend_;
  std::vector<InterpolationMethod> methods_;
  std::unique_ptr<Solver> solver_;
};

}  // namespace hone
