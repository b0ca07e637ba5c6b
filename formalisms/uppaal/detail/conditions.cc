#include <array>

#include "hone/formalisms/uppaal/detail/elaborator.h"

namespace hone::detail::uppaal {
namespace {

bool is_timed(const Operand& operand) {
  const auto* formula = std::get_if<Formula>(&operand);
  return formula != nullptr && formula->timed;
}

}  // namespace

Formula Elaborator::formula(const Operand& operand, const Token& at) {
  if (const auto* found = std::get_if<Formula>(&operand)) return *found;
  return {is_nonzero(*code_, integer(operand, at))};
}

Formula Elaborator::formula(const Syntax& phrase, const Scope& scope) {
  return formula(value(phrase, scope), phrase.start);
}

Term Elaborator::test(const Syntax& phrase, const Scope& scope) {
  const Formula result = formula(phrase, scope);
  if (result.timed) unsupported(phrase.start, "a clock constraint as the test of a statement or of '?'");
  return result.term;
}

Formula Elaborator::opposite(absl::FunctionRef<Formula()> build) {
  polarity_ = -polarity_;
  const Formula result = build();
  polarity_ = -polarity_;
  return negated(code_->ctx(), result);
}

void Elaborator::add_operand(Conjunction& chain, const Syntax& phrase, const Scope& scope, bool positive) {
  const bool was_dead = std::exchange(is_dead_, is_dead_ || chain.is_false());
  const auto build = [&] { return formula(phrase, scope); };
  chain.add([&] { return positive ? build() : opposite(build); });
  is_dead_ = was_dead;
}

Formula Elaborator::condition(std::span<const Syntax* const> phrases, const Scope& scope,
                              std::string_view what, std::vector<HeldFault>* held,
                              absl::FunctionRef<Formula()> last) {
  const std::size_t writes = storage_->accesses().writes;
  held_ = held;
  Conjunction chain = conjunction();
  for (const Syntax* phrase : phrases) add_operand(chain, *phrase, scope, true);
  chain.add(last);
  held_ = nullptr;
  if (const Storage::Accesses& now = storage_->accesses(); now.writes != writes)
    throw now.last_write.error(std::string(what) + " must have no side effect, but this changes " +
                               in_quotes(now.last_written));
  return chain.result();
}

Formula Elaborator::invariant(std::span<const Syntax* const> phrases, const Scope& scope,
                              std::vector<HeldFault>& held, std::vector<TimedNetwork::Rate>& rates) {
  rates_ = &rates;
  polarity_ = 1;
  Formula result;
  const Code::Block block =
      code_->collect([&] { result = condition(phrases, scope, "an invariant", &held); });
  polarity_ = 0;
  rates_ = nullptr;
  // The code that meets a fault may be passed over.
  for (const HeldFault& fault : held) code_->assign(fault.number.term, code_->constant(0).term);
  code_->emit(block);
  return result;
}

Formula Elaborator::junction(const Syntax& phrase, const Scope& scope) {
  const bool conjunctive = shape(phrase) == Shape::And;
  const auto build = [&] {
    Conjunction chain = conjunction();
    for (const Syntax* operand : phrase.children)
      add_operand(chain, *operand, scope,
                  conjunctive || (shape(phrase) == Shape::Imply && operand == phrase.children[0]));
    return chain.result();
  };
  return conjunctive ? build() : opposite(build);
}

Operand Elaborator::quantified(const Syntax& phrase, const Scope& scope) {
  const Range range = values_of(*phrase.children[0], scope);
  const Syntax& body = *phrase.children[1];
  const std::string_view word = phrase.start.text;
  const auto for_each_value = [&](absl::FunctionRef<void(const Scope&)> visit) {
    for (std::int64_t i = range.low; i <= range.high; ++i) {
      Scope inner(scope.view());
      bind(phrase.tokens[0], range, i, inner);
      visit(inner);
    }
  };
  if (may_assign(body, scope) && word == "sum") throw body.start.error("a sum must have no side effect");
  if (word == "sum") {
    Integer total = code_->constant(0);
    for_each_value(
        [&](const Scope& inner) { total = apply(*code_, "+", phrase.start, total, integer(body, inner)); });
    return total;
  }
  const auto build = [&] {
    Conjunction chain = conjunction();
    for_each_value([&](const Scope& inner) { add_operand(chain, body, inner, word == "forall"); });
    return chain.result();
  };
  return word == "forall" ? build() : opposite(build);
}

void Elaborator::add_rate(const Syntax& equation, const Scope& scope) {
  const Operand clock = value(*equation.children[0]->children[0], scope);
  const Syntax& rate = *equation.children[1];
  if (is_untracked(clock)) {
    pass_over(rate, scope);
    return;
  }
  const Place place = storage_->pinned(referent(clock, {Type::Kind::Clock}, equation.start));
  const Integer given = code_->snapshot(integer(rate, scope));
  for (const auto& [applies, term] : storage_->read_clock(place).cases)
    rates_->push_back({term, given.term, applies});
}

Formula Elaborator::comparison(const Syntax& phrase, const Scope& scope) {
  if (rates_ != nullptr && shape(*phrase.children[0]) == Shape::Rate && phrase.sign.text == "==") {
    add_rate(phrase, scope);
    return {};
  }
  Context& ctx = code_->ctx();
  Token sign = phrase.sign;
  // UPPAAL 3 has these spellings too.
  if (sign.text == "=<" || sign.text == "=>") sign.text = sign.text == "=<" ? "<=" : ">=";
  const Token& first = phrase.start;
  const Token& second = phrase.children[1]->start;
  Operand left = value(*phrase.children[0], scope);
  if (may_assign(*phrase.children[1], scope)) left = snapshot(left, first);
  const Operand right = value(*phrase.children[1], scope);
  if (shape(phrase) == Shape::Xor) {
    const Formula a = formula(left, first);
    const Formula b = formula(right, second);
    if (!a.timed && !b.timed)
      return {compare(*code_, "!=", as_integer(*code_, a.term), as_integer(*code_, b.term))};
    return {ctx.make(Op::Xor, {a.term, b.term}), true, false, false};
  }
  if (is_clock(left) || is_clock(right))
    return compare_clocks(*code_, sign, clock_sum(left, first), clock_sum(right, second));
  const Place* whole = compound(left);
  if (whole == nullptr || (sign.text != "==" && sign.text != "!="))
    return {compare(*code_, sign.text, integer(left, first), integer(right, second))};
  if (has_double(*whole->type)) refuse_double(first);
  const std::vector<Integer> a = numbers(left, *whole->type, first);
  const std::vector<Integer> b = numbers(right, *whole->type, second);
  std::vector<Term> equations;
  for (std::size_t i = 0; i < a.size(); ++i) equations.push_back(compare(*code_, "==", a[i], b[i]));
  return {sign.text == "==" ? ctx.all(equations) : ctx.negate(ctx.all(equations))};
}

Operand Elaborator::either(Term condition, const Operand& then, const Operand& otherwise, const Token& at) {
  Context& ctx = code_->ctx();
  if (std::holds_alternative<std::monostate>(then) && std::holds_alternative<std::monostate>(otherwise))
    return {};
  if (is_untracked(then) || is_untracked(otherwise)) return Untracked();
  if (is_timed(then) || is_timed(otherwise)) {
    const Formula a = formula(then, at);
    const Formula b = formula(otherwise, at);
    return Formula{ctx.all({ctx.implies(condition, a.term), ctx.any({condition, b.term})}), true,
                   a.convex && b.convex, a.negation_convex && b.negation_convex};
  }
  if (is_clock(then) || is_clock(otherwise)) {
    ClockSum result;
    for (const bool taken : {true, false}) {
      const ClockSum sum = clock_sum(taken ? then : otherwise, at);
      result.added = std::max(result.added, sum.added);
      result.subtracted = std::max(result.subtracted, sum.subtracted);
      for (const auto& [chosen, real] : sum.cases)
        result.cases.push_back({ctx.all({taken ? condition : ctx.negate(condition), chosen}), real});
    }
    return result;
  }
  const Place* whole = compound(then);
  if (whole == nullptr) return choose(*code_, condition, integer(then, at), integer(otherwise, at));
  if (!whole->type->only_numbers)
    unsupported(at, "choosing between arrays or structs with clocks or channels");
  Place copy = storage_->create(whole->type, "the result of '?'", Column::Role::Local, at);
  code_->branch(condition, code_->collect([&] { assign(copy, then, at); }),
                code_->collect([&] { assign(copy, otherwise, at); }));
  copy.read_only = true;
  return copy;
}

Operand Elaborator::conditional(const Syntax& phrase, const Scope& scope) {
  Context& ctx = code_->ctx();
  if (tests_double({phrase.children[0]}, scope)) return chosen_by_double(phrase, scope);
  Term condition = test(*phrase.children[0], scope);
  if (may_assign(*phrase.children[1], scope) || may_assign(*phrase.children[2], scope))
    condition = is_nonzero(*code_, code_->snapshot(as_integer(*code_, condition)));
  std::array<Operand, 2> values;
  std::array<Code::Block, 2> blocks;
  for (std::size_t i = 0; i < 2; ++i) {
    const Term taken = i == 0 ? condition : ctx.negate(condition);
    const std::size_t known = held_ == nullptr ? 0 : held_->size();
    const bool was_dead = std::exchange(is_dead_, is_dead_ || taken.is_false());
    blocks.at(i) = code_->collect([&] { values.at(i) = value(*phrase.children[i + 1], scope); });
    is_dead_ = was_dead;
    for (std::size_t k = known; held_ != nullptr && k < held_->size(); ++k)
      (*held_)[k].condition = ctx.all({taken, (*held_)[k].condition});
  }
  code_->branch(condition, std::move(blocks[0]), std::move(blocks[1]));
  return either(condition, values[0], values[1], phrase.sign);
}

}  // namespace hone::detail::uppaal
