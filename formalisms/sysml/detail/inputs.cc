#include <algorithm>

#include <absl/strings/str_cat.h>

#include "hone/formalisms/sysml/detail/elaborator.h"

namespace hone::sysml::detail {
namespace {

/// What an action gives out changes as it runs, so no one value can stand for it.
bool belongs_to_a_run(const Instance& owner) {
  return owner.is_call || (owner.parent != nullptr && owner.shape->has(Element::Keyword::Action));
}

/// Whether a requirement has it for itself, and not through its subject or an actor.
bool belongs_to_a_requirement(Place place) {
  while (!place.owner->shape->has(Element::Keyword::Requirement)) {
    if (!place.owner->feature) return false;
    place = {place.owner->parent, *place.owner->feature};
  }
  return !place.declared().has_role(Element::Role::Subject) &&
         !place.declared().has_role(Element::Role::Actor);
}

/// The transitions that take one event must see the same payload, whatever they call it.
std::string payload_key(Place place, const Input& input) {
  const bool is_all_of_it = place.owner->shape->lineage[0]->kind == Element::Kind::Transition;
  return absl::StrCat(is_all_of_it ? "" : input.name, " ", input.type, " ", input.unit, " ",
                      input.literals.empty() ? "" : detail::place(input.literals[0]->span), " ",
                      input.least.value_or(0).to_string(), " ", input.most.value_or(0).to_string());
}

}  // namespace

/// Returns what an expression that names it sees: its variable times the factor.
Term Elaborator::add_input(Place place, Input input, Sort sort, const Number& factor) {
  const bool is_payload = place.owner->is_payload;
  const std::string key = is_payload ? payload_key(place, input) : "";
  if (is_payload && payload_reads_.contains(key)) return payload_reads_.at(key);
  std::vector<Input>& inputs = is_payload ? payloads_ : algebra_.problem().inputs;
  input.variable =
      algebra_.ctx().variable(absl::StrCat(input.name, is_payload ? "?" : "@", inputs.size()), sort);
  input.read =
      factor == 1 ? input.variable : algebra_.make(Op::Mul, {input.variable, algebra_.constant(factor)});
  if (is_payload) payload_reads_[key] = input.read;
  return inputs.emplace_back(std::move(input)).read;
}

Term Elaborator::count_input(Place place, const Number& least, const Number& most) {
  Input count{"size(" + path_text(path_of(place)) + ")", Input::Kind::Integer, "multiplicity"};
  count.least = least;
  count.most = most;
  count.origin = Input::Origin::Count;
  if (place.owner->is_within_scope) count.path = path_of(place);
  return add_input(place, std::move(count), Sort::integer());
}

Datum Elaborator::valueless(Place place) {
  const Feature& feature = place.declared();
  const Shape& shape = shape_of(feature.elements);
  const std::string name = path_text(path_of(place));
  if (!shape.unresolved.empty() && !shape.scalar) throw unresolved(*shape.unresolved[0]);
  const Multiplicity allowed = multiplicity(place).value_or(Multiplicity{nullptr, 1, 1});
  if (allowed.most == 0) return {};
  if (allowed.most != 1 || (belongs_to_a_run(*place.owner) && !place.owner->is_payload))
    throw Gap(feature.first().span, "'" + name + "' has no value");
  if (place.owner->is_payload &&
      (shape.feature_with(Element::Role::Assert) || place.owner->shape->feature_with(Element::Role::Assert)))
    throw Gap(feature.first().span, "what is asserted of the payload '" + name + "' is not modelled");
  if (!is_free(place)) {
    Gap gap(feature.first().span, "'" + name + "' has no value, and is not free");
    gap.unmeasured = name;
    throw Gap(gap);
  }
  const auto origin = belongs_to_a_requirement(place) ? Input::Origin::Unmeasured : Input::Origin::Valueless;
  Datum input = make_input(place, {.name = name, .origin = origin}, std::nullopt);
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

Datum Elaborator::choice_input(Place place, Input input, const Shape& shape) {
  input.kind = Input::Kind::Enum;
  input.literals = shape.variants;
  input.type = name_of(*shape.variants[0]->owner);
  const Term variable = add_input(place, std::move(input), Sort::integer());
  std::vector<Alternative> alternatives;
  alternatives.reserve(shape.variants.size());
  for (const Element* variant : shape.variants) {
    alternatives.emplace_back(algebra_.is(variable, std::ssize(alternatives)),
                              [=, this] { return literal(*variant); });
  }
  return first_of(alternatives, shape.variants[0]->span);
}

Datum Elaborator::number_input(Place place, Input input, const ScalarType& type,
                               const std::optional<Datum>& usual) {
  using Type = ScalarType::Kind;
  input.kind = type.kind == Type::Real ? Input::Kind::Real : Input::Kind::Integer;
  if (type.kind >= Type::Natural) input.least = type.kind == Type::Natural ? 0 : 1;
  const auto [scale, spelled] =
      own_unit(place, type.dimension.value_or(usual ? usual->dimension : Dimension()));
  input.unit = spelled;
  if (input.usual) input.usual = *input.usual / scale.factor;
  Datum free = Datum::number(add_input(
      place, std::move(input), type.kind == Type::Real ? Sort::real() : Sort::integer(), scale.factor));
  free.dimension = scale.dimension;
  const std::string_view type_name = shape_of(place.declared().elements).scalar_name;
  if (type_name == "Number" || type_name == "NumericalValue")
    algebra_.doubt(
        Gap(place.declared().first().span,
            "'" + path_text(path_of(place)) + "' may be complex, and only real values are checked"));
  free.has_open_dimension = !usual && type_name == "ScalarQuantityValue";
  free.has_unit = usual && usual->has_unit;
  free.nature = usual ? usual->nature : type.nature;
  if (usual || !type.dimension) free.unit_factor = usual ? usual->unit_factor : 1;
  return free;
}

Datum Elaborator::make_input(Place place, const std::string& name) {
  const Element* valued = shape_of(place.declared().elements).with(&Element::value);
  return make_input(
      place, {name},
      valued == nullptr ? std::nullopt : std::optional(algebra_.single(value(place), valued->span)));
}

Datum Elaborator::make_input(Place place, Input input, const std::optional<Datum>& usual) {
  using Type = ScalarType::Kind;
  const Feature& feature = place.declared();
  const Shape* shape = &shape_of(feature.elements);
  if (place.owner->is_within_scope) input.path = path_of(place);
  input.comes_in = comes_from_outside(place);
  input.place = detail::place(feature.first().span);
  // The value that the model gives it says what kind it is, where no type does.
  const Instance* object = usual && !usual->options.empty() ? usual->options[0].instance : nullptr;
  ScalarType type{usual && usual->kind == Datum::Kind::Boolean ? Type::Boolean : Type::Real};
  if (usual && shape->variants.empty()) input.usual = algebra_.known(*usual);
  if (object != nullptr && object->is_text()) {
    type.kind = Type::String;
    input.usual = algebra_.known(Datum::number(object->text_index));
  } else if (object != nullptr && object->identity != nullptr) {
    if (shape->variants.empty()) shape = &shape_of({object->identity->owner});
    const auto literal = std::ranges::find(shape->variants, object->identity);
    if (literal != shape->variants.end()) input.usual = literal - shape->variants.begin();
  }
  type = shape->scalar.value_or(type);
  input.type = shape->scalar ? shape->scalar_name : "none";
  Datum free;
  if (!shape->variants.empty()) {
    free = choice_input(place, std::move(input), *shape);
  } else if (type.kind == Type::String) {
    input.kind = Input::Kind::String;
    input.least = 0;
    free = string_at(add_input(place, std::move(input), Sort::integer()));
  } else if (object != nullptr) {
    throw Gap(feature.first().span,
              "'" + input.name + "' cannot be free: it is no Boolean, number, string or enumeration");
  } else if (type.kind == Type::Boolean) {
    input.kind = Input::Kind::Boolean;
    free = Datum::boolean(add_input(place, std::move(input), Sort::boolean()));
  } else {
    free = number_input(place, std::move(input), type, usual);
  }
  const std::optional<Multiplicity> allowed = multiplicity(place);
  if (!allowed || allowed->least > 0) return free;
  free.present = algebra_.is(count_input(place, 0, 1), 1);
  return algebra_.sequence({free});
}

}  // namespace hone::sysml::detail
