#include "hone/formalisms/c/detail/threads/joins.h"

#include <algorithm>

#include "hone/formalisms/c/detail/threads/flat_builder.h"

namespace hone::c::detail {
namespace {

using InstructionKind = ir::Instruction::Kind;
using Operator = ir::Expression::Op;

/// The offset of a pointer that is an address plus constants.
std::optional<std::int64_t> fixed_offset(const ir::Expression& pointer) {
  if (!pointer.is_derived_pointer()) return 0;
  std::optional<std::int64_t> offset = fixed_offset(*pointer.operands[0]);
  if (pointer.op != Operator::Offset || !offset)
    return offset && pointer.op == Operator::Field ? *offset + pointer.number : offset;
  const ir::Expression* index = pointer.operands[1].get();
  if (index->op == Operator::Bounded) index = index->operands[0].get();
  constexpr std::size_t most_digits = 6;
  return index->op == Operator::Constant && index->digits.size() <= most_digits
             ? std::optional(*offset + (std::stoll(index->digits) * pointer.number))
             : std::nullopt;
}

/// What a declaration leaves in a variable.
bool stores_no_handle(const ir::Instruction& instruction) {
  if (instruction.kind == InstructionKind::Input) return true;
  return instruction.operands.size() > 1 && instruction.operands[1]->op == Operator::Constant &&
         instruction.operands[1]->digits == "0";
}

/// Where a variable only ever gets handles from starting threads, it names one of those.
std::vector<ThreadId> candidates_of(const Flat& flat, const Flat::Edge& join) {
  const ir::Expression& handle = *join.instruction.operands[0];
  const ir::Expression* holder = handle.op == Operator::Load ? &handle.operands[0]->base() : nullptr;
  bool is_known =
      holder != nullptr && holder->op == Operator::Address && !flat.objects[holder->number].escapes;
  std::set<ThreadId> stored;
  for (const Flat::Edge& edge : flat.edges) {
    if (!is_known || !has_destination(edge.instruction) || stores_no_handle(edge.instruction)) continue;
    const ir::Expression& destination = *edge.instruction.operands[0];
    if (destination.base().op != Operator::Address || destination.base().number != holder->number) continue;
    const std::optional<std::int64_t> written = fixed_offset(destination);
    const std::optional<std::int64_t> read = fixed_offset(*handle.operands[0]);
    is_known = edge.instruction.text == ir::kHandle;
    if (!written || !read || written == read) stored.insert(static_cast<ThreadId>(edge.instruction.number));
  }
  std::vector<ThreadId> candidates;
  for (ThreadId thread = 0; thread < flat.threads.size(); ++thread) {
    const bool is_other =
        thread != flat.instances[join.step.instance].thread || flat.threads[thread].is_replicated;
    if (is_other && (!is_known || stored.contains(thread))) candidates.push_back(thread);
  }
  return candidates;
}

void add_choice(Flat& flat, FlatBuilder& out, const Flat::Edge& join, std::span<const ThreadId> candidates) {
  const std::vector<ir::Value>& operands = join.instruction.operands;
  const ir::ObjectId handle = out.add_temporary(operands[0]->type, join.step.instance);
  const auto is_of = [&](ThreadId thread) {
    const auto number = [&](std::int64_t more) {
      return FlatBuilder::constant(handle_of(flat, thread) + more, operands[0]->type);
    };
    if (!flat.threads[thread].is_replicated)
      return FlatBuilder::test(Operator::Equal, out.load(handle), number(0));
    return FlatBuilder::test(
        Operator::And, FlatBuilder::test(Operator::LessEqual, number(0), out.load(handle)),
        FlatBuilder::test(Operator::Less, out.load(handle), number(std::int64_t{1} << kInstanceNumber.bits)));
  };
  ir::Value is_thread = FlatBuilder::constant(0, ir::kBool);
  for (const ThreadId thread : candidates)
    is_thread = FlatBuilder::test(Operator::Or, is_of(thread), is_thread);
  out.at = join.source;
  out.step = join.step;
  out.append(out.store(handle, operands[0]));
  out.append({.kind = InstructionKind::Require,
              .operands = {is_thread},
              .number = static_cast<std::int64_t>(ir::Fault::Library),
              .text = "joining what is no other thread"});
  const ir::NodeId choice = out.at;
  for (const ThreadId thread : candidates) {
    out.at = choice;
    out.append(FlatBuilder::assume(is_of(thread)));
    if (flat.threads[thread].is_replicated) {
      out.append({.kind = operands.size() > 1 ? InstructionKind::Unsupported : InstructionKind::Excess,
                  .text = kJoinOfMany},
                 join.target);
      continue;
    }
    out.append({.kind = InstructionKind::Joined, .number = thread});
    out.append(operands.size() > 1 ? ir::Instruction{InstructionKind::Store,
                                                     {operands[1], out.load(flat.threads[thread].result)}}
                                   : ir::Instruction(),
               join.target);
  }
}

}  // namespace

std::int64_t handle_of(const Flat& flat, ThreadId thread) {
  return (std::int64_t{thread} + 1) << (flat.threads[thread].is_replicated ? kInstanceNumber.bits : 0);
}

void resolve_joins(Flat& flat, std::uint32_t pointer_bits) {
  const auto is_join = [](const Flat::Edge& edge) { return edge.instruction.kind == InstructionKind::Join; };
  std::vector<std::pair<Flat::Edge, std::vector<ThreadId>>> joins;
  for (const Flat::Edge& edge : flat.edges) {
    if (is_join(edge)) joins.emplace_back(edge, candidates_of(flat, edge));
  }
  std::erase_if(flat.edges, is_join);
  FlatBuilder out(flat, pointer_bits);
  for (const auto& [join, candidates] : joins) add_choice(flat, out, join, candidates);
}

}  // namespace hone::c::detail
