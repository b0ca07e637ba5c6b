#include "hone/formalisms/c/detail/threads/deadlocks.h"

#include <ranges>

#include <absl/strings/str_cat.h>

#include "hone/formalisms/c/detail/threads/flat_builder.h"

namespace hone::c::detail {
namespace {

using InstructionKind = ir::Instruction::Kind;
using Operator = ir::Expression::Op;

/// Enough to count threads that run once each.
constexpr ir::Type kFew{ir::Type::Kind::Signed, 8};

class DeadlockWatch {
 public:
  DeadlockWatch(Flat& flat, std::uint32_t pointer_bits)
      : flat_(flat),
        out_(flat, pointer_bits),
        count_(std::ranges::any_of(flat.threads, &Flat::Thread::is_replicated) ? kCount : kFew),
        running_(out_.add_ghost("running", count_, 1)),
        stopped_(out_.add_ghost("stopped", count_)) {
    for (ThreadId thread = 0; thread < flat.threads.size(); ++thread)
      ended_.push_back(out_.add_ghost(absl::StrCat("ended", thread), ir::kBool));
  }

  void run() {
    // The edges that this adds need no stops.
    for (const std::size_t i : std::views::iota(std::size_t{0}, flat_.edges.size())) {
      const Flat::Edge edge = flat_.edges[i];
      const ir::Instruction& instruction = edge.instruction;
      out_.at = edge.source;
      out_.step = edge.step;
      if (instruction.waits) add_stop(instruction.operands[0]);
      if (instruction.kind == InstructionKind::Joined) add_stop(out_.load(ended_[instruction.number]));
      if (instruction.text == kJoinOfMany) flat_.edges[i].instruction.kind = InstructionKind::Unsupported;
      if (instruction.text != ir::kHandle && instruction.kind != InstructionKind::ExitThread) continue;
      out_.at = flat_.edges[i].target = out_.add_node();
      if (instruction.text == ir::kHandle) {
        out_.append_at_once({changed(running_, 1)}, ir::Order::Relaxed, edge.target);
      } else {
        out_.append_at_once({out_.store(ended_[flat_.instances[edge.step.instance].thread],
                                        FlatBuilder::constant(1, ir::kBool))},
                            ir::Order::Relaxed);
        out_.append_at_once({changed(running_, -1)}, ir::Order::Release, edge.target);
      }
    }
  }

 private:
  ir::Instruction changed(ir::ObjectId counter, std::int64_t amount) const {
    return out_.store(counter, FlatBuilder::plus(out_.load(counter), amount));
  }
  ir::Value is(ir::ObjectId counter, std::int64_t value) const {
    return FlatBuilder::test(Operator::Equal, out_.load(counter), FlatBuilder::constant(value, count_));
  }

  void add_stop(const ir::Value& can_go_on) {
    ir::Instruction has_to_wait = FlatBuilder::assume(FlatBuilder::negation(can_go_on));
    // The step that waits has the checks.
    has_to_wait.text = ir::kForWaking;
    const Lowered::Step step = out_.step;
    out_.step.kind = Lowered::Step::Kind::Watch;
    out_.step.text = "waits";
    out_.append_at_once({has_to_wait}, ir::Order::Relaxed);
    out_.step = {.instance = step.instance};
    out_.append_at_once({changed(stopped_, 1)}, ir::Order::Relaxed);
    out_.append_at_once({changed(running_, -1)}, ir::Order::Release);
    out_.append_at_once({FlatBuilder::assume(is(running_, 0))}, ir::Order::Acquire);
    out_.append_at_once({has_to_wait}, ir::Order::Relaxed);
    const ir::ObjectId others = out_.add_temporary(count_, step.instance);
    out_.append_at_once(
        {out_.store(others, FlatBuilder::plus(out_.load(stopped_), -1)), changed(stopped_, -1)},
        ir::Order::Relaxed);
    out_.step = step;
    out_.append({.kind = InstructionKind::Require,
                 .operands = {FlatBuilder::negation(is(others, 0))},
                 .number = static_cast<std::int64_t>(ir::Fault::Deadlock),
                 .only_fails = true});
  }

  Flat& flat_;
  FlatBuilder out_;
  ir::Type count_;
  ir::ObjectId running_;
  ir::ObjectId stopped_;
  std::vector<ir::ObjectId> ended_;
};

}  // namespace

void watch_for_deadlocks(Flat& flat, std::uint32_t pointer_bits) { DeadlockWatch(flat, pointer_bits).run(); }

}  // namespace hone::c::detail
