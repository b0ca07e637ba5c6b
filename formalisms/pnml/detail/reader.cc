#include "hone/formalisms/pnml/detail/reader.h"

#include <absl/strings/match.h>

#include "hone/formalisms/detail/messages.h"
#include "hone/formalisms/pnml/detail/net.h"
#include "hone/formalisms/property_source.h"
#include "hone/formalisms/temporal.h"
#include "hone/formalisms/text/detail/lexer.h"

namespace hone::detail {
namespace pnml {
namespace {

Relation firing(Context& ctx, const Net::Transition& transition, std::span<const Variable> places) {
  std::vector<Term> needs;
  std::vector<Update> updates;
  for (const auto& [index, effect] : transition.effects) {
    const Term place = places[index].term;
    if (const Number least = effect.taken + effect.tested; least > 0)
      needs.push_back(ctx.le(ctx.integer(least), place));
    if (effect.inhibited_from) needs.push_back(ctx.lt(place, ctx.integer(*effect.inhibited_from)));
    if (effect.resets) {
      updates.push_back({place, ctx.integer(effect.given)});
    } else if (effect.given != effect.taken) {
      updates.push_back({place, ctx.add(place, ctx.integer(effect.given - effect.taken))});
    }
  }
  return Relation(ctx.all(needs), updates);
}

Term violation(Context& ctx, const TransitionSystem& system, const std::string& given) {
  constexpr std::string_view prefix = "invariant:";
  const Source property = property_source(given);
  std::string text(property.text());
  const auto word = absl::StripAsciiWhitespace(text);
  std::vector<Term> parts;
  if (word == "deadlock-free") {
    for (const auto& transition : system.transitions)
      parts.push_back(ctx.negate(transition.statement.as_relation()->guard()));
    return ctx.all(parts);
  }
  if (word == "1-safe") {
    for (const Variable& place : system.variables) parts.push_back(ctx.lt(ctx.integer(1), place.term));
    return ctx.any(parts);
  }
  if (!absl::StartsWith(word, std::string(prefix)))
    throw property.error(0, "expected 'deadlock-free', '1-safe' or 'invariant: CONDITION'");
  text.replace(text.find(prefix), prefix.size(), prefix.size(), ' ');
  return ctx.negate(read_formula(ctx, Source(property.name(), text), system.variables, Logic::State).atom);
}

SharedQuery query_of(Context& ctx, const Net& net, const ReadOptions& options) {
  TransitionSystem system;
  std::vector<Term> starts;
  for (const auto& [name, tokens, origin] : net.places) {
    system.variables.push_back({ctx.variable(name, Sort::integer()), origin});
    starts.push_back(ctx.eq(system.variables.back().term, ctx.integer(tokens)));
  }
  for (const Net::Transition& transition : net.transitions)
    system.transitions.push_back(
        {firing(ctx, transition, system.variables), transition.origin, transition.name});
  system.init = ctx.all(starts);
  const std::string property = options.property.value_or("deadlock-free");
  if (options.property || options.needs_property) system.bad = violation(ctx, system, property);
  return make_query(ctx, std::move(system), {property});
}

}  // namespace
}  // namespace pnml

Problem read_pnml(Context& ctx, const Source& source, const ReadOptions& options) {
  refuse_option(options.error_location, "--error-location", "a Petri net has no locations");
  pnml::NetFile file(source);
  std::vector<std::string> texts;
  for (const std::string& id : file.ids()) texts.push_back("the net " + in_quotes(id));
  return read_queries(texts, options,
                      [&](std::size_t i) { return pnml::query_of(ctx, file.read(i), options); });
}

bool looks_like_pnml(const Source& source) {
  const std::string_view text = source.text();
  return first_word(source) == "<" &&
         (text.find("<pnml") != std::string_view::npos || text.find(":pnml>") != std::string_view::npos);
}

}  // namespace hone::detail
