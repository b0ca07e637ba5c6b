#include "hone/core/rank_monitor.h"

#include <algorithm>
#include <map>
#include <stdexcept>

#include <absl/strings/str_cat.h>

#include "hone/core/applications.h"
#include "hone/core/graph.h"
#include "hone/core/liveness.h"

namespace hone {
namespace {

using Point = Ranking::Point;

constexpr const char* kUnranked = "an accepting step leads to a place without ranks";

void require_of_ranking(bool holds, const char* fault) {
  if (!holds) throw std::invalid_argument(fault);
}

Ranking in_order(Context& ctx, const Graph& graph, std::uint32_t root, std::vector<std::uint32_t> places) {
  const std::vector<std::uint32_t> order = topological_ranks(graph, root);
  std::ranges::sort(places, {}, [&](std::uint32_t at) { return std::pair(order[at], at); });
  places.erase(std::ranges::unique(places).begin(), places.end());
  Ranking ranking;
  for (const std::uint32_t at : places) ranking.points.push_back(make_point(ctx, at, {}, false));
  return ranking;
}

/// What the ranking adds to each state, and how a visit changes that.
class RankMonitor {
 public:
  struct Visit {
    Term is_right;
    std::vector<Update> updates = {};
    std::vector<Term> choices = {};
  };

  /// `scope_of` gives the variables that the ranks of a place may speak of, and `taken` has all of the model.
  RankMonitor(Context& ctx, const Ranking& ranking, std::size_t places, TermSet taken, auto scope_of)
      : ctx_(ctx), points_(ranking.points) {
    const auto add = [&](Term variable, Sort sort) {
      require_of_ranking(
          ctx.is_variable(variable) && ctx.sort(variable) == sort && taken.insert(variable).second,
          "a ranking keeps its values in what is no variable of its own");
    };
    for (const Point& point : points_) {
      require_of_ranking(point.at < places && numbers_.emplace(point.at, numbers_.size()).second,
                         "ranks are given twice, or for a place that does not exist");
      add(point.has_saved, Sort::boolean());
      for (const auto& [value, saved] : point.ranks) {
        require_of_ranking(ctx.sort(value).is_numeric() || ctx.sort(value).is_bit_vector(),
                           "a rank is no number");
        for (const Term variable : variables_of(ctx, value))
          require_of_ranking(std::ranges::count(scope_of(point.at), variable) > 0,
                             "a rank speaks of what is out of its scope");
        add(saved, ctx.sort(value));
      }
    }
  }

  std::size_t number_of(std::uint32_t at) const {
    require_of_ranking(numbers_.contains(at), kUnranked);
    return numbers_.at(at);
  }

  std::vector<Update> forgetting(std::size_t first) const {
    std::vector<Update> updates;
    for (const Point& point : points_.subspan(first)) updates.push_back({point.has_saved, kFalse});
    return updates;
  }

  /// `now` gives the value of a rank at this visit.
  Visit visit(std::size_t number, auto now) const {
    const Point& point = points_[number];
    Visit result{kTrue, forgetting(number + 1)};
    std::vector<Term> ways{ctx_.negate(point.has_saved)};
    Term none_rises = kTrue;
    for (const auto& [rank, saved] : point.ranks) {
      const Term value = now(rank);
      const Term zero = ctx_.constant(ctx_.sort(rank), 0);
      ways.push_back(ctx_.all({none_rises, at_most(zero, saved), is_lower(value, saved)}));
      if (!point.is_disjunctive)
        none_rises =
            ctx_.all({none_rises, ctx_.any({at_most(value, saved), ctx_.negate(at_most(zero, value))})});
      result.updates.push_back(
          {saved, point.is_disjunctive ? ctx_.ite(point.has_saved, saved, value) : value});
    }
    result.is_right = ctx_.any(ways);
    if (point.is_disjunctive) result.choices = {ctx_.variable("@saves", Sort::boolean())};
    result.updates.push_back(
        {point.has_saved, point.is_disjunctive ? ctx_.any({point.has_saved, result.choices[0]}) : kTrue});
    return result;
  }

 private:
  Term at_most(Term a, Term b) const {
    return ctx_.make(ctx_.sort(a).is_bit_vector() ? Op::BvSle : Op::Le, {a, b});
  }
  Term is_lower(Term a, Term b) const {
    const Sort sort = ctx_.sort(a);
    return sort.is_bit_vector() ? ctx_.make(Op::BvSlt, {a, b})
                                : ctx_.le(ctx_.add(a, ctx_.constant(sort, 1)), b);
  }

  Context& ctx_;
  std::span<const Point> points_;
  std::map<std::uint32_t, std::size_t> numbers_;
};

}  // namespace

Point make_point(Context& ctx, std::uint32_t at, std::span<const Term> ranks, bool is_disjunctive) {
  Point point{at, {}, is_disjunctive, ctx.variable(absl::StrCat("@ranked.", at), Sort::boolean())};
  for (const Term rank : ranks)
    point.ranks.push_back(
        {rank, ctx.variable(absl::StrCat("@rank.", at, ".", point.ranks.size()), ctx.sort(rank))});
  return point;
}

Ranking unranked(Context& ctx, const Program& program) {
  Graph graph(program.locations.size());
  std::vector<LocationId> places;
  for (const Program::Edge& edge : program.edges) {
    graph[edge.source].push_back(edge.target);
    if (edge.accepting) places.push_back(edge.target);
  }
  return in_order(ctx, graph, program.initial, std::move(places));
}

Ranking unranked(Context& ctx, const HornSystem& system) {
  const auto root = static_cast<PredicateId>(system.predicates.size());
  Graph graph(root + 1);
  std::vector<PredicateId> places;
  for (const HornSystem::Clause& clause : system.clauses) {
    if (!clause.head) continue;
    graph[clause.body.empty() ? root : clause.body[0].predicate].push_back(clause.head->predicate);
    if (clause.is_accepting()) places.push_back(clause.head->predicate);
  }
  return in_order(ctx, graph, root, std::move(places));
}

std::vector<Term> variables_of(const Ranking& ranking) {
  std::vector<Term> variables;
  for (const Point& point : ranking.points) {
    variables.push_back(point.has_saved);
    for (const Ranking::Rank& rank : point.ranks) variables.push_back(rank.saved);
  }
  return variables;
}

Program outline_for(const Program& program, const Program::Invariant& proof) {
  if (!proof.ranking) return count_acceptances(program, proof.acceptances);
  Program result = program;
  const LocationId wrong = result.add_error_location("@no rank falls");
  std::map<LocationId, LocationId> before;
  for (const Point& point : proof.ranking->points) {
    require_of_ranking(point.at < program.locations.size(),
                       "ranks are given for a place that does not exist");
    const Program::Location& own = program.locations[point.at];
    before[point.at] = result.add_location(own.name + " @ranks", own.origin);
    result.add_edge(before[point.at], point.at, {});
    result.add_edge(before[point.at], wrong, {});
  }
  for (Program::Edge& edge : result.edges) {
    if (!std::exchange(edge.accepting, false)) continue;
    require_of_ranking(before.contains(edge.target), kUnranked);
    edge.target = before.at(edge.target);
  }
  result.initial = result.add_location("@start");
  result.add_edge(result.initial, program.initial, {});
  return result;
}

Program with_ranks(Context& ctx, const Program& program, const Ranking& ranking) {
  std::vector<Term> own;
  own.reserve(program.variables.size());
  for (const Variable& variable : program.variables) own.push_back(variable.term);
  const RankMonitor monitor(ctx, ranking, program.locations.size(), {own.begin(), own.end()},
                            [&](LocationId /*at*/) { return std::span(own); });
  Program result = outline_for(program, {.ranking = ranking});
  for (const Term variable : variables_of(ranking)) result.variables.push_back({variable});
  for (std::size_t i = 0; i < ranking.points.size(); ++i) {
    auto [is_right, updates, choices] = monitor.visit(i, std::identity());
    const std::size_t passes = program.edges.size() + (2 * i);
    result.edges[passes].statement = Relation(kTrue, std::move(updates), std::move(choices));
    result.edges[passes + 1].statement = Relation(ctx.negate(is_right));
  }
  result.edges.back().statement = Relation(kTrue, monitor.forgetting(0));
  return result;
}

HornSystem with_ranks(Context& ctx, const HornSystem& system, const Ranking& ranking) {
  const std::vector<Term> taken = all_terms(ctx, system);
  const RankMonitor monitor(ctx, ranking, system.predicates.size(), {taken.begin(), taken.end()},
                            [&](PredicateId at) { return std::span(system.predicates[at].parameters); });
  const auto append = [](std::vector<Term>& list, std::span<const Term> more) {
    list.insert(list.end(), more.begin(), more.end());
  };
  const std::vector<Term> added = variables_of(ranking);
  HornSystem result = system;
  for (HornSystem::Predicate& predicate : result.predicates) append(predicate.parameters, added);
  std::vector<HornSystem::Clause> queries;
  for (HornSystem::Clause& clause : result.clauses) {
    append(clause.variables, added);
    for (std::size_t i = 0; i < clause.body.size(); ++i) {
      for (const Term kept : added)
        clause.body[i].arguments.push_back(i == 0
                                               ? kept
                                               : clause.variables.emplace_back(ctx.variable(
                                                     absl::StrCat(ctx.name(kept), "@", i), ctx.sort(kept))));
    }
    RankMonitor::Visit visit{kTrue, monitor.forgetting(clause.body.empty() ? 0 : ranking.points.size())};
    if (clause.is_accepting()) {
      visit = monitor.visit(monitor.number_of(clause.head->predicate),
                            [&](Term rank) { return applied(ctx, system, *clause.head, rank); });
      append(clause.variables, visit.choices);
      queries.push_back({clause.variables, clause.body,
                         ctx.all({clause.constraint, ctx.negate(visit.is_right)}), std::nullopt,
                         clause.origin});
    }
    clause.accepting = false;
    if (clause.head)
      std::ranges::transform(added, std::back_inserter(clause.head->arguments),
                             Relation(kTrue, visit.updates).after(ctx));
  }
  std::ranges::move(queries, std::back_inserter(result.clauses));
  return result;
}

}  // namespace hone
