#include "hone/formalisms/c/model.h"

#include <ranges>

#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>

#include "hone/formalisms/c/detail/inputs.h"
#include "hone/formalisms/c/detail/summaries.h"
#include "hone/formalisms/c/faults.h"
#include "hone/formalisms/c/front_end.h"

namespace hone::c {

std::vector<Model> Model::read(Context& ctx, const Task& task, const Semantics& semantics,
                               std::span<const Integers> integers, bool is_for_termination) {
  const Proof& proof = task.proof;
  if (is_for_termination &&
      (proof.applies_loop_contracts || !proof.enforced.empty() || !proof.replaced.empty()))
    throw Unsupported("termination, where contracts stand for loops or calls");
  Task demanding = task;
  const detail::Checks checks(semantics, task.property);
  // CBMC goes on after what it does not check.
  demanding.demanded_faults = checks.demanded() | (task.proof.is_for_cbmc ? checks.left_out() : 0);
  demanding.checks_deadlock = checks.has(ir::Fault::Deadlock);
  const auto unit = std::make_shared<const ir::Unit>(parse(demanding));
  std::vector<Model> models;
  for (const Integers each : integers) {
    Model model(std::make_shared<const detail::Lowered>(
        detail::lower(ctx, unit, semantics, task.property, each, false, is_for_termination)));
    // Only bit-vectors are of use under a memory model.
    const bool is_weak = model.has_threads() && model.lowered().threads->memory_model;
    if (!is_weak || each == Integers::BitVectors || integers.size() == 1) models.push_back(std::move(model));
  }
  if (task.marks_lines && models[0].has_threads())
    throw Unsupported("the lines that no run reaches, in a program with threads");
  if (is_for_termination && models[0].has_threads())
    throw Unsupported("the termination of a program with threads");
  return models;
}

const Program& Model::program() const { return lowered_->program; }

bool Model::has_threads() const { return lowered_->threads.has_value(); }

Form Model::form() const {
  if (!lowered_->threads) return lowered_->program;
  ConcurrentProgram whole = *lowered_->threads;
  whole.code = lowered_->program;
  return whole;
}

Integers Model::integers() const { return lowered_->integers; }

const Semantics& Model::semantics() const { return lowered_->semantics; }

bool Model::needs_bits() const { return lowered_->needs_bits; }

std::optional<std::string> Model::unsupported_at(const Run& run) const {
  using Kind = detail::Lowered::Step::Kind;
  for (const auto& taken : std::views::reverse(run.steps)) {
    if (taken.edge >= lowered_->steps.size()) return std::nullopt;
    const detail::Lowered::Step& step = lowered_->steps[taken.edge];
    if (step.kind == Kind::Unsupported || step.kind == Kind::Excess)
      return step.text + " at " + detail::describe(*lowered_->unit, step.where);
  }
  return std::nullopt;
}

Model Model::without_unsupported() const {
  detail::Lowered copy = *lowered_;
  copy.program.locations[copy.unsupported].error = false;
  for (EdgeId edge = 0; edge < copy.steps.size(); ++edge) {
    if (copy.steps[edge].kind == detail::Lowered::Step::Kind::Excess ||
        (copy.threads && copy.program.edges[edge].target == copy.unsupported))
      copy.program.edges[edge].statement = Relation(kFalse);
  }
  return Model(std::make_shared<const detail::Lowered>(std::move(copy)));
}

bool Model::has_assertions() const { return lowered_->unit->has_assertions; }

bool Model::has_checks() const { return detail::Checks(lowered_->semantics, lowered_->property).has_any(); }

Model Model::with_inputs(Context& ctx, const std::map<std::uint32_t, std::vector<Number>>& inputs) const {
  detail::Lowered copy = *lowered_;
  detail::fix_inputs(ctx, copy, inputs);
  return Model(std::make_shared<const detail::Lowered>(std::move(copy)));
}

bool Model::is_in_source_terms() const {
  std::set<std::string_view> names;
  return std::ranges::all_of(lowered_->cells, [&](const detail::Lowered::Cell& cell) {
    const detail::Lowered::Object& object = lowered_->objects[cell.object];
    return cell.part == detail::Lowered::Cell::Part::Value && object.shape && object.shape->scalar &&
           (object.name.empty() || names.insert(object.name).second);
  });
}

Model Model::failing_at(const std::function<bool(EdgeId)>& is_chosen) const {
  detail::Lowered copy = *lowered_;
  const LocationId tested = copy.program.add_error_location("chosen");
  for (EdgeId edge = 0; edge < copy.steps.size(); ++edge) {
    Program::Edge& step = copy.program.edges[edge];
    if (is_chosen(edge)) {
      step.target = tested;
    } else if (copy.program.locations[step.target].error) {
      step.statement = Relation(kFalse);
    }
  }
  return Model(std::make_shared<const detail::Lowered>(std::move(copy)));
}

std::string_view Model::violated_property(const Run& run) const {
  if (run.loop_from) return lowered_->property ? "termination" : "";
  const detail::Lowered::Step& last = lowered_->steps.at(run.steps.back().edge);
  if (!last.fault) return lowered_->property ? "unreach-call" : "";
  return lowered_->property && detail::info(*last.fault).property == lowered_->property
             ? detail::info(*last.fault).part
             : "";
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
  if (lowered_->threads && lowered_->threads->memory_model)
    notes.push_back("the memory model is " + lowered_->threads->memory_model->name);
  std::set<std::string> unknown;
  for (const ir::External& external : lowered_->unit->externals) {
    if (!external.is_input && !external.name.starts_with("__VERIFIER_") && external.name != "reach_error" &&
        external.name != "assert")
      unknown.insert(external.name);
  }
  if (!unknown.empty())
    notes.push_back(absl::StrCat("functions without a body return anything, and may write ",
                                 lowered_->property ? "" : "the globals that they see and ",
                                 "what they are given: ", absl::StrJoin(unknown, ", ")));
  return notes;
}

}  // namespace hone::c
