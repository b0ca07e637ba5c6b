#include <map>

#include "hone/core/graph.h"
#include "hone/core/product_lts.h"
#include "hone/formalisms/property_source.h"
#include "hone/formalisms/temporal.h"
#include "hone/formalisms/temporal/detail/buchi.h"

namespace hone::detail {
namespace {

/// A program as an `Lts` whose actions are its edges.
class Edges {
 public:
  using Action = const Program::Edge*;

  Edges(const Program& program, std::vector<bool> within_step)
      : program_(program), outgoing_(program.outgoing()), within_step_(std::move(within_step)) {
    within_step_.resize(program.locations.size());
  }

  LocationId initial() const { return program_.initial; }
  static bool is_error(LocationId /*location*/) { return false; }
  static bool is_accepting(Action edge) { return edge->accepting; }
  bool is_within_step(LocationId location) const { return within_step_[location]; }
  void moves(LocationId location, const auto& out) const {
    for (const EdgeId edge : outgoing_[location]) {
      if (edge >= shown_.first && edge < shown_.second)
        out(&program_.edges[edge], program_.edges[edge].target);
    }
  }
  void show_edges(std::size_t from, std::size_t to) { shown_ = {from, to}; }

 private:
  const Program& program_;
  std::vector<std::vector<EdgeId>> outgoing_;
  std::vector<bool> within_step_;
  std::pair<std::size_t, std::size_t> shown_{0, program_.edges.size()};
};

/// An accepting edge counts only on a cycle, and an edge only if it can lead to such a one.
void trim(Program& monitor) {
  Graph graph(monitor.locations.size());
  for (const Program::Edge& edge : monitor.edges) graph[edge.source].push_back(edge.target);
  const std::vector<std::uint32_t> components = strong_components(graph);
  std::vector<LocationId> accepting;
  for (Program::Edge& edge : monitor.edges) {
    edge.accepting &= components[edge.source] == components[edge.target];
    if (edge.accepting) accepting.push_back(edge.source);
  }
  const std::vector<std::uint32_t> distances = distances_from(reversed(graph), accepting);
  std::erase_if(monitor.edges,
                [&](const Program::Edge& edge) { return distances[edge.target] == kUnreachable; });
}

/// The marks of the second automaton come after those of the first.
MarkedAutomaton intersection(Context& ctx, const MarkedAutomaton& first, const MarkedAutomaton& second) {
  constexpr std::size_t most_edges = 1'000'000;
  const std::uint32_t shift = first.marks.empty() ? 0 : std::ranges::max(first.marks) + 1;
  MarkedAutomaton both{{}, first.marks};
  for (const std::uint32_t mark : second.marks) both.marks.push_back(mark + shift);
  std::vector<std::pair<std::uint32_t, std::uint32_t>> states{{0, 0}};
  std::map<std::pair<std::uint32_t, std::uint32_t>, std::uint32_t> numbers{{states[0], 0}};
  for (std::size_t edges = 0; both.edges.size() < states.size(); edges += both.edges.back().size()) {
    if (edges > most_edges) throw Unsupported("so many fairness assumptions");
    const auto [own, other] = states[both.edges.size()];
    both.edges.emplace_back();
    for (const MarkedAutomaton::Edge& a : first.edges[own]) {
      for (const MarkedAutomaton::Edge& b : second.edges[other]) {
        const auto [known, is_new] = numbers.try_emplace({a.target, b.target}, states.size());
        if (is_new) states.push_back(known->first);
        MarkedAutomaton::Edge edge{ctx.all({a.guard, b.guard}), known->second, a.lacks};
        std::erase_if(edge.lacks, [&](std::uint32_t mark) { return mark >= shift; });
        for (const std::uint32_t mark : b.lacks) edge.lacks.insert(mark + shift);
        both.edges.back().push_back(std::move(edge));
      }
    }
  }
  return both;
}

}  // namespace

// Each state remembers the mark that it waits for, and an edge that brings the last one is accepting.
Program to_monitor(const MarkedAutomaton& automaton) {
  Program monitor;
  std::vector<std::pair<std::uint32_t, std::size_t>> places;
  std::map<std::pair<std::uint32_t, std::size_t>, LocationId> numbers;
  const auto number = [&](std::uint32_t state, std::size_t waiting) {
    const auto [known, is_new] = numbers.try_emplace({state, waiting}, places.size());
    if (is_new) monitor.add_location("q" + std::to_string(places.size()));
    if (is_new) places.push_back(known->first);
    return known->second;
  };
  for (LocationId source = number(0, 0); source < places.size(); ++source) {
    for (const auto& [guard, target, lacks] : automaton.edges[places[source].first]) {
      std::size_t waiting = places[source].second;
      while (waiting < automaton.marks.size() && !lacks.contains(automaton.marks[waiting])) ++waiting;
      const bool is_accepting = waiting == automaton.marks.size();
      const LocationId next = number(target, is_accepting ? 0 : waiting);
      monitor.edges.push_back({source,
                               next,
                               Stmt::assume(guard),
                               {},
                               "the monitor goes to " + monitor.locations[next].name,
                               is_accepting});
    }
  }
  trim(monitor);
  return monitor;
}

Program monitor_for(Context& ctx, std::span<const Variable> variables, const ReadOptions& options,
                    const std::optional<Temporal>& own) {
  const auto negation = [](Temporal formula) { return Temporal{Temporal::Kind::Not, {std::move(formula)}}; };
  const auto finally = [](Temporal formula) {
    return Temporal{Temporal::Kind::Until, {Temporal(), std::move(formula)}};
  };
  const auto read = [&](const std::string& text, const char* option) {
    return read_formula(ctx, property_source(text, option), variables, Logic::Ltl);
  };
  MarkedAutomaton violations =
      options.hoa ? read_hoa(ctx, Source::from_file(*options.hoa), variables, options.atoms)
                  : to_automaton(ctx, negation(options.ltl ? read(*options.ltl, "--ltl") : own.value()));
  for (const std::string& fair : options.fairness)
    violations = intersection(ctx, violations,
                              to_automaton(ctx, negation(finally(negation(finally(read(fair, "--fair")))))));
  return to_monitor(violations);
}

Program with_monitor(Program model, const std::vector<bool>& within_step, const std::vector<Term>& ends,
                     const Program& monitor) {
  const std::size_t own_edges = model.edges.size();

  for (LocationId at = 0; at < ends.size(); ++at) {
    if (!ends[at].is_false())
      model.add_edge(at, at, Stmt::assume(ends[at]), model.locations[at].origin, "the run has ended");
  }

  Edges first(model, within_step);
  Edges second(monitor, {});
  ProductLts product(first, second, Stepping::Alternate);
  Program program{model.variables};
  const auto add_edges = [&](LocationId location) {
    const Program::Location& own = model.locations[product.place(location).first];
    product.moves(location, [&](const auto& action, LocationId target) {
      Program::Edge edge = *std::visit([](const Program::Edge* moved) { return moved; }, action.move);
      if (edge.label.empty()) edge.label = own.name + " -> " + model.locations[edge.target].name;
      edge.source = location;
      edge.target = target;
      program.edges.push_back(std::move(edge));
    });
  };
  // What only a run that ends comes to is numbered last, so a stored lasso fits with or without such runs.
  first.show_edges(0, own_edges);
  for (LocationId location = 0; location < product.size(); ++location) add_edges(location);
  const std::size_t without_endings = product.size();
  for (LocationId location = 0; location < product.size(); ++location) {
    const auto place = product.place(location);
    const Program::Location& own = model.locations[place.first];
    const bool is_read = place.turn == decltype(product)::Turn::OfFirst;
    program.add_location(own.name + (is_read ? ", " : ", unread by ") + monitor.locations[place.second].name,
                         own.origin);
    first.show_edges(location < without_endings ? own_edges : 0, model.edges.size());
    if (is_read || location >= without_endings) add_edges(location);
  }
  return program;
}

}  // namespace hone::detail
