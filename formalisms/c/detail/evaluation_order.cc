#include "hone/formalisms/c/detail/evaluation_order.h"

#include <algorithm>

#include <absl/container/flat_hash_set.h>

#include "hone/core/graph.h"

namespace hone::c::detail {
namespace {

using InstructionKind = ir::Instruction::Kind;
using Reach = ir::Instruction::Reach;

/// What evaluating one operand may do.
struct Footprint {
  struct Touches {
    std::set<Access> reads;
    std::set<Access> writes;
    bool is_scrambled = false;
  };
  std::map<ir::ObjectId, Touches> objects;
  std::vector<const Flat::Edge*> exits;
  std::set<const Flat::Edge*> failing;
  std::set<const Flat::Edge*> assumptions;  ///< The program's own.
  bool may_not_end = false;                 ///< It has a loop or a recursion.
  bool synchronises = false;                ///< With another thread.
  const Flat::Edge* end = nullptr;

  void add(const Footprint& more) {
    for (const auto& [id, touches] : more.objects) {
      Touches& own = objects[id];
      own.reads.insert(touches.reads.begin(), touches.reads.end());
      own.writes.insert(touches.writes.begin(), touches.writes.end());
      own.is_scrambled = own.is_scrambled || touches.is_scrambled;
    }
    exits.insert(exits.end(), more.exits.begin(), more.exits.end());
    failing.insert(more.failing.begin(), more.failing.end());
    assumptions.insert(more.assumptions.begin(), more.assumptions.end());
    may_not_end = may_not_end || more.may_not_end;
    synchronises = synchronises || more.synchronises;
  }
};

bool ends_operand(const Flat::Edge& edge, const Flat::Edge& start) {
  return edge.instruction.kind == InstructionKind::Operand && edge.step.instance == start.step.instance &&
         edge.instruction.number == start.instruction.number;
}

bool overlap(const std::set<Access>& some, const std::set<Access>& others) {
  return std::ranges::any_of(some, [&](const Access& one) {
    return std::ranges::any_of(others, [&](const Access& other) { return one.may_overlap(other); });
  });
}

/// Two functions without a body can do anything in either order.
bool disturbs(const Footprint::Touches& a, const Footprint::Touches& b) {
  return overlap(a.writes, b.reads) || overlap(a.writes, b.writes) ||
         (a.is_scrambled && (!b.reads.empty() || !b.writes.empty()));
}

bool can_be_undefined(const ir::Expression& part) {
  using Operator = ir::Expression::Op;
  if (part.op == Operator::Load) return part.operands[0]->op != Operator::Address;
  return part.op == Operator::Divide || part.op == Operator::Remainder || part.op == Operator::ShiftLeft ||
         part.op == Operator::ShiftRight || part.op == Operator::Span || part.op == Operator::Inside ||
         (part.op >= Operator::Convert && part.op <= Operator::Multiply && part.number != 0) ||
         (part.op >= Operator::Convert && part.op <= Operator::Multiply &&
          part.type.kind == ir::Type::Kind::Signed &&
          (part.op != Operator::Convert || part.operands[0]->type.kind == ir::Type::Kind::Float));
}

class Orders {
 public:
  Orders(const Flat& flat, const PointsTo& points_to, OrderRules rules)
      : flat_(flat),
        points_to_(points_to),
        rules_(rules),
        outgoing_(flat.node_count),
        is_head_(loop_heads(flat.flow(true), 0)) {
    for (const Flat::Edge& edge : flat.edges) outgoing_[edge.source].push_back(&edge);
  }

  OpenOrders find() {
    for (const Flat::Edge& edge : flat_.edges) {
      if (edge.instruction.kind == InstructionKind::Unordered) compare_operands(edge);
    }
    return {std::move(open_), std::move(hiding_), std::move(rivals_), std::move(shortcuts_)};
  }

 private:
  void compare_operands(const Flat::Edge& start) {
    std::vector<Footprint> earlier;
    for (const Flat::Edge* from = &start; from != nullptr && from->instruction.text.empty();
         from = earlier.back().end) {
      Footprint next = footprint(&start, from->target);
      for (const Footprint& before : earlier) compare(start, before, next);
      if (rules_.takes_shortcuts && !next.failing.empty() && std::ranges::any_of(earlier, may_stop))
        shortcuts_.push_back({&start, from->target, next.end});
      // An operand that never ends hides the rest.
      if (next.end == nullptr && may_stop(next)) open_[&start] = kEarlyExit;
      earlier.push_back(std::move(next));
    }
  }

  static bool may_stop(const Footprint& operand) {
    return operand.may_not_end || !operand.exits.empty() || !operand.assumptions.empty();
  }

  static std::set<ir::Where> places_of(const Footprint& operand) {
    std::set<ir::Where> places;
    for (const Flat::Edge* edge : operand.failing) places.insert(edge->step.where);
    return places;
  }

  bool meet_other_threads(const Footprint& one, const Footprint& other) const {
    return one.synchronises && rules_.orders_matter &&
           (other.synchronises || std::ranges::any_of(other.objects, [&](const auto& each) {
              return flat_.objects[each.first].is_contended;
            }));
  }

  void compare(const Flat::Edge& start, const Footprint& first, const Footprint& second) {
    for (const Flat::Edge* exit : (rules_.takes_shortcuts && !rules_.leaks_fail) || second.failing.empty()
                                      ? std::vector<const Flat::Edge*>()
                                      : first.exits)
      open_[exit] = kEarlyExit;
    if (rules_.is_for_termination && second.may_not_end) {
      for (const Flat::Edge* exit : first.exits) open_[exit] = kEarlyEnd;
      for (const Flat::Edge* edge : first.failing) {
        if (edge->instruction.kind == InstructionKind::Fail) open_[edge] = kEarlyEnd;
      }
    }
    if (!flat_.threads.empty() && (meet_other_threads(first, second) || meet_other_threads(second, first)))
      open_[&start] = "the order in which operands that synchronise with other threads are evaluated";
    if (!first.failing.empty() && !second.failing.empty()) {
      hiding_.insert(first.failing.begin(), first.failing.end());
      rivals_.push_back({places_of(first), places_of(second)});
    }
    for (const auto& [id, touches] : second.objects) {
      const auto other = first.objects.find(id);
      // After two calls that may both set it, `errno` means nothing.
      const bool is_only_set = other != first.objects.end() && flat_.objects[id].shown.name == "errno" &&
                               touches.reads.empty() && other->second.reads.empty();
      if (other != first.objects.end() && !is_only_set &&
          (disturbs(touches, other->second) || disturbs(other->second, touches)))
        open_[&start] =
            "the order in which operands that share " + flat_.objects[id].shown.name + " are evaluated";
    }
  }

  /// Up to the end of an operand of the group that `start` opens. Without one, of a procedure and all that it
  /// calls.
  Footprint footprint(const Flat::Edge* start, ir::NodeId from) {
    Footprint result;
    absl::flat_hash_set<ir::NodeId> seen;
    std::set<ir::NodeId> called;
    is_in_procedure_ = start == nullptr;
    for (std::vector open{from}; !open.empty();) {
      const ir::NodeId node = open.back();
      open.pop_back();
      for (const Flat::Edge* edge :
           seen.insert(node).second ? std::span(outgoing_[node]) : std::span<const Flat::Edge*>()) {
        note(*edge, result);
        if (start != nullptr && ends_operand(*edge, *start)) {
          result.end = edge;
        } else {
          open.push_back(edge->target);
        }
        if (edge->instruction.kind != InstructionKind::Call) continue;
        const ir::NodeId entry = flat_.procedures[edge->instruction.number].entry;
        if (start == nullptr) open.push_back(entry);
        if (start != nullptr) called.insert(entry);
      }
    }
    for (const ir::NodeId entry : called) result.add(of_procedure(entry));
    return result;
  }

  const Footprint& of_procedure(ir::NodeId entry) {
    if (!procedures_.contains(entry)) procedures_.emplace(entry, footprint(nullptr, entry));
    return procedures_.at(entry);
  }

  /// Null for what no other operand can see.
  Footprint::Touches* touches(ir::ObjectId id, Footprint& footprint) const {
    const Flat::Object& object = flat_.objects[id];
    const bool is_callees_own = is_in_procedure_ && object.depth.first >= Flat::kProcedureDepth &&
                                (object.kind != Flat::Object::Kind::Stack || is_direct_);
    const bool is_temporary = object.shown.name.empty() && object.shown.shape && object.shown.shape->scalar;
    return is_callees_own || is_temporary || object.shown.is_hidden ? nullptr : &footprint.objects[id];
  }

  void note_access(const ir::Expression& pointer, ir::Type type, bool writes, Footprint& footprint) {
    const ir::Expression& base = pointer.base();
    is_direct_ = base.op == ir::Expression::Op::Load && base.operands[0]->op == ir::Expression::Op::Address &&
                 !flat_.objects[base.operands[0]->number].shown.declared;
    for (const auto& [id, offsets] : points_to_.of(pointer).objects) {
      if (Footprint::Touches* found = touches(id, footprint))
        (writes ? found->writes : found->reads).emplace(type, offsets);
    }
  }

  void note_call(const ir::Instruction& call, Footprint& footprint) {
    is_direct_ = false;
    std::set<ir::ObjectId> reached;
    for (const ir::Value& pointer : call.reach == Reach::Given ? call.operands : std::vector<ir::Value>()) {
      for (const auto& [id, offsets] : points_to_.of(*pointer).objects) reached.insert(id);
    }
    for (ir::ObjectId id = 0; id < flat_.objects.size() && call.reach > Reach::Given; ++id) {
      if (points_to_.is_known_outside(id)) reached.insert(id);
    }
    for (const ir::ObjectId id : points_to_.closure(std::move(reached))) {
      if (Footprint::Touches* found = flat_.objects[id].is_constant() ? nullptr : touches(id, footprint))
        found->is_scrambled = true;
    }
  }

  void note(const Flat::Edge& edge, Footprint& footprint) {
    const ir::Instruction& instruction = edge.instruction;
    const std::vector<ir::Value>& operands = instruction.operands;
    if (instruction.kind == InstructionKind::End || instruction.only_fails ||
        edge.step.kind == Lowered::Step::Kind::Watch)
      return;
    for (const ir::Value& operand : operands) {
      for_each_part(*operand, [&](const ir::Expression& part) {
        if (part.op == ir::Expression::Op::Load) note_access(*part.operands[0], part.type, false, footprint);
        if (can_be_undefined(part)) footprint.failing.insert(&edge);
      });
    }
    // The parts of an initialiser go to different places.
    if (has_destination(instruction) && !instruction.initialises)
      note_access(*operands[0],
                  instruction.kind == InstructionKind::Store ? operands[1]->type : instruction.type, true,
                  footprint);
    if (instruction.kind == InstructionKind::Clobber) note_call(instruction, footprint);
    // A branch has two edges.
    if (instruction.kind == InstructionKind::Assume && outgoing_[edge.source].size() == 1 &&
        flat_.instances[edge.step.instance].called_as.empty())
      footprint.assumptions.insert(&edge);
    footprint.synchronises = footprint.synchronises || instruction.order != ir::Order::Plain ||
                             instruction.kind == InstructionKind::Started ||
                             instruction.kind == InstructionKind::Joined;
    if (instruction.kind == InstructionKind::Exit) footprint.exits.push_back(&edge);
    if (instruction.kind == InstructionKind::Call || is_head_[edge.source]) footprint.may_not_end = true;
    for (const auto& [id, offsets] :
         instruction.kind == InstructionKind::Free || instruction.kind == InstructionKind::Havoc
             ? points_to_.of(*operands[0]).objects
             : Targets().objects)
      footprint.objects[id].is_scrambled = true;
    if (may_fail(instruction)) footprint.failing.insert(&edge);
  }

  /// Apart from what its operands do.
  bool may_fail(const ir::Instruction& instruction) const {
    const InstructionKind kind = instruction.kind;
    const bool may_leak =
        kind == InstructionKind::Allocate ||
        (kind == InstructionKind::Store && instruction.operands[1]->type.kind == ir::Type::Kind::Pointer);
    return kind == InstructionKind::Fail || kind == InstructionKind::Unsupported ||
           kind == InstructionKind::Require || kind == InstructionKind::Free ||
           (may_leak && rules_.leaks_fail) ||
           (has_destination(instruction) && instruction.operands[0]->op != ir::Expression::Op::Address);
  }

  static constexpr const char* kEarlyEnd =
      "the order of operands, of which one ends the run and another may not end";
  static constexpr const char* kEarlyExit =
      "the order of operands, of which one never returns and another may fail";

  const Flat& flat_;
  const PointsTo& points_to_;
  OrderRules rules_;
  std::vector<std::vector<const Flat::Edge*>> outgoing_;
  std::vector<bool> is_head_;
  std::map<ir::NodeId, Footprint> procedures_;
  std::map<const Flat::Edge*, std::string> open_;
  std::set<const Flat::Edge*> hiding_;
  std::vector<Lowered::Rivals> rivals_;
  std::vector<OpenOrders::Shortcut> shortcuts_;
  bool is_in_procedure_ = false;
  bool is_direct_ = false;  // The access at hand names a local of a procedure.
};

}  // namespace

OpenOrders find_open_orders(const Flat& flat, const PointsTo& points_to, OrderRules rules) {
  return Orders(flat, points_to, rules).find();
}

}  // namespace hone::c::detail
