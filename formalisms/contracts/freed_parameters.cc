#include "hone/formalisms/contracts/freed_parameters.h"

#include <algorithm>
#include <set>
#include <span>
#include <utility>

#include "hone/formalisms/c/detail/flat.h"

namespace hone::c::detail {
namespace {

/// What a function may do, by itself or through its callees.
struct Habits {
  bool frees = false;
  bool frees_a_parameter = false;
  bool returns_a_parameter = false;
  bool stores_a_parameter = false;  ///< Through a pointer.

  bool operator==(const Habits&) const = default;
};

/// Follows the values of a function's parameters through its variables, without regard to flow.
class ParameterFlow {
 public:
  ParameterFlow(const ir::Unit& unit, const std::vector<Habits>& known, const ir::Function& function)
      : unit_(unit), known_(known), holders_(function.parameters.begin(), function.parameters.end()) {
    for (std::size_t count = 0; count != holders_.size() + 1;) {
      count = holders_.size() + 1;
      for (const ir::Function::Edge& edge : function.edges) note(edge.instruction);
    }
    habits_.frees_a_parameter = habits_.frees_a_parameter || (habits_.frees && loses_track_);
    habits_.returns_a_parameter = function.result && holders_.contains(*function.result);
  }

  Habits habits() const { return habits_; }

 private:
  using Kind = ir::Instruction::Kind;
  using Op = ir::Expression::Op;

  void note(const ir::Instruction& instruction) {
    const std::vector<ir::Value>& operands = instruction.operands;
    for (const ir::Value& operand : operands) {
      for_each_part(*operand, [&](const ir::Expression& part) {
        loses_track_ = loses_track_ || (part.op == Op::Convert && part.type.bits >= unit_.pointer_bits &&
                                        is_copy(*part.operands[0]));
      });
    }
    if (instruction.kind == Kind::Free) note_call({true, true}, operands);
    if (instruction.kind == Kind::Summary) {
      note_call(known_[instruction.number], operands);
      loses_track_ =
          loses_track_ || (known_[instruction.number].returns_a_parameter && any_is_copy(operands));
    }
    if (instruction.kind == Kind::Store) {
      if (is_copy(*operands[1])) add_holder(*operands[0]);
      loses_track_ = loses_track_ || points_to_holder(*operands[1]);
    }
    const bool is_call = instruction.kind == Kind::Call || instruction.kind == Kind::Summary;
    if (is_call && known_[instruction.number].stores_a_parameter && any_is_copy(operands)) {
      for (const ir::Value& place : operands) add_holder(*place);
    }
    if (instruction.kind != Kind::Call) return;
    const auto given = std::span(operands).first(
        std::min(operands.size(), unit_.functions[instruction.number].parameters.size()));
    note_call(known_[instruction.number], given);
    if (given.size() < operands.size() &&
        ((known_[instruction.number].returns_a_parameter && any_is_copy(given)) || any_leads_to_copy(given)))
      add_holder(*operands.back());
  }

  void note_call(Habits callee, std::span<const ir::Value> given) {
    habits_.frees = habits_.frees || callee.frees;
    if ((callee.frees_a_parameter && any_is_copy(given)) || (callee.frees && any_leads_to_copy(given)))
      habits_.frees_a_parameter = true;
  }

  void add_holder(const ir::Expression& place) {
    if (place.base().op == Op::Address) {
      holders_.insert(place.base().number);
    } else {
      habits_.stores_a_parameter = true;
    }
  }

  bool points_to_holder(const ir::Expression& pointer) const {
    return pointer.base().op == Op::Address && holders_.contains(pointer.base().number);
  }

  bool is_copy(const ir::Expression& value) const {
    if (value.type.kind != ir::Type::Kind::Pointer) return false;
    const ir::Expression& pointer = value.base();
    return pointer.op == Op::Load ? points_to_holder(*pointer.operands[0]) : any_is_copy(pointer.operands);
  }

  bool any_is_copy(std::span<const ir::Value> values) const {
    return std::ranges::any_of(values, [&](const ir::Value& value) { return is_copy(*value); });
  }

  bool any_leads_to_copy(std::span<const ir::Value> values) const {
    return std::ranges::any_of(values, [&](const ir::Value& value) { return points_to_holder(*value); });
  }

  const ir::Unit& unit_;
  const std::vector<Habits>& known_;
  std::set<ir::ObjectId> holders_;
  Habits habits_;
  bool loses_track_ = false;  // A copy may be where it is not followed, as in a number.
};

}  // namespace

std::vector<bool> may_free_a_parameter(const ir::Unit& unit) {
  std::vector<std::set<ir::FunctionId>> callers(unit.functions.size());
  std::set<ir::FunctionId> open;
  for (ir::FunctionId id = 0; id < unit.functions.size(); ++id) {
    open.insert(id);
    for (const ir::Function::Edge& edge : unit.functions[id].edges) {
      const ir::Instruction::Kind kind = edge.instruction.kind;
      if (kind == ir::Instruction::Kind::Call || kind == ir::Instruction::Kind::Summary)
        callers[edge.instruction.number].insert(id);
    }
  }
  std::vector<Habits> known(unit.functions.size());
  while (!open.empty()) {
    const ir::FunctionId id = open.extract(open.begin()).value();
    const Habits found = ParameterFlow(unit, known, unit.functions[id]).habits();
    if (std::exchange(known[id], found) != found) open.insert(callers[id].begin(), callers[id].end());
  }
  std::vector<bool> frees(known.size());
  for (ir::FunctionId id = 0; id < known.size(); ++id) frees[id] = known[id].frees_a_parameter;
  return frees;
}

}  // namespace hone::c::detail
