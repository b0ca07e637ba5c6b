#include "hone/core/ctl.h"

#include <map>
#include <stdexcept>

namespace hone {
namespace {

class ExistentialForm {
 public:
  std::uint32_t add(const Temporal& formula) {
    const std::vector<Temporal>& operands = formula.operands;
    switch (formula.kind) {
      case Temporal::Kind::Atom: return place_of({.atom = formula.atom});
      case Temporal::Kind::Not: return negation(add(operands.at(0)));
      case Temporal::Kind::And: return place_of({Kind::And, add(operands.at(0)), add(operands.at(1))});
      case Temporal::Kind::Or: return place_of({Kind::Or, add(operands.at(0)), add(operands.at(1))});
      case Temporal::Kind::Exists: return on_some_path(operands.at(0), false);
      case Temporal::Kind::All: return negation(on_some_path(operands.at(0), true));
      default: throw std::invalid_argument("a temporal operator of CTL needs a quantifier");
    }
  }

  std::vector<CtlPart> parts;

 private:
  using Kind = CtlPart::Kind;

  std::uint32_t place_of(const CtlPart& part) {
    const auto [known, is_new] = places_.try_emplace(part, parts.size());
    if (is_new) parts.push_back(part);
    return known->second;
  }
  std::uint32_t negation(std::uint32_t of) { return place_of({Kind::Not, of}); }

  std::uint32_t on_some_path(const Temporal& path, bool is_negated) {
    if (path.kind == Temporal::Kind::Not) return on_some_path(path.operands.at(0), !is_negated);
    if (path.kind != Temporal::Kind::Next && path.kind != Temporal::Kind::Until)
      throw std::invalid_argument("a quantifier of CTL needs a temporal operator");
    const std::uint32_t first = add(path.operands.at(0));
    if (path.kind == Temporal::Kind::Next)
      return place_of({Kind::Next, is_negated ? negation(first) : first});
    const std::uint32_t second = add(path.operands.at(1));
    if (!is_negated) return place_of({Kind::Until, first, second});
    return place_of({Kind::WeakUntil, negation(second), negation(place_of({Kind::Or, first, second}))});
  }

  std::map<CtlPart, std::uint32_t> places_;
};

/// Each `Next` doubles its operand.
std::size_t doubled_size(const Temporal& ltl, std::size_t most) {
  std::size_t size = 1;
  for (const Temporal& operand : ltl.operands) size += doubled_size(operand, most);
  return std::min(ltl.kind == Temporal::Kind::Next ? 2 * size : size, most);
}

Temporal on_all_paths(const Temporal& ltl, bool is_negated) {
  using Kind = Temporal::Kind;
  const auto operand = [&](std::size_t i) { return on_all_paths(ltl.operands.at(i), is_negated); };
  const auto unary = [](Kind kind, Temporal of) { return Temporal{kind, {std::move(of)}}; };
  switch (ltl.kind) {
    case Kind::Atom: return is_negated ? unary(Kind::Not, ltl) : ltl;
    case Kind::Not: return on_all_paths(ltl.operands.at(0), !is_negated);
    case Kind::And:
    case Kind::Or:
      return {(ltl.kind == Kind::And) != is_negated ? Kind::And : Kind::Or, {operand(0), operand(1)}};
    case Kind::Next: {
      const Temporal later = operand(0);
      const Temporal goes_on = unary(Kind::Exists, unary(Kind::Next, {}));
      return {Kind::And, {unary(Kind::All, unary(Kind::Next, later)), {Kind::Or, {goes_on, later}}}};
    }
    case Kind::Until:
      if (!is_negated) return unary(Kind::All, {Kind::Until, {operand(0), operand(1)}});
      return unary(
          Kind::Not,
          unary(Kind::Exists, {Kind::Until, {unary(Kind::Not, operand(0)), unary(Kind::Not, operand(1))}}));
    default: throw std::invalid_argument("LTL has no path quantifiers");
  }
}

}  // namespace

std::vector<CtlPart> existential_form(const Temporal& ctl) {
  ExistentialForm form;
  form.add(ctl);
  return std::move(form.parts);
}

std::optional<Temporal> ctl_implying(const Temporal& ltl) {
  constexpr std::size_t most = 5000;
  return doubled_size(ltl, most) < most ? std::optional(on_all_paths(ltl, false)) : std::nullopt;
}

}  // namespace hone
