#pragma once

#include "hone/checkers/prover.h"
#include "hone/formalisms/sysml/oracle.h"

namespace hone::sysml::detail {

/// Asks solvers about the configurations of a problem. Each formula is taken together with the inputs' types
/// and the rules. An irrational function other than the square root may have any value, so `Unsat` is always
/// right, and a model is a proposal for the oracle.
class Queries {
 public:
  struct Result {
    Answer answer = Answer::Unknown;
    Configuration model = {};
  };
  struct Extreme {
    enum class Kind : std::uint8_t { Empty, Unbounded, Exact, Unknown };
    Kind kind = Kind::Unknown;
    Number value = {};
    bool is_attained = false;
  };

  /// No one query takes longer.
  static constexpr Seconds kLongest{10};

  Queries(Session& session, Options options, const Problem& problem, std::vector<std::string>& rejections);

  /// A quick answer, to steer a search.
  Result solve(Term formula);
  /// By the prover, so `Unsat` is certified.
  Result decide(Term formula);
  /// The least upper bound of an input, or with `sign` -1 the greatest lower bound.
  Extreme extreme(Term formula, Term variable, int sign);
  /// Whether the solver knows all that the formula says.
  bool is_encodable(Term formula) const;
  /// The inputs have values of their types, and the flags are true.
  Term types() const { return types_; }

 private:
  /// With a time limit, a query gets only a part of what is left, so that a hard one does not starve the
  /// rest.
  Seconds slice(double part) const;
  Term encoded(Term formula);
  Solver& solver();
  Answer check(Term encoded_formula);

  Session& session_;
  Context& ctx_;
  Options options_;
  const Problem& problem_;
  std::vector<std::string>& rejections_;
  Term types_;
  std::unique_ptr<Backend> backend_;
  std::unique_ptr<Solver> solver_;
};

}  // namespace hone::sysml::detail
