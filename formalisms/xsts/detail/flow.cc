#include "hone/formalisms/xsts/detail/flow.h"

#include <ranges>
#include <set>

#include <absl/strings/str_cat.h>

#include "hone/formalisms/temporal/detail/enabling.h"

namespace hone::detail::xsts {
namespace {

/// Moves, where a braced list would copy whole trees.
std::vector<Flow> both(Flow first, Flow second) {
  std::vector<Flow> pair;
  pair.push_back(std::move(first));
  pair.push_back(std::move(second));
  return pair;
}

Flow guarded(Term condition, Flow flow) {
  return Flow::sequence(both(Stmt::assume(condition), std::move(flow)));
}

}  // namespace

Flow Flow::sequence(std::vector<Flow> parts) {
  std::vector<Flow> merged;
  std::vector<Stmt> run;
  for (Flow& part : parts) {
    if (part.kind_ == Kind::Statement) {
      run.push_back(part.statement_);
      continue;
    }
    if (!run.empty()) merged.emplace_back(Stmt::sequence(std::exchange(run, {})));
    merged.push_back(std::move(part));
  }
  if (merged.empty() || !run.empty()) merged.emplace_back(Stmt::sequence(std::move(run)));
  return merged.size() == 1 ? std::move(merged[0]) : Flow(Kind::Sequence, std::move(merged));
}

Flow Flow::choice(std::vector<Flow> branches) {
  if (branches.size() == 1) return std::move(branches[0]);
  std::vector<Stmt> statements;
  for (const Flow& branch : branches) {
    if (branch.kind_ != Kind::Statement) return {Kind::Choice, std::move(branches)};
    statements.push_back(branch.statement_);
  }
  return Stmt::choice(std::move(statements));
}

Flow Flow::branch(Context& ctx, Term condition, Flow then, Flow otherwise) {
  if (then.kind_ == Kind::Statement && otherwise.kind_ == Kind::Statement) {
    return Stmt::branch(condition, then.statement_, otherwise.statement_);
  }
  return choice(
      both(guarded(condition, std::move(then)), guarded(ctx.negate(condition), std::move(otherwise))));
}

Flow Flow::loop(Context& ctx, Term condition, Flow body, Position origin) {
  Flow result(Kind::Loop, both(guarded(condition, std::move(body)), Stmt::assume(ctx.negate(condition))));
  result.origin_ = origin;
  return result;
}

Term Flow::enabling_condition(Context& ctx, Term after) const {
  switch (kind_) {
    case Kind::Statement: return detail::enabling_condition(ctx, statement_, after);
    case Kind::Sequence:
      for (const Flow& part : std::views::reverse(parts_)) after = part.enabling_condition(ctx, after);
      return after;
    case Kind::Choice: {
      std::vector<Term> cases;
      for (const Flow& part : parts_) cases.push_back(part.enabling_condition(ctx, after));
      return any_enabled(ctx, cases);
    }
    case Kind::Loop: break;
  }
  // A loop counts up to a fixed bound, so it runs through if each round can, and leaves `after` as it is.
  const auto as_set = [&](Term formula) {
    const std::vector<Term> parts = conjuncts(ctx, formula);
    return std::set(parts.begin(), parts.end());
  };
  const Term goes_on = ctx.negate(parts_[1].enabling_condition(ctx));
  if (as_set(parts_[0].enabling_condition(ctx, after)) != as_set(ctx.all({goes_on, after})))
    throw Unsupported("whether a run can end at this loop (see --infinite-runs)", origin_);
  return after;
}

void Flow::add_to(Program& program, const Program::Edge& edge) const {
  const Position origin = kind_ == Kind::Loop ? origin_ : edge.origin;
  const auto add_location = [&] {
    return program.add_location(absl::StrCat("inside_", edge.label, "_", program.locations.size()), origin);
  };
  const auto add = [&](const Flow& part, LocationId source, LocationId target) {
    part.add_to(program, {source, target, {}, origin, edge.label});
  };
  switch (kind_) {
    case Kind::Statement: program.add_edge(edge.source, edge.target, statement_, origin, edge.label); break;
    case Kind::Choice:
      for (const Flow& part : parts_) add(part, edge.source, edge.target);
      break;
    case Kind::Sequence: {
      LocationId at = edge.source;
      for (const Flow& part : parts_) {
        const LocationId next = &part == &parts_.back() ? edge.target : add_location();
        add(part, std::exchange(at, next), next);
      }
      break;
    }
    case Kind::Loop: {
      // The source may have other edges, which a later round must not be able to take.
      const LocationId head = add_location();
      add(Flow(), edge.source, head);
      add(parts_[0], head, head);
      add(parts_[1], head, edge.target);
      break;
    }
  }
}

}  // namespace hone::detail::xsts
