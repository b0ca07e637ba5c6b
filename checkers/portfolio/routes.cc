#include "hone/checkers/portfolio/routes.h"

#include "hone/analysis/engines/bits/engines.h"
#include "hone/core/bits/blast.h"
#include "hone/core/bits/finite_system.h"
#include "hone/core/bits/large_arrays.h"
#include "hone/core/passes/array_cells.h"
#include "hone/core/passes/conversions.h"
#include "hone/core/passes/loop_powers.h"
#include "hone/core/passes/place_invariants.h"
#include "hone/core/passes/words_as_integers.h"

namespace hone::detail {
namespace {

template <class Model>
Route<Model> as_read(const Model& model) {
  return {model, as_evidence<Model>()};
}

template <class Key, class Stage>
const Stage& cached(std::map<Key, Stage>& stages, const Key& key, Statistics& stats, auto make) {
  if (const auto found = stages.find(key); found != stages.end()) return found->second;
  const Stopwatch stopwatch(stats.seconds["passes"]);
  return stages.emplace(key, make()).first->second;
}

Route<bits::Netlist> merged(Session& session, const Route<bits::Netlist>& plain) {
  const auto corresponding = [&](const Route<bits::Netlist>& route, bool with_gates) {
    return route
        .then([&](const bits::Netlist& all) {
          return bits::merge_signals(all, bits::find_equalities(session, all, with_gates));
        })
        .then(bits::cone_of_influence);
  };
  const auto swept = [&](const Route<bits::Netlist>& route) {
    return route
        .then([&](const bits::Netlist& all) {
          return bits::merge_gates(all, bits::find_equal_gates(session, all));
        })
        .then(bits::cone_of_influence);
  };
  const Route<bits::Netlist> by_latches = swept(corresponding(plain, false));
  const Route<bits::Netlist> by_gates = corresponding(by_latches, true);
  // The certifier has to prove each claim about a gate, which pays only if latches go.
  constexpr double most_left = 0.97;
  return static_cast<double>(by_gates.form.latches.size()) <
                 most_left * static_cast<double>(by_latches.form.latches.size())
             ? by_gates
             : by_latches;
}

}  // namespace

Route<HornSystem> Routes::split(const HornSystem& system, Measures measures) {
  return as_read(system).then(
      [&](const HornSystem& same) { return split_datatypes(ctx_, same, measures, backend_.budget()); });
}

const Route<Program>& Routes::program() {
  const auto keep = [&](const Program& model) {
    return as_read(model).then(
        [&](const Program& same) { return to_program(ctx_, same, backend_.budget()); });
  };
  const auto convert = [&](const HornSystem& system) {
    return split(system, Measures::Off).then([&](const HornSystem& flat) {
      return to_program(ctx_, flat, backend_.budget());
    });
  };
  const auto strengthen = [&](const TransitionSystem& system) {
    return as_read(system)
        .then([&](const TransitionSystem& same) {
          return assume_place_invariants(ctx_, same, backend_.budget());
        })
        .then([&](const TransitionSystem& known) { return to_program(ctx_, known, backend_.budget()); });
  };
  const auto refuse = []<class Model>(const Model& /*model*/) -> Route<Program>
    requires std::same_as<Model, TimedNetwork> || std::same_as<Model, ConcurrentProgram>
  { throw std::invalid_argument("a timed network or a concurrent program has no route"); };
  if (!program_) program_ = std::visit(Overloaded{refuse, strengthen, keep, convert}, form_);
  return *program_;
}

const Route<Program>& Routes::unguessed_blocks(Encoding encoding) {
  return cached(blocks_, encoding, backend_.stats(), [&] {
    return program().then(
        [&](const Program& plain) { return to_blocks(ctx_, plain, encoding, backend_.budget()); });
  });
}

const Route<HornSystem>& Routes::unguessed_horn(const Settings& settings) {
  const Budget& budget = backend_.budget();
  const auto* given = std::get_if<HornSystem>(&form_);
  const Encoding encoding = given != nullptr ? Encoding::LargeBlock : settings.cegar.encoding;
  const Route<Program>* blocks = given != nullptr ? nullptr : &unguessed_blocks(encoding);
  const HornKey key{encoding,          settings.simplification,    settings.reverse,    settings.array_cells,
                    settings.measures, settings.words_as_integers, settings.loop_powers};
  return cached(horn_, key, backend_.stats(), [&] {
    const auto convert = [&](const Program& program) { return to_horn_system(ctx_, program, budget); };
    Route<HornSystem> route = (given != nullptr ? split(*given, settings.measures) : blocks->then(convert))
                                  .then([&](const HornSystem& plain) {
                                    return simplify(ctx_, plain, settings.simplification, budget);
                                  });
    if (settings.words_as_integers)
      route = route.then([&](const HornSystem& system) { return words_as_integers(ctx_, system, budget); });
    if (settings.reverse)
      route = route.then([&](const HornSystem& system) { return reverse(ctx_, system, budget); });
    if (settings.array_cells)
      route = route.then([&](const HornSystem& system) { return abstract_arrays(ctx_, system, budget); });
    if (settings.loop_powers)
      route = route.then([&](const HornSystem& system) { return loop_powers(ctx_, system, budget); });
    return route;
  });
}

Route<HornSystem> Routes::horn(const Settings& settings) {
  const Route<HornSystem>& route = unguessed_horn(settings);
  if (settings.guessing == Guessing::Off) return route;
  return route.then([&](const HornSystem& system) {
    return assume_invariant(ctx_, system, guessed(system, name_of_horn(settings), settings.guessing),
                            backend_.budget());
  });
}

const Route<TransitionSystem>& Routes::system() {
  if (system_) return *system_;
  const auto* given = std::get_if<TransitionSystem>(&form_);
  if (given != nullptr && bits::has_only_relations(*given)) return system_.emplace(as_read(*given));
  return system_.emplace(unguessed_blocks(Encoding::LargeBlock).then([&](const Program& all) {
    return bits::to_finite_system(ctx_, all);
  }));
}

const Route<bits::Netlist>& Routes::netlist(std::size_t array_bits, bool merges_latches) {
  const Route<TransitionSystem>& system = this->system();
  const auto& plain = cached(netlists_, {array_bits, false}, backend_.stats(), [&] {
    return system
        .then(
            [&](const TransitionSystem& words) { return bits::define_array_inputs(ctx_, words, array_bits); })
        .then([&](const TransitionSystem& words) { return bits::track_cells(ctx_, words, array_bits); })
        .then([&](const TransitionSystem& words) {
          return bits::blast(ctx_, words, array_bits, backend_.budget());
        })
        .then(bits::cone_of_influence);
  });
  return cached(netlists_, {array_bits, merges_latches}, backend_.stats(),
                [&] { return merged(backend_.session(), plain); });
}

bool Routes::passes_horn(const Settings& settings) const {
  return is_horn() || settings.reverse || settings.array_cells || settings.words_as_integers ||
         settings.loop_powers;
}

bool Routes::has_blocks(const Settings& settings) {
  return !passes_horn(settings) || is_linear(unguessed_horn(settings).form);
}

Route<Program> Routes::blocks(const Settings& settings) {
  const Budget& budget = backend_.budget();
  const Encoding encoding = settings.cegar.encoding;
  if (passes_horn(settings)) {
    require_linear(unguessed_horn(settings).form);
    return horn(settings)
        .then([&](const HornSystem& system) { return to_program(ctx_, system, budget); })
        .then([&](const Program& plain) { return to_blocks(ctx_, plain, encoding, budget); });
  }
  const Route<Program>& route = unguessed_blocks(encoding);
  if (settings.guessing == Guessing::Off) return route;
  const auto& clauses = cached(blocks_as_horn_, encoding, backend_.stats(), [&] {
    return to_horn_system(ctx_, route.form, budget).then([&](const HornSystem& plain) {
      return simplify(ctx_, plain, Simplification::Arguments, budget);
    });
  });
  const Program::Invariant known =
      clauses.lift.invariant(guessed(clauses.form, name_of_blocks(settings), settings.guessing), nullptr);
  return route.then([&](const Program& plain) { return assume_invariant(ctx_, plain, known); });
}

}  // namespace hone::detail
