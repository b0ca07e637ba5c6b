#include "hone/formalisms/pnml/detail/labels.h"

#include <absl/strings/match.h>
#include <absl/strings/numbers.h>
#include <absl/strings/str_split.h>

#include "hone/formalisms/detail/messages.h"
#include "hone/formalisms/pnml/detail/harmless.h"

namespace hone::detail::pnml {
namespace {

using ArcKind = Graph::Arc::Kind;

std::string stripped(const std::string& text) { return std::string(absl::StripAsciiWhitespace(text)); }

/// In lower case, and without blanks.
std::string squeezed(std::string text) {
  std::erase_if(text, [](unsigned char byte) { return absl::ascii_isspace(byte); });
  return absl::AsciiStrToLower(text);
}

std::optional<Number> whole_number(std::string_view text) {
  constexpr std::size_t most_digits = 100;
  if (text.starts_with('+')) text.remove_prefix(1);
  if (text.empty() || text.size() > most_digits || !std::ranges::all_of(text, absl::ascii_isdigit))
    return std::nullopt;
  return Number::parse(text);
}

/// Renew writes plain tokens as `[]`, `[];[]` and so on.
std::optional<Number> black_tokens(const std::string& text) {
  const std::vector<std::string> parts = absl::StrSplit(squeezed(text), ';', absl::SkipEmpty());
  const auto count = std::ranges::count(parts, "[]");
  return count > 0 && count == std::ssize(parts) ? std::optional<Number>(count) : std::nullopt;
}

}  // namespace

Labels::Labels(XmlFile& file) : file_(file) {
  const Element feature = file_.only_child(file_.root(), "feature");
  if (is_set(feature, "isStochastic")) refuse(feature, "a net with random delays");
  if (is_set(feature, "isColored")) refuse(feature, "a coloured net");
  restates_plain_tokens_ = !find(feature, "isColored").empty();
  for (const Element constant : file_.children(file_.root(), {"constant"}))
    constants_[file_.attribute(constant, "name").value_or("")] =
        file_.attribute(constant, "value").value_or("");
  tools(file_.root());
}

void Labels::refuse(Element element, const std::string& what) const {
  throw Unsupported(what, file_.tag(element).position());
}

void Labels::enter(Element net) {
  file_.open(net);
  const std::string given = file_.attribute(net, "type").value_or("");
  const std::string type = squeezed(given);
  const auto is = [&](const char* kind) { return absl::StrContains(type, kind); };
  is_coloured_ = is("symmetricnet") || is("highlevelnet") || is("hlpng");
  is_reference_net_ = is("refnet");
  is_yasper_ = is("epnml");
  if (!type.empty() && !is_coloured_ && !is_reference_net_ && !is_yasper_ && !is("ptnet") && !is("p/t") &&
      !is("pt-net") && !is("pnmlcoremodel") && !is("placetransition"))
    refuse(net, "a net of the type " + in_quotes(given));
  for (const Element token : file_.children(net, {"token"})) {
    const std::string colour = file_.attribute(token, "id").value_or("");
    if (!find(token, "enabled").empty() && !is_set(token, "enabled")) disabled_colours_.insert(colour);
  }
  for (const Element rate : file_.children(net, {"definition", "rateparameter"})) {
    for (const char* ignored : {"type", "id"}) file_.attribute(rate, ignored);
    constants_[file_.attribute(rate, "name").value_or("")] = file_.attribute(rate, "expression").value_or("");
  }
  for (const Element tool : tools(net)) {
    // The unit of time and the policy of races, which change nothing while all delays are alike.
    if (file_.attribute(tool, "tool") == "StochasticPetriNet") stochastic_priority(tool);
  }
}

std::vector<Labels::Element> Labels::tools(Element element) {
  std::vector<Element> all = file_.children(element, {"toolspecific"});
  for (const Element tool : all) file_.attribute(tool, "tool");
  return all;
}

/// A label holds its text in `text` or `value`, or else itself.
std::string Labels::text_of(Element label) {
  tools(label);
  for (const char* holder : {"text", "value"}) {
    if (const Element inner = file_.only_child(label, holder); !inner.empty())
      return stripped(file_.content(inner).text);
  }
  const std::optional<std::string> value = file_.attribute(label, "value");
  return stripped(value ? *value : file_.content(label).text);
}

std::vector<Labels::Label> Labels::find(Element element, const char* name, std::string_view tool_names) {
  std::vector<Label> found{{stripped(file_.attribute(element, name).value_or("")), element}};
  std::vector owners{element};
  for (const Element tool : tools(element)) {
    if (is_listed(file_.attribute(tool, "tool").value_or(""), tool_names)) owners.push_back(tool);
  }
  for (const Element owner : owners) {
    for (const Element label : file_.children(owner, {name})) found.push_back({text_of(label), label});
  }
  std::erase_if(found, [](const Label& label) { return label.text.empty(); });
  return found;
}

bool Labels::is_set(Element element, const char* name, std::string_view tool_names) {
  bool any = false;
  for (const auto& [text, where] : find(element, name, tool_names)) {
    bool value = false;
    if (!absl::SimpleAtob(text, &value))
      throw file_.tag(where).error("expected 'true' or 'false', but found " + in_quotes(text));
    any = any || value;
  }
  return any;
}

/// PIPE writes a count after each colour, even if there is only one.
Number Labels::coloured_count(const Label& label) {
  const std::vector<std::string> parts = absl::StrSplit(label.text, ',');
  Number total = 0;
  for (std::size_t i = 0; i < parts.size(); i += 2) {
    const auto count = i + 1 < parts.size() ? whole_number(stripped(parts[i + 1])) : std::nullopt;
    if (!count) refuse(label.element, "the expression " + in_quotes(label.text) + " as a number of tokens");
    if (*count == 0) continue;
    const std::string colour = stripped(parts[i]);
    if (colour_.value_or(colour) != colour || disabled_colours_.contains(colour))
      refuse(label.element, "a coloured net");
    colour_ = colour;
    total += *count;
  }
  return total;
}

Number Labels::count_of(const Label& label) {
  if (const auto count = black_tokens(label.text)) return *count;
  if (is_reference_net_) refuse(label.element, "the token " + in_quotes(label.text) + " of a reference net");
  if (absl::StrContains(label.text, ",") && !absl::ascii_isdigit(label.text[0])) return coloured_count(label);
  const auto named = constants_.find(label.text);
  if (const auto count = whole_number(named == constants_.end() ? label.text : named->second)) return *count;
  if (absl::StrContains(label.text, "#("))
    refuse(label.element, "the expression " + in_quotes(label.text) + " as a number of tokens");
  throw file_.tag(label.element).error("expected a number of tokens, but found " + in_quotes(label.text));
}

/// In a reference net, each of several labels adds its tokens.
std::optional<Number> Labels::agreed_count(std::span<const Label> labels) {
  std::optional<Number> result;
  for (const Label& label : labels) {
    const Number count = count_of(label);
    if (result && *result != count && !is_reference_net_)
      throw file_.tag(label.element).error("a second number of tokens, which differs from the first");
    result = is_reference_net_ ? result.value_or(0) + count : count;
  }
  return result;
}

/// A transition with a rate or a weight of 0 never fires.
void Labels::require_positive(const Label& label) {
  const auto named = constants_.find(label.text);
  double value = 0;
  if (!absl::SimpleAtod(named == constants_.end() ? label.text : named->second, &value) || !(value > 0))
    refuse(label.element, "the rate or weight " + in_quotes(label.text) + ", which is no positive number");
}

void Labels::refuse_colours(Element element) {
  if (restates_plain_tokens_) return;
  for (const Element label : file_.children(element, {"hlinitialMarking", "hlinscription"}))
    refuse(label, "a coloured net");
}

void Labels::read_place(Element element, Graph::Node& place) {
  if (is_coloured_) {
    open_tools(element);
    return;
  }
  refuse_colours(element);
  place.tokens = agreed_count(find(element, "initialMarking")).value_or(0);
  place.tells_cases_apart = is_set(element, "tokenCaseSensitive", "Yasper");
  if (is_set(element, "tagged")) refuse(element, "a tagged token");
  for (const auto& [text, where] : find(element, "capacity", "Petri.NET")) {
    if (is_listed(squeezed(text), "0 unlimited")) continue;
    const std::optional<Number> most = whole_number(text);
    if (!most || *most == 0 || place.capacity.value_or(*most) != *most)
      refuse(where, "the capacity " + in_quotes(text));
    place.capacity = most;
  }
  for (const auto& [text, where] : find(element, "invariant")) {
    if (squeezed(text) != "<inf") refuse(where, "a net with time");
  }
  if (restates_plain_tokens_) return;
  for (const auto& [text, where] : find(element, "type")) {
    if (squeezed(text) != "channel")
      refuse(where, is_yasper_ ? "a place of the type " + in_quotes(text) : "a coloured net");
  }
}

/// That of an immediate transition, which goes before each timed one.
std::int64_t Labels::priority_in(const Label& label) const {
  std::int32_t priority = 0;
  if (!absl::SimpleAtoi(label.text, &priority) || priority < 0)
    refuse(label.element, "the priority " + in_quotes(label.text));
  return std::int64_t{priority} + 1;
}

/// Of ProM and pm4py. Only these two distributions leave each order of firing possible.
std::optional<std::int64_t> Labels::stochastic_priority(Element tool) {
  std::map<std::string, Label> values;
  for (const Element property : file_.children(tool, {"property"})) {
    const std::string key = file_.attribute(property, "key").value_or("");
    if (!is_listed(key,
                   "distributionType distributionParameters priority weight invisible trainingData timeUnit "
                   "executionPolicy") ||
        !values.try_emplace(key, Label{text_of(property), property}).second)
      refuse(property, "the property " + in_quotes(key));
  }
  const std::string distribution = squeezed(values["distributionType"].text);
  if (!distribution.empty() && !is_listed(distribution, "immediate exponential"))
    refuse(tool, "a delay with the distribution " + in_quotes(distribution));
  const auto rate = values.find(distribution == "exponential" ? "distributionParameters" : "weight");
  if (rate != values.end()) require_positive(rate->second);
  if (distribution.empty() && !values["priority"].text.empty())
    refuse(tool, "a priority without a distribution");
  if (distribution.empty()) return std::nullopt;
  const std::int64_t priority = values["priority"].text.empty() ? 1 : priority_in(values["priority"]);
  if (distribution == "exponential" &&
      std::exchange(timed_priority_, priority).value_or(priority) != priority)
    refuse(tool, "timed transitions of different priorities");
  return distribution == "immediate" ? priority : 0;
}

// Only in a stochastic net is it known that a greater number goes first, and before all other transitions.
void Labels::read_priority(Element element, Graph::Node& transition) {
  const std::vector<Label> given = find(element, "priority", "Petri.NET");
  std::string kind;
  if (!find(element, "timed").empty() && given.size() <= 1) {
    kind = "PIPE";
    is_of_pipe_ = true;
    if (!is_set(element, "timed")) transition.priority = given.empty() ? 2 : priority_in(given[0]);
  } else {
    for (const Label& label : given) kind += "/" + label.text;
  }
  for (const Element tool : tools(element)) {
    const auto priority =
        file_.attribute(tool, "tool") == "StochasticPetriNet" ? stochastic_priority(tool) : std::nullopt;
    if (priority && !std::exchange(kind, "ProM").empty()) refuse(tool, "a transition with two priorities");
    transition.priority = priority.value_or(transition.priority);
  }
  // A shared transition has its priority where the components show it.
  if (file_.name(element) != "shared-transition" && std::exchange(priority_, kind).value_or(kind) != kind)
    refuse(element, "transitions of different priorities, in a net that is not stochastic throughout");
}

void Labels::read_transition(Element element, Graph::Node& transition) {
  if (is_coloured_) {
    open_tools(element);
    return;
  }
  for (const Element delay : file_.children(element, {"delay"})) refuse(delay, "a net with time");
  for (const char* name : {"guard", "condition"}) {
    for (const auto& [text, where] : find(element, name, "Petri.NET")) {
      if (squeezed(text) != "true") refuse(where, "a transition with a guard");
    }
  }
  for (const Label& rate : find(element, "rate")) require_positive(rate);

  read_priority(element, transition);

  if (is_set(element, "subprocess", "WoPeD")) transition.kind = Graph::Node::Kind::Subprocess;
  for (const auto& [text, where] : find(element, "type")) {
    if (!is_listed(squeezed(text), "and xor")) refuse(where, "a transition of the type " + in_quotes(text));
    if (squeezed(text) == "xor") transition.kind = Graph::Node::Kind::Choice;
  }
}

ArcKind Labels::arc_kind(Element arc) {
  constexpr auto spellings = std::to_array<std::pair<std::string_view, ArcKind>>({
      {"normal ordinary timed transport", ArcKind::Plain},
      {"inhibitor tapninhibitor", ArcKind::Inhibitor},
      {"test read", ArcKind::Test},
      {"both biflow", ArcKind::BothWays},
      {"reset", ArcKind::Reset},
  });
  std::optional<ArcKind> kind;
  if (file_.name(arc) == "inhibitorArc") kind = ArcKind::Inhibitor;
  for (const char* name : {"type", "arctype"}) {
    for (const Label& label : find(arc, name)) {
      const auto* found = std::ranges::find_if(
          spellings, [&](const auto& row) { return is_listed(squeezed(label.text), row.first); });
      if (found == spellings.end() || kind.value_or(found->second) != found->second)
        refuse(label.element, "an arc of the type " + in_quotes(label.text));
      kind = found->second;
    }
  }
  return kind.value_or(ArcKind::Plain);
}

Graph::Arc Labels::read_arc(Element element) {
  if (is_coloured_) {
    if (arc_kind(element) != ArcKind::Plain) refuse(element, "an arc of this type in a coloured net");
    return {ArcKind::Plain, "", "", 1, file_.tag(element), false, element};
  }
  refuse_colours(element);
  if (is_set(element, "tagged")) refuse(element, "a tagged token");
  std::vector<Label> weights = find(element, "weight", "Petri.NET");
  for (Label& label : find(element, "inscription")) {
    // As an attribute it is TAPAAL's: the ages that the arc takes, or a 1 whatever its weight is.
    const bool is_attribute = label.element == element;
    const std::string text = squeezed(label.text);
    if (is_attribute && (text == "1" || text == "[0,inf)" || text.starts_with("[0,inf):"))) continue;
    if (is_attribute && (text.starts_with('[') || text.starts_with('('))) refuse(element, "a net with time");
    weights.push_back(std::move(label));
  }
  const ArcKind kind = arc_kind(element);
  const Number weight = agreed_count(weights).value_or(1);
  // ProM and pm4py, which write `arctype`, and the PIPEs that write colours, may pay no heed to such a
  // weight.
  const auto has_colour = [](const Label& label) { return absl::StrContains(label.text, ","); };
  const bool counts_special_arcs = !is_reference_net_ && file_.children(element, {"arctype"}).empty() &&
                                   std::ranges::none_of(weights, has_colour);
  if (weight != 1 && kind != ArcKind::Plain && (kind == ArcKind::Reset || !counts_special_arcs))
    refuse(element, "a weight on an arc of this type");
  return {kind, "", "", weight, file_.tag(element), is_yasper_ || kind == ArcKind::BothWays};
}

void Labels::finish() {
  file_.require_all_read([&](Element owner, std::string_view part) {
    const bool is_tool = file_.name(owner) == "toolspecific";
    return is_harmless(is_tool ? owner.attribute("tool").value() : file_.name(owner), part) ||
           (restates_plain_tokens_ && is_listed(part, "type hlinitialMarking hlinscription")) ||
           (is_coloured_ &&
            is_listed(absl::StrCat(std::string(file_.name(owner)), "/", std::string(part)),
                      "place/type place/hlinitialMarking transition/condition arc/hlinscription")) ||
           (owner == file_.root() && part == "net");
  });
}

}  // namespace hone::detail::pnml
