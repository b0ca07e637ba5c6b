#include "hone/checkers/portfolio/attempt.h"

#include "hone/analysis/engines/acceleration.h"
#include "hone/analysis/engines/bits/engines.h"
#include "hone/analysis/engines/bounded.h"
#include "hone/analysis/engines/horn_cegar.h"
#include "hone/analysis/engines/imc.h"
#include "hone/analysis/engines/simulation.h"
#include "hone/analysis/zones/timed_cegar.h"
#include "hone/core/liveness.h"
#include "hone/core/passes/conversions.h"
#include "hone/core/passes/dead_variables.h"
#include "hone/solver/backends/cadical.h"
#include "hone/solver/backends/z3.h"

namespace hone::detail {
namespace {

template <class P, class C>
Proposal propose(SafetyResult<P, C> result, const auto& lift_proof, const auto& lift_counterexample) {
  if (auto* unknown = std::get_if<Unknown>(&result)) return {Verdict::Unknown, std::move(unknown->reason)};
  const auto kept = std::make_shared<SafetyResult<P, C>>(std::move(result));
  return {std::holds_alternative<Safe<P>>(*kept) ? Verdict::Safe : Verdict::Unsafe, "",
          [=](const Interpolate& interpolate) -> Evidence {
            if (auto* safe = std::get_if<Safe<P>>(kept.get()))
              return lift_proof(std::move(safe->proof), interpolate);
            return lift_counterexample(std::move(std::get<Unsafe<C>>(*kept).counterexample));
          }};
}

template <class To>
Attempt along(const Route<To>& route, const std::shared_ptr<Engine<To>>& engine) {
  return {
      [engine, lift = route.lift] { return propose(engine->check(), lift.invariant, lift.counterexample); },
      [engine] { return engine->to_dot(); }};
}

/// For a search that has nothing to lift or draw, and starts over when it is interrupted.
Attempt in_one_go(const auto& search) {
  const auto same = [](auto found, const auto&... /*interpolate*/) { return found; };
  return {[=] { return propose(search(), same, same); }, [] { return std::string(); }};
}

Attempt on_timed(const TimedNetwork& network, const Settings& settings, const CegarParts& parts) {
  if (settings.engine == "cegar")
    return in_one_go([&network, settings, parts] { return timed_cegar(network, settings.cegar, parts); });
  if (settings.engine != "zones") throw Unsupported("a model with clocks, for the engine " + settings.engine);
  ZoneOptions options = settings.zones;
  options.observer = parts.observer;
  return in_one_go([&network, &session = parts.abstraction.session(), options] {
    const Stopwatch stopwatch(session.stats.seconds["zones"]);
    return make_zone_engine(session, network, options)->check();
  });
}

class SpacerEngine final : public Engine<HornSystem> {
 public:
  SpacerEngine(Session& session, HornSystem system) : session_(session), system_(std::move(system)) {}

  Result<HornSystem> check() override {
    auto answer = solve_with_spacer(session_, system_);
    if (auto* model = std::get_if<Proof>(&answer)) return Safe<Proof>{std::move(*model)};
    return Unsafe<Counterexample>{std::get<Counterexample>(std::move(answer))};
  }

 private:
  Session& session_;
  HornSystem system_;
};

Attempt cegar_attempt(Routes& routes, const Settings& settings, const CegarParts& parts) {
  Context& ctx = parts.abstraction.ctx();
  if (!routes.has_blocks(settings)) {
    const auto route = routes.horn(settings);
    return along<HornSystem>(route, make_horn_cegar_engine(route.form, settings.cegar, parts));
  }
  const auto blocks = routes.blocks(settings);
  const auto route = blocks.then([&](const Program& all) { return forget_dead_variables(ctx, all); });
  const Program& hinted = routes.passes_horn(settings) ? blocks.form : routes.program().form;
  return along<Program>(route, make_cegar_engine(hinted, route.form, settings.cegar, parts));
}

Attempt on_bits(Routes& routes, const Settings& settings, Session& session) {
  using bits::Netlist;
  const Route<Netlist>& route = routes.netlist(settings);
  session.stats.counts["bits.latches"] = route.form.latches.size();
  const bits::MakeSatSolver cadical = [&session] { return bits::make_cadical(session); };
  if (settings.engine == "bit-ic3")
    return along<Netlist>(route, bits::make_ic3(session, route.form, settings.bits, cadical));
  if (settings.engine == "bit-sim")
    return along<Netlist>(route, bits::make_random(session, route.form, settings.cegar.seed));
  return along<Netlist>(route, bits::make_bounded(session, route.form, settings.engine == "bit-kind",
                                                  settings.max_depth, cadical));
}

Attempt on_untimed(Routes& routes, const Settings& settings, const CegarParts& parts) {
  const std::string& engine = settings.engine;
  Backend& backend = parts.abstraction;
  if (engine == "zones") throw Unsupported("a model without clocks, for the zone engine");
  if (engine == "cegar") return cegar_attempt(routes, settings, parts);
  if (engine == "mdd") {
    const auto& route = routes.system();
    return along<TransitionSystem>(route, make_mdd_engine(backend, route.form, settings.mdd));
  }
  if (engine == "accel")
    return along<Program>(routes.program(),
                          make_acceleration_engine(backend, routes.program().form, settings.max_depth));
  if (engine == "simulate") {
    // A derivation holds the values of all variables, which need not repeat as the choices do.
    const SimulationOptions options{settings.cegar.seed, settings.max_depth, !routes.is_horn()};
    return along<Program>(routes.program(),
                          make_simulation_engine(backend.session(), routes.program().form, options));
  }
  if (engine == "bmc" || engine == "kind") {
    const auto route = routes.blocks(settings);
    return along<Program>(
        route, make_bounded_engine(backend, route.form,
                                   {engine == "kind", routes.passes_horn(settings), settings.max_depth}));
  }
  if (engine == "imc") {
    const auto route = routes.blocks(settings).then(
        [&](const Program& blocks) { return to_transition_system(backend.ctx(), blocks); });
    return along<TransitionSystem>(route, make_imc_engine(backend, route.form, settings.max_depth));
  }
  const auto route = routes.horn(settings);
  if (engine == "pdr") return along<HornSystem>(route, make_pdr_engine(backend, route.form, settings.pdr));
  if (engine == "ic3ia")
    return along<HornSystem>(route, make_abstract_pdr_engine(route.form, settings.cegar, parts));
  return along<HornSystem>(route, std::make_shared<SpacerEngine>(backend.session(), route.form));
}

}  // namespace

Attempt make_attempt(const Form& form, Routes& routes, const Settings& settings, const CegarParts& parts) {
  if (const auto* network = std::get_if<TimedNetwork>(&form)) return on_timed(*network, settings, parts);
  if (const auto* program = std::get_if<Program>(&form);
      program != nullptr && has_accepting_edges(*program)) {
    if (settings.engine != "cegar" || settings.liveness.reduction != LivenessOptions::Reduction::Lassos)
      return make_reduced_attempt(*program, settings, parts);
    return along<Program>(routes.program(),
                          make_liveness_engine(*program, settings.cegar, settings.liveness, parts));
  }
  if (settings.engine.starts_with("bit-")) return on_bits(routes, settings, parts.abstraction.session());
  Attempt attempt = on_untimed(routes, settings, parts);
  if (!settings.array_cells || settings.engine == "accel" || settings.engine == "simulate") return attempt;
  // A derivation over cells says nothing about the model, so it must not count as a proposed verdict.
  attempt.run = [search = attempt.run] {
    Proposal proposal = search();
    if (proposal.verdict != Verdict::Unsafe) return proposal;
    return Proposal{Verdict::Unknown, "the property is false, or needs more than one element of each array"};
  };
  return attempt;
}

}  // namespace hone::detail
