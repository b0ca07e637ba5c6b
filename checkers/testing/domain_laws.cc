#include "hone/checkers/testing/domain_laws.h"

#include <random>

#include <absl/strings/str_cat.h>

#include "hone/analysis/entailment.h"
#include "hone/analysis/initial_precision.h"
#include "hone/checkers/testing/detail/exhaustive.h"
#include "hone/checkers/testing/detail/random_program.h"
#include "hone/core/encoding.h"
#include "hone/core/print.h"
#include "hone/core/simplifier.h"
#include "hone/solver/backends/backends.h"

namespace hone {
namespace {

using State = AnyDomain::State;
using States = std::vector<State>;
using Concrete = std::vector<Valuation>;

class BrokenLaw : public std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// The laws on one program. Each method throws `BrokenLaw`.
class Examination {
 public:
  Examination(Backend& backend, AnyDomain domain, const Program& program, std::uint64_t seed)
      : ctx_(backend.ctx()),
        domain_(std::move(domain)),
        program_(program),
        entails_(backend),
        everything_(detail::all_states(ctx_, program)),
        random_(seed) {
    for (const Program::Edge& edge : program.edges)
      actions_.push_back(to_relation(ctx_, edge.statement, backend.budget()));
  }

  void run(LawOptions::Precise precise) {
    AnyDomain::Prec precision;
    walk(precision);
    for (const Hint& hint : initial_hints(ctx_, program_, InitialPrecision::AllAssumptions)) {
      if (random_() % 2 == 0) precision = domain_.refine(precision, hint);
    }
    for (int i = 0; i < 3; ++i) walk(precision);
    if (precise != LawOptions::Precise::Never) check_refinement(precise == LawOptions::Precise::Always);
    check_order(precision);
  }

 private:
  std::string show(const State& state) { return "'" + to_text(ctx_, domain_.formula(state)) + "'"; }

  Term formula(const Valuation& values) {
    std::vector<Term> equations;
    for (const Variable& variable : program_.variables) {
      equations.push_back(
          ctx_.eq(variable.term, ctx_.constant(ctx_.sort(variable.term), values.at(variable.term))));
    }
    return ctx_.all(equations);
  }

  bool contains(const State& state, const Valuation& values) {
    return Evaluator(ctx_, values).holds(domain_.formula(state));
  }

  void require_covered(const States& states, const Valuation& values, const std::string& by_what) {
    if (std::ranges::none_of(states, [&](const State& state) { return contains(state, values); }))
      throw BrokenLaw(by_what + " misses the state '" + to_text(ctx_, formula(values)) + "'");
  }

  States initial(const AnyDomain::Prec& precision) {
    States states;
    domain_.init(precision, [&](State state) { states.push_back(std::move(state)); });
    for (const Valuation& values : everything_) require_covered(states, values, "init");
    return states;
  }

  States post(const State& state, EdgeId edge, const AnyDomain::Prec& precision) {
    States states;
    domain_.post(state, actions_[edge], precision, [&](State next) { states.push_back(std::move(next)); });
    const Stmt& statement = program_.edges[edge].statement;
    const std::string step = "post of " + show(state) + " by { " + to_text(ctx_, statement) + " }";
    for (const Valuation& values : everything_) {
      if (!contains(state, values)) continue;
      for (const Valuation& next : detail::all_successors(ctx_, statement, values))
        require_covered(states, next, step);
    }
    return states;
  }

  /// The edge that sets the variables up, then any others, whether they connect or not.
  std::vector<EdgeId> some_path() {
    std::vector<EdgeId> path(5);
    for (EdgeId& edge : std::span(path).subspan(1)) edge = random_() % program_.edges.size();
    return path;
  }

  void walk(const AnyDomain::Prec& precision) {
    States states = initial(precision);
    for (const EdgeId edge : some_path()) {
      seen_.push_back(states[random_() % states.size()]);
      if (States next = post(seen_.back(), edge, precision); !next.empty()) states = std::move(next);
    }
  }

  /// The concrete states after each step of the path, up to the first step that is impossible.
  std::vector<Concrete> exact_states(const std::vector<EdgeId>& path) {
    std::vector<Concrete> reached;
    for (const EdgeId edge : path) {
      Concrete next;
      for (const Valuation& values : reached.empty() ? everything_ : reached.back()) {
        for (Valuation& successor : detail::all_successors(ctx_, program_.edges[edge].statement, values)) {
          if (std::ranges::count(next, successor) == 0) next.push_back(std::move(successor));
        }
      }
      if (reached.emplace_back(std::move(next)).empty()) break;
    }
    return reached;
  }

  void check_refinement(bool on_any_set) {
    const std::vector<EdgeId> path = some_path();
    const std::vector<Concrete> reached = exact_states(path);
    const auto is_several = [](const Concrete& states) { return states.size() > 1; };
    if (!reached.back().empty() || (!on_any_set && std::ranges::any_of(reached, is_several))) return;
    std::vector<Term> variables;
    for (const Variable& variable : program_.variables) variables.push_back(variable.term);
    AnyDomain::Prec precision;
    // Twice, as CEGAR would: a product may drop predicates when it first meets their variables.
    for (std::size_t i = 0; i < 2 * reached.size(); ++i) {
      std::vector<Term> cases;
      for (const Valuation& values : reached[i % reached.size()]) cases.push_back(formula(values));
      precision = domain_.refine(precision, {simplify(ctx_, ctx_.any(cases)), variables});
    }
    States states = initial(precision);
    std::string steps;
    for (const EdgeId edge : std::span(path).first(reached.size())) {
      absl::StrAppend(&steps, " { ", to_text(ctx_, program_.edges[edge].statement), " }");
      for (const State& state : std::exchange(states, {})) {
        for (State& next : post(state, edge, precision)) add_unless_included(states, std::move(next));
      }
    }
    if (!states.empty()) throw BrokenLaw("refine does not remove the spurious path" + steps);
  }

  void add_unless_included(States& states, State state) {
    if (std::ranges::none_of(states, [&](const State& other) { return domain_.leq(state, other); }))
      states.push_back(std::move(state));
  }

  void check_order(const AnyDomain::Prec& precision) {
    for (const State& a : seen_) {
      if (!domain_.leq(a, a)) throw BrokenLaw("leq is not reflexive on " + show(a));
      for (const State& b : seen_) {
        if (!entails_(domain_.formula(a), domain_.formula(domain_.widen(b, a, precision))))
          throw BrokenLaw("widen of " + show(a) + " after " + show(b) + " loses states");
        if (domain_.leq(a, b)) check_ordered(a, b);
        if (domain_.merges()) check_merge(a, b, precision);
      }
    }
  }

  void check_merge(const State& a, const State& b, const AnyDomain::Prec& precision) {
    const std::optional<State> joined = domain_.merge(a, b, precision);
    if (!joined) return;
    const std::string merge = "merge of " + show(a) + " and " + show(b);
    for (const State& part : {a, b}) {
      if (!entails_(domain_.formula(part), domain_.formula(*joined)))
        throw BrokenLaw(merge + " loses states");
      if (!domain_.leq(part, *joined)) throw BrokenLaw(merge + " is not above both by leq");
      check_ordered(part, *joined);
    }
  }

  void check_ordered(const State& a, const State& b) {
    const std::string pair = show(a) + " and " + show(b);
    if (!entails_(domain_.formula(a), domain_.formula(b)))
      throw BrokenLaw("leq holds without entailment on " + pair);
    const std::size_t shape = domain_.shape(b);
    if (domain_.key(a, shape) != domain_.key(b, shape)) throw BrokenLaw("key differs on the ordered " + pair);
    for (const State& c : seen_) {
      if (domain_.leq(b, c) && !domain_.leq(a, c))
        throw BrokenLaw("leq is not transitive on " + pair + " and " + show(c));
    }
  }

  Context& ctx_;
  AnyDomain domain_;
  const Program& program_;
  Entailment entails_;
  Concrete everything_;
  std::mt19937_64 random_;
  std::vector<Relation> actions_;
  States seen_;
};

}  // namespace

std::optional<std::string> broken_law(const std::function<AnyDomain(Backend&)>& make_domain,
                                      const LawOptions& options) {
  Session session;
  const auto backend = make_backend(backend_names()[0], session);
  std::mt19937_64 seeds(options.seed);
  for (std::size_t i = 0; i < options.programs; ++i) {
    const Program program = detail::random_program(session.ctx, detail::random_decisions(seeds()));
    try {
      Examination(*backend, make_domain(*backend), program, seeds()).run(options.precise);
    } catch (const BrokenLaw& broken) {
      return absl::StrCat(broken.what(), ", in the program\n", detail::listing(session.ctx, program));
    }
  }
  return std::nullopt;
}

}  // namespace hone
