#pragma once

#include <span>
#include <vector>

#include "hone/formalisms/tchecker/detail/clocks.h"
#include "hone/formalisms/tchecker/detail/variables.h"

namespace hone::detail::tchecker {

struct Formula {
  /// What it says of the clocks in one discrete state, from the simplest to the most general.
  enum class Timing : std::uint8_t { None, Bound, Zone, Union };

  Term term = kTrue;
  Timing timing = Timing::None;
  Term untimed = kTrue;  ///< Its conjuncts without clocks.
};

/// A variable, or an element of an array with its index checked.
struct Place {
  Symbol symbol;
  Integer index;
};

/// Lowers expressions. The checks for faults that they need pile up until they are taken.
class Expressions {
 public:
  /// A chain such as `a + b + c` or `a && b && c` counts once for each operator.
  static constexpr std::size_t kMaxNesting = 1000;

  Expressions(Context& ctx, TimedNetwork& network, const Variables& variables)
      : ctx_(&ctx), network_(&network), variables_(&variables), arithmetic_(ctx), clocks_(ctx) {}

  Formula formula(const Syntax& syntax);
  Formula conjunction(std::span<const Syntax* const> parts);
  /// A formula without clocks.
  Term test(const Syntax& syntax);
  ClockSum sum(const Syntax& syntax);
  Integer integer(const Syntax& syntax);
  Place place(const Syntax& syntax);
  ClockCases clock_cases(const Place& place);

  /// Adds a check, which counts only if evaluation gets this far.
  void require(Term condition, const std::string& message, const Token& at);
  std::vector<Stmt> take_checks() { return std::exchange(checks_, {}); }

 private:
  class Level;

  Formula both(std::span<const Formula> parts);
  Formula negation(const Formula& operand);
  Formula comparison(const Syntax& syntax);
  Formula compare(const Syntax& syntax, const ClockSum& left, const ClockSum& right);
  ClockSum read(const Syntax& syntax);
  ClockSum additive(const Syntax& syntax);
  Integer multiplicative(const Syntax& syntax);
  Integer conditional(const Syntax& syntax);
  Integer literal(const Token& token);

  Context* ctx_;
  TimedNetwork* network_;
  const Variables* variables_;
  Arithmetic arithmetic_;
  Clocks clocks_;
  std::vector<Stmt> checks_;
  std::vector<Term> reached_;  ///< What must hold for the expression at hand to be evaluated.
  std::size_t nesting_ = 0;
};

}  // namespace hone::detail::tchecker
