#include <algorithm>

#include "hone/formalisms/sysml/detail/elaborator.h"

namespace hone::sysml::detail {
namespace {

using ExpressionKind = Expression::Kind;

const Element* member_called(const Element& element, std::string_view name) {
  const auto found =
      std::ranges::find(element.members, name, [](const Element* at) { return declared_name(*at); });
  return found == element.members.end() ? nullptr : *found;
}

const Expression* value_called(const Element& element, std::string_view name) {
  const Element* member = member_called(element, name);
  return member == nullptr ? nullptr : member->value;
}

/// An attribute that happens to be called `m` does not hide the metre.
bool declares_a_unit(const Element& element) {
  return member_called(element, "unitConversion") != nullptr ||
         std::ranges::any_of(element.types,
                             [](const Path& type) { return type.segments.back().ends_with("Unit"); });
}

}  // namespace

bool is_celsius_scale(const Expression& unit) {
  return unit.kind == ExpressionKind::Name && unit.name.segments.back() == "°C_abs";
}

Unit Elaborator::declared_unit(const Element& element, const Span& at) {
  if (element.value != nullptr) return unit(*element.value, element.owner);
  const Element* conversion = member_called(element, "unitConversion");
  if (conversion == nullptr) {
    const std::string& type = element.types.empty() ? element.name : element.types[0].segments.back();
    const std::string quantity =
        type.substr(0, type.size() - std::min<std::size_t>(type.size(), 4)) + "Value";
    if (builtin_type(quantity)) throw Gap(at, "the unit '" + text_of(at) + "' has no conversion");
    return {1, {{qualified_name(element), 1}}};  // A new base unit, such as a currency.
  }
  const Expression* reference = value_called(*conversion, "referenceUnit");
  const Expression* factor = value_called(*conversion, "conversionFactor");
  const Expression* prefix = value_called(*conversion, "prefix");
  std::optional<Number> scale;
  if (factor != nullptr) scale = algebra_.known(evaluate(*factor, {nullptr, element.owner}));
  if (prefix != nullptr && prefix->kind == ExpressionKind::Name)
    scale = builtin_prefix(prefix->name.segments.back());
  if (reference == nullptr || scale.value_or(0) <= 0)
    throw Gap(conversion->span, "this conversion needs a referenceUnit, and a conversionFactor or a prefix");
  return product({scale.value_or(1)}, unit(*reference, element.owner));
}

Unit Elaborator::unit(const Expression& expression, const Element* scope) {
  constexpr int largest_power = 99;
  const Descent descent(depth_, kMostLevels, expression.span);
  const auto operand = [&](std::size_t i) { return unit(*expression.operands[i], scope); };
  const auto fixed = [&](const Expression& number) {
    return algebra_.known(evaluate(number, {nullptr, scope}));
  };
  const auto is_binary = [&](std::string_view sign) {
    return expression.kind == ExpressionKind::Operator && expression.operands.size() == 2 &&
           expression.text == sign;
  };
  if (expression.kind == ExpressionKind::Name) {
    const Target target = names_.resolve(expression.name, scope);
    const bool is_declared = target.element != nullptr && declares_a_unit(*target.element);
    const auto built_in =
        builtin_unit(target.builtin.empty() ? expression.name.segments.back() : target.builtin);
    if (built_in && (!is_declared || !target.builtin.empty())) return *built_in;
    if (is_declared || (target.element != nullptr && target.element->value != nullptr))
      return declared_unit(*target.element, expression.span);
  } else if (expression.kind == ExpressionKind::Number && fixed(expression) > 0) {
    return {fixed(expression).value_or(1)};
  } else if (is_binary("*") || is_binary("/")) {
    return product(operand(0), operand(1), expression.text == "*" ? 1 : -1);
  } else if (is_binary("**") || is_binary("^")) {
    const Number power = fixed(*expression.operands[1]).value_or(largest_power + 1);
    if (power.is_integer() && power.abs() <= largest_power)
      return product({}, operand(0), static_cast<int>(power.to_int64().value_or(0)));
  }
  throw Gap(expression.span, "the unit '" + text_of(expression.span) + "' is unresolved");
}

Datum Elaborator::quantity(const Expression& expression, const Frame& frame) {
  const Datum amount = evaluate(*expression.operands[0], frame);
  const Descent hidden(trail_.depth, kMostLevels, expression.span);
  const Expression& written = *expression.operands[1];
  const Unit kelvin{1, {{"K", 1}}};
  const Unit given = is_celsius_scale(written) ? kelvin : unit(written, frame.scope);
  if (given.dimension == kelvin.dimension && written.kind == ExpressionKind::Name) {
    temperature_units_.insert(written.name.segments.back());
    if (temperature_units_.contains("°C") && temperature_units_.contains("K"))
      algebra_.note(
          Gap(written.span, "'°C' is a difference of temperature, equal to K; the scale is '°C_abs'"));
  }
  const auto scaled = [&](Datum number) {
    number = Algebra::expect(Datum::Kind::Number, std::move(number), expression.span);
    if (given.factor != 1)
      number.term = algebra_.make(Op::Mul, {number.term, algebra_.constant(given.factor)});
    if (is_celsius_scale(written))
      number.term = algebra_.make(Op::Add, {number.term, algebra_.constant(Number(27315) / 100)});
    number.dimension = number.has_unit ? product(number.dimension, given.dimension) : given.dimension;
    number.has_unit = !number.dimension.empty();
    return number;
  };
  if (amount.kind != Datum::Kind::Sequence) return scaled(amount);
  Datum vector = amount;
  std::ranges::transform(vector.items, vector.items.begin(), scaled);
  return vector;
}

}  // namespace hone::sysml::detail
