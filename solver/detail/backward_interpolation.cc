#include "hone/solver/detail/backward_interpolation.h"

#include <algorithm>
#include <array>

#include "hone/core/simplifier.h"
#include "hone/solver/farkas.h"
#include "hone/solver/projection.h"

namespace hone::detail {
namespace {

using Cube = std::vector<Term>;

class BackwardSearch {
 public:
  BackwardSearch(Backend& backend, std::span<const Term> parts, std::span<const std::vector<Term>> shared)
      : backend_(backend),
        ctx_(backend.ctx()),

        parts_(parts),
        shared_(shared),
        solvers_(parts.size()),
        lemmas_(parts.size()) {}

  std::optional<std::vector<Term>> run() {
    // Where projection has to fix values, it could enumerate a whole sort.
    std::size_t steps_left = 400 + (40 * parts_.size());
    std::vector<Cube> goals{Cube()};
    while (!goals.empty()) {
      const std::size_t part = parts_.size() - goals.size();
      const Answer answer = solver(part).check(goals.back());
      if (answer == Answer::Unknown || (answer == Answer::Sat && (part == 0 || steps_left-- == 0)))
        return std::nullopt;
      if (answer == Answer::Sat) {
        goals.push_back(predecessor(part, goals.back()));
        continue;
      }
      goals.pop_back();
      if (goals.empty()) break;
      lemmas_[part].push_back(generalise(part));
      solver(part + 1).add(lemmas_[part].back());
    }
    std::vector<Term> interpolants;
    for (std::size_t cut = 0; cut < shared_.size(); ++cut) interpolants.push_back(ctx_.all(lemmas_[cut]));
    return interpolants;
  }

 private:
  Solver& solver(std::size_t part) {
    if (!solvers_[part]) {
      solvers_[part] = backend_.make_solver();
      solvers_[part]->add(parts_[part]);
    }
    return *solvers_[part];
  }

  Cube predecessor(std::size_t part, Cube goal) {
    goal.push_back(parts_[part]);
    Evaluator model = model_of(ctx_, solver(part));
    return as_bounds(ctx_,
                     project(ctx_, goal, TermSet(shared_[part - 1].begin(), shared_[part - 1].end()), model));
  }

  /// Right after a cube was refuted: a lemma that the part and the lemmas before it imply.
  Term generalise(std::size_t part) {
    const Cube core = minimal_core(solver(part));
    Cube linear;
    std::vector<Term> lemma;
    for (const Term literal : core) {
      if (LinearConstraint::of(ctx_, literal)) {
        linear.push_back(literal);
      } else {
        lemma.push_back(ctx_.negate(literal));
      }
    }
    if (linear.size() > 1 && separate(part, linear, lemma)) return simplify(ctx_, ctx_.any(lemma));
    return simplify(ctx_, ctx_.negate(ctx_.all(core)));
  }

  /// Adds to `lemma` a half-space that excludes `linear`, for each way in which the part can break it.
  bool separate(std::size_t part, const Cube& linear, std::vector<Term>& lemma) {
    constexpr int most_half_spaces = 4;
    std::vector<Term> premises = part == 0 ? std::vector<Term>() : lemmas_[part - 1];
    premises.push_back(parts_[part]);
    for (int added = 0;; ++added) {
      const Scope scope(solver(part));
      solver(part).add(ctx_.negate(ctx_.any(lemma)));
      const Answer answer = solver(part).check();
      if (answer != Answer::Sat || added == most_half_spaces) return answer == Answer::Unsat;
      Evaluator model = model_of(ctx_, solver(part));
      const auto opposite = farkas_interpolants(
          ctx_, std::array{ctx_.all(linear), ctx_.all(implicant(ctx_, premises, model))}, backend_.budget());
      if (!opposite || opposite->front().is_true()) return false;
      lemma.push_back(ctx_.negate(opposite->front()));
    }
  }

  Backend& backend_;
  Context& ctx_;

  std::span<const Term> parts_;
  std::span<const std::vector<Term>> shared_;
  std::vector<std::unique_ptr<Solver>> solvers_;
  std::vector<std::vector<Term>> lemmas_;
};

}  // namespace

std::optional<std::vector<Term>> interpolate_backward(Backend& backend, std::span<const Term> parts,
                                                      std::span<const std::vector<Term>> shared) {
  return BackwardSearch(backend, parts, shared).run();
}

}  // namespace hone::detail
