#include "hone/formalisms/pnml/detail/colours.h"

#include <absl/cleanup/cleanup.h>
#include <absl/strings/numbers.h>

#include "hone/formalisms/detail/messages.h"

namespace hone::detail::pnml {
namespace {

using SortKind = ColourSort::Kind;
using TermKind = ColourTerm::Kind;

/// Editors write a sum of many tokens as sums of two.
constexpr int kDeepestTerm = 1000;

std::string own_name(XmlFile::Element element) {
  const std::string name = element.attribute("name").value();
  return name.empty() ? element.attribute("id").value() : name;
}

}  // namespace

Colours::Colours(XmlFile& file, Element net) : file_(file) {
  for (std::vector owners{net}; !owners.empty();) {
    const Element owner = owners.back();
    owners.pop_back();
    for (const Element part : parts_of(owner)) {
      if (file.name(part) == "page") owners.push_back(part);
      if (file.name(part) != "declaration") continue;
      for (const Element structure : parts_of(part)) {
        if (file.name(structure) == "structure") declare(only_part(structure));
      }
    }
  }
}

void Colours::declare(Element declaration) {
  for (std::vector open = parts_of(declaration); !open.empty();) {
    const Element element = open.back();
    open.pop_back();
    const std::string id = element.attribute("id").value();
    if (!id.empty() && !declarations_.emplace(id, element).second)
      throw file_.tag(element).error("another has the id " + in_quotes(id));
    std::ranges::copy(parts_of(element), std::back_inserter(open));
  }
}

void Colours::refuse(Element element, const std::string& what) const {
  throw Unsupported(what, file_.tag(element).position());
}

std::vector<Colours::Element> Colours::parts_of(Element element) {
  std::vector<Element> parts;
  for (const Element child : element.children()) {
    if (child.type() == pugi::node_element) parts.push_back(child);
  }
  return parts;
}

Colours::Element Colours::only_part(Element element) const {
  const std::vector<Element> parts = parts_of(element);
  if (parts.size() != 1) throw file_.tag(element).error("expected one element in this");
  return parts[0];
}

Colours::Element Colours::structure_of(Element label) {
  Element found;
  for (const Element part : parts_of(label)) {
    if (is_listed(file_.name(part), "text graphics")) continue;
    if (file_.name(part) != "structure" || !found.empty())
      refuse(part, "the element " + in_quotes(part.name()) + " in a label");
    found = part;
  }
  if (found.empty()) refuse(label, "a label of a coloured net that has no 'structure'");
  return only_part(found);
}

Colours::Element Colours::declared(Element user, const char* attribute) const {
  const std::string_view id = user.attribute(attribute).value();
  const auto found = declarations_.find(id);
  if (found == declarations_.end()) throw file_.tag(user).error("nothing is declared as " + in_quotes(id));
  return found->second;
}

std::int64_t Colours::integer(Element element, const char* attribute) const {
  std::int32_t value = 0;
  if (!absl::SimpleAtoi(element.attribute(attribute).value(), &value))
    throw file_.tag(element).error("expected an integer of 32 bits as " + in_quotes(attribute));
  return value;
}

const ColourSort* Colours::interned(ColourSort sort) {
  const auto same = std::ranges::find_if(sorts_, [&](const ColourSort& known) {
    return known.names.empty() && std::tie(known.kind, known.size, known.first, known.parts) ==
                                      std::tie(sort.kind, sort.size, sort.first, sort.parts);
  });
  return same != sorts_.end() ? &*same : &sorts_.emplace_back(std::move(sort));
}

const ColourSort* Colours::product(std::vector<const ColourSort*> parts, Element at) {
  if (parts.empty()) throw file_.tag(at).error("this has no parts");
  if (parts.size() == 1) return parts[0];
  std::int64_t size = 1;
  for (const ColourSort* part : parts) {
    size *= part->size;
    if (size > kMostColours) refuse(at, absl::StrCat("a sort of more than ", kMostColours, " colours"));
  }
  return interned({.kind = SortKind::Product, .size = size, .parts = std::move(parts)});
}

const ColourSort* Colours::enumeration(Element element) {
  const std::vector<Element> constants = parts_of(element);
  if (constants.empty()) refuse(element, "a sort without colours");
  ColourSort result{file_.name(element) == "cyclicenumeration" ? SortKind::Cycle : SortKind::Enumeration,
                    std::ssize(constants)};
  std::map<std::string, int> uses;
  for (const Element constant : constants) ++uses[own_name(constant)];
  for (const Element constant : constants) {
    if (file_.name(constant) != "feconstant") throw file_.tag(constant).error("expected 'feconstant'");
    numbers_.emplace(constant, result.names.size());
    result.names.push_back(uses.size() == constants.size() ? own_name(constant)
                                                           : constant.attribute("id").value());
  }
  return &sorts_.emplace_back(std::move(result));
}

const ColourSort* Colours::sort(Element element) {
  if (const auto known = known_sorts_.find(element); known != known_sorts_.end()) return known->second;
  if (++depth_ > kDeepestTerm) throw file_.tag(element).error("this sort holds itself, or nests too deep");
  const absl::Cleanup shallower = [&] { --depth_; };
  const std::string_view name = file_.name(element);
  const ColourSort* result = nullptr;
  if (name == "dot" || name == "bool") result = name == "dot" ? interned({SortKind::Dot, 1}) : truth();
  if (name == "cyclicenumeration" || name == "finiteenumeration") result = enumeration(element);
  if (name == "usersort") result = sort(declared(element, "declaration"));
  if (name == "namedsort") result = sort(only_part(element));
  if (name == "finiteintrange") {
    const std::int64_t size = integer(element, "end") - integer(element, "start") + 1;
    if (size < 1 || size > kMostColours)
      refuse(element, absl::StrCat("a range of no colours, or more than ", kMostColours));
    result = interned({SortKind::Range, size, integer(element, "start")});
  }
  if (name == "productsort") {
    std::vector<const ColourSort*> parts;
    for (const Element part : parts_of(element)) parts.push_back(sort(part));
    result = product(std::move(parts), element);
  }
  if (result == nullptr) refuse(element, "the sort " + in_quotes(name));
  return known_sorts_[element] = result;
}

ColourTerm Colours::term_in(Element label, const ColourSort* wanted) {
  ColourTerm result = term(structure_of(label));
  if (result.sort != wanted) refuse(label, "a term of another sort than its place or its use has");
  return result;
}

// As in the Model Checking Contest, a part of a partition stands for one token of each of its colours.
ColourTerm Colours::named_constant(Element declaration, Element user) {
  const Position origin = file_.tag(user).position();
  if (file_.name(declaration) == "feconstant") {
    const ColourSort* own = sort(declaration.parent());
    if (own->names.empty()) throw file_.tag(declaration).error("this stands outside an enumeration");
    return {TermKind::Constant, own, origin, numbers_.at(declaration)};
  }
  if (file_.name(declaration) != "partitionelement" || parts_of(declaration).empty())
    refuse(user, "the operator " + in_quotes(own_name(declaration)));
  ColourTerm sum{TermKind::Sum, nullptr, origin};
  for (const Element member : parts_of(declaration)) {
    const ColourSort* own = sum.operands.emplace_back(term(member)).sort;
    if (std::exchange(sum.sort, own) != own && sum.operands.size() > 1)
      refuse(member, "a partition of several sorts");
  }
  return sum;
}

std::optional<ColourTerm> Colours::leaf(Element element) {
  const std::string_view name = file_.name(element);
  const Position origin = file_.tag(element).position();
  if (name == "dotconstant") return ColourTerm{TermKind::Constant, interned({SortKind::Dot, 1}), origin};
  if (name == "useroperator" && parts_of(element).empty())
    return named_constant(declared(element, "declaration"), element);
  if (name == "all" || name == "empty")
    return ColourTerm{name == "all" ? TermKind::All : TermKind::Sum, sort(only_part(element)), origin};
  if (name == "booleanconstant") {
    bool value = false;
    if (!absl::SimpleAtob(element.attribute("value").value(), &value))
      throw file_.tag(element).error("expected 'true' or 'false'");
    return ColourTerm{TermKind::Constant, truth(), origin, value ? 1 : 0};
  }
  if (name == "finiteintrangeconstant") {
    const ColourSort* range = sort(only_part(element));
    const std::int64_t colour = integer(element, "value") - range->first;
    if (range->kind != SortKind::Range || colour < 0 || colour >= range->size)
      throw file_.tag(element).error("this is outside its range");
    return ColourTerm{TermKind::Constant, range, origin, colour};
  }
  if (name != "variable") return std::nullopt;
  const Element declaration = declared(element, "refvariable");
  if (file_.name(declaration) != "variabledecl") throw file_.tag(element).error("this names no variable");
  if (!numbers_.contains(declaration)) {
    variables_.push_back({own_name(declaration), sort(only_part(declaration))});
    numbers_.emplace(declaration, variables_.size() - 1);
  }
  return ColourTerm{TermKind::Variable, variables_[numbers_.at(declaration)].sort, origin,
                    numbers_.at(declaration)};
}

/// Some editors leave out a factor of 1, or list several terms after it.
ColourTerm Colours::multiple(Element element, std::span<const Element> operands) {
  const bool has_factor = !operands.empty() && file_.name(operands[0]) == "numberconstant";
  ColourTerm result{TermKind::Scaled, nullptr, file_.tag(element).position(),
                    has_factor ? integer(operands[0], "value") : 1};
  if (result.number < 0) throw file_.tag(element).error("a number of tokens is not negative");
  if (operands.size() != 1 && !has_factor) refuse(element, "a number of tokens that is no constant");
  for (const Element operand : operands.subspan(has_factor ? 1 : 0)) result.operands.push_back(term(operand));
  if (result.operands.empty()) refuse(element, "a number of tokens without a colour");
  result.sort = result.operands[0].sort;
  if (std::ranges::count(result.operands, result.sort, &ColourTerm::sort) != std::ssize(result.operands))
    refuse(element, "operands of different sorts");
  return result;
}

ColourTerm Colours::condition(Element element, std::vector<ColourTerm> operands) {
  const std::string_view name = file_.name(element);
  const auto made = [&](TermKind kind, std::vector<ColourTerm> of) {
    return ColourTerm{kind, truth(), file_.tag(element).position(), 0, std::move(of)};
  };
  const ColourSort* own = operands[0].sort;
  const bool is_order = is_listed(name, "lessthan lessthanorequal greaterthan greaterthanorequal");
  if (is_listed(name, "and or") && own == truth())
    return made(name == "and" ? TermKind::And : TermKind::Or, std::move(operands));
  if (name == "not" && own == truth() && operands.size() == 1)
    return made(TermKind::Not, std::move(operands));
  if (name == "imply" && own == truth() && operands.size() == 2)
    return made(TermKind::Or, {made(TermKind::Not, {std::move(operands[0])}), std::move(operands[1])});
  if (operands.size() != 2 || (!is_order && !is_listed(name, "equality inequality")) ||
      (is_order && (own->kind == SortKind::Product || own == truth())))
    refuse(element, "the operator " + in_quotes(name) + " on such operands");
  if (is_listed(name, "greaterthan lessthanorequal")) std::swap(operands[0], operands[1]);
  ColourTerm result = made(is_order ? TermKind::Less : TermKind::Equal, std::move(operands));
  return name == "inequality" || name.ends_with("orequal") ? made(TermKind::Not, {std::move(result)})
                                                           : result;
}

ColourTerm Colours::operation(Element element, std::vector<ColourTerm> operands) {
  const std::string_view name = file_.name(element);
  const Position origin = file_.tag(element).position();
  if (operands.empty()) refuse(element, "the operator " + in_quotes(name) + " without operands");
  std::vector<const ColourSort*> sorts;
  sorts.reserve(operands.size());
  for (const ColourTerm& operand : operands) sorts.push_back(operand.sort);
  if (name == "tuple") return {TermKind::Tuple, product(sorts, element), origin, 0, std::move(operands)};
  if (std::ranges::count(sorts, sorts[0]) != std::ssize(sorts))
    refuse(element, "operands of different sorts");
  if (name == "add" || name == "subtract")
    return {name == "add" ? TermKind::Sum : TermKind::Difference, sorts[0], origin, 0, std::move(operands)};
  if (std::ranges::any_of(operands, &ColourTerm::is_bag))
    refuse(element, "the operator " + in_quotes(name) + " on several tokens");
  if (is_listed(name, "successor predecessor") && sorts.size() == 1 && sorts[0]->kind == SortKind::Cycle)
    return {TermKind::Shift, sorts[0], origin, name == "successor" ? 1 : -1, std::move(operands)};
  return condition(element, std::move(operands));
}

ColourTerm Colours::term(Element element) {
  if (++depth_ > kDeepestTerm)
    refuse(element, absl::StrCat("a term that nests over ", kDeepestTerm, " deep"));
  const absl::Cleanup shallower = [&] { --depth_; };
  if (std::optional<ColourTerm> simple = leaf(element)) return std::move(*simple);
  std::vector<Element> subterms;
  for (const Element part : parts_of(element)) {
    if (file_.name(part) != "subterm") refuse(element, "the term " + in_quotes(element.name()));
    subterms.push_back(only_part(part));
  }
  if (is_listed(file_.name(element), "numberof scalarproduct")) return multiple(element, subterms);
  std::vector<ColourTerm> operands;
  operands.reserve(subterms.size());
  for (const Element subterm : subterms) operands.push_back(term(subterm));
  return operation(element, std::move(operands));
}

}  // namespace hone::detail::pnml
