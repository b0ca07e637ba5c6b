#include "hone/solver/interpolation.h"

#include <algorithm>
#include <array>

#include "hone/core/diagnostics.h"
#include "hone/core/simplifier.h"
#include "hone/solver/detail/backward_interpolation.h"
#include "hone/solver/farkas.h"

namespace hone {
namespace {

std::vector<std::vector<Term>> shared_variables(const Context& ctx, std::span<const Term> parts) {
  std::map<Term, std::pair<std::size_t, std::size_t>> first_and_last;
  for (std::size_t i = 0; i < parts.size(); ++i) {
    for (const Term variable : variables_of(ctx, parts[i]))
      first_and_last.try_emplace(variable, i, i).first->second.second = i;
  }
  std::vector<std::vector<Term>> shared(parts.size() - 1);
  for (const auto& [variable, range] : first_and_last) {
    for (std::size_t cut = range.first; cut < range.second; ++cut) shared[cut].push_back(variable);
  }
  return shared;
}

constexpr std::array kCounterNames{"interpolation.farkas", "interpolation.horn_engine",
                                   "interpolation.projection"};

}  // namespace

Interpolator::Interpolator(Backend& backend, std::vector<InterpolationMethod> methods)
    : backend_(&backend), methods_(std::move(methods)) {}

std::optional<std::vector<Term>> Interpolator::attempt(InterpolationMethod method,
                                                       std::span<const Term> parts, Vocabularies shared) {
  switch (method) {
    case InterpolationMethod::Farkas:
      return detail::farkas_interpolants(backend_->ctx(), parts, backend_->budget());
    case InterpolationMethod::HornEngine: {
      // The engine is quadratic in the length of the path, and must leave time for the next method.
      constexpr Seconds patience(1);
      std::optional<std::vector<Term>> found;
      backend_->budget().within(patience, [&] { found = backend_->horn_interpolants(parts, shared); });
      return found;
    }
    case InterpolationMethod::Projection: break;
  }
  try {
    return detail::interpolate_backward(*backend_, parts, shared);
  } catch (const Unsupported&) {
    return std::nullopt;
  }
}

bool Interpolator::is_valid(std::span<const Term> parts, Vocabularies shared,
                            std::span<const Term> interpolants) {
  Context& ctx = backend_->ctx();
  if (interpolants.size() != shared.size()) return false;
  for (std::size_t i = 0; i < parts.size(); ++i) {
    const Term before = i == 0 ? kTrue : interpolants[i - 1];
    const Term after = i == shared.size() ? kFalse : interpolants[i];
    if (i < shared.size() && !std::ranges::includes(shared[i], variables_of(ctx, after))) return false;
    if (before.is_false() || after.is_true() || before == after) continue;
    const Scope scope(*solver_);
    solver_->add(ctx.all({before, parts[i], ctx.negate(after)}));
    if (solver_->check() != Answer::Unsat) return false;
  }
  return true;
}

std::optional<std::vector<Term>> Interpolator::sequence(std::span<const Term> parts) {
  if (parts.empty()) return std::nullopt;
  if (!solver_) solver_ = backend_->make_solver();
  Statistics& stats = backend_->stats();
  const auto shared = shared_variables(backend_->ctx(), parts);
  for (const InterpolationMethod method : methods_) {
    const char* const name = kCounterNames[static_cast<std::size_t>(method)];
    const Stopwatch stopwatch(stats.seconds[name]);
    auto found = attempt(method, parts, shared);
    if (!found) continue;
    std::ranges::transform(*found, found->begin(), Simplifier(backend_->ctx()));
    const bool valid = is_valid(parts, shared, *found);
    ++stats.counts[valid ? name : "interpolation.invalid"];
    if (valid) return found;
  }
  return std::nullopt;
}

std::optional<Term> Interpolator::binary(Term first, Term second) {
  const auto found = sequence(std::array{first, second});
  return found ? std::optional(found->front()) : std::nullopt;
}

}  // namespace hone
