#include "hone/formalisms/c/model.h"

#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>

#include "hone/formalisms/c/detail/front_end.h"
#include "hone/formalisms/c/detail/summaries.h"

namespace hone::c {

std::vector<Model> Model::read(Context& ctx, const Task& task, const Semantics& semantics,
                               std::span<const Integers> integers) {
  const auto unit = std::make_shared<const ir::Unit>(parse(task));
  std::vector<Model> models;
  for (const Integers each : integers)
    models.push_back(
        Model(std::make_shared<const detail::Lowered>(detail::lower(ctx, unit, semantics, each))));
  return models;
}

const Program& Model::program() const { return lowered_->program; }

Integers Model::integers() const { return lowered_->integers; }

bool Model::needs_bits() const { return lowered_->needs_bits; }

std::optional<std::string> Model::unsupported_at(const Run& run) const {
  if (run.steps.empty() || run.steps.back().edge >= lowered_->steps.size()) return std::nullopt;
  const detail::Lowered::Step& last = lowered_->steps.at(run.steps.back().edge);
  if (last.kind != detail::Lowered::Step::Kind::Unsupported) return std::nullopt;
  return last.text + " at " +
         detail::describe(*lowered_->unit, last.edge != nullptr ? last.edge->where : ir::Where());
}

Model Model::without_unsupported() const {
  detail::Lowered copy = *lowered_;
  copy.program.locations[copy.unsupported].error = false;
  return Model(std::make_shared<const detail::Lowered>(std::move(copy)));
}

bool Model::has_procedures() const { return !lowered_->calls.empty(); }

HornSystem Model::clauses(Context& ctx, const Budget& budget) const {
  return detail::to_clauses(ctx, *lowered_, budget);
}

Run Model::to_run(const Context& ctx, const HornSystem& clauses,
                  const HornSystem::Counterexample& derivation) const {
  return detail::to_run(ctx, *lowered_, clauses, derivation);
}

std::vector<std::string> Model::notes() const {
  std::vector<std::string> notes;
  if (!lowered_->left_out.empty())
    notes.push_back("executions with undefined behaviour are left out: " +
                    absl::StrJoin(lowered_->left_out, ", "));
  std::set<std::string> unknown;
  for (const ir::External& external : lowered_->unit->externals) {
    if (!external.name.starts_with("__VERIFIER_") && external.name != "reach_error")
      unknown.insert(external.name);
  }
  if (!unknown.empty())
    notes.push_back("functions without a body return anything, and may write what they are given: " +
                    absl::StrJoin(unknown, ", "));
  return notes;
}

}  // namespace hone::c
