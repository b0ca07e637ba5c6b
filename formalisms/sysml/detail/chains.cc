// Redefinitions through a chain of features, such as `:>> engine.mass = 5;`.

#include "hone/formalisms/sysml/detail/elaborator.h"

namespace hone::sysml::detail {
namespace {

/// The element of the holder's lineage in whose body the value is nested, if there is one.
const Element* body_around(const Element& valued, Place place, const Instance* holder) {
  const Element* body = valued.owner;
  for (const Instance* at = place.owner; at != holder; at = at->parent) {
    if (!at->parent->shape->by_element.contains(body)) return nullptr;
    body = body->owner;
  }
  return body;
}

/// Whether the feature's `own` value overrides the chain's. Throws `Gap` if neither overrides the other.
bool beats_chain(Names& names, const Element& own, Place place, const Valuation& chain) {
  const Element& chained = *chain.valued;
  const Element* body = body_around(own, place, chain.frame.instance);
  if (body != nullptr && body != chained.owner) {
    if (names.conforms(*body, *chained.owner)) return true;
    if (names.conforms(*chained.owner, *body)) return false;
  }
  if (names.conforms(chained, own)) return false;
  const bool is_default = own.binds == Element::Binds::ByDefault;
  if (is_default != (chained.binds == Element::Binds::ByDefault)) return !is_default;
  if (is_literal(*own.value) && own.value->span.text() == chained.value->span.text()) return false;
  throw Gap(chained.span, "'" + std::string(place.declared().name) +
                              "' inherits two values, and neither overrides the other");
}

}  // namespace

/// Of the chains in the instances around the feature, the outermost and most special one wins.
std::optional<Valuation> Elaborator::chained_value(Place place) {
  std::optional<Valuation> winner;
  for (Instance* holder = place.owner->parent; holder != nullptr; holder = holder->parent) {
    for (const Element* deep : holder->shape->deep_values) {
      if (leads_to(deep->redefines[0], holder, place)) winner = Valuation{deep, {holder, deep->owner}};
    }
  }
  if (!winner) return winner;
  const Element* own = shape_of(place.declared().elements).with(&Element::value);
  return own != nullptr && beats_chain(names_, *own, place, *winner) ? std::nullopt : winner;
}

std::optional<Valuation> Elaborator::valuation(Place place) {
  if (auto chained = chained_value(place)) return chained;
  const Element* own = shape_of(place.declared().elements).with(&Element::value);
  if (own == nullptr) return std::nullopt;
  return Valuation{own, {place.owner, own->owner, place.feature}};
}

}  // namespace hone::sysml::detail
