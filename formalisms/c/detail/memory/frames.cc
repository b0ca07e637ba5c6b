#include "hone/formalisms/c/detail/memory/frames.h"

#include <algorithm>
#include <ranges>

#include <absl/container/flat_hash_set.h>

namespace hone::c::detail {
namespace {

using FramedKind = ir::Instruction::Kind;
using Framed = ir::Instruction::Framed;

/// Whether the target of a clause, as a start and a size, covers a write. A pointer for a size says it may be
/// freed.
Term covers(std::span<const ir::Value> target, const Scalar& pointer, const std::optional<Scalar>& bytes,
            Arithmetic& arithmetic, Expressions& in) {
  if ((target[1]->type.kind == ir::Type::Kind::Pointer) == bytes.has_value()) return kFalse;
  const Scalar start = in.value(target[0]);
  const Term is_same = arithmetic.equal(arithmetic.tag(start.target), arithmetic.tag(pointer.target));
  if (!bytes) return is_same;
  const ir::Type wide{ir::Type::Kind::Signed, kAddress.bits + 2};
  const auto end_of = [&](const Scalar& first, const Scalar& size) {
    return arithmetic.plus(arithmetic.convert(offset_of(first), wide), arithmetic.convert(size, wide));
  };
  return arithmetic.ctx().all(
      {is_same, arithmetic.at_most(offset_of(start), offset_of(pointer)),
       arithmetic.at_most(end_of(pointer, *bytes), end_of(start, in.value(target[1])))});
}

bool is_on_cycle(const Flat::Edge& start, const std::vector<std::vector<const Flat::Edge*>>& outgoing) {
  absl::flat_hash_set<ir::NodeId> seen;
  for (std::vector open{start.target}; !open.empty();) {
    const ir::NodeId node = open.back();
    open.pop_back();
    for (const Flat::Edge* edge : outgoing[node]) {
      if (seen.insert(edge->target).second) open.push_back(edge->target);
    }
  }
  return seen.contains(start.source);
}

}  // namespace

Frames::Frames(const Flat& flat) : flat_(flat) {
  std::vector<std::vector<const Flat::Edge*>> outgoing;
  for (const Flat::Edge& edge : flat.edges) {
    if (edge.instruction.kind != FramedKind::Frame) continue;
    if (outgoing.empty()) {
      outgoing.resize(flat.node_count);
      for (const Flat::Edge& each : flat.edges) outgoing[each.source].push_back(&each);
    }
    add_frame(edge, outgoing);
  }
}

/// What leaves a loop may write anything, since the invariant does not stand for it.
void Frames::add_frame(const Flat::Edge& start, const std::vector<std::vector<const Flat::Edge*>>& outgoing) {
  absl::flat_hash_map<ir::NodeId, std::vector<const Flat::Edge*>> incoming;
  std::vector<ir::NodeId> ends;
  for (std::vector open{start.target}; !open.empty();) {
    const ir::NodeId node = open.back();
    open.pop_back();
    for (const Flat::Edge* edge : outgoing[node]) {
      if (edge->instruction.kind == FramedKind::EndOfFrame && edge->step.instance == start.step.instance &&
          edge->instruction.number == start.instruction.number) {
        ends.push_back(node);
        continue;
      }
      if (edge == &start) continue;
      std::vector<const Flat::Edge*>& known = incoming[edge->target];
      if (known.empty() && edge->target != start.target) open.push_back(edge->target);
      if (start.instruction.framed == Framed::Call) ends.push_back(edge->target);
      known.push_back(edge);
    }
  }
  Frame& frame = frames_.emplace_back(Frame{&start});
  const auto note = [&](const Flat::Edge& edge) {
    if (edge.step.kind == Lowered::Step::Kind::Enter) frame.callees.insert(edge.step.callee);
    if (edge.instruction.kind == FramedKind::Allocate) frame.allocations.insert(edge.instruction.number);
  };
  while (!ends.empty()) {
    const ir::NodeId node = ends.back();
    ends.pop_back();
    for (const Flat::Edge* edge : std::exchange(incoming[node], {})) {
      ends.push_back(edge->source);
      around_[edge].push_back(frames_.size() - 1);
      note(*edge);
    }
  }
  frame.is_entered_again = !frame.allocations.empty() && is_on_cycle(start, outgoing);
}

bool Frames::is_exempt(const Frame& frame, ir::ObjectId id) const {
  const Flat::Object& object = flat_.objects[id];
  if (frame.allocations.contains(id) || object.shown.name.starts_with(ir::kGhost)) return true;
  if (!object.shown.instance) return false;
  const bool is_deeper = object.depth.second > frame.start->instruction.depth;
  return frame.callees.contains(*object.shown.instance) ||
         (object.shown.instance == frame.start->step.instance && is_deeper);
}

void Frames::require_support(const ir::Instruction& instruction, std::span<const std::size_t> frames,
                             const Memory& memory, Effect& effect) const {
  const FramedKind kind = instruction.kind;
  if (kind == FramedKind::Call)
    effect.supported_if(kFalse, "a recursive or very large function under an assigns clause");
  if (kind == FramedKind::Clobber && instruction.reach > ir::Instruction::Reach::Given)
    effect.supported_if(kFalse, "what " + instruction.text + " assigns");
  const auto allocates_in_loop = [&](std::size_t index) {
    return kind == FramedKind::Allocate && frames_[index].start->instruction.framed != Framed::Call;
  };
  for (const std::size_t index : frames | std::views::filter(allocates_in_loop)) {
    // One round stands for all, so it does not count what the others leave behind.
    if (memory.leaks().looks_for_any()) effect.supported_if(kFalse, "leaks from a loop with a contract");
    // Its objects are told by their site, which would take in those of an earlier time.
    if (frames_[index].is_entered_again)
      effect.supported_if(kFalse, "an allocation in a loop with a contract, within one without");
  }
}

void Frames::require(const Flat::Edge& edge, Arithmetic& arithmetic, const Memory& memory,
                     Effect& effect) const {
  const auto frames = around_.find(&edge);
  if (frames == around_.end()) return;
  const ir::Instruction& instruction = edge.instruction;
  const FramedKind kind = instruction.kind;
  require_support(instruction, frames->second, memory, effect);
  const bool writes = has_destination(instruction) && instruction.text != ir::kSameValue;
  if (!writes && kind != FramedKind::Free && kind != FramedKind::Havoc) return;

  const ir::Expression& base = instruction.operands[0]->base();
  const bool is_to_temporary = writes && base.op == ir::Expression::Op::Address &&
                               flat_.objects[base.number].shown.name.empty() &&
                               !flat_.objects[base.number].escapes;
  if (is_to_temporary) return;

  // The edge has the conditions of its operands already.
  Effect unused(arithmetic.ctx());
  Expressions in(arithmetic, memory, unused);
  Memory::Place place = in.place(instruction.operands[0]);
  std::optional<Scalar> bytes;
  if (writes)
    bytes = arithmetic.number(
        (kind == FramedKind::Store ? instruction.operands[1]->type : instruction.type).bytes());
  if (kind == FramedKind::Havoc) {
    bytes = arithmetic.tag(memory.culprit(place, arithmetic.number(0), unused).size);
    place.pointer = memory.objects().pointer(arithmetic.number(0), place.pointer.target);
  }
  for (const std::size_t index : frames->second) {
    const Frame& frame = frames_[index];
    if (std::ranges::all_of(place.targets.objects,
                            [&](const auto& each) { return is_exempt(frame, each.first); }))
      continue;
    std::vector<Term> reasons{arithmetic.is(arithmetic.tag(place.pointer.target), 0)};
    for (const auto& [id, offsets] : place.targets.objects) {
      if (is_exempt(frame, id)) reasons.push_back(memory.objects().is_in(id, place.pointer.target));
    }
    const std::span<const ir::Value> targets = frame.start->instruction.operands;
    for (std::size_t i = 0; i < targets.size(); i += 2)
      reasons.push_back(covers(targets.subspan(i, 2), place.pointer, bytes, arithmetic, in));
    if (frame.start->instruction.framed == Framed::GuessedLoop)
      effect.supported_if(arithmetic.ctx().any(reasons),
                          "a write that a loop without an assigns clause does not name");
    effect.defined_if(arithmetic.ctx().any(reasons),
                      bytes ? ir::Fault::NotAssignable : ir::Fault::NotFreeable,
                      memory.culprit(place, bytes.value_or(arithmetic.number(0)), unused));
  }
}

}  // namespace hone::c::detail
