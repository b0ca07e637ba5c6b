#include "hone/analysis/engines/pdr.h"

#include <set>

#include "hone/analysis/detail/cegar_parts.h"
#include "hone/analysis/engines/detail/decide.h"
#include "hone/analysis/engines/detail/pdr_search.h"
#include "hone/analysis/engines/detail/sketch_checker.h"
#include "hone/analysis/engines/detail/trimming.h"

namespace hone {
namespace {

using detail::Cube;
using detail::Rules;
using detail::Sketch;
using Derivation = HornSystem::Counterexample;

TermMap<Term> pairs(std::span<const Term> from, std::span<const Term> to) {
  TermMap<Term> result;
  for (std::size_t i = 0; i < from.size(); ++i) result.emplace(from[i], to[i]);
  return result;
}

/// Picks values for a sketch in which all of each state is derivable from the states of its premises.
class Instantiation {
 public:
  Instantiation(Backend& backend, Rules& rules, const Sketch& sketch)
      : ctx_(backend.ctx()),
        rules_(rules),
        nodes_(sketch.nodes),
        solver_(backend.make_solver()),
        wanted_(nodes_.size()) {}

  Derivation run() {
    wanted_.back().try_emplace({});
    for (std::size_t node = nodes_.size(); node-- > 0;) {
      for (auto& [arguments, use] : wanted_[node]) solve(nodes_[node], arguments, use);
    }
    Derivation derivation;
    for (std::size_t node = 0; node < nodes_.size(); ++node) {
      for (auto& [arguments, use] : wanted_[node]) {
        use.step = static_cast<std::uint32_t>(derivation.steps.size());
        auto& step =
            derivation.steps.emplace_back(Derivation::Step{nodes_[node].rule, std::move(use.values), {}});
        for (const Use* premise : use.premises) step.premises.push_back(premise->step);
      }
    }
    return derivation;
  }

 private:
  /// One fact that a node has to give.
  struct Use {
    std::vector<Value> values;
    std::vector<const Use*> premises;
    std::uint32_t step = 0;
  };

  void solve(const Sketch::Node& node, std::span<const Value> arguments, Use& use) {
    const Rules::Rule& rule = rules_[node.rule];
    const Scope scope(*solver_);
    solver_->add(rule.relation.guard());
    for (std::size_t i = 0; i < arguments.size(); ++i) {
      const Term argument = rule.relation.updates()[i].value;
      solver_->add(ctx_.eq(argument, ctx_.constant(ctx_.sort(argument), arguments[i])));
    }
    for (std::size_t i = 0; i < rule.body.size(); ++i)
      solver_->add(rules_.occurrence(rule.body[i]).from_parameters(nodes_[node.premises[i]].state));
    if (!detail::is_satisfiable(*solver_))
      throw Unsupported("a derivation for which the solver finds no values");
    for (const Term variable : rules_.system().clauses[node.rule].variables)
      use.values.push_back(solver_->value(variable));
    for (std::size_t i = 0; i < rule.body.size(); ++i) {
      std::vector<Value> needed;
      for (const Term variable : rules_.occurrence(rule.body[i]).variables)
        needed.push_back(solver_->value(variable));
      use.premises.push_back(&wanted_[node.premises[i]][needed]);
    }
  }

  Context& ctx_;
  Rules& rules_;
  const std::vector<Sketch::Node>& nodes_;
  std::unique_ptr<Solver> solver_;
  std::vector<std::map<std::vector<Value>, Use>> wanted_;
};

class PdrEngine final : public Engine<HornSystem> {
 public:
  PdrEngine(Backend& backend, const HornSystem& system, PdrOptions options, Lemmas lemmas)
      : backend_(backend),
        rules_(backend.ctx(), system),
        search_(backend, rules_, options, detail::by_projection(backend, rules_), std::move(lemmas)) {}

  Result<HornSystem> check() override {
    if (!outcome_) outcome_ = search_.run();
    if (const auto* model = std::get_if<HornSystem::Invariant>(&*outcome_))
      return Safe<HornSystem::Invariant>{detail::trimmed(backend_, rules_.system(), *model)};
    return Unsafe<Derivation>{Instantiation(backend_, rules_, std::get<Sketch>(*outcome_)).run()};
  }

 private:
  Backend& backend_;
  Rules rules_;
  detail::PdrSearch search_;
  std::optional<std::variant<HornSystem::Invariant, Sketch>> outcome_;
};

/// Cimatti et al., "IC3 modulo theories via implicit predicate abstraction" (TACAS 2014). Cubes give the
/// truth of the tracked atoms and nothing else, so the same queries now ask about the abstraction.
class AbstractPdrEngine final : public Engine<HornSystem> {
 public:
  AbstractPdrEngine(const HornSystem& system, const CegarParts& parts)
      : backend_(parts.abstraction),
        ctx_(backend_.ctx()),
        rules_(ctx_, system),
        checker_(detail::trace_checker(parts)),
        tracked_(system.predicates.size()),
        search_(backend_, rules_, {false, false}, std::bind_front(&AbstractPdrEngine::abstracted, this)) {
    for (PredicateId id = 0; id < tracked_.size(); ++id) {
      for (const Term parameter : rules_.parameters(id)) {
        if (ctx_.sort(parameter).is_bool()) tracked_[id].insert(parameter);
      }
    }
  }

  Result<HornSystem> check() override {
    for (;;) {
      auto outcome = search_.run();
      if (auto* model = std::get_if<HornSystem::Invariant>(&outcome))
        return Safe<HornSystem::Invariant>{std::move(*model)};
      auto& sketch = std::get<Sketch>(outcome);
      // A rule can lead into a cube without being confined to it, so refuters must not build on the cubes.
      for (Sketch::Node& node : sketch.nodes) node.state = kTrue;
      auto checked = detail::check_sketch(ctx_, rules_, sketch, checker_);
      if (auto* unknown = std::get_if<Unknown>(&checked)) return std::move(*unknown);
      if (auto* derivation = std::get_if<Derivation>(&checked))
        return Unsafe<Derivation>{std::move(*derivation)};
      if (!track(std::get<std::vector<detail::PredicateHint>>(checked)))
        return Unknown{"no progress: refinement learns nothing from a derivation"};
      search_.forget_facts();
      ++backend_.stats().counts["pdr.refinements"];
    }
  }

 private:
  bool track(std::span<const detail::PredicateHint> hints) {
    bool grew = false;
    for (const auto& [predicate, hint] : hints) {
      for (const Term atom : atoms(ctx_, hint.formula))
        grew = tracked_[predicate].insert(atom).second || grew;
    }
    return grew;
  }

  Cube abstracted(PredicateId predicate, std::span<const Term> variables, std::span<const Term> /*formulas*/,
                  Evaluator& model) {
    Substitution in_model(ctx_, pairs(rules_.parameters(predicate), variables));
    Cube cube;
    for (const Term atom : tracked_[predicate])
      cube.push_back(model.holds(in_model(atom)) ? atom : ctx_.negate(atom));
    return cube;
  }

  Backend& backend_;
  Context& ctx_;
  Rules rules_;
  TraceChecker checker_;
  std::vector<std::set<Term>> tracked_;
  detail::PdrSearch search_;
};

}  // namespace

std::unique_ptr<Engine<HornSystem>> make_pdr_engine(Backend& backend, const HornSystem& system,
                                                    PdrOptions options, Lemmas lemmas) {
  return std::make_unique<PdrEngine>(backend, system, options, std::move(lemmas));
}

std::unique_ptr<Engine<HornSystem>> make_abstract_pdr_engine(const HornSystem& system,
                                                             const CegarParts& parts) {
  return std::make_unique<AbstractPdrEngine>(system, parts);
}

}  // namespace hone
