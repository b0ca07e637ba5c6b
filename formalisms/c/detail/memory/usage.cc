#include "hone/formalisms/c/detail/memory/usage.h"

#include <algorithm>
#include <ranges>

namespace hone::c::detail {
namespace {

using Operator = ir::Expression::Op;
using InstructionKind = ir::Instruction::Kind;
using ObjectKind = Flat::Object::Kind;

class UsageFinder {
 public:
  UsageFinder(const Flat& flat, const PointsTo& points_to, const Checks& checks)
      : flat_(flat), points_to_(points_to), checks_(checks), usage_{std::vector<Use>(flat.objects.size())} {}

  Usage run() {
    for (const Flat::Edge& edge : flat_.edges) note(edge);
    if (checks_.has(ir::Fault::Scope) || asks_for_the_dead_) find_dangling();
    std::set<ir::ObjectId> statics{Flat::kExternal};
    for (ir::ObjectId id = 0; id < flat_.objects.size(); ++id) {
      const Flat::Object& object = flat_.objects[id];
      Use& use = usage_.objects[id];
      if (object.file_scope || (is_called_out_ && points_to_.is_known_outside(id))) statics.insert(id);
      // Its address is free for another object once it is dead.
      if (use.is_exposed && object.shown.instance) use.is_mortal = true;
    }
    for (const ir::ObjectId id : points_to_.closure(statics)) usage_.objects[id].is_shared = true;
    for (const ir::ObjectId id : points_to_.closure(published_))
      usage_.objects[id].is_published = usage_.objects[id].is_shared = true;
    usage_.compares_the_dead =
        !checks_.is_competition() &&
        std::ranges::any_of(compared_, [&](ir::ObjectId id) { return usage_.objects[id].is_mortal; });
    return std::move(usage_);
  }

 private:
  void expose(const Targets& targets) {
    for (const auto& [id, offsets] : targets.objects) usage_.objects[id].is_exposed = true;
  }

  void note_access(const ir::Expression& pointer, ir::Type type, const Targets& value) {
    const bool narrowed =
        std::ranges::any_of(value.objects, [](const auto& each) { return each.second.narrowed; });
    for (const auto& [id, offsets] : points_to_.of(pointer).objects) {
      Use::Tags& tags = usage_.objects[id].accesses[Access(type, offsets)];
      tags.target = tags.target || !value.objects.empty() || type.kind == ir::Type::Kind::Pointer;
      tags.member = tags.member || narrowed;
    }
    usage_.meets_the_outside = usage_.meets_the_outside || value.objects.contains(Flat::kExternal);
    if (pointer.base().op != Operator::Address) is_indirect_ = true;
  }

  void note_comparison(const ir::Expression& comparison) {
    const Targets a = points_to_.of(*comparison.operands[0]);
    const Targets b = points_to_.of(*comparison.operands[1]);
    is_indirect_ = true;
    if (comparison.op != Operator::Equal && are_ordered_by_address(a, b)) {
      expose(a);
      expose(b);
    }
    if (comparison.op != Operator::Equal || !may_differ(flat_, a, b)) return;
    for (const Targets* side : {&a, &b})
      std::ranges::copy(side->objects | std::views::keys, std::inserter(compared_, compared_.end()));
  }

  void note(const ir::Expression& value, bool is_copied) {
    const bool is_number = value.type.kind != ir::Type::Kind::Pointer;
    const bool on_pointers =
        !value.operands.empty() && value.operands[0]->type.kind == ir::Type::Kind::Pointer;
    switch (value.op) {
      case Operator::Load: {
        const Targets loaded = points_to_.of(value, is_copied);
        note_access(*value.operands[0], value.type, loaded);
        if (is_number && (!is_copied || value.type.bytes() > 1)) expose(loaded);
        break;
      }
      case Operator::Convert:
        if (on_pointers && is_number && value.type != ir::kBool) expose(points_to_.of(*value.operands[0]));
        break;
      case Operator::Equal:
      case Operator::Less:
      case Operator::LessEqual:
      case Operator::Distance:
        if (on_pointers) note_comparison(value);
        break;
      case Operator::Inspect:
      case Operator::Inside:
        asks_for_the_dead_ = asks_for_the_dead_ || value.op == Operator::Inside ||
                             value.number == static_cast<int>(ir::Expression::Aspect::IsAlive);
        is_indirect_ = true;
        break;
      case Operator::Extent: asks_for_the_dead_ = asks_for_the_dead_ || value.number != 0; [[fallthrough]];
      case Operator::Span: is_indirect_ = true; break;
      case Operator::Aligned:
        if (!checks_.has(ir::Fault::Alignment)) break;
        for (const auto& [id, offsets] : points_to_.of(value).objects) {
          if (alignment_needs_address(flat_.objects[id], offsets, value.number))
            usage_.objects[id].is_exposed = true;
        }
        break;
      default: break;
    }
  }

  void note_write(const ir::Expression& pointer) {
    for (const auto& [id, offsets] : points_to_.of(pointer).objects) usage_.objects[id].is_written = true;
  }

  void note_store(const ir::Instruction& store) {
    const Targets value = points_to_.of(*store.operands[1], store.copies);
    note_access(*store.operands[0], store.operands[1]->type, value);
    if (flat_.threads.empty()) return;
    const Targets place = points_to_.of(*store.operands[0]);
    const bool is_register = place.integer && store.operands[0]->op == Operator::Volatile;
    if (is_register || std::ranges::any_of(place.objects | std::views::keys, [&](ir::ObjectId id) {
          return id == Flat::kExternal || flat_.objects[id].is_defined_elsewhere;
        }))
      std::ranges::copy(value.objects | std::views::keys, std::inserter(published_, published_.end()));
  }

  void note(const Flat::Edge& edge) {
    const ir::Instruction& instruction = edge.instruction;
    const std::vector<ir::Value>& operands = instruction.operands;
    if (instruction.kind == InstructionKind::Operand || instruction.kind == InstructionKind::End) return;
    is_indirect_ = instruction.kind == InstructionKind::Call;
    const ir::Expression* copied = instruction.copies && operands.size() > 1 ? operands[1].get() : nullptr;
    for (const ir::Value& operand : operands)
      for_each_part(*operand, [&](const ir::Expression& part) { note(part, &part == copied); });
    if (instruction.kind == InstructionKind::Store) {
      note_store(instruction);
    } else if (has_destination(instruction)) {
      note_access(*operands[0],
                  instruction.kind == InstructionKind::Input ? instruction.type : operands[0]->type, {});
      usage_.meets_the_outside =
          usage_.meets_the_outside ||
          (instruction.kind == InstructionKind::Input && instruction.type.kind == ir::Type::Kind::Pointer);
    } else if (instruction.kind == InstructionKind::Free && instruction.is_checked) {
      for (const ir::ObjectId id : reached_allocations(flat_, points_to_, instruction))
        usage_.objects[id].is_mortal = true;
    } else if (instruction.kind == InstructionKind::Free) {
      for (const auto& [id, offsets] : points_to_.of(*operands[0]).objects)
        usage_.objects[id].is_mortal =
            usage_.objects[id].is_mortal || flat_.objects[id].kind == ObjectKind::Heap;
    }
    if (has_destination(instruction) && !instruction.initialises) note_write(*operands[0]);
    is_called_out_ = is_called_out_ || instruction.kind == InstructionKind::Clobber;
    if (is_indirect_) follow_pointers_.push_back(edge.source);
  }

  ThreadId thread_of(ir::ObjectId id) const {
    return flat_.instances[flat_.objects[id].shown.instance.value_or(0)].thread;
  }

  /// A local can be used after its end only if something that outlives it holds its address.
  void find_dangling() {
    std::vector<bool> is_outlived(flat_.objects.size());
    for (ir::ObjectId holder = 0; holder < flat_.objects.size(); ++holder) {
      for (const ir::ObjectId id : points_to_.held_by(holder))
        is_outlived[id] = is_outlived[id] || flat_.objects[holder].depth < flat_.objects[id].depth ||
                          thread_of(holder) != thread_of(id);
    }
    const std::vector<std::uint32_t> distances = distances_from(reversed(flat_.flow(true)), follow_pointers_);
    for (const Flat::Edge& edge : flat_.edges) {
      if (edge.instruction.kind != InstructionKind::End) continue;
      const bool in_procedure = flat_.instances[edge.step.instance].procedure != 0;
      for (const ir::ObjectId id : edge.instruction.objects) {
        if (is_outlived[id] &&
            (in_procedure || !flat_.threads.empty() || distances[edge.target] != kUnreachable))
          usage_.objects[id].is_mortal = true;
      }
      for (const ir::Value& pointer : edge.instruction.operands) {
        for (const auto& [id, offsets] : points_to_.of(*pointer).objects)
          usage_.objects[id].is_mortal = usage_.objects[id].is_mortal || may_outlast_its_call(id, *pointer);
      }
    }
  }

  /// Depths say little in a recursion, but a pointer that is only ever passed down to parameters cannot.
  bool may_outlast_its_call(ir::ObjectId local, const ir::Expression& own_pointer) {
    if (holders_.empty()) {
      holders_.resize(flat_.objects.size());
      for (ir::ObjectId holder = 0; holder < flat_.objects.size(); ++holder) {
        for (const ir::ObjectId id : points_to_.held_by(holder)) holders_[id].push_back(holder);
      }
    }
    const bool is_in_a_block = flat_.objects[local].depth.second > 1;
    return std::ranges::any_of(holders_[local], [&](ir::ObjectId holder) {
      const Flat::Object& object = flat_.objects[holder];
      if (holder == own_pointer.operands[0]->number || object.kind == ObjectKind::Argument) return false;
      return is_in_a_block || object.kind != ObjectKind::Variable || object.depth.second == 0 ||
             flat_.instances[object.shown.instance.value_or(0)].procedure == 0;
    });
  }

  const Flat& flat_;
  const PointsTo& points_to_;
  const Checks& checks_;
  Usage usage_;
  std::set<ir::ObjectId> compared_;
  std::set<ir::ObjectId> published_;
  std::vector<ir::NodeId> follow_pointers_;
  std::vector<std::vector<ir::ObjectId>> holders_;
  bool is_indirect_ = false;
  bool is_called_out_ = false;
  bool asks_for_the_dead_ = false;  // A contract does.
};

}  // namespace

Usage find_usage(const Flat& flat, const PointsTo& points_to, const Checks& checks) {
  return UsageFinder(flat, points_to, checks).run();
}

std::vector<ir::ObjectId> reached_allocations(const Flat& flat, const PointsTo& points_to,
                                              const ir::Instruction& instruction) {
  std::set<ir::ObjectId> given;
  for (const ir::Value& pointer : instruction.operands) {
    for (const auto& [id, offsets] : points_to.of(*pointer).objects) given.insert(id);
  }
  // Earlier calls may have put what they were given wherever the callee finds a pointer.
  if (instruction.reach == ir::Instruction::Reach::Kept) {
    for (ir::ObjectId id = 0; id < flat.objects.size(); ++id) {
      if (points_to.is_handed_out(id)) given.insert(id);
    }
  }
  std::vector<ir::ObjectId> found;
  std::ranges::copy_if(points_to.closure(given), std::back_inserter(found),
                       [&](ir::ObjectId id) { return flat.objects[id].kind == ObjectKind::Heap; });
  return found;
}

bool may_differ(const Flat& flat, const Targets& a, const Targets& b) {
  if (a.objects.empty() || b.objects.empty()) return false;
  const ir::ObjectId first = a.objects.begin()->first;
  return a.objects.size() > 1 || b.objects.size() > 1 || first != b.objects.begin()->first ||
         flat.objects[first].repeats || flat.objects[first].is_many();
}

bool are_ordered_by_address(const Targets& a, const Targets& b) {
  const auto is_among = [](const Targets& some, const Targets& all) {
    return !some.objects.empty() &&
           std::ranges::includes(all.objects | std::views::keys, some.objects | std::views::keys);
  };
  return !is_among(a, b) && !is_among(b, a);
}

bool alignment_needs_address(const Flat::Object& object, const Offsets& offsets, std::int64_t alignment) {
  // A pointer from outside is aligned for the type that it comes with.
  if (!offsets.own) return offsets.recast && offsets.moved;
  return std::cmp_less(object.alignment, alignment) && object.kind != Flat::Object::Kind::Function;
}

}  // namespace hone::c::detail
