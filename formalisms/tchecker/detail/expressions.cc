#include "hone/formalisms/tchecker/detail/expressions.h"

#include <algorithm>

#include <absl/strings/numbers.h>
#include <absl/strings/str_cat.h>

#include "hone/formalisms/detail/messages.h"

namespace hone::detail::tchecker {
namespace {

using Timing = Formula::Timing;

bool is_comparison(const Syntax& syntax) {
  return Shape::Below <= shape_of(syntax) && shape_of(syntax) <= Shape::Unequal;
}
bool is_ascending(const Syntax& syntax) {
  return shape_of(syntax) == Shape::Below || shape_of(syntax) == Shape::AtMost;
}
Formula untimed(Term term) { return {term, Timing::None, term}; }

}  // namespace

/// Bounds the recursion, and forgets what was added to `reached_` within it.
class Expressions::Level {
 public:
  Level(Expressions& owner, const Token& at, std::size_t weight = 1)
      : owner_(&owner), nesting_(owner.nesting_), reached_(owner.reached_.size()) {
    if (nesting_ + weight > kMaxNesting)
      throw at.error(absl::StrCat("an expression nests or chains at most ", kMaxNesting, " operators"));
    owner.nesting_ += weight;
  }
  Level(const Level&) = delete;
  Level& operator=(const Level&) = delete;
  ~Level() {
    owner_->nesting_ = nesting_;
    owner_->reached_.resize(reached_);
  }

 private:
  Expressions* owner_;
  std::size_t nesting_;
  std::size_t reached_;
};

void Expressions::require(Term condition, const std::string& message, const Token& at) {
  if (condition.is_true()) return;
  const Term needed = ctx_->implies(ctx_->all(reached_), condition);
  if (!needed.is_true()) checks_.push_back(network_->require(*ctx_, needed, message, at.position()));
}

Formula Expressions::formula(const Syntax& syntax) {
  const Shape shape = shape_of(syntax);
  if (shape == Shape::And) return conjunction(syntax.children);
  if (is_comparison(syntax)) return comparison(syntax);
  if (shape != Shape::Parentheses && shape != Shape::Not)
    return untimed(arithmetic_.nonzero(integer(syntax)));
  const Level level(*this, syntax.sign);
  const Formula operand = formula(*syntax.children[0]);
  return shape == Shape::Not ? negation(operand) : operand;
}

Formula Expressions::conjunction(std::span<const Syntax* const> parts) {
  if (parts.empty()) return {};
  const Level level(*this, parts[0]->start, parts.size() - 1);
  std::vector<Formula> lowered;
  for (const Syntax* part : parts) reached_.push_back(lowered.emplace_back(formula(*part)).untimed);
  return both(lowered);
}

Formula Expressions::both(std::span<const Formula> parts) {
  std::vector<Term> terms;
  std::vector<Term> untimed_terms;
  Timing timing = Timing::None;
  for (const Formula& part : parts) {
    terms.push_back(part.term);
    untimed_terms.push_back(part.untimed);
    const bool two_bounds = timing == Timing::Bound && part.timing == Timing::Bound;
    timing = two_bounds ? Timing::Zone : std::max(timing, part.timing);
  }
  return {ctx_->all(terms), timing, ctx_->all(untimed_terms)};
}

Formula Expressions::negation(const Formula& operand) {
  const Term term = ctx_->negate(operand.term);
  if (operand.timing == Timing::None) return untimed(term);
  return {term, operand.timing == Timing::Bound ? Timing::Bound : Timing::Union};
}

Formula Expressions::comparison(const Syntax& syntax) {
  const Level level(*this, syntax.sign);
  const Syntax& first = *syntax.children[0];
  if (!is_comparison(first)) {
    const ClockSum left = sum(first);
    return compare(syntax, left, sum(*syntax.children[1]));
  }
  if (!is_ascending(syntax) || !is_ascending(first) || is_comparison(*first.children[0]))
    throw syntax.sign.error("a chain of comparisons has three terms, with '<' or '<=' between them");
  const ClockSum left = sum(*first.children[0]);
  const ClockSum middle = sum(*first.children[1]);
  const Formula lower = compare(first, left, middle);
  reached_.push_back(lower.untimed);
  return both(std::array{lower, compare(syntax, middle, sum(*syntax.children[1]))});
}

Formula Expressions::compare(const Syntax& syntax, const ClockSum& left, const ClockSum& right) {
  const Shape relation = shape_of(syntax);
  const Term term = clocks_.compare(relation, left, right, syntax.sign);
  if (!left.has_clocks() && !right.has_clocks()) return untimed(term);
  if (relation == Shape::Unequal) return {term, Timing::Union};
  return {term, relation == Shape::Equal ? Timing::Zone : Timing::Bound};
}

Term Expressions::test(const Syntax& syntax) {
  const Formula result = formula(syntax);
  if (result.timing != Timing::None)
    throw Unsupported("a clock in the condition of an 'if' or a 'while'", syntax.start.position());
  return result.term;
}

ClockSum Expressions::sum(const Syntax& syntax) {
  const Shape shape = shape_of(syntax);
  if (shape == Shape::Literal) return {literal(syntax.start)};
  if (shape == Shape::Name) return read(syntax);
  const Level level(*this, syntax.sign);
  switch (shape) {
    case Shape::Element: return read(syntax);
    case Shape::Parentheses: return sum(*syntax.children[0]);
    case Shape::Conditional: return {conditional(syntax)};
    case Shape::Negative: return {arithmetic_.negative(integer(*syntax.children[0]))};
    case Shape::Plus:
    case Shape::Minus: return additive(syntax);
    case Shape::Times:
    case Shape::Quotient:
    case Shape::Remainder: return {multiplicative(syntax)};
    default: throw syntax.sign.error("expected an integer, found a condition");
  }
}

Integer Expressions::integer(const Syntax& syntax) {
  ClockSum result = sum(syntax);
  if (result.has_clocks()) throw syntax.start.error("expected an integer, found a clock");
  return std::move(result.offset);
}

Integer Expressions::literal(const Token& token) {
  std::int64_t value = 0;
  if (!absl::SimpleAtoi({token.text.data(), token.text.size()}, &value))
    throw token.error("this integer does not fit in 64 bits");
  return arithmetic_.constant(value);
}

ClockSum Expressions::additive(const Syntax& syntax) {
  ClockSum left = sum(*syntax.children[0]);
  ClockSum right = sum(*syntax.children[1]);
  return shape_of(syntax) == Shape::Plus ? clocks_.sum(std::move(left), std::move(right), syntax.sign)
                                         : clocks_.difference(std::move(left), std::move(right), syntax.sign);
}

Integer Expressions::multiplicative(const Syntax& syntax) {
  const Integer left = integer(*syntax.children[0]);
  const Integer right = integer(*syntax.children[1]);
  if (shape_of(syntax) == Shape::Times) return arithmetic_.product(left, right);
  require(arithmetic_.nonzero(right), "division by zero", syntax.sign);
  return shape_of(syntax) == Shape::Quotient ? arithmetic_.quotient(left, right)
                                             : arithmetic_.remainder(left, right);
}

Integer Expressions::conditional(const Syntax& syntax) {
  const Term condition = test(*syntax.children[0]);
  reached_.push_back(condition);
  const Integer then = integer(*syntax.children[1]);
  reached_.back() = ctx_->negate(condition);
  return arithmetic_.conditional(condition, then, integer(*syntax.children[2]));
}

Place Expressions::place(const Syntax& syntax) {
  const Token& name = syntax.start;
  if (shape_of(syntax) != Shape::Name && shape_of(syntax) != Shape::Element)
    throw name.error("expected a variable or an element of an array");
  const Symbol symbol = variables_->find(name);
  if (shape_of(syntax) == Shape::Name) {
    if (symbol.size > 1) throw name.error(in_quotes(name.text) + " is an array, and needs an index");
    return {symbol, arithmetic_.constant(0)};
  }
  const Integer index = integer(*syntax.children[0]);
  require(arithmetic_.within(index, 0, symbol.size - 1),
          absl::StrCat("the index of ", in_quotes(name.text), " is outside 0 to ", symbol.size - 1), name);
  return {symbol, index};
}

ClockCases Expressions::clock_cases(const Place& place) {
  // An index that is always out of range has a fault, so any clock will do for it.
  const auto clamped = [&](const Number& index) {
    return *std::clamp(index, Number(), Number(place.symbol.size - 1)).to_int64();
  };
  const std::int64_t first = clamped(place.index.low);
  const std::int64_t last = clamped(place.index.high);
  ClockCases cases;
  for (std::int64_t i = first; i <= last; ++i) {
    cases.push_back({first == last ? kTrue : arithmetic_.equal(place.index, arithmetic_.constant(i)),
                     network_->clocks[place.symbol.first_clock + static_cast<std::size_t>(i)]});
  }
  return cases;
}

ClockSum Expressions::read(const Syntax& syntax) {
  const Place found = place(syntax);
  const Symbol& symbol = found.symbol;
  if (symbol.is_clock) return {arithmetic_.constant(0), clock_cases(found)};
  const Term term = symbol.size == 1 ? symbol.term : ctx_->make(Op::Select, {symbol.term, found.index.term});
  return {arithmetic_.bounded(term, symbol.low, symbol.high)};
}

}  // namespace hone::detail::tchecker
