#include "hone/formalisms/pnml/detail/reader.h"

#include <map>
#include <set>

#include <absl/strings/match.h>

#include "hone/formalisms/detail/messages.h"
#include "hone/formalisms/detail/property.h"
#include "hone/formalisms/detail/xml_file.h"
#include "hone/formalisms/temporal.h"

namespace hone::detail {
namespace {

using Element = pugi::xml_node;

class NetReader {
 public:
  NetReader(Context& ctx, const Source& source) : ctx_(ctx), file_(source) {}

  TransitionSystem read(const ReadOptions& options) {
    const Element net = file_.only_child(file_.root(), "net");
    if (file_.root().name() != std::string_view("pnml") || net.empty())
      throw file_.tag(file_.root()).error("expected 'pnml' with a 'net' in it");
    for (const char* kind : {"symmetricnet", "highlevelnet", "hlpng"}) {
      if (absl::EndsWith(net.attribute("type").value(), kind)) unsupported(net, "a coloured net");
    }
    gather(net);
    for (const Element arc : arcs_) connect(arc);
    std::vector<Term> enabled;
    for (const Transition& transition : transitions_) enabled.push_back(lower(transition));
    system_.init = ctx_.all(starts_);
    if (options.property || options.needs_property)
      system_.bad = violation(options.property.value_or("deadlock-free"), enabled);
    return std::move(system_);
  }

 private:
  struct Effect {
    Number taken;
    Number given;
    std::optional<Number> inhibited_from;
  };
  struct Transition {
    Element element;
    std::map<Term, Effect> effects = {};
  };

  [[noreturn]] void unsupported(Element element, const std::string& what) const {
    throw Unsupported(what, file_.tag(element).position());
  }

  /// An annotation holds its text in `text` or `value`, or else itself.
  std::string text_of(Element annotation) const {
    const Element inner =
        annotation.child("text").empty() ? annotation.child("value") : annotation.child("text");
    const bool is_bare =
        annotation.find_child([](Element child) { return child.type() == pugi::node_element; }).empty();
    return inner.empty() && !is_bare ? ""
                                     : std::string(absl::StripAsciiWhitespace(
                                           file_.content(inner.empty() ? annotation : inner).text));
  }

  std::optional<Number> count_of(Element annotation) const {
    const std::string text = text_of(annotation);
    for (const Element part : annotation.children()) {
      const std::string_view name = part.name();
      if (text.empty() && !name.empty() && name != "text" && name != "value" && name != "graphics" &&
          name != "toolspecific")
        unsupported(part, "a number of tokens that is given as " + in_quotes(name));
    }
    if (text.empty()) return std::nullopt;
    // PIPE writes the colour of plain tokens in front.
    const std::string digits = text.starts_with("Default,") ? text.substr(text.find(',') + 1) : text;
    if (digits.empty() || digits.size() > 100 || !std::ranges::all_of(digits, absl::ascii_isdigit))
      throw file_.tag(annotation).error("expected a number of tokens, but found " + in_quotes(text));
    return Number::parse(digits);
  }

  /// Where the standard has it, or else where Petri.NET does.
  Element annotation(Element element, const char* standard, const char* special) const {
    Element found = file_.only_child(element, standard);
    for (const Element tool : element.children("toolspecific")) {
      if (found.empty()) found = tool.child(special);
    }
    return found;
  }

  void gather(Element net) {
    for (std::vector pages{net}; !pages.empty();) {
      const Element page = pages.back();
      pages.pop_back();
      for (const Element child : page.children()) {
        const std::string_view kind = child.name();
        if (kind == "page") pages.push_back(child);
        if (kind == "arc") arcs_.push_back(child);
        if (kind == "place" || kind == "transition" || kind == "referencePlace" ||
            kind == "referenceTransition")
          declare(child);
        refuse_extensions(child);
      }
    }
  }

  /// Other kinds of net share PNML's skeleton. To pass over what they add would change the verdict.
  void refuse_extensions(Element element) const {
    const auto has = [&](const char* name) { return !element.child(name).empty(); };
    if (has("hlinitialMarking") || has("hlinscription")) unsupported(element, "a coloured net");
    if (has("delay")) unsupported(element, "a net with time");
    if (std::string_view(element.name()).ends_with("Arc") || !element.attribute("initialMarking").empty() ||
        !element.attribute("inscription").empty() || !element.attribute("weight").empty())
      unsupported(element, "a timed-arc net");
  }

  void declare(Element element) {
    const std::string id = element.attribute("id").value();
    const Token tag = file_.tag(element);
    if (id.empty() || !nodes_.emplace(id, element).second)
      throw tag.error(id.empty() ? "this has no id" : "another has the id " + in_quotes(id));
    if (tag.text == "place") {
      const Term place = places_[id] = ctx_.variable(id, Sort::integer());
      system_.variables.push_back({place, tag.position()});
      starts_.push_back(
          ctx_.eq(place, ctx_.integer(count_of(file_.only_child(element, "initialMarking")).value_or(0))));
      const std::string capacity = text_of(annotation(element, "capacity", "capacity"));
      if (!capacity.empty() && capacity != "Unlimited" && capacity != "0")
        unsupported(element, "a place with a capacity");
    } else if (tag.text == "transition") {
      numbers_[id] = transitions_.size();
      transitions_.push_back({element});
      // In a stochastic net, immediate transitions go before timed ones.
      priorities_.insert(text_of(annotation(element, "priority", "priority")) + "/" +
                         text_of(element.child("timed")));
      if (priorities_.size() > 1) unsupported(element, "transitions of different priorities");
      if (!text_of(annotation(element, "condition", "condition")).empty())
        unsupported(element, "a transition with a condition");
    }
  }

  std::string end_of(Element arc, const char* attribute) const {
    std::string id = arc.attribute(attribute).value();
    for (std::size_t followed = 0; !places_.contains(id) && !numbers_.contains(id); ++followed) {
      if (!nodes_.contains(id) || followed > nodes_.size())
        throw file_.tag(arc).error("there is no place or transition " + in_quotes(id));
      id = nodes_.at(id).attribute("ref").value();
    }
    return id;
  }

  void connect(Element arc) {
    const std::string source = end_of(arc, "source");
    const std::string target = end_of(arc, "target");
    const bool takes = places_.contains(source);
    if (takes == places_.contains(target))
      throw file_.tag(arc).error("an arc joins a place and a transition");
    Effect& effect =
        transitions_[numbers_.at(takes ? target : source)].effects[places_.at(takes ? source : target)];
    const Number weight = count_of(annotation(arc, "inscription", "weight")).value_or(1);
    const Element type = arc.child("type").empty() ? arc.child("arctype") : arc.child("type");
    const std::string kind = text_of(type) + type.attribute("value").value() + arc.attribute("type").value();
    if (kind == "inhibitor" && takes) {
      effect.inhibited_from = std::min(weight, effect.inhibited_from.value_or(weight));
    } else if (kind.empty() || kind == "normal") {
      (takes ? effect.taken : effect.given) += weight;
    } else {
      unsupported(arc, "an arc of the type " + in_quotes(kind));
    }
  }

  /// Returns its guard.
  Term lower(const Transition& transition) {
    std::vector<Term> needs;
    std::vector<Update> updates;
    for (const auto& [place, effect] : transition.effects) {
      if (effect.taken > 0) needs.push_back(ctx_.le(ctx_.integer(effect.taken), place));
      if (effect.inhibited_from) needs.push_back(ctx_.lt(place, ctx_.integer(*effect.inhibited_from)));
      if (effect.given != effect.taken)
        updates.push_back({place, ctx_.add(place, ctx_.integer(effect.given - effect.taken))});
    }
    system_.transitions.push_back({Relation(ctx_.all(needs), updates),
                                   file_.tag(transition.element).position(),
                                   transition.element.attribute("id").value()});
    return ctx_.all(needs);
  }

  Term violation(const std::string& given, std::span<const Term> enabled) {
    constexpr std::string_view prefix = "invariant:";
    const Source property = property_source(given);
    std::string text(property.text());
    const auto word = absl::StripAsciiWhitespace(text);
    std::vector<Term> parts;
    if (word == "deadlock-free") {
      for (const Term guard : enabled) parts.push_back(ctx_.negate(guard));
      return ctx_.all(parts);
    }
    if (word == "1-safe") {
      for (const Variable& place : system_.variables) parts.push_back(ctx_.lt(ctx_.integer(1), place.term));
      return ctx_.any(parts);
    }
    if (!absl::StartsWith(word, std::string(prefix)))
      throw property.error(0, "expected 'deadlock-free', '1-safe' or 'invariant: CONDITION'");
    text.replace(text.find(prefix), prefix.size(), prefix.size(), ' ');
    return ctx_.negate(
        read_formula(ctx_, Source(property.name(), text), system_.variables, Logic::State).atom);
  }

  Context& ctx_;
  XmlFile file_;
  TransitionSystem system_;
  std::vector<Term> starts_;
  std::map<std::string, Element> nodes_;
  std::map<std::string, Term> places_;
  std::map<std::string, std::size_t> numbers_;
  std::vector<Transition> transitions_;
  std::vector<Element> arcs_;
  std::set<std::string> priorities_;
};

}  // namespace

Form read_pnml(Context& ctx, const Source& source, const ReadOptions& options) {
  refuse_option(options.error_location, "--error-location", "a Petri net has no locations");
  return NetReader(ctx, source).read(options);
}

bool looks_like_pnml(const Source& source) {
  return first_word(source) == "<" && source.text().find("<pnml") != std::string_view::npos;
}

}  // namespace hone::detail
