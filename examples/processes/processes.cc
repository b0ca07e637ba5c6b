// A producer and two consumers over shared variables, composed on the fly by ProductLts. The lock is tracked
// by its value and the unbounded counters by predicates. The certifier checks whatever the search finds.
#include <iostream>

#include <hone/analysis/arg/refiner.h>
#include <hone/analysis/domains/explicit.h>
#include <hone/analysis/domains/predicate.h>
#include <hone/analysis/domains/product.h>
#include <hone/analysis/refinement/refuters.h>
#include <hone/analysis/unfolded_lts.h>
#include <hone/checkers/certifier/certifier.h>
#include <hone/core/product_lts.h>
#include <hone/formalisms/expression.h>
#include <hone/solver/backends/backends.h>

using namespace hone;

namespace {

struct Step : Relation {
  std::string text;
};

/// An automaton that starts at location 0.
class Process {
 public:
  using Action = Step;
  static constexpr LocationId kError = UINT32_MAX;

  struct Edge {
    LocationId source;
    LocationId target;
    std::string text;
    std::string guard = "true";
    std::map<std::string, std::string> assignments = {};
  };

  Process(Context& ctx, std::span<const Variable> shared, const std::vector<Edge>& edges) {
    const auto read = [&](const std::string& text, std::optional<Sort> sort) {
      return read_expression(ctx, Source("the model", text), shared, sort);
    };
    for (const Edge& edge : edges) {
      std::vector<Update> updates;
      for (const auto& [name, value] : edge.assignments) {
        const Term variable = read(name, std::nullopt);
        updates.push_back({variable, read(value, ctx.sort(variable))});
      }
      const Step step{Relation(read(edge.guard, Sort::boolean()), updates), edge.text};
      moves_[edge.source].emplace_back(step, edge.target);
    }
  }

  static LocationId initial() { return 0; }
  static bool is_error(LocationId location) { return location == kError; }
  void moves(LocationId location, MoveSink<Action> out) {
    for (const auto& [step, target] : moves_[location]) out(step, target);
  }

 private:
  std::map<LocationId, std::vector<std::pair<Step, LocationId>>> moves_;
};

/// An action of a product holds the action of the part that moves.
std::string text_of(const auto& action) {
  if constexpr (requires { action.text; }) {
    return action.text;
  } else {
    return std::visit([](const auto& inner) { return text_of(inner); }, action.move);
  }
}

/// Prints and returns `safe` or `unsafe`, once the certifier has accepted the evidence.
template <Lts L>
std::string check(L& system, Session& session) {
  Context& ctx = session.ctx;
  const auto z3 = make_backend("z3", session);
  const auto is_flag = [&](Term variable) { return ctx.sort(variable).is_bool(); };
  Product domain(ctx, Joint(ctx), ExplicitDomain(*z3, {.may_track = is_flag}), PredicateDomain(*z3));
  ArgAbstractor abstractor(system, domain, session);
  ArgRefiner refiner(abstractor, TraceChecker(*z3, refuters::sequence_interpolation(Interpolator(*z3))));
  typename decltype(abstractor)::Prec precision;
  const auto result = cegar(abstractor, refiner, precision, session);
  if (const auto* unknown = std::get_if<Unknown>(&result)) throw std::runtime_error(unknown->reason);

  const auto unfolded = unfold(system, session);
  const auto* unsafe = std::get_if<Unsafe<Execution<typename L::Action>>>(&result);
  const auto meaning = [&](const auto& state) { return domain.formula(state); };
  const Evidence evidence = unsafe != nullptr ? Evidence(unfolded.to_run(unsafe->counterexample).value())
                                              : unfolded.to_invariant(*abstractor.proof(), meaning);
  const Certification certification = certify(session, unfolded.program(), evidence, std::array{z3.get()});
  if (certification.status != Certification::Status::Accepted) throw std::runtime_error(certification.detail);

  std::string verdict = unsafe != nullptr ? "unsafe" : "safe";
  std::cout << verdict << ", certified by " << certification.detail << '\n';
  if (unsafe == nullptr) return verdict;
  for (const auto& step : unsafe->counterexample.steps) {
    if (const std::string text = text_of(step.action); !text.empty()) std::cout << "  " << text << '\n';
  }
  return verdict;
}

std::string check_consumers(const std::string& may_enter) {
  Session session;
  Context& ctx = session.ctx;
  const std::vector<Variable> shared{{ctx.variable("locked", Sort::boolean())},
                                     {ctx.variable("made", Sort::integer())},
                                     {ctx.variable("used", Sort::integer())}};
  const auto consumer = [&](const std::string& name) {
    return Process(ctx, shared,
                   {{0, 1, name + " enters", may_enter, {{"locked", "true"}}},
                    {1, 2, name + " sees an item", "used < made"},
                    {2, 3, name + " uses it", "true", {{"used", "used + 1"}}},
                    {3, 0, name + " leaves", "true", {{"locked", "false"}}}});
  };
  Process first = consumer("the first consumer");
  Process second = consumer("the second consumer");
  Process producer(ctx, shared, {{0, 0, "the producer makes an item", "true", {{"made", "made + 1"}}}});
  // The monitor moves first, and again after each step of another process.
  Process monitor(ctx, shared,
                  {{0, 1, "start", "true", {{"locked", "false"}, {"made", "0"}, {"used", "0"}}},
                   {1, 1, ""},
                   {1, Process::kError, "more items are used than made", "used > made"}});
  ProductLts consumers(first, second, Stepping::Interleave);
  ProductLts workers(producer, consumers, Stepping::Interleave);
  ProductLts system(monitor, workers, Stepping::Alternate);
  return check(system, session);
}

}  // namespace

int main() {
  const bool lock_protects = check_consumers("not locked") == "safe";
  const bool race_is_found = check_consumers("true") == "unsafe";
  return lock_protects && race_is_found ? 0 : 1;
}
