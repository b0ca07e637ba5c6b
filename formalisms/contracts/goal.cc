#include "hone/formalisms/contracts/goal.h"

#include <algorithm>

#include "hone/core/expansion.h"
#include "hone/core/interpreter.h"
#include "hone/core/passes/blocks.h"
#include "hone/formalisms/c/arithmetic.h"
#include "hone/formalisms/c/faults.h"
#include "hone/formalisms/contracts/slicer.h"
#include "hone/formalisms/contracts/wording.h"

namespace hone::c::detail {
namespace {

using Part = Lowered::Cell::Part;

/// Of a step that fails, or that goes on past a violation. Nothing in code that hone has made up.
std::optional<Goal::Key> key_of(const Lowered::Step& step) {
  if (step.edge == nullptr || step.where.line == 0) return std::nullopt;
  const auto& [file, line, column] = step.where;
  const ir::Instruction& instruction = step.edge->instruction;
  if (instruction.kind == ir::Instruction::Kind::Fail || instruction.text == kPastViolation)
    return Goal::Key{file, line, column, instruction.number, ""};
  if (step.kind != Lowered::Step::Kind::Failure) return std::nullopt;
  return Goal::Key{file, line, column, std::nullopt, step.text};
}

/// The place among the variables of one part of a scalar. Without an instance, any copy of it will do.
std::optional<std::size_t> variable_of(const Lowered& lowered, ir::ObjectId scalar, Part part,
                                       std::optional<InstanceId> instance = {}) {
  const auto found = std::ranges::find_if(lowered.cells, [&](const Lowered::Cell& cell) {
    const Lowered::Object& object = lowered.objects[cell.object];
    return cell.part == part && object.declared == scalar && (!instance || object.instance == instance);
  });
  return found == lowered.cells.end() ? std::nullopt
                                      : std::optional<std::size_t>(found - lowered.cells.begin());
}

/// Nothing for a pointer that is not null, or an aggregate.
std::optional<std::string> value_of(const Context& ctx, Goal::Spelling spell, const Lowered& lowered,
                                    const Valuation& state, ir::ObjectId scalar,
                                    std::optional<InstanceId> instance = {}) {
  const std::optional<ir::Type> type = lowered.unit->objects[scalar].shape->scalar;
  if (!type) return std::nullopt;
  const bool is_pointer = type->kind == ir::Type::Kind::Pointer;
  const auto place = variable_of(lowered, scalar, is_pointer ? Part::Target : Part::Value, instance);
  if (!place) return std::nullopt;
  const Term variable = lowered.program.variables[*place].term;
  if (is_pointer) return state.at(variable) == 0 ? std::optional<std::string>("NULL") : std::nullopt;
  return spell(*type, ctx.sort(variable), state.at(variable));
}

}  // namespace

Goal::Goal(Context& ctx, const ir::Unit& whole, const ir::Contracts& contracts, const ir::Subject& subject,
           ir::Unit slice)
    : ctx_(ctx),
      whole_(whole),
      contracts_(contracts),
      subject_(subject),
      slice_(std::make_shared<const ir::Unit>(std::move(slice))) {
  for (const Lowered::Step& step : lowered(Integers::Mathematical).steps) {
    if (const auto key = key_of(step)) keys_.insert(*key);
  }
  // Those that are plainly true, and those behind what cannot be modelled, have no edge.
  for (std::uint32_t id = 0; id < contracts.obligations.size(); ++id) {
    const ir::Obligation& obligation = contracts.obligations[id];
    if (obligation.function == subject.function && obligation.is_written)
      keys_.insert({obligation.where.file, obligation.where.line, obligation.where.column, id, ""});
  }
  // What cannot be modelled must be reported, even if no obligation is there to be left undecided by it.
  const auto& steps = lowered(Integers::Mathematical).steps;
  if (keys_.empty() &&
      std::ranges::count(steps, Lowered::Step::Kind::Unsupported, &Lowered::Step::kind) > 0) {
    const auto& [file, line, column] = whole.functions[subject.function].where;
    keys_.insert({file, line, column, std::nullopt, "breach of a contract in " + subject.name});
  }
}

const Lowered& Goal::lowered(Integers integers) {
  if (const auto known = lowered_.find(integers); known != lowered_.end()) return known->second;
  const Semantics semantics{subject_.has_contract ? default_checks() : std::set<Check>()};
  return lowered_[integers] = lower(ctx_, slice_, semantics, std::nullopt, integers, true);
}

SourcePosition Goal::position() const {
  return position_of(whole_, whole_.functions[subject_.function].where);
}

Model Goal::model(Integers integers, const Keys& open) {
  Lowered copy = lowered(integers);
  for (EdgeId edge = 0; edge < copy.steps.size(); ++edge) {
    const auto key = key_of(copy.steps[edge]);
    const bool is_open = key && (open.contains(*key) || !keys_.contains(*key));
    const bool fails = copy.steps[edge].kind == Lowered::Step::Kind::Failure;
    if (fails == is_open) continue;
    // The edge keeps its number, but it is no way to an error any more.
    copy.program.edges[edge].statement = Relation(kFalse);
    copy.program.edges[edge].target = copy.program.add_location("closed " + std::to_string(edge));
  }
  return Model(std::make_shared<const Lowered>(std::move(copy)));
}

std::vector<Goal::Input> Goal::inputs() const {
  const Lowered& math = lowered_.at(Integers::Mathematical);
  std::vector<Input> found;
  for (const auto& [name, object] : subject_.parameters) {
    const auto place = variable_of(math, object, Part::Value);
    if (!place) continue;
    const Lowered::Cell& cell = math.cells[*place];
    const Term variable = math.program.variables[*place].term;
    if (cell.path.empty() && cell.type.kind != ir::Type::Kind::Pointer && !ctx_.sort(variable).is_array())
      found.push_back({name, cell.type, variable});
  }
  return found;
}

Term Goal::assumptions() const {
  const Lowered& math = lowered_.at(Integers::Mathematical);
  std::size_t missing =
      std::ranges::count(slice_->functions[subject_.start].edges, ir::Instruction::Kind::Assume,
                         [](const auto& edge) { return edge.instruction.kind; });
  std::vector<Term> guards;
  for (EdgeId edge = 0; edge < math.steps.size() && subject_.start != subject_.function; ++edge) {
    const Lowered::Step& step = math.steps[edge];
    if (step.kind != Lowered::Step::Kind::Plain || step.edge == nullptr ||
        math.instances[step.instance].function != subject_.start ||
        step.edge->instruction.kind != ir::Instruction::Kind::Assume)
      continue;
    guards.push_back(relation_of(math.program.edges[edge]).guard());
    --missing;
  }
  // An assumption that is plainly false has no edge.
  if (missing > 0 && subject_.start != subject_.function) return kFalse;
  Arithmetic arithmetic(ctx_, Integers::Mathematical);
  for (const Input& input : inputs()) guards.push_back(arithmetic.is_value(input.type, input.variable));
  return ctx_.all(guards);
}

Goal::Key Goal::violated_by(const Model& model, const Run& run) {
  const auto key = key_of(model.lowered().steps.at(run.steps.back().edge));
  if (!key) throw std::logic_error("a run of " + subject_.name + " ends at no obligation");
  // With bit-vectors, there can be a check that mathematical integers fold away.
  return *keys_.insert(*key).first;
}

std::vector<Binding> Goal::counterexample(const Model& model, const Run& run, Spelling spell) const {
  const Lowered& lowered = model.lowered();
  const std::size_t length = hone::detail::expanded_count(run.steps.size(), run.repetitions);
  Valuation last;
  replay(ctx_, lowered.program, run, [&](std::size_t steps, const Valuation& state) {
    if (steps == length) last = state;
  });
  std::vector<Binding> bindings;
  for (const auto& [name, object] : subject_.parameters) {
    if (const auto value = value_of(ctx_, spell, lowered, last, object)) bindings.push_back({name, *value});
  }
  const auto obligation = key_of(lowered.steps[run.steps.back().edge]).value_or(Key()).obligation;
  if (!obligation) return bindings;
  for (const auto& [name, object] : contracts_.obligations[*obligation].shown) {
    const auto value =
        value_of(ctx_, spell, lowered, last, object, lowered.steps[run.steps.back().edge].instance);
    const auto earlier = std::ranges::find(bindings, name, &Binding::name);
    if (value && earlier == bindings.end()) {
      bindings.push_back({name, *value});
    } else if (value && earlier->value != *value &&
               std::ranges::count(bindings, name + "'", &Binding::name) == 0) {
      bindings.push_back({name + "'", *value});
    }
  }
  return bindings;
}

Diagnostic Goal::diagnostic(const Key& key, const std::string& reason) const {
  Diagnostic result{.position = position_of(whole_, contracts_, {key.file, key.line, key.column}),
                    .function = subject_.name,
                    .is_undefined_behaviour = !key.obligation,
                    .message = (reason.empty() ? "undefined behaviour: " : "no ") + key.behaviour,
                    .reason = reason};
  if (key.obligation) word(whole_, contracts_, contracts_.obligations[*key.obligation], result);
  return result;
}

}  // namespace hone::c::detail
