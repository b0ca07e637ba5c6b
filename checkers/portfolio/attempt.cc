#include "hone/checkers/portfolio/attempt.h"

#include "hone/analysis/engines/nets/reductions.h"
#include "hone/checkers/portfolio/selection.h"
#include "hone/core/bits/blast.h"
#include "hone/core/liveness.h"

namespace hone::detail {
namespace {

/// `input` must live as long as the engine.
template <class Input, class Output>
Attempt start_engine(const MakeEngine<Input, Output>& make, std::shared_ptr<const Input> input,
                     Lift<AnyForm, Output> lift, const EngineContext& context) {
  struct Running {
    std::shared_ptr<const Input> input;
    EngineContext context;
    std::unique_ptr<Engine<Output>> engine = nullptr;
  };
  const auto running = std::make_shared<Running>(Running{std::move(input), context});
  running->engine = make(*running->input, running->context);
  const auto run = [running, lift = std::move(lift)]() -> Proposal {
    const auto result = std::make_shared<Result<Output>>(running->engine->check());
    if (const auto* unknown = std::get_if<Unknown>(result.get())) return {Verdict::Unknown, unknown->reason};
    if (const auto* safe = std::get_if<Safe<typename Output::Invariant>>(result.get()))
      return {Verdict::Safe, "", [result, safe, lift](const Interpolate& interpolate) {
                return lift.invariant(safe->proof, interpolate);
              }};
    return {Verdict::Unsafe, "", [result, lift](const Interpolate& /*interpolate*/) {
              return lift.counterexample(
                  std::get<Unsafe<typename Output::Counterexample>>(*result).counterexample);
            }};
  };
  return {run, [running] { return running->engine->to_dot(); }};
}

template <class Model>
std::shared_ptr<const Model> borrowed(const Model& model) {
  return {std::shared_ptr<void>(), &model};
}

/// For a route that `Routes` keeps.
template <class To>
Attempt along(const MakeEngine<To>& make, const Route<To>& route, const EngineContext& context) {
  return start_engine(make, borrowed(route.form), route.lift, context);
}

/// For a route that is made for this engine, and on which it can trade lemmas.
template <class To>
Attempt along(const MakeEngine<To>& make, Route<To> route, Routes& routes, EngineContext context) {
  const Settings& settings = context.options.settings();
  const auto form = std::make_shared<const Form>(std::move(route.form));
  const std::shared_ptr<const To> input(form, &std::get<To>(*form));
  context.lemmas = routes.lemmas(form, settings);
  context.lifts_to_clauses = routes.passes_horn(settings);
  if constexpr (std::is_same_v<To, Program>)
    context.unmerged = context.lifts_to_clauses ? input.get() : &routes.program().form;
  Attempt attempt = start_engine(make, input, std::move(route.lift), context);
  if (!settings.array_cells && settings.measures == Measures::Off) return attempt;
  // A derivation over cells or measures says nothing about the model, so it must not count as a proposed
  // verdict.
  attempt.run = [search = attempt.run, needs = settings.array_cells ? "one element of each array"
                                                                    : "the measures of each datatype"] {
    Proposal proposal = search();
    if (proposal.verdict != Verdict::Unsafe) return proposal;
    return Proposal{Verdict::Unknown, std::string("the property is false, or needs more than ") + needs};
  };
  return attempt;
}

}  // namespace

namespace {

Attempt make_liveness_attempt(const Form& program, Routes& routes, EngineContext context) {
  using Reduction = LivenessOptions::Reduction;
  const Reduction reduction = context.options.settings().liveness.reduction;
  const EngineRow& engine = engine_of(context.options);
  if (engine.on_lassos && reduction == Reduction::Lassos)
    return along(engine.on_lassos, routes.program(), context);
  // Bounds on loops are no proof for another program, but a search for a repeated state proves nothing.
  context.is_as_read = context.is_as_read && reduction == Reduction::ToSafety;
  return reduction == Reduction::Ranking ? make_ranking_attempt(program, context)
                                         : make_reduced_attempt(std::get<Program>(program), context);
}

Attempt along_system(const EngineRow& engine, const Form& form, Routes& routes, EngineContext context) {
  const auto* given = std::get_if<TransitionSystem>(&form);
  const bool reduces = context.options.settings().reduces_net;
  context.is_as_read = context.is_as_read && given != nullptr && bits::has_only_relations(*given) && !reduces;
  if (!reduces) return along(engine.on_system, routes.system(), context);
  Route<TransitionSystem> route = routes.system().then([&](const TransitionSystem& net) {
    return nets::reduce_net(context.backend.ctx(), net, context.backend.budget());
  });
  return start_engine(engine.on_system, std::make_shared<const TransitionSystem>(std::move(route.form)),
                      std::move(route.lift), context);
}

const char* what_it_needs(const EngineRow& engine) {
  if (engine.on_timed) return "clocks";
  return engine.on_threads ? "threads" : "accepting edges";
}

}  // namespace

Attempt make_attempt(const Form& form, Routes& routes, EngineContext context) {
  const Settings& settings = context.options.settings();
  const EngineRow& engine = engine_of(context.options);
  if (const auto* network = std::get_if<TimedNetwork>(&form)) {
    if (!engine.on_timed) throw Unsupported("a model with clocks, for the engine " + engine.name);
    return start_engine(engine.on_timed, borrowed(*network), unchanged(AnyForm()).lift, context);
  }
  if (const auto* threads = std::get_if<ConcurrentProgram>(&form))
    return engine.on_threads ? start_engine(engine.on_threads, borrowed(*threads),
                                            as_evidence<ConcurrentProgram>(), context)
                             : make_sequential_attempt(*threads, context);
  if (const auto* system = std::get_if<HornSystem>(&form);
      system != nullptr && has_accepting_clauses(*system))
    return make_ranking_attempt(form, context);
  if (const auto* program = std::get_if<Program>(&form); program != nullptr && has_accepting_edges(*program))
    return make_liveness_attempt(form, routes, context);
  if (settings.bits.abstracts_products && (features_of(context.backend.ctx(), form) & feature::Products) != 0)
    return make_product_attempt(std::get<TransitionSystem>(form), context);
  if (engine.on_blocks && (!engine.on_clauses || routes.has_blocks(settings)))
    return along(engine.on_blocks, routes.blocks(settings), routes, context);
  if (engine.on_clauses) return along(engine.on_clauses, routes.horn(settings), routes, context);
  context.lifts_to_clauses = std::holds_alternative<HornSystem>(form);
  if (!engine.on_program && engine.on_system) return along_system(engine, form, routes, context);
  context.is_as_read = context.is_as_read && std::holds_alternative<Program>(form);
  if (engine.on_program) return along(engine.on_program, routes.program(), context);

  if (!engine.on_netlist)
    throw Unsupported(
        absl::StrCat("a model without ", what_it_needs(engine), ", for the engine ", engine.name));
  const Route<bits::Netlist>& route = routes.netlist(settings.bits.array_bits, settings.bits.merges_latches);
  context.backend.stats().counts["bits.latches"] = route.form.latches.size();
  context.lemmas = routes.netlist_lemmas(settings);
  return along(engine.on_netlist, route, context);
}

}  // namespace hone::detail
