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

/// Whether it is built from a unit outside brackets, as `1852 * m` is.
bool spells_a_unit(Names& names, const Expression& expression, const Element* scope, int depth = 0) {
  if (constexpr int deepest = 24; depth > deepest) return false;
  if (expression.kind == ExpressionKind::Name) {
    const auto [element, builtin] = names.resolve(expression.name, scope);
    if (builtin_unit(builtin)) return true;
    return element != nullptr &&
           (declares_a_unit(*element) ||
            (element->value != nullptr && spells_a_unit(names, *element->value, element->owner, depth + 1)));
  }
  // A factor may be any expression, so one unit among the operands decides.
  return expression.kind == ExpressionKind::Operator &&
         std::ranges::any_of(expression.operands, [&](const Expression* operand) {
           return spells_a_unit(names, *operand, scope, depth + 2);
         });
}

/// Many units are defined as `one`, such as the decibel and the erlang, and that does not make them equal.
Unit with_own_nature(Unit unit, const Element& declared) {
  if (unit.factor == 1 && unit.dimension.empty() && (unit.nature.empty() || unit.nature == kRatio))
    unit.nature = "'" + qualified_name(declared) + "'";
  return unit;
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
    const bool is_declared = spells_a_unit(names_, expression, scope) && target.element != nullptr;
    const auto built_in =
        builtin_unit(target.builtin.empty() ? expression.name.segments.back() : target.builtin);
    const bool hides_built_in = is_declared || expression.name.segments.size() > 1;
    if (built_in && (target.element == nullptr || !hides_built_in || !target.builtin.empty()))
      return *built_in;
    if (is_declared || (target.element != nullptr && target.element->value != nullptr))
      return with_own_nature(declared_unit(*target.element, expression.span), *target.element);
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
  return in_unit(evaluate(*expression.operands[0], frame), *expression.operands[1], frame.scope,
                 expression.span);
}

Datum Elaborator::in_unit(const Datum& amount, const Expression& written, const Element* scope,
                          const Span& at) {
  const Descent hidden(trail_.depth, kMostLevels, at);
  const Unit kelvin{1, {{"K", 1}}};
  const Unit given = is_celsius_scale(written) ? kelvin : unit(written, scope);
  if (given.dimension == kelvin.dimension && written.kind == ExpressionKind::Name) {
    temperature_units_.insert(written.name.segments.back());
    if (temperature_units_.contains("°C") && temperature_units_.contains("K"))
      algebra_.note(
          Gap(written.span, "'°C' is a difference of temperature, equal to K; the scale is '°C_abs'"));
  }
  const auto scaled = [&](Datum number) {
    number = algebra_.expect(Datum::Kind::Number, std::move(number), at);
    const bool is_bare = !number.has_unit && number.nature.empty();
    const Unit both = product(Unit{number.unit_factor.value_or(1), number.dimension, number.nature}, given);
    number.nature = is_bare ? given.nature : both.nature;
    if (is_bare || number.unit_factor) number.unit_factor = is_bare ? given.factor : both.factor;
    if (is_celsius_scale(written)) number.unit_factor.reset();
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

/// `quantity.num`, which is in the unit that the quantity was given in.
Datum Elaborator::numeric_part(const Datum& quantity, const Span& at) {
  const Datum one = algebra_.expect(Datum::Kind::Number, quantity, at);
  Datum number = Datum::number(one.term, one.fault);
  number.unit_factor = 1;
  if (!one.unit_factor) {
    const Gap open(at, "the model leaves open which unit '" + text_of(at) + "' is in");
    // A free quantity may be given in base units, so a violation in those stands.
    if (std::ranges::count(algebra_.problem().inputs, one.term, &Input::variable) == 0) throw Gap(open);
    number.fault = algebra_.any({number.fault, algebra_.caveat(open)});
  } else if (*one.unit_factor != 1) {
    number.term = algebra_.make(Op::Mul, {number.term, algebra_.constant(1 / *one.unit_factor)});
  }
  return number;
}

/// Ties a quantity to its `num` and `mRef`, where the model declares them.
std::optional<Datum> Elaborator::quantity_from_parts(Place place) {
  const Shape& shape = shape_of(place.declared().elements);
  if (shape.with(&Element::value) != nullptr) return std::nullopt;
  if (place.declared().name == "num" && place.owner->shape->scalar && place.owner->feature)
    return numeric_part(value({place.owner->parent, *place.owner->feature}), place.declared().first().span);
  const auto valued = [&](std::string_view name) -> const Element* {
    const auto found = shape.by_name.find(name);
    return found == shape.by_name.end()
               ? nullptr
               : shape_of(shape.features[found->second].elements).with(&Element::value);
  };
  const Element* number = shape.scalar ? valued("num") : nullptr;
  if (number == nullptr) return std::nullopt;
  const Element* reference = valued("mRef");
  if (reference == nullptr) throw Gap(number->span, "this number has no 'mRef' to give it a unit");
  const Datum amount = evaluate(*number->value, {place.owner, number->owner});
  return conformed(place, in_unit(amount, *reference->value, reference->owner, number->span), number->span);
}

}  // namespace hone::sysml::detail
