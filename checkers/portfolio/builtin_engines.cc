#include "hone/analysis/engines/acceleration.h"
#include "hone/analysis/engines/bits/engines.h"
#include "hone/analysis/engines/bounded.h"
#include "hone/analysis/engines/horn_cegar.h"
#include "hone/analysis/engines/imc.h"
#include "hone/analysis/engines/nets/engines.h"
#include "hone/analysis/engines/pd_kind.h"
#include "hone/analysis/engines/simulation.h"
#include "hone/analysis/engines/symex/symex.h"
#include "hone/analysis/engines/threads/ordering.h"
#include "hone/analysis/engines/threads/schedules.h"
#include "hone/analysis/guessed/engines.h"
#include "hone/analysis/zones/timed_cegar.h"
#include "hone/checkers/portfolio/builtins.h"
#include "hone/checkers/portfolio/options/settings.h"
#include "hone/checkers/portfolio/selection.h"
#include "hone/core/passes/conversions.h"
#include "hone/core/passes/dead_variables.h"
#include "hone/formalisms/precision_file.h"
#include "hone/solver/backends/cadical.h"
#include "hone/solver/backends/z3.h"

namespace hone::detail {
namespace {

using bits::Netlist;

const Settings& settings_of(const EngineContext& context) { return context.options.settings(); }

/// An engine that is one function, which starts over when it is interrupted.
template <class Model>
std::unique_ptr<Engine<Model>> in_one_go(std::function<Result<Model>()> search) {
  struct OneGo final : Engine<Model> {
    Result<Model> check() override { return run(); }
    std::function<Result<Model>()> run;
  };
  auto engine = std::make_unique<OneGo>();
  engine->run = std::move(search);
  return engine;
}

/// An engine on the result of one more pass, whose lift needs no solver.
template <class To>
class AfterPass final : public Engine<Program> {
 public:
  AfterPass(Lift<Program, To> lift, std::unique_ptr<Engine<To>> inner)
      : lift_(std::move(lift)), inner_(std::move(inner)) {}

  Result<Program> check() override {
    if (!result_) result_ = inner_->check();
    return std::visit(Overloaded{[&](const Safe<typename To::Invariant>& safe) -> Result<Program> {
                                   return Safe<Proof>{lift_.invariant(safe.proof, nullptr)};
                                 },
                                 [&](const Unsafe<Run>& unsafe) -> Result<Program> {
                                   return Unsafe<Run>{lift_.counterexample(unsafe.counterexample)};
                                 },
                                 [](const Unknown& unknown) -> Result<Program> { return unknown; }},
                      *result_);
  }
  std::string to_dot() override { return inner_->to_dot(); }

 private:
  Lift<Program, To> lift_;
  std::unique_ptr<Engine<To>> inner_;
  std::optional<Result<To>> result_;
};

template <class P, class C>
Result<AnyForm> of_any_form(SafetyResult<P, C> result) {
  if (auto* safe = std::get_if<Safe<P>>(&result)) return Safe<Evidence>{std::move(safe->proof)};
  if (auto* unsafe = std::get_if<Unsafe<C>>(&result))
    return Unsafe<Evidence>{std::move(unsafe->counterexample)};
  return std::get<Unknown>(std::move(result));
}

CegarParts parts_without_precision(const EngineContext& context) {
  if (context.learnt != nullptr || !settings_of(context).known_precision_file.empty())
    throw Unsupported("a stored precision, for liveness, clocks or non-linear clauses");
  return cegar_parts(context);
}

auto cegar_on_blocks(const Program& blocks, const EngineContext& context) {
  const Settings& settings = settings_of(context);
  auto [live, lift] = forget_dead_variables(context.backend.ctx(), blocks);
  CegarParts parts = cegar_parts(context);
  if (!settings.known_precision_file.empty())
    parts.known = read_precision(context.backend.ctx(), Source::from_file(settings.known_precision_file),
                                 blocks.variables);
  return std::make_unique<AfterPass<Program>>(
      lift, make_cegar_engine(*context.unmerged, live, settings.cegar, parts));
}

auto cegar_on_clauses(const HornSystem& system, const EngineContext& context) {
  return make_horn_cegar_engine(system, settings_of(context).cegar, parts_without_precision(context));
}

auto cegar_on_timed(const TimedNetwork& network, const EngineContext& context) {
  return in_one_go<AnyForm>([&] {
    return of_any_form(timed_cegar(network, settings_of(context).cegar, parts_without_precision(context)));
  });
}

auto cegar_on_lassos(const Program& program, const EngineContext& context) {
  return make_liveness_engine(program, settings_of(context).cegar, settings_of(context).liveness,
                              parts_without_precision(context));
}

auto pdr(const HornSystem& system, const EngineContext& context) {
  return make_pdr_engine(context.backend, system, settings_of(context).pdr, context.lemmas);
}

auto pd_kind(const HornSystem& system, const EngineContext& context) {
  return make_pd_kind_engine(context.backend, system, settings_of(context).pdr);
}

auto abstract_pdr(const HornSystem& system, const EngineContext& context) {
  return make_abstract_pdr_engine(system, cegar_parts(context));
}

template <bool Inducts>
auto bounded(const Program& blocks, const EngineContext& context) {
  return make_bounded_engine(context.backend, blocks,
                             {Inducts, context.lifts_to_clauses, settings_of(context).max_depth});
}

auto imc(const Program& blocks, const EngineContext& context) {
  auto [system, lift] = to_transition_system(context.backend.ctx(), blocks);
  return std::make_unique<AfterPass<TransitionSystem>>(
      lift, make_imc_engine(context.backend, system, settings_of(context).max_depth));
}

auto acceleration(const Program& program, const EngineContext& context) {
  return make_acceleration_engine(context.backend, program, settings_of(context).max_depth);
}

auto symbolic_execution(const Program& program, const EngineContext& context) {
  if (!context.is_as_read) throw Unsupported("a model that is no C program, in symbolic execution");
  Session& session = context.backend.session();
  return make_symex_engine(
      session, program, {.on_progress = context.on_progress, .most_rounds = settings_of(context).max_depth},
      [&session] { return bits::make_proving_cadical(session); });
}

auto ordering(const ConcurrentProgram& program, const EngineContext& context) {
  Session& session = context.backend.session();
  return make_ordering_engine(
      session, program, {.on_progress = context.on_progress, .most_rounds = settings_of(context).max_depth},
      [&session] { return bits::make_proving_cadical(session); });
}

auto schedules(const ConcurrentProgram& program, const EngineContext& context) {
  return make_scheduling_engine(context.backend.session(), program, settings_of(context).cegar.seed);
}

auto simulation(const Program& program, const EngineContext& context) {
  const Settings& settings = settings_of(context);
  return make_simulation_engine(context.backend.session(), program,
                                {settings.cegar.seed, settings.max_depth, !context.lifts_to_clauses});
}

auto polynomials(const Program& blocks, const EngineContext& context) {
  return make_polynomial_engine(context.backend, blocks, settings_of(context).cegar.seed);
}

auto shapes(const Program& blocks, const EngineContext& context) {
  return make_shape_engine(context.backend, blocks, settings_of(context).cegar.seed);
}

auto float_ranges(const Program& blocks, const EngineContext& context) {
  return make_float_range_engine(context.backend.session(), blocks);
}

auto boxes(const Program& program, const EngineContext& context) {
  return make_box_engine(context.backend, program);
}

auto spacer(const HornSystem& system, const EngineContext& context) {
  return in_one_go<HornSystem>([&]() -> Result<HornSystem> {
    auto answer = solve_with_spacer(context.backend.session(), system);
    if (auto* model = std::get_if<HornSystem::Invariant>(&answer))
      return Safe<HornSystem::Invariant>{std::move(*model)};
    return Unsafe<HornSystem::Counterexample>{std::get<HornSystem::Counterexample>(std::move(answer))};
  });
}

bits::MakeSatSolver cadical_for(const EngineContext& context) {
  return [&session = context.backend.session()] { return bits::make_cadical(session); };
}

auto bit_ic3(const Netlist& netlist, const EngineContext& context) {
  return bits::make_ic3(context.backend.session(), netlist, settings_of(context).bits, cadical_for(context),
                        context.lemmas);
}

template <bool Inducts>
auto bit_bounded(const Netlist& netlist, const EngineContext& context) {
  Session& session = context.backend.session();
  return bits::make_bounded(session, netlist, Inducts, settings_of(context).max_depth, [&session] {
    return Inducts ? bits::make_cadical(session) : bits::make_cadical_for_models(session);
  });
}

auto bit_simulation(const Netlist& netlist, const EngineContext& context) {
  return bits::make_random(context.backend.session(), netlist, settings_of(context).cegar.seed);
}

auto diagrams(const TransitionSystem& system, const EngineContext& context) {
  return make_mdd_engine(context.backend, system, settings_of(context).mdd);
}

auto net_walks(const TransitionSystem& system, const EngineContext& context) {
  return nets::make_walk_engine(context.backend.session(), system, settings_of(context).cegar.seed);
}

auto state_equation(const TransitionSystem& system, const EngineContext& context) {
  return nets::make_state_equation_engine(context.backend, system, settings_of(context).cegar.seed);
}

auto stubborn_sets(const TransitionSystem& system, const EngineContext& context) {
  if (!context.is_as_read)
    throw Unsupported("a model that is no Petri net as it was read, for stubborn sets");
  return nets::make_stubborn_engine(context.backend.session(), system);
}

auto zones(const TimedNetwork& network, const EngineContext& context) {
  ZoneOptions options = settings_of(context).zones;
  options.observer = context.observer;
  options.backend = &context.backend;
  // `--search` orders zones too.
  if (context.options.is_set("search") && !context.options.is_set("zone-order")) {
    const CegarOptions::Search search = settings_of(context).cegar.search;
    if (search != CegarOptions::Search::BreadthFirst && search != CegarOptions::Search::DepthFirst)
      refuse_conflict("zones are searched in the orders of --zone-order only");
    options.order = search == CegarOptions::Search::DepthFirst ? ZoneOptions::Order::DepthFirst
                                                               : ZoneOptions::Order::BreadthFirst;
  }
  return in_one_go<AnyForm>([&network, &session = context.backend.session(), options] {
    const Stopwatch stopwatch(session.stats.seconds["zones"]);
    return of_any_form(make_zone_engine(session, network, options)->check());
  });
}

}  // namespace

std::vector<EngineRow> builtin_engines() {
  return {
      {.name = "cegar",
       .summary = "counterexample-guided abstraction refinement",
       .on_blocks = cegar_on_blocks,
       .on_clauses = cegar_on_clauses,
       .on_timed = cegar_on_timed,
       .on_lassos = cegar_on_lassos,
       .uses_domain = true,
       .uses_refuter = true},
      {.name = "pdr",
       .summary = "property-directed reachability with model-based projection",
       .on_clauses = pdr},
      {.name = "ic3ia",
       .summary = "the same over an implicit predicate abstraction, refined as --refinement says",
       .on_clauses = abstract_pdr,
       .uses_refuter = true},
      {.name = "pd-kind",
       .summary = "property-directed k-induction, for models with one loop head",
       .on_clauses = pd_kind},
      {.name = "bmc",
       .summary = "bounded model checking; it proves a model safe only if all its runs end",
       .on_blocks = bounded<false>},
      {.name = "symex",
       .summary = "symbolic execution of C into one SAT problem; it finds the bounds of loops by itself",
       .on_program = symbolic_execution},
      {.name = "kind", .summary = "k-induction", .on_blocks = bounded<true>, .aliases = {"kinduction"}},
      {.name = "imc", .summary = "interpolation-based model checking", .on_blocks = imc},
      {.name = "accel",
       .summary = "loop acceleration, for very long counterexamples",
       .on_program = acceleration},
      {.name = "simulate",
       .summary = "concrete execution with edge and random inputs, for deep bugs",
       .on_program = simulation},
      {.name = "ordering",
       .summary = "bounded model checking of threads, under any memory model",
       .on_threads = ordering},
      {.name = "schedules",
       .summary = "threads under random schedules with priorities",
       .on_threads = schedules},
      {.name = "polynomials", .summary = "polynomial equations, guessed from runs", .on_blocks = polynomials},
      {.name = "shapes", .summary = "claims about all cells of linked structures", .on_blocks = shapes},
      {.name = "float-ranges", .summary = "interval arithmetic on floats", .on_blocks = float_ranges},
      {.name = "boxes",
       .summary = "values for control and ranges for numbers, path by path",
       .on_program = boxes},
      {.name = "z3-spacer",
       .summary = "Z3's Horn engine, certified like the others",
       .on_clauses = spacer,
       .is_foreign = true},
      {.name = "bit-ic3",
       .summary = "IC3 at the level of bits, for circuits and other finite models",
       .on_netlist = bit_ic3},
      {.name = "bit-bmc",
       .summary = "bounded model checking at that level",
       .on_netlist = bit_bounded<false>},
      {.name = "bit-kind", .summary = "k-induction at that level", .on_netlist = bit_bounded<true>},
      {.name = "bit-sim", .summary = "a short random simulation at that level", .on_netlist = bit_simulation},
      {.name = "mdd",
       .summary = "all reachable states as a decision diagram, for finite-state models",
       .on_system = diagrams},
      {.name = "walk", .summary = "random and guided runs of a Petri net", .on_system = net_walks},
      {.name = "state-equation",
       .summary = "the state equation of a Petri net, with traps",
       .on_system = state_equation},
      {.name = "stubborn",
       .summary = "a search of the markings of a Petri net, by stubborn sets",
       .on_system = stubborn_sets},
      {.name = "zones", .summary = "a search of zones, for timed automata", .on_timed = zones},
  };
}

}  // namespace hone::detail
