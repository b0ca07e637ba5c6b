#include "hone/formalisms/c/detail/trace.h"

#include <algorithm>

#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>

#include "hone/core/expansion.h"
#include "hone/core/passes/blocks.h"
#include "hone/formalisms/c/arithmetic.h"
#include "hone/formalisms/c/c_text.h"
#include "hone/formalisms/evidence/execution.h"

namespace hone::c::detail {
namespace {

/// Values and places of one step, by the names of the C program.
class Naming {
 public:
  Naming(const Context& ctx, const Lowered& lowered, const Valuation& values)
      : ctx_(ctx), lowered_(lowered), evaluate_(ctx, values) {}

  /// Nothing for a write that nobody needs to see.
  std::optional<std::string> change(const Lowered::Write& write, bool in_library) {
    const Lowered::Object* object = evaluate_.holds(write.happens) ? object_of(write.target) : nullptr;
    if (object == nullptr || object->name.empty() || object->is_hidden ||
        (in_library && object->name == "errno"))
      return std::nullopt;
    const Number offset = number(write.offset);
    const auto path = path_to(object->shape.get(), offset.to_int64().value_or(-1), write.type);
    const std::string name = name_of(*object, write.target);
    return absl::StrCat(path ? name + path->first : "*(" + with_offset(name, offset) + ")", " = ",
                        value_of(write));
  }

  /// What follows the name of a failure.
  std::string culprit(ir::Fault fault, const Lowered::Culprit& culprit) {
    const Lowered::Object* object = object_of(culprit.target);
    if (object == nullptr) return ": the pointer leads to no object";
    const std::string name = object->name.empty() ? "a temporary" : name_of(*object, culprit.target);
    if (fault == ir::Fault::Lost) return ": nothing points to " + name + " any more";
    const Number bytes = number(culprit.bytes);
    std::string access = bytes == 0 ? "" : count_of_bytes(bytes) + " at ";
    if (fault == ir::Fault::Alignment) access = "an alignment of " + bytes.to_string() + " is needed at ";
    if (bytes > ir::largest_object(lowered_.unit->pointer_bits))
      access = "more bytes than any object has at ";
    return absl::StrCat(": ", access, "offset ", number(culprit.offset).to_string(), " of ", name,
                        ", which has ", count_of_bytes(number(culprit.size)));
  }

 private:
  static std::string count_of_bytes(const Number& count) {
    return count.to_string() + (count == 1 ? " byte" : " bytes");
  }

  static std::string with_offset(const std::string& name, const Number& offset) {
    return offset == 0 ? name : absl::StrCat(name, offset < 0 ? "" : "+", offset.to_string());
  }

  Number number(Term term) {
    const Number value = term.is_true() ? 0 : evaluate_(term).number();
    const bool wraps = lowered_.integers == Integers::BitVectors && value > Arithmetic::greatest(kAddress);
    return wraps ? value - Number::power_of_two(kAddress.bits) : value;
  }

  const Lowered::Object* object_of(Term target) {
    const Number id = number(target);
    const auto found = std::ranges::find_if(lowered_.objects, [&](const Lowered::Object& object) {
      return id >= object.id && id < object.id + (object.many || object.has_lives ? kMostObjects : 1);
    });
    return found == lowered_.objects.end() ? nullptr : &*found;
  }

  std::string name_of(const Lowered::Object& object, Term target) {
    const Number ordinal = number(target) - object.id;
    if (object.is_argument) return "argv[" + ordinal.div(lowered_.unit->pointer_bits / 8).to_string() + "]";
    return object.many ? absl::StrCat(object.name, "#", (ordinal + 1).to_string()) : object.name;
  }

  std::string value_of(const Lowered::Write& write) {
    if (write.type.kind != ir::Type::Kind::Pointer)
      return short_literal(write.type, ctx_.sort(write.value), evaluate_(write.value));
    if (number(write.value_target) == 0) return with_offset("NULL", number(write.value));
    const Lowered::Object* object = object_of(write.value_target);
    if (object == nullptr) return "(invalid)";
    return with_offset("&" + (object->name.empty() ? "(temporary)" : name_of(*object, write.value_target)),
                       number(write.value));
  }

  const Context& ctx_;
  const Lowered& lowered_;
  Evaluator evaluate_;
};

/// Gathers the steps that one pass over a source line is made of.
class Listing {
 public:
  explicit Listing(const Lowered& lowered) : lowered_(lowered), unit_(*lowered.unit) {}

  void add(const Lowered::Step& step, Naming& names) {
    using Kind = Lowered::Step::Kind;
    const bool is_call = step.kind == Kind::Enter || step.kind == Kind::Leave;
    if (is_around_thread(step.instance) && step.kind != Kind::Failure) return;
    if (step.where.line != 0 && step.edge != nullptr) switch_to(lowered_.instances[step.instance].thread);
    if (is_call && !function_of(step.callee).is_library) add_call(step);
    if (is_call || step.edge == nullptr || step.where.line == 0) return;
    const ir::Instruction& instruction = step.edge->instruction;
    const bool sets_up_statics = step.instance == 0 && instruction.kind != ir::Instruction::Kind::Input &&
                                 instruction.kind != ir::Instruction::Kind::Call;
    const bool is_silent = instruction.kind == ir::Instruction::Kind::Skip ||
                           instruction.kind == ir::Instruction::Kind::End || instruction.text == "padding" ||
                           sets_up_statics;
    if (is_silent && step.kind != Kind::Failure && step.kind != Kind::Watch) return;
    if (step.where.file != where_.file || step.where.line != where_.line || decided_) flush();
    where_ = step.where;
    const bool in_library = function_of(step.instance).is_library;
    decided_ = step.edge->decision && step.kind == Kind::Plain && !in_library;
    if (step.kind == Kind::Watch) changes_.push_back(step.text);
    if (decided_) changes_.emplace_back(step.edge->decision->second ? "true" : "false");
    for (const Lowered::Write& write : step.writes) {
      auto change = names.change(write, in_library);
      if (!change) continue;
      // What a declaration leaves in a variable matters only if nothing is assigned right away.
      const std::string name = change->substr(0, change->find(" = ") + 1);
      std::erase_if(changes_, [&](const std::string& earlier) { return earlier.starts_with(name); });
      changes_.push_back(std::move(*change));
    }
  }

  void interject(std::string text) {
    flush();
    out_.add(std::move(text));
  }

  Commentary finish() {
    flush();
    return std::move(out_);
  }

 private:
  const ir::Function& function_of(InstanceId instance) const {
    return unit_.functions[lowered_.instances[instance].function];
  }

  /// Whether it is of the library's code that runs a thread's function.
  bool is_around_thread(InstanceId instance) const {
    const ThreadId thread = lowered_.instances[instance].thread;
    while (thread != 0 && lowered_.instances[instance].thread == thread && function_of(instance).is_library)
      instance = lowered_.instances[instance].caller;
    return lowered_.instances[instance].thread != thread;
  }

  void switch_to(ThreadId thread) {
    if (thread == thread_) return;
    flush();
    thread_ = thread;
    has_switched_ = true;
  }

  void add_line(std::string text, ir::Where where) {
    if (std::exchange(has_switched_, false))
      out_.add("--- " + lowered_.threads.value().threads[thread_].name);
    out_.add(std::move(text), {where.line}, where.file);
  }

  void add_call(const Lowered::Step& step) {
    if (step.instance == 0 && function_of(step.callee).where == step.where) return;
    flush();
    const bool enters = step.kind == Lowered::Step::Kind::Enter;
    add_line(absl::StrCat(line_name(unit_, step.where), enters ? ": call " : ": return from ",
                          function_of(step.callee).name),
             step.where);
  }

  void flush() {
    constexpr std::size_t longest = 100;
    constexpr std::size_t most_changes = 12;
    if (where_.line == 0) return;
    const std::string_view line = source_line(unit_, where_);
    const std::size_t cut = line.find(' ', longest);
    std::string text = absl::StrCat(line_name(unit_, where_), ": ", std::string(line.substr(0, cut)),
                                    cut == std::string_view::npos ? "" : " ...");
    if (changes_.size() > most_changes) {
      changes_.erase(changes_.begin() + most_changes / 2, changes_.end() - most_changes / 2);
      changes_.insert(changes_.begin() + most_changes / 2, "...");
    }
    if (!changes_.empty())
      absl::StrAppend(&text, "  [", absl::StrJoin(std::exchange(changes_, {}), ", "), "]");
    add_line(std::move(text), where_);
    where_ = {};
  }

  const Lowered& lowered_;
  const ir::Unit& unit_;
  Commentary out_;
  ir::Where where_;
  bool decided_ = false;
  ThreadId thread_ = 0;
  bool has_switched_ = false;
  std::vector<std::string> changes_;
};

/// Of the accepting edges in the loop of a lasso, the one that the run took first.
EdgeId outermost_round(const Program& program, const Run& lasso) {
  std::set<EdgeId> repeated;
  for (const Run::Step& step : std::span(lasso.steps).subspan(lasso.loop_from.value_or(0))) {
    if (program.edges[step.edge].accepting) repeated.insert(step.edge);
  }
  return std::ranges::find_if(lasso.steps,
                              [&](const Run::Step& step) { return repeated.contains(step.edge); })
      ->edge;
}

}  // namespace

Commentary tell_run(const Context& ctx, const Lowered& lowered, const Form& form, const Run& run) {
  constexpr std::size_t steps_at_each_end = 900;
  static_assert(steps_at_each_end < Repetition::kStepsAtEachEnd);
  const std::size_t total = hone::detail::expanded_count(run.steps.size(), run.repetitions);
  const auto is_told = [&](std::size_t index) {
    return index < steps_at_each_end || index + steps_at_each_end >= total;
  };
  std::map<std::size_t, std::vector<Value>> choices;
  hone::detail::expand(
      run.steps.size(), run.repetitions,
      [&](std::size_t written) { return std::span(run.steps[written].choices); },
      [&](const hone::detail::ExpandedStep& taken) {
        if (is_told(taken.index)) choices[taken.index].assign(taken.values.begin(), taken.values.end());
        return Fault();
      },
      [](std::size_t /*first*/, auto /*round*/, std::uint64_t most) { return most; });
  Listing listing(lowered);
  std::string failure;
  const auto tell = [&](std::size_t done, const Valuation& state) {
    if (done == steps_at_each_end && !is_told(done))
      listing.interject("... steps are left out here; the evidence file has them");
    if (done == run.loop_from) listing.interject("--- these steps repeat for ever");
    if (!choices.contains(done)) return;
    const EdgeId edge = run.steps[hone::detail::written_index(done, run.repetitions)].edge;
    const auto locals = edge < lowered.steps.size() ? relation_of(lowered.program.edges[edge]).locals()
                                                    : std::span<const Term>();
    if (edge >= lowered.steps.size() || locals.size() > choices.at(done).size()) return;
    Valuation values = state;
    for (std::size_t i = 0; i < locals.size(); ++i) values[locals[i]] = choices.at(done)[i];
    Naming names(ctx, lowered, values);
    const Lowered::Step& step = lowered.steps[edge];
    listing.add(step, names);
    failure = step.text + (step.culprit ? names.culprit(*step.fault, *step.culprit) : "");
  };
  const auto* threads = std::get_if<ConcurrentProgram>(&form);
  const Fault fault =
      threads != nullptr ? replay(ctx, *threads, run, tell) : replay(ctx, lowered.program, run, tell);
  Commentary out = listing.finish();
  if (under_memory_model(form) != nullptr && !fault)
    std::ranges::move(comment_on_execution(ctx, *threads, run, true).remarks,
                      std::back_inserter(out.remarks));
  if (fault) {
    out.add("this counterexample does not replay: " + *fault);
    return out;
  }
  if (run.loop_from) {
    const Lowered::Step& round = lowered.steps[outermost_round(lowered.program, run)];
    out.add(round.text + " does not end", {round.where.line}, round.where.file);
    return out;
  }
  const ir::Where where = lowered.steps[run.steps.back().edge].where;
  const bool is_goal = lowered.steps[run.steps.back().edge].kind == Lowered::Step::Kind::Cover;
  out.add(
      absl::StrCat(is_goal ? "reached at " : "failure at ", describe(*lowered.unit, where), ": ", failure),
      {where.line}, where.file);
  return out;
}

}  // namespace hone::c::detail
