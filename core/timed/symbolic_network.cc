#include "hone/core/timed/symbolic_network.h"

#include <algorithm>

#include "hone/core/encoding.h"
#include "hone/core/statement_uses.h"
#include "hone/core/timed/replay.h"

namespace hone::detail {
namespace {

using Network = TimedNetwork;
using Kind = Network::Location::Kind;
using Participant = Network::Synchronisation::Participant;

class Encoder {
 public:
  Encoder(Context& ctx, const Network& network, const Budget& budget, SymbolicNetwork& result)
      : ctx_(ctx), network_(network), budget_(budget), result_(result), cleared_(ctx, scratch_values()) {}

  void encode() {
    describe_states();
    add_starts({});
    for (std::uint32_t process = 0; process < network_.processes.size(); ++process) {
      for (EdgeId id = 0; id < network_.processes[process].edges.size(); ++id) {
        if (!edge({process, id}).event) add_step({{process, id}}, kTrue);
      }
    }
    for (const Network::Synchronisation& synchronisation : network_.synchronisations)
      add_joint_steps(synchronisation.participants, {}, kTrue);
  }

 private:
  struct Meaning {
    Term faults;
    Term holds;
  };

  TermMap<Term> scratch_values() const {
    TermMap<Term> zeros{{network_.fault, ctx_.integer(0)}};
    for (const Network::Data& variable : network_.data) {
      if (variable.temporary)
        zeros[variable.term] = ctx_.constant(ctx_.sort(variable.term), Value::zero(ctx_.sort(variable.term)));
    }
    return zeros;
  }

  const Network::Edge& edge(Network::Move move) const {
    return network_.processes[move.process].edges[move.edge];
  }
  Term at(std::uint32_t process, LocationId location) {
    return ctx_.eq(network_.processes[process].location, ctx_.integer(location));
  }

  Term faults_in(const Relation& run) {
    const Term fault = run.after(ctx_)(network_.fault);
    return fault == network_.fault ? kFalse : cleared_(ctx_.negate(ctx_.eq(fault, ctx_.integer(0))));
  }

  Meaning meaning(const Network::Condition& condition) {
    const Relation prelude = to_relation(ctx_, condition.prelude, budget_);
    return {faults_in(prelude), cleared_(prelude.after(ctx_)(condition.formula))};
  }

  Term is_enabled(Network::Move move) {
    const Meaning guard = meaning(edge(move).guard);
    return ctx_.all({at(move.process, edge(move).source), ctx_.any({guard.faults, guard.holds})});
  }

  Term is_ready(const Participant& participant) {
    std::vector<Term> ways;
    for (EdgeId id = 0; id < network_.processes[participant.process].edges.size(); ++id) {
      if (edge({participant.process, id}).event == participant.event)
        ways.push_back(is_enabled({participant.process, id}));
    }
    return ctx_.any(ways);
  }

  Term can_synchronise(const Network::Synchronisation& synchronisation) {
    std::vector<Term> needed;
    std::vector<Term> anyone;
    for (const Participant& participant : synchronisation.participants) {
      anyone.push_back(is_ready(participant));
      if (!participant.weak) needed.push_back(anyone.back());
    }
    return needed.empty() ? ctx_.any(anyone) : ctx_.all(needed);
  }

  void describe_states() {
    std::vector<Term> invariants;
    std::vector<Term> faults;
    std::vector<Term> committed;
    std::vector<Term> urgent;
    std::vector<Term> unstarted{network_.no_fault(ctx_)};
    for (std::uint32_t process = 0; process < network_.processes.size(); ++process) {
      const std::vector<Network::Location>& locations = network_.processes[process].locations;
      unstarted.push_back(ctx_.eq(network_.processes[process].location, ctx_.integer(-1)));
      for (LocationId id = 0; id < locations.size(); ++id) {
        const Meaning invariant = meaning(locations[id].invariant);
        invariants.push_back(ctx_.implies(at(process, id), invariant.holds));
        faults.push_back(ctx_.all({at(process, id), invariant.faults}));
        if (locations[id].kind != Kind::Normal) urgent.push_back(at(process, id));
        if (locations[id].kind == Kind::Committed) committed.push_back(at(process, id));
      }
    }
    for (const Network::Synchronisation& synchronisation : network_.synchronisations) {
      if (synchronisation.urgent) urgent.push_back(can_synchronise(synchronisation));
    }
    invariant_faults_ = ctx_.any(faults);
    committed_ = ctx_.any(committed);
    result_.invariant = ctx_.all(invariants);
    result_.urgent = ctx_.any(urgent);
    result_.unstarted = ctx_.all(unstarted);
    const Meaning query = meaning(network_.query.bad);
    result_.bad =
        ctx_.any({ctx_.negate(network_.no_fault(ctx_)),
                  ctx_.all({ctx_.negate(result_.unstarted), ctx_.any({query.faults, query.holds})})});
  }

  /// After a fault, an assumption must not hide it.
  Stmt lenient(const Stmt& statement) {
    return with_assumptions_replaced(statement, [&](Term condition) {
      return Stmt::assume(ctx_.implies(network_.no_fault(ctx_), condition));
    });
  }

  /// Readers rule it out, but only for data within its ranges, which an abstraction may leave.
  Term sets_below_zero(const Relation& run) {
    std::vector<Term> cases;
    for (const auto& [variable, value] : run.updates()) {
      const bool harmless =
          !ctx_.sort(variable).is_real() || (ctx_.is_constant(value) && ctx_.value(value).number() >= 0);
      if (!harmless) cases.push_back(ctx_.lt(value, ctx_.real(0)));
    }
    return ctx_.any(cases);
  }

  void add(SymbolicNetwork::Step step, Term enabled, Term guard_faults, std::vector<Stmt> effects) {
    constexpr std::size_t most_steps = 100'000;
    if (result_.steps.size() > most_steps)
      throw Unsupported("more than " + std::to_string(most_steps) + " joint steps, for a solver");
    const Relation run = to_relation(ctx_, Stmt::sequence(std::move(effects)), budget_);
    if (!run.locals().empty()) throw Unsupported("a choice within an edge of a timed network");
    Substitution after = run.after(ctx_);
    const Term faults = ctx_.any(
        {guard_faults, cleared_(ctx_.all({run.guard(), ctx_.any({faults_in(run), sets_below_zero(run),
                                                                 after(invariant_faults_)})}))});
    if (!faults.is_false())
      result_.steps.push_back({Relation(ctx_.all({enabled, faults}), {{network_.fault, ctx_.integer(1)}}),
                               step.moves, step.start, true});

    TermMap<Term> later;
    for (const Term clock : network_.clocks) later[clock] = ctx_.add(clock, result_.delay);
    Substitution delayed(ctx_, std::move(later));
    const Term waits =
        ctx_.all({result_.invariant, delayed(result_.invariant), ctx_.le(ctx_.real(0), result_.delay),
                  ctx_.implies(result_.urgent, ctx_.eq(result_.delay, ctx_.real(0)))});
    std::vector<Update> updates;
    for (const Variable& variable : result_.variables) {
      const Term value = after(delayed(variable.term));
      if (value != variable.term && variable.term != network_.fault)
        updates.push_back({variable.term, cleared_(value)});
    }
    step.relation =
        Relation(ctx_.all({enabled, ctx_.negate(faults), cleared_(ctx_.all({run.guard(), after(waits)}))}),
                 std::move(updates), {result_.delay});
    result_.steps.push_back(std::move(step));
  }

  void add_starts(std::vector<LocationId> start) {
    if (start.size() < network_.processes.size()) {
      const std::vector<Network::Location>& locations = network_.processes[start.size()].locations;
      for (start.push_back(0); start.back() < locations.size(); ++start.back()) {
        if (locations[start.back()].initial) add_starts(start);
      }
      return;
    }
    const Valuation values = initial_state(ctx_, network_, start);
    std::vector<Stmt> effects;
    for (const Variable& variable : result_.variables) {
      if (variable.term != network_.fault)
        effects.push_back(
            Stmt::assign(variable.term, ctx_.constant(ctx_.sort(variable.term), values.at(variable.term))));
    }
    add({Relation(), {}, start, false}, result_.unstarted, kFalse, std::move(effects));
  }

  void add_step(const std::vector<Network::Move>& moves, Term others_stay_out) {
    std::vector<Term> enabled{others_stay_out};
    std::vector<Term> faults;
    std::vector<Stmt> effects;
    bool moves_committed = false;
    for (const Network::Move move : moves) {
      enabled.push_back(is_enabled(move));
      faults.push_back(meaning(edge(move).guard).faults);
      effects.push_back(lenient(edge(move).effect));
      moves_committed |=
          network_.processes[move.process].locations[edge(move).source].kind == Kind::Committed;
    }
    for (const Network::Move move : moves)
      effects.push_back(
          Stmt::assign(network_.processes[move.process].location, ctx_.integer(edge(move).target)));
    if (!moves_committed) enabled.push_back(ctx_.negate(committed_));
    add({Relation(), moves, {}, false}, ctx_.all(enabled), ctx_.any(faults), std::move(effects));
  }

  void add_joint_steps(std::span<const Participant> rest, std::vector<Network::Move> moves,
                       Term others_stay_out) {
    if (rest.empty()) {
      if (!moves.empty()) add_step(moves, others_stay_out);
      return;
    }
    const Participant& next = rest[0];
    if (next.weak)
      add_joint_steps(rest.subspan(1), moves, ctx_.all({others_stay_out, ctx_.negate(is_ready(next))}));
    for (moves.push_back({next.process, 0});
         moves.back().edge < network_.processes[next.process].edges.size(); ++moves.back().edge) {
      if (edge(moves.back()).event == next.event) add_joint_steps(rest.subspan(1), moves, others_stay_out);
    }
  }

  Context& ctx_;
  const Network& network_;
  const Budget& budget_;
  SymbolicNetwork& result_;
  Substitution cleared_;
  Term invariant_faults_;
  Term committed_;
};

}  // namespace

SymbolicNetwork::SymbolicNetwork(Context& ctx, const TimedNetwork& network, const Budget& budget)
    : variables{{network.fault}}, delay(ctx.variable("delay", Sort::real())) {
  if (network.query.stays) throw Unsupported("a liveness query with clocks, for a solver");
  if (network.has_priorities()) throw Unsupported("priorities, for a solver");
  if (network.has_hooks()) throw Unsupported("code that runs around each step, for a solver");
  for (const Network::Process& process : network.processes) {
    for (const Network::Location& location : process.locations) {
      if (!location.rates.empty()) throw Unsupported("a clock rate, for a solver", location.origin);
    }
  }
  if (network.processes.empty()) throw Unsupported("a network without a process, for a solver");
  if (std::ranges::count(variables_of(ctx, network.query.bad.formula), network.deadlock) > 0)
    throw Unsupported("a query about deadlock, for a solver");
  for (const Network::Process& process : network.processes) variables.push_back({process.location});
  for (const Term clock : network.clocks) variables.push_back({clock});
  for (const Network::Data& variable : network.data) {
    if (!variable.temporary) variables.push_back({variable.term});
  }
  Encoder(ctx, network, budget, *this).encode();
}

TransitionSystem SymbolicNetwork::system() const {
  TransitionSystem result{variables, unstarted, {}, kTrue, bad};
  for (const Step& step : steps) result.transitions.push_back({step.relation});
  return result;
}

}  // namespace hone::detail
