#include <memory>

#include "hone/analysis/refinement/refuters.h"

namespace hone::refuters {
namespace {

using Hints = std::optional<std::vector<Hint>>;

/// What the interpolating refuters work with. A refuter must be copyable, so they share it.
struct Tools {
  explicit Tools(Interpolator given) : interpolator(std::move(given)), ctx(interpolator.backend().ctx()) {}

  Solver& solver() {
    if (!lazy_solver) lazy_solver = interpolator.backend().make_solver();
    return *lazy_solver;
  }

  /// How many of the parts, from the first, can hold together.
  std::size_t longest_consistent(std::span<const Term> parts) {
    const Scope scope(solver());
    std::size_t count = 0;
    for (; count < parts.size(); ++count) {
      solver().add(parts[count]);
      if (solver().check() == Answer::Unsat) break;
    }
    return count;
  }

  Hints hint_at(const UnrolledPath& path, std::size_t position, Term before, Term after) {
    const auto interpolant = interpolator.binary(before, after);
    if (!interpolant) return std::nullopt;
    std::vector<Hint> hints(path.states.size());
    hints[position] = path.hint(ctx, *interpolant);
    return hints;
  }

  Interpolator interpolator;
  Context& ctx;
  std::unique_ptr<Solver> lazy_solver;
};

/// A late position whose state contradicts the steps after it, found by doubling the suffix.
std::size_t find_pivot(Tools& tools, const UnrolledPath& path) {
  const std::size_t length = path.steps.size();
  const Scope scope(tools.solver());
  std::size_t added = 0;
  for (std::size_t suffix = 1; suffix < length; suffix += (suffix + 2) / 3) {
    for (; added < suffix; ++added)
      tools.solver().add(tools.ctx.all({path.states[length - 1 - added], path.steps[length - 1 - added]}));
    if (tools.solver().check() == Answer::Unsat) return length - suffix;
  }
  return 0;
}

}  // namespace

Refuter sequence_interpolation(Interpolator interpolator, Anchor anchor) {
  return
      [tools = std::make_shared<Tools>(std::move(interpolator)), anchor](const UnrolledPath& path) -> Hints {
        const std::size_t start = anchor == Anchor::Pivot ? find_pivot(*tools, path) : 0;
        std::vector<Term> parts;
        for (std::size_t i = start; i < path.steps.size(); ++i) {
          parts.push_back(
              tools->ctx.all({anchor == Anchor::Pivot || i == 0 ? path.states[i] : kTrue, path.steps[i]}));
        }
        const auto interpolants = tools->interpolator.sequence(parts);
        if (!interpolants) return std::nullopt;
        std::vector<Hint> hints(start + 1);
        for (const Term interpolant : *interpolants) hints.push_back(path.hint(tools->ctx, interpolant));
        hints.push_back({kFalse});
        return hints;
      };
}

Refuter forward_interpolation(Interpolator interpolator) {
  return [tools = std::make_shared<Tools>(std::move(interpolator))](const UnrolledPath& path) -> Hints {
    std::vector<Term> arrivals{path.states[0]};
    for (std::size_t i = 0; i < path.steps.size(); ++i)
      arrivals.push_back(tools->ctx.all({path.steps[i], path.states[i + 1]}));
    const std::size_t reached = tools->longest_consistent(arrivals);
    if (reached == 0 || reached == arrivals.size()) return std::nullopt;
    return tools->hint_at(path, reached - 1, tools->ctx.all(std::span(arrivals).first(reached)),
                          arrivals[reached]);
  };
}

Refuter backward_interpolation(Interpolator interpolator) {
  return [tools = std::make_shared<Tools>(std::move(interpolator))](const UnrolledPath& path) -> Hints {
    std::vector<Term> departures{path.states.back()};
    for (std::size_t i = path.steps.size(); i-- > 0;)
      departures.push_back(tools->ctx.all({path.states[i], path.steps[i]}));
    const std::size_t feasible = tools->longest_consistent(departures);
    if (feasible == departures.size() || feasible == 0) return std::nullopt;
    return tools->hint_at(path, departures.size() - feasible, departures[feasible],
                          tools->ctx.all(std::span(departures).first(feasible)));
  };
}

Refuter first_of(std::vector<Refuter> refuters) {
  return [refuters = std::move(refuters)](const UnrolledPath& path) -> Hints {
    for (const Refuter& refuter : refuters) {
      if (auto hints = refuter(path)) return hints;
    }
    return std::nullopt;
  };
}

}  // namespace hone::refuters
