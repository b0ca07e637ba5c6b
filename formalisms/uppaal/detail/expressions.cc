#include "hone/formalisms/uppaal/detail/elaborator.h"

namespace hone::detail::uppaal {
namespace {

Integer literal(const Code& code, const Token& digits, int sign) {
  const auto value = (*Number::parse(digits.text) * sign).to_int64();
  if (!value || !kWordRange.contains({*value, *value}))
    throw digits.error(in_quotes(digits.text) + " does not fit 32 bits");
  return code.constant(*value);
}

}  // namespace

InputError Elaborator::mismatch(const Token& at, const std::string& wanted, const Operand& found) {
  const std::string name =
      std::visit(Overloaded{[](std::monostate /*none*/) -> std::string { return "no value"; },
                            [](const Integer& /*value*/) -> std::string { return "an integer value"; },
                            [](const Formula& formula) -> std::string {
                              return formula.timed ? "a clock constraint" : "a Boolean value";
                            },
                            [](const ClockSum& /*sum*/) -> std::string { return "a value of clocks"; },
                            [](Untracked /*value*/) -> std::string { return "a double"; },
                            [](const Place& place) { return describe(*place.type); }},
                 found);
  return at.error("expected " + wanted + ", found " + name + (name == wanted ? " of another type" : ""));
}

bool Elaborator::is_clock(const Operand& operand) {
  const auto* place = std::get_if<Place>(&operand);
  return place == nullptr ? std::holds_alternative<ClockSum>(operand)
                          : place->type->kind == Type::Kind::Clock;
}

const Place* Elaborator::compound(const Operand& operand) {
  const auto* place = std::get_if<Place>(&operand);
  return place != nullptr && place->type->is_compound() ? place : nullptr;
}

Place Elaborator::referent(const Operand& operand, const Type& type, const Token& at) {
  const auto* place = std::get_if<Place>(&operand);
  if (place == nullptr) throw mismatch(at, "a variable", operand);
  if (!same_shape(*place->type, type)) throw mismatch(at, describe(type), operand);
  if (place->read_only && !type.constant) throw at.error("expected a variable, found a constant");
  Place result = *place;
  result.read_only = type.constant;
  // What is written must fit the variable and the parameter.
  if (const Range& own = place->type->range;
      type.kind == Type::Kind::Int && !type.constant && !type.range.contains(own))
    result.type = range_type({std::max(own.low, type.range.low), std::min(own.high, type.range.high)});
  return result;
}

Integer Elaborator::integer(const Operand& operand, const Token& at) {
  if (const auto* number = std::get_if<Integer>(&operand)) return *number;
  if (is_untracked(operand)) refuse_double(at);
  if (const auto* truth = std::get_if<Formula>(&operand)) {
    if (truth->timed) unsupported(at, "a clock constraint as a value");
    return as_integer(*code_, truth->term);
  }
  const auto* place = std::get_if<Place>(&operand);
  if (place == nullptr || !place->type->is_number()) throw mismatch(at, "an integer or a Boolean", operand);
  return storage_->read(*place, at);
}

ClockSum Elaborator::clock_sum(const Operand& operand, const Token& at) {
  if (!is_clock(operand)) return as_clock_sum(*code_, integer(operand, at));
  const auto* place = std::get_if<Place>(&operand);
  return place == nullptr ? std::get<ClockSum>(operand) : storage_->read_clock(*place);
}

std::vector<Integer> Elaborator::numbers(const Operand& operand, const Type& type, const Token& at) {
  if (type.is_number()) return {integer(operand, at)};
  if (type.kind == Type::Kind::Double && compound(operand) == nullptr) return {};
  if (!type.only_numbers) throw at.error(describe(type) + " cannot be copied or compared here");
  const Place* place = compound(operand);
  if (place == nullptr || !same_shape(*place->type, type)) throw mismatch(at, describe(type), operand);
  std::vector<Integer> result;
  for (const Place& cell : storage_->cells(*place, at)) result.push_back(storage_->read(cell, at));
  return result;
}

Operand Elaborator::snapshot(const Operand& operand, const Token& at) {
  if (is_untracked(operand)) return Untracked();
  if (is_clock(operand)) unsupported(at, "reading a clock beside a side effect");
  if (const Place* place = compound(operand)) return local(place->type, at, operand, at, false);
  return code_->snapshot(integer(operand, at));
}

Operand Elaborator::combine(std::string_view sign, const Token& at, const Operand& left,
                            const Operand& right) {
  if (is_untracked(left) || is_untracked(right)) return Untracked();
  if (!is_clock(left) && !is_clock(right))
    return apply(*code_, sign, at, integer(left, at), integer(right, at));
  if (sign != "+" && sign != "-") unsupported(at, "arithmetic on clocks other than a difference");
  return add_clocks(*code_, clock_sum(left, at), clock_sum(right, at), sign == "-", at);
}

Operand Elaborator::arithmetic(const Syntax& phrase, const Scope& scope) {
  Operand result = value(*phrase.children[0], scope);
  for (const Syntax* next : std::span(phrase.children).subspan(1)) {
    if (may_assign(*next, scope)) result = snapshot(result, phrase.start);
    result = combine(phrase.sign.text, phrase.sign, result, value(*next, scope));
  }
  return result;
}

Operand Elaborator::with_sign(const Syntax& phrase, const Scope& scope) {
  const Syntax& operand = *phrase.children[0];
  const std::string_view sign = phrase.sign.text;
  if (sign == "-" && shape(operand) == Shape::Number) return literal(*code_, operand.start, -1);
  if (sign == "~") return apply(*code_, "-", phrase.sign, code_->constant(-1), integer(operand, scope));
  return combine(sign, phrase.sign, code_->constant(0), value(operand, scope));
}

void Elaborator::assign(const Place& target, const Operand& source, const Token& at) {
  if (target.type->kind == Type::Kind::Double && compound(source) == nullptr) return;
  if (target.type->kind == Type::Kind::Clock) {
    if (!is_clock(source)) {
      code_->require(compare(*code_, ">=", integer(source, at), code_->constant(0)), at,
                     "the value assigned to the clock " + in_quotes(target.column().name) + " is negative");
    }
    storage_->write_clock(target, clock_sum(source, at), at);
    return;
  }
  if (target.type->is_number()) {
    storage_->write(target, integer(source, at), at);
    return;
  }
  if (!target.type->only_numbers && target.type->is_compound())
    unsupported(at, "copying an array or a struct with clocks or channels");
  // One cell that is written may be part of an index.
  const Place* whole = compound(source);
  const std::vector<Integer> values =
      numbers(whole == nullptr ? source : storage_->pinned(*whole), *target.type, at);
  const std::vector<Place> cells = storage_->cells(storage_->pinned(target), at);
  for (std::size_t i = 0; i < cells.size(); ++i) storage_->write(cells[i], values[i], at);
}

Operand Elaborator::update(const Syntax& phrase, const Scope& scope, bool is_used) {
  const Syntax* left = phrase.children[0];
  while (shape(*left) == Shape::Parentheses) left = left->children[0];
  if (shape(*left) == Shape::Conditional) unsupported(left->sign, "assigning to a conditional");
  const Operand written = value(*left, scope);
  if (!std::holds_alternative<Place>(written)) throw mismatch(phrase.start, "a variable", written);
  const bool steps = shape(phrase) != Shape::Assignment;
  Place target = std::get<Place>(written);
  if (is_used || (!steps && may_assign(*phrase.children[1], scope))) target = storage_->pinned(target);
  const Operand result = is_used && shape(phrase) == Shape::Postfix ? snapshot(target, phrase.start) : target;
  const std::string_view sign = phrase.sign.text;
  const bool combines = sign != "=" && sign != ":=";
  // `x += f()` is `x = x + f()`, from left to right.
  const Operand old =
      combines && !steps && may_assign(*phrase.children[1], scope) ? snapshot(target, phrase.start) : target;
  Operand source = steps ? code_->constant(1) : value(*phrase.children[1], scope);
  if (combines) source = combine(sign.substr(0, sign.size() - 1), phrase.sign, old, source);
  assign(target, source, phrase.start);
  return result;
}

void Elaborator::evaluate(std::span<const Syntax* const> phrases, const Scope& scope) {
  for (const Syntax* phrase : phrases) {
    const Operand result = is_update(*phrase) ? update(*phrase, scope, false) : value(*phrase, scope);
    if (std::holds_alternative<Formula>(result)) integer(result, phrase->start);
  }
}

ClockSum Elaborator::quantity(const Syntax& phrase, const Scope& scope) {
  const Operand given = value(phrase, scope);
  ClockSum sum =
      clock_sum(is_clock(given) ? given : snapshot(integer(given, phrase.start), phrase.start), phrase.start);
  if (sum.added > 1 || sum.subtracted > 1)
    unsupported(phrase.start, "arithmetic on clocks other than a difference");
  return sum;
}

Operand Elaborator::value(const Syntax& phrase, const Scope& scope) {
  const Nesting nesting(depth_, phrase.start);
  code_->spend(phrase.start);
  const std::size_t known = held_ == nullptr ? 0 : held_->size();
  const std::size_t known_rates = rates_ == nullptr ? 0 : rates_->size();
  Operand result = value_by_shape(phrase, scope);
  const bool conjoins = shape(phrase) == Shape::And || shape(phrase) == Shape::Parentheses ||
                        (shape(phrase) == Shape::Quantifier && phrase.start.text == "forall");
  const bool is_rate = shape(phrase) == Shape::Comparison && shape(*phrase.children[0]) == Shape::Rate;
  if (rates_ != nullptr && rates_->size() > known_rates && !conjoins && !is_rate)
    unsupported(phrase.start, "a clock rate under an operator other than 'and' and 'forall'");
  for (std::size_t i = known; !conjoins && held_ != nullptr && i < held_->size(); ++i)
    (*held_)[i].is_conjunct = false;
  return result;
}

Operand Elaborator::value_by_shape(const Syntax& phrase, const Scope& scope) {
  switch (shape(phrase)) {
    case Shape::Name:
    case Shape::Member: return named(phrase, scope);
    case Shape::Index: return element(phrase, scope);
    case Shape::Number: return literal(*code_, phrase.start, 1);
    case Shape::Truth: return Formula{Term::truth(phrase.start.text == "true")};
    case Shape::Parentheses: return value(*phrase.children[0], scope);
    case Shape::Call: return call(phrase, scope);
    case Shape::Prefix:
    case Shape::Postfix:
    case Shape::Assignment: return update(phrase, scope, true);
    case Shape::Sign: return with_sign(phrase, scope);
    case Shape::Arithmetic: return arithmetic(phrase, scope);
    case Shape::Not: return opposite([&] { return formula(*phrase.children[0], scope); });
    case Shape::And:
    case Shape::Or:
    case Shape::Imply: return junction(phrase, scope);
    case Shape::Xor:
    case Shape::Comparison: return comparison(phrase, scope);
    case Shape::Conditional: return conditional(phrase, scope);
    case Shape::Quantifier: return quantified(phrase, scope);
    case Shape::Deadlock:
      if (!allows_deadlock_) throw phrase.start.error("only a query can ask for 'deadlock'");
      return Formula{code_->network().deadlock, true};
    case Shape::Rate: unsupported(phrase.start, "a clock rate other than in \"x' == e\" in an invariant");
    case Shape::Fraction: return Untracked();
    default: throw phrase.start.error("expected an expression");
  }
}

}  // namespace hone::detail::uppaal
