#include "hone/formalisms/pnml/detail/lowering.h"

namespace hone::detail::pnml {
namespace {

Relation firing(Context& ctx, const Net& net, const Net::Transition& transition,
                std::span<const Variable> places) {
  std::vector<Term> needs;
  std::vector<Update> updates;
  for (const auto& [index, effect] : transition.effects) {
    const Term place = places[index].term;
    if (const Number least = effect.taken + effect.tested; least > 0)
      needs.push_back(ctx.le(ctx.integer(least), place));
    if (effect.inhibited_from) needs.push_back(ctx.lt(place, ctx.integer(*effect.inhibited_from)));
    if (const std::optional<Number>& capacity = net.places[index].capacity;
        capacity && effect.given > effect.taken)
      needs.push_back(ctx.le(place, ctx.integer(*capacity + effect.taken - effect.given)));
    if (effect.resets) {
      updates.push_back({place, ctx.integer(effect.given)});
    } else if (effect.given != effect.taken) {
      updates.push_back({place, ctx.add(place, ctx.integer(effect.given - effect.taken))});
    }
  }
  return Relation(ctx.all(needs), updates);
}

TransitionSystem system_of(Context& ctx, const Net& net) {
  TransitionSystem system;
  std::vector<Term> starts;
  for (const Net::Place& place : net.places) {
    system.variables.push_back({ctx.variable(place.name, Sort::integer()), place.origin});
    starts.push_back(ctx.eq(system.variables.back().term, ctx.integer(place.tokens)));
  }
  system.init = ctx.all(starts);
  std::vector<Relation> steps;
  std::map<std::int64_t, std::vector<Term>, std::greater<>> guards;
  for (const Net::Transition& transition : net.transitions)
    guards[transition.priority].push_back(
        steps.emplace_back(firing(ctx, net, transition, system.variables)).guard());
  std::map<std::int64_t, Term> turns;
  for (Term is_free = kTrue; const auto& [priority, own] : guards) {
    turns.emplace(priority, is_free);
    if (turns.size() < guards.size()) is_free = ctx.all({is_free, ctx.negate(ctx.any(own))});
  }
  for (std::size_t i = 0; i < steps.size(); ++i) {
    const Net::Transition& transition = net.transitions[i];
    system.transitions.push_back({Relation(ctx.all({steps[i].guard(), turns.at(transition.priority)}),
                                           {steps[i].updates().begin(), steps[i].updates().end()}),
                                  transition.origin, transition.name});
  }
  return system;
}

}  // namespace

LoweredNet::LoweredNet(Context& ctx, const Net& net) {
  const auto made = std::make_shared<SharedSystem>(SharedSystem{system_of(ctx, net)});
  model = made;
  const std::vector<Variable>& places = made->system.variables;
  if (net.coloured_places.empty() && net.coloured_transitions.empty()) {
    for (std::size_t i = 0; i < places.size(); ++i) tokens.emplace_back(net.places[i].name, places[i].term);
    for (std::size_t i = 0; i < net.transitions.size(); ++i)
      fireable.emplace_back(net.transitions[i].name, guard(i));
  }
  for (const auto& [id, members] : net.coloured_places) {
    std::vector<Term> each;
    for (const std::size_t member : members) each.push_back(places[member].term);
    tokens.emplace_back(id, each.size() == 1 ? each[0] : ctx.make(Op::Add, each));
    if (net.places[members[0]].name != id)
      made->abbreviations.push_back({ctx.variable(id, Sort::integer()), tokens.back().second});
  }
  for (const auto& [id, members] : net.coloured_transitions) {
    std::vector<Term> each;
    for (const std::size_t member : members) each.push_back(guard(member));
    fireable.emplace_back(id, ctx.any(each));
  }
}

}  // namespace hone::detail::pnml
