// The values that the store's attributes have at the start, and whenever a state or an action begins anew.

#include <algorithm>

#include "hone/formalisms/sysml/detail/store.h"

namespace hone::sysml::detail {
namespace {

/// The state or action whose performance the instance lasts for, if any.
const Instance* performance_around(const Instance* instance) {
  using enum Element::Keyword;
  while (instance != nullptr && !instance->shape->has(State) && !instance->shape->has(Action))
    instance = instance->is_arbitrary ? nullptr : instance->parent;
  return instance;
}

}  // namespace

/// `:=` takes the value that its expression has when the owner begins, and keeps it.
void Store::capture(Place place) {
  try {
    const std::optional<Valuation> given = elaborator_.valuation(place);
    if (!given || given->valued->binds != Element::Binds::Initially || is_literal(*given->valued->value) ||
        place.slot().is_given || elaborator_.tied_source(place))
      return;
    const Datum first = elaborator_.value(place);
    const bool is_plain = std::ranges::all_of(first.options, [](const Datum::Option& option) {
      return option.instance->is_text() || option.instance->identity != nullptr;
    });
    if (!restarted_.contains(performance_around(place.owner))) {
      place.slot().is_pinned = true;
      captured_.push_back(place);
    } else if (first.kind != Datum::Kind::Sequence && is_plain) {
      learn(place, first);
    }
  } catch (const Gap&) {
    return;  // It comes again if the attribute is read.
  }
}

void Store::capture_first_values() {
  const std::size_t known = elaborator_.instances().size();
  for (std::size_t i = 0; i < known; ++i) {
    Instance& instance = elaborator_.instances()[i];
    if (instance.is_text() || instance.is_call) continue;
    for (std::size_t feature = 0; feature < instance.shape->features.size(); ++feature)
      capture({&instance, feature});
  }
}

/// A structured value is captured as its instance, which would go on changing. To read it is then a gap.
void Store::release_changing_structures() {
  for (const Place place : captured_) {
    const std::optional<Datum> first = place.slot().value;
    if (!first || place.slot().is_given || !elaborator_.has_changing_fields(*first)) continue;
    place.slot().is_pinned = false;
    elaborator_.forget_values();
  }
}

void Store::write_first_value(const Attribute& attribute, std::optional<Datum> value) {
  try {
    if (value) write(attribute, std::move(*value), attribute.place.declared().first().span);
    if (attribute.is_unset) set(*attribute.is_unset, kTrue);
  } catch (const Gap& gap) {
    fail(gap);
  }
}

void Store::initialise_attributes() {
  for (const Attribute& attribute : attributes_) {
    std::optional<Datum> value = attribute.initial;
    // Its expression counts only when its owner begins.
    if (value && restarted_.contains(performance_around(attribute.place.owner))) value->fault = kFalse;
    write_first_value(attribute, std::move(value));
  }
}

void Store::restart(Instance& behaviour) {
  if (behaviour.parent == nullptr) return;
  restarted_.insert(&behaviour);
  if (is_learning_) return;
  std::vector<std::pair<const Attribute*, Valuation>> computed;
  for (const Attribute& attribute : attributes_) {
    if (performance_around(attribute.place.owner) != &behaviour) continue;
    try {
      const std::optional<Valuation> given = elaborator_.valuation(attribute.place);
      if (!given || attribute.is_given || is_literal(*given->valued->value)) {
        write_first_value(attribute, attribute.initial);
      } else {
        computed.emplace_back(&attribute, *given);
      }
    } catch (const Gap& gap) {
      fail(gap);
    }
  }
  // They may read each other in any order, so only the last round has all the values, and true faults.
  const Term fault = get(fault_);
  for (std::size_t round = 0; round < computed.size(); ++round) {
    set(fault_, fault);
    for (const auto& [attribute, given] : computed) {
      try {
        write(*attribute, elaborator_.evaluate(*given.valued->value, given.frame), given.valued->span);
      } catch (const Gap& gap) {
        fail(gap);
      }
    }
  }
}

}  // namespace hone::sysml::detail
