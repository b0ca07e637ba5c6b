#include <algorithm>

#include "hone/formalisms/sysml/detail/elaborator.h"

namespace hone::sysml::detail {
namespace {

/// What an action gives out changes as it runs, so no one value can stand for it.
bool belongs_to_a_run(const Instance& owner) {
  return owner.is_call || (owner.parent != nullptr && owner.shape->has(Element::Keyword::Action));
}

}  // namespace

Term Elaborator::add_input(Input& input, Sort sort) {
  input.variable = input.read =
      algebra_.ctx().variable(input.name + "@" + std::to_string(algebra_.problem().inputs.size()), sort);
  return algebra_.problem().inputs.emplace_back(input).variable;
}

Datum Elaborator::valueless(Place place) {
  const Feature& feature = place.declared();
  const Shape& shape = shape_of(feature.elements);
  std::vector<Access> path = place.owner->path;
  path.push_back({std::string(feature.name)});
  const std::string name = path_text(path);
  if (!shape.unresolved.empty() && !shape.scalar) throw unresolved(*shape.unresolved[0]);
  const bool is_many = std::ranges::any_of(feature.elements, [](const Element* element) {
    return element->upper != nullptr && element->upper->text != "1";
  });
  if (is_many || belongs_to_a_run(*place.owner))
    throw Gap(feature.first().span, "'" + name + "' has no value");
  if (!frees_valueless_) throw Gap(feature.first().span, "'" + name + "' has no value, and is not free");
  Datum input = make_input(place, name);
  place.slot().is_pinned = true;
  return input;
}

std::pair<Unit, std::string> Elaborator::own_unit(Place place, const Dimension& dimension) {
  const Element* valued = shape_of(place.declared().elements).with(&Element::value);
  const Expression* given = valued == nullptr ? nullptr : valued->value;
  while (given != nullptr && given->kind == Expression::Kind::Operator && given->operands.size() == 1)
    given = given->operands[0];
  if (given == nullptr || given->kind != Expression::Kind::Quantity || is_celsius_scale(*given->operands[1]))
    return {{1, dimension}, coherent_unit(dimension)};
  return {unit(*given->operands[1], valued->owner), text_of(given->operands[1]->span)};
}

Datum Elaborator::choice_input(Input input, const Shape& shape) {
  input.kind = Input::Kind::Enum;
  input.literals = shape.variants;
  input.type = name_of(*shape.variants[0]->owner);
  const Term variable = add_input(input, Sort::integer());
  std::vector<Alternative> alternatives;
  alternatives.reserve(shape.variants.size());
  for (const Element* variant : shape.variants) {
    alternatives.emplace_back(algebra_.is(variable, std::ssize(alternatives)),
                              [=, this] { return literal(*variant); });
  }
  return first_of(alternatives, shape.variants[0]->span);
}

Datum Elaborator::make_input(Place place, const std::string& name) {
  using Type = ScalarType::Kind;
  const Feature& feature = place.declared();
  const Shape* shape = &shape_of(feature.elements);
  Input input{name};
  if (place.owner->is_within_scope) {
    input.path = place.owner->path;
    input.path.push_back({std::string(feature.name)});
  }
  // The value that the model gives it says what kind it is, where no type does.
  Datum usual = Datum::number(algebra_.ctx().real(0));
  if (const Element* valued = shape->with(&Element::value)) {
    usual = Algebra::single(value(place), valued->span);
    input.usual = algebra_.known(usual);
  }
  if (const Element* usual_literal = usual.options.empty() ? nullptr : usual.options[0].instance->identity) {
    if (shape->variants.empty()) shape = &shape_of({usual_literal->owner});
    input.usual = std::ranges::find(shape->variants, usual_literal) - shape->variants.begin();
  } else if (!shape->variants.empty()) {
    input.usual.reset();
  }
  if (!shape->variants.empty()) return choice_input(input, *shape);
  const bool is_boolean = usual.kind == Datum::Kind::Boolean;
  const ScalarType type = shape->scalar.value_or(ScalarType{is_boolean ? Type::Boolean : Type::Real});
  if (type.kind == Type::String || usual.kind == Datum::Kind::Object)
    throw Gap(feature.first().span, "'" + name + "' cannot be free: it is no Boolean, number or enumeration");
  input.type = shape->scalar ? shape->scalar_name : "none";
  if (type.kind == Type::Boolean) {
    input.kind = Input::Kind::Boolean;
    return Datum::boolean(add_input(input, Sort::boolean()));
  }
  input.kind = type.kind == Type::Real ? Input::Kind::Real : Input::Kind::Integer;
  if (type.kind >= Type::Natural) input.least = type.kind == Type::Natural ? 0 : 1;
  const auto [scale, spelled] = own_unit(place, type.dimension.value_or(usual.dimension));
  input.unit = spelled;
  if (input.usual) input.usual = *input.usual / scale.factor;
  Datum free = Datum::number(add_input(input, type.kind == Type::Real ? Sort::real() : Sort::integer()));
  if (scale.factor != 1) free.term = algebra_.make(Op::Mul, {free.term, algebra_.constant(scale.factor)});
  algebra_.problem().inputs.back().read = free.term;
  free.dimension = scale.dimension;
  free.has_unit = usual.has_unit;
  return free;
}

}  // namespace hone::sysml::detail
