#include "hone/formalisms/pnml/detail/contest.h"

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>

#include "hone/formalisms/detail/messages.h"
#include "hone/formalisms/detail/xml_file.h"
#include "hone/formalisms/temporal.h"

namespace hone::detail::pnml {
namespace {

class ContestReader {
 public:
  using Element = XmlFile::Element;

  ContestReader(Context& ctx, XmlFile& file, const LoweredNet& net)
      : ctx_(ctx),
        file_(file),
        tokens_(net.tokens.begin(), net.tokens.end()),
        fireable_(net.fireable.begin(), net.fireable.end()) {}

  std::string text_of(Element element) {
    if (!parts_of(element, true).empty()) throw file_.tag(element).error("expected only text in this");
    return std::string(absl::StripAsciiWhitespace(file_.content(element).text));
  }

  std::vector<Element> parts_of(Element element, bool may_have_text = false) const {
    std::vector<Element> parts;
    for (const Element child : element.children()) {
      if (child.type() == pugi::node_element) {
        parts.push_back(child);
      } else if (!may_have_text && !absl::StripAsciiWhitespace(child.value()).empty()) {
        throw file_.tag(element).error("expected no text in this");
      }
    }
    return parts;
  }

  /// The logic matters only for `AX p`: in a deadlock it holds for CTL, while LTL asks `p` of the same
  /// marking.
  Property property(Element formula, std::string name, std::optional<Logic> logic) {
    size_ = 0;
    const Element root = only_part(formula);
    if (file_.name(root) == "place-bound")
      return {.name = std::move(name), .kind = Property::Kind::Bound, .term = sum_of_places(root)};
    const Temporal whole = read(root, 0);
    if (const std::optional<Term> goal = reached_in(whole))
      return {.name = std::move(name),
              .kind = whole.kind == Kind::All ? Property::Kind::Safety : Property::Kind::Reachability,
              .term = *goal};
    const bool fits_ltl = whole.kind == Kind::All && is_ltl(whole.operands[0]);
    if (fits_ltl && is_ctl(whole) && whole.operands[0].kind == Kind::Next && !logic)
      throw Unsupported("'next' in a formula whose id says neither CTL nor LTL", file_.tag(root).position());
    if (fits_ltl && (is_ctl(whole) ? logic == Logic::Ltl : logic != Logic::Ctl))
      return {.name = std::move(name), .kind = Property::Kind::Liveness, .formula = whole.operands[0]};
    if (!is_ctl(whole))
      throw Unsupported("a formula of neither CTL nor LTL, or not of the one that its id names,",
                        file_.tag(root).position());
    return {.name = std::move(name), .kind = Property::Kind::Ctl, .formula = whole};
  }

 private:
  using Kind = Temporal::Kind;
  using Names = std::map<std::string, Term>;

  static bool is_ltl(const Temporal& formula) {
    return formula.kind != Kind::All && formula.kind != Kind::Exists &&
           std::ranges::all_of(formula.operands, is_ltl);
  }

  /// `globally` is a negated until, and no other negation may stand under a quantifier.
  static bool is_ctl(const Temporal& formula) {
    if (formula.kind != Kind::All && formula.kind != Kind::Exists)
      return formula.kind != Kind::Next && formula.kind != Kind::Until &&
             std::ranges::all_of(formula.operands, is_ctl);
    const Temporal& outer = formula.operands[0];
    const Temporal& path = outer.kind == Kind::Not ? outer.operands[0] : outer;
    return (path.kind == Kind::Until || outer.kind == Kind::Next) &&
           std::ranges::all_of(path.operands, is_ctl);
  }

  /// Of `EF p` and of `AG not p`.
  static std::optional<Term> reached_in(const Temporal& whole) {
    if (whole.kind != Kind::Exists && (whole.kind != Kind::All || whole.operands[0].kind != Kind::Not))
      return std::nullopt;
    const Temporal& path = whole.kind == Kind::All ? whole.operands[0].operands[0] : whole.operands[0];
    const auto is_atom = [](const Temporal& operand) { return operand.kind == Kind::Atom; };
    if (path.kind != Kind::Until || !std::ranges::all_of(path.operands, is_atom) ||
        !path.operands[0].atom.is_true())
      return std::nullopt;
    return path.operands[1].atom;
  }

  Element only_part(Element element) const {
    const std::vector<Element> parts = parts_of(element);
    if (parts.size() != 1) throw file_.tag(element).error("expected one element in this");
    return parts[0];
  }

  std::vector<Term> named(Element list, std::string_view kind, const Names& names) {
    std::vector<Term> terms;
    std::set<std::string> seen;
    for (const Element part : parts_of(list)) {
      if (file_.name(part) != kind) throw file_.tag(part).error("expected " + in_quotes(kind));
      const auto found = names.find(text_of(part));
      if (found == names.end())
        throw file_.tag(part).error("the net has no " + std::string(kind) + " " + in_quotes(text_of(part)));
      if (!seen.insert(found->first).second && kind == "place")
        throw Unsupported("a place that is listed twice", file_.tag(part).position());
      terms.push_back(found->second);
    }
    if (terms.empty()) throw file_.tag(list).error("this lists nothing");
    return terms;
  }

  Term sum(std::span<const Term> terms) { return terms.size() == 1 ? terms[0] : ctx_.make(Op::Add, terms); }
  Term sum_of_places(Element list) { return sum(named(list, "place", tokens_)); }

  Term integer(Element element, int depth) {
    require_shallow(element, depth);
    const std::string_view name = file_.name(element);
    if (name == "tokens-count") return sum_of_places(element);
    if (name == "integer-constant") {
      const std::optional<Number> value = Number::parse(text_of(element));
      if (!value || !value->is_integer()) throw file_.tag(element).error("expected an integer");
      return ctx_.integer(*value);
    }
    std::vector<Term> operands;
    if (!is_listed(name, "integer-sum integer-difference")) refuse(element);
    for (const Element part : parts_of(element)) operands.push_back(integer(part, depth + 1));
    if (operands.empty() || (name == "integer-difference" && operands.size() != 2)) refuse(element);
    return name == "integer-sum" ? sum(operands) : ctx_.sub(operands[0], operands[1]);
  }

  std::optional<Term> atom(Element element, int depth) {
    const std::string_view name = file_.name(element);
    if (is_listed(name, "true false deadlock") && parts_of(element).empty()) {
      std::vector<Term> enabled;
      for (const auto& [id, guard] : name == "deadlock" ? fireable_ : Names()) enabled.push_back(guard);
      return name == "false" ? kFalse : ctx_.negate(ctx_.any(enabled));
    }
    if (name == "is-fireable") return ctx_.any(named(element, "transition", fireable_));
    if (!is_listed(name, "integer-le integer-lt integer-ge integer-gt integer-eq integer-ne"))
      return std::nullopt;
    const std::vector<Element> parts = parts_of(element);
    if (parts.size() != 2) throw file_.tag(element).error("expected two operands");
    const Term left = integer(parts[0], depth + 1);
    const Term right = integer(parts[1], depth + 1);
    const Op op = is_listed(name, "integer-le integer-gt")   ? Op::Le
                  : is_listed(name, "integer-lt integer-ge") ? Op::Lt
                                                             : Op::Eq;
    const Term plain = ctx_.make(op, {left, right});
    return is_listed(name, "integer-gt integer-ge integer-ne") ? ctx_.negate(plain) : plain;
  }

  Temporal negation(Temporal of) {
    return of.kind == Kind::Atom ? Temporal{.atom = ctx_.negate(of.atom)}
                                 : Temporal{Kind::Not, {std::move(of)}};
  }

  /// Its operands without a temporal operator become one atom.
  Temporal junction(Element element, Kind kind, int depth) {
    std::vector<Term> atoms;
    std::vector<Temporal> others;
    for (const Element part : parts_of(element)) {
      Temporal operand = read(part, depth + 1);
      if (operand.kind == Kind::Atom) {
        atoms.push_back(operand.atom);
      } else {
        others.push_back(std::move(operand));
      }
    }
    if (!atoms.empty()) others.push_back({.atom = kind == Kind::And ? ctx_.all(atoms) : ctx_.any(atoms)});
    if (others.empty()) throw file_.tag(element).error("this has no operands");
    Temporal whole = std::move(others.back());
    for (others.pop_back(); !others.empty(); others.pop_back())
      whole = {kind, {std::move(whole), std::move(others.back())}};
    return whole;
  }

  Temporal read(Element element, int depth) {
    require_shallow(element, depth);
    if (const std::optional<Term> simple = atom(element, depth)) return {.atom = *simple};
    const std::string_view name = file_.name(element);
    if (name == "conjunction" || name == "disjunction")
      return junction(element, name == "conjunction" ? Kind::And : Kind::Or, depth);
    const auto within = [&](Element outer) { return read(only_part(outer), depth + 1); };
    if (name == "negation") return negation(within(element));
    if (constexpr int most = 500; ++size_ > most)
      throw Unsupported(absl::StrCat("a formula with over ", most, " temporal operators"),
                        file_.tag(element).position());
    if (name == "all-paths" || name == "exists-path")
      return {name == "all-paths" ? Kind::All : Kind::Exists, {within(element)}};
    if (name == "next") return {Kind::Next, {within(element)}};
    if (name == "finally") return {Kind::Until, {{}, within(element)}};
    if (name == "globally") return negation({Kind::Until, {{}, negation(within(element))}});
    if (name != "until") refuse(element);
    std::vector<Element> parts = parts_of(element);
    std::ranges::sort(parts, {}, [&](Element part) { return file_.name(part); });
    if (parts.size() != 2 || file_.name(parts[0]) != "before" || file_.name(parts[1]) != "reach")
      throw file_.tag(element).error("expected 'before' and 'reach' in this");
    return {Kind::Until, {within(parts[0]), within(parts[1])}};
  }

  void require_shallow(Element element, int depth) const {
    if (constexpr int deepest = 200; depth > deepest)
      throw Unsupported(absl::StrCat("a formula that nests over ", deepest, " deep"),
                        file_.tag(element).position());
    if (!element.first_attribute().empty()) refuse(element);
  }

  [[noreturn]] void refuse(Element element) const {
    throw Unsupported("such an element " + in_quotes(element.name()) + " in a formula",
                      file_.tag(element).position());
  }

  Context& ctx_;
  XmlFile& file_;
  Names tokens_;
  Names fireable_;
  int size_ = 0;
};

}  // namespace

Problem read_contest_formulas(Context& ctx, const Source& formulas, const LoweredNet& net,
                              const ReadOptions& options) {
  XmlFile file(formulas);
  ContestReader reader(ctx, file, net);
  if (file.name(file.root()) != "property-set" || reader.parts_of(file.root()).empty())
    throw file.tag(file.root()).error("expected 'property-set' with a 'property' in it");
  std::vector<std::string> ids;
  std::vector<XmlFile::Element> bodies;
  for (const XmlFile::Element property : reader.parts_of(file.root())) {
    const XmlFile::Element id = file.only_child(property, "id");
    if (file.name(property) != "property" || id.empty() ||
        bodies.emplace_back(file.only_child(property, "formula")).empty())
      throw file.tag(property).error("expected 'property' with 'id' and 'formula' in it");
    ids.push_back(reader.text_of(id));
  }

  return read_queries(ids, options, [&](std::size_t i) {
    const bool says_ltl = absl::StrContains(ids[i], "LTL");
    const bool says_ctl = absl::StrContains(ids[i], "CTL");
    std::optional<Logic> logic;
    if (says_ltl != says_ctl) logic = says_ltl ? Logic::Ltl : Logic::Ctl;
    return std::make_shared<const SystemQuery>(ctx, net.model, reader.property(bodies[i], ids[i], logic));
  });
}

}  // namespace hone::detail::pnml
