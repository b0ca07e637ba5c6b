#include <algorithm>

#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>

#include "hone/formalisms/sysml/detail/collector.h"

namespace hone::sysml::detail {

std::optional<Reading> reading_of(Algebra& algebra, std::string name, const Datum& datum) {
  constexpr std::size_t most_items = 32;
  Reading reading{std::move(name)};
  reading.shown = algebra.all({datum.present, algebra.ctx().negate(datum.fault)});
  reading.unit = coherent_unit(datum.dimension);
  if (datum.kind <= Datum::Kind::Number) reading.term = datum.term;
  for (const auto& [when, instance] : datum.options) {
    reading.is_text = datum.options[0].instance->is_text();
    if (reading.is_text != instance->is_text() || (!reading.is_text && instance->identity == nullptr))
      return std::nullopt;
    if (reading.is_text) {
      reading.term = algebra.ite(when, instance->text_index, reading.term.value_or(instance->text_index));
    } else {
      reading.choices.emplace_back(when, name_of(*instance->identity));
    }
  }
  if (datum.items.size() > most_items) return std::nullopt;
  for (const Datum& item : datum.items) {
    std::optional<Reading> shown = reading_of(algebra, "", item);
    if (!shown) return std::nullopt;
    reading.items.push_back(std::move(*shown));
  }
  // Copies of one unit, such as the mass of each of four motors, show as that unit.
  const auto is_first = [&](const Reading& item) {
    return item.shown.is_true() && item.term == reading.items[0].term &&
           item.choices == reading.items[0].choices;
  };
  if (reading.items.empty() || !std::ranges::all_of(reading.items, is_first)) return reading;
  Reading one = reading.items[0];
  one.name = reading.name;
  one.shown = reading.shown;
  return one;
}

std::optional<std::string> where_line(Elaborator& elaborator, const Element& definition) {
  if (definition.name.empty()) return std::nullopt;
  const Shape& shape = elaborator.shape_of({&definition});
  std::vector<std::string> parameters;
  std::string locals;
  const Expression* body = definition.result;
  for (const Feature& feature : shape.features) {
    const Element* valued = elaborator.shape_of(feature.elements).with(&Element::value);
    if (feature.has_role(Element::Role::Return)) {
      if (body == nullptr && valued != nullptr) body = valued->value;
    } else if (valued == nullptr || feature.first().direction == Element::Direction::In) {
      parameters.push_back(as_name(feature.name));
    } else {
      absl::StrAppend(&locals, locals.empty() ? ", with " : ", ", as_name(feature.name), " = ",
                      text_of(valued->value->span));
    }
  }
  if (body == nullptr) return std::nullopt;
  return absl::StrCat("where ", as_name(definition.name), "(", absl::StrJoin(parameters, ", "),
                      ") = ", text_of(body->span), locals);
}

void Collector::read_attributes(Instance& root) {
  const std::vector<std::string> gaps = problem_.gaps;
  const std::vector<Input> inputs = problem_.inputs;
  for (std::size_t i = 0; i < root.shape->features.size(); ++i) {
    const Shape& shape = elaborator_.shape_of(root.shape->features[i].elements);
    try {
      if (shape.has(Element::Keyword::Attribute) && shape.with(&Element::value) != nullptr)
        elaborator_.value({&root, i});
    } catch (const std::runtime_error&) {
      continue;  // No check depends on it. An interruption comes again at the next poll.
    }
  }
  problem_.gaps = gaps;
  problem_.inputs = inputs;
  for (Instance& instance : elaborator_.instances()) {
    if (!instance.is_within_scope || instance.is_payload || instance.is_call ||
        instance.shape->has(Element::Keyword::Constraint))
      continue;
    for (const auto& [feature, slot] : instance.slots) {
      std::vector<Access> path = path_of({&instance, feature});
      for (Access& step : path) step.variant = nullptr;
      std::optional<Reading> reading =
          slot.value ? reading_of(algebra_, path_text(path), *slot.value) : std::nullopt;
      if (!reading || path.back().name.empty()) continue;
      reading->shown = algebra_.all({instance.active, reading->shown});
      problem_.attributes.push_back(std::move(*reading));
    }
  }
}

}  // namespace hone::sysml::detail
