#pragma once

#include <memory>
#include <variant>

#include "hone/analysis/concepts.h"
#include "hone/analysis/observer.h"
#include "hone/analysis/result.h"
#include "hone/solver/solver.h"

namespace hone {

/// Builds a proof under a precision. `explore` says whether the proof is complete; if it is not, it shows
/// an abstract counterexample. `prune` is the only other change that a proof ever undergoes.
template <class A>
concept Abstractor = Proof<typename A::Proof> && Prec<typename A::Prec> &&
                     requires(A abstractor, const typename A::Prec& precision, const typename A::Cut& cut) {
                       { abstractor.explore(precision) } -> std::same_as<bool>;
                       { abstractor.proof() } -> std::same_as<std::shared_ptr<const typename A::Proof>>;
                       abstractor.prune(cut);
                     };

/// The answer to a spurious counterexample: what to track now, and which part of the proof to redo.
template <Abstractor A>
struct Refined {
  typename A::Prec precision;
  typename A::Cut cut;
};

template <Abstractor A, class Counterexample>
using Refinement = std::variant<Refined<A>, Unsafe<Counterexample>, Unknown>;

/// Judges the counterexample that an incomplete proof shows. It cannot change the proof.
template <class R, class A>
concept Refiner =
    Abstractor<A> && requires(R refiner, const typename A::Proof& proof, const typename A::Prec& precision) {
      { refiner.refine(proof, precision) } -> std::same_as<Refinement<A, typename R::Counterexample>>;
    };

/// Counterexample-guided abstraction refinement. `precision` is refined in place, so after `Interrupted`
/// the same call resumes.
template <Abstractor A, Refiner<A> R>
SafetyResult<std::shared_ptr<const typename A::Proof>, typename R::Counterexample> cegar(
    A& abstractor, R& refiner, typename A::Prec& precision, Session& session, Observer* observer = nullptr) {
  const auto timed = [&](const char* phase, auto work) {
    const Stopwatch stopwatch(session.stats.seconds[phase]);
    return work();
  };
  for (std::size_t iteration = 1;; ++iteration) {
    session.budget.poll();
    ++session.stats.counts["cegar.iterations"];
    if (observer != nullptr) observer->on_iteration(iteration);

    if (timed("cegar.abstraction", [&] { return abstractor.explore(precision); })) {
      return Safe<std::shared_ptr<const typename A::Proof>>{abstractor.proof()};
    }
    auto outcome = timed("cegar.refinement", [&] { return refiner.refine(*abstractor.proof(), precision); });
    if (auto* unsafe = std::get_if<Unsafe<typename R::Counterexample>>(&outcome)) return std::move(*unsafe);
    if (auto* unknown = std::get_if<Unknown>(&outcome)) return std::move(*unknown);

    auto& refined = std::get<Refined<A>>(outcome);
    precision = std::move(refined.precision);
    timed("cegar.pruning", [&] { abstractor.prune(refined.cut); });
  }
}

}  // namespace hone
