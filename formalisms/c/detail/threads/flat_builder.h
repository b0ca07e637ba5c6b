#pragma once

#include "hone/formalisms/c/detail/flat.h"

namespace hone::c::detail {

inline constexpr ir::Type kCount{ir::Type::Kind::Signed, 32};

/// Adds code to a flat program, from the node `at` onwards.
class FlatBuilder {
 public:
  using Op = ir::Expression::Op;

  FlatBuilder(Flat& flat, std::uint32_t pointer_bits)
      : flat_(flat), pointer_{ir::Type::Kind::Pointer, pointer_bits} {}

  static ir::Value make(Op op, ir::Type type, std::vector<ir::Value> operands, std::int64_t number = 0) {
    return std::make_shared<const ir::Expression>(ir::Expression{op, type, std::move(operands), number});
  }
  static ir::Value constant(std::int64_t value, ir::Type type = kCount) {
    return std::make_shared<const ir::Expression>(
        ir::Expression{Op::Constant, type, {}, 0, std::to_string(value)});
  }
  static ir::Value test(Op op, const ir::Value& a, const ir::Value& b) { return make(op, ir::kBool, {a, b}); }
  static ir::Value negation(const ir::Value& condition) { return make(Op::Not, ir::kBool, {condition}); }
  static ir::Value plus(const ir::Value& value, std::int64_t amount);

  ir::Value address(ir::ObjectId object) const { return make(Op::Address, pointer_, {}, object); }
  /// Of a scalar.
  ir::Value load(ir::ObjectId object) const {
    return make(Op::Load, flat_.objects[object].shown.shape->scalar.value(), {address(object)});
  }
  ir::Instruction store(ir::ObjectId object, ir::Value value) const {
    return {ir::Instruction::Kind::Store, {address(object), std::move(value)}};
  }
  static ir::Instruction assume(ir::Value condition) {
    return {ir::Instruction::Kind::Assume, {std::move(condition)}};
  }

  ir::ObjectId add_temporary(ir::Type type, InstanceId instance);
  /// A static scalar that only serves the model.
  ir::ObjectId add_ghost(const std::string& name, ir::Type type, std::int64_t initial = 0);
  ir::NodeId add_node() { return flat_.node_count++; }
  /// To a new node unless one is given.
  void append(ir::Instruction instruction, std::optional<ir::NodeId> target = {});
  /// As one step, all evaluated before it.
  void append_at_once(std::vector<ir::Instruction> instructions, ir::Order order,
                      std::optional<ir::NodeId> target = {});

  ir::NodeId at = 0;
  Lowered::Step step;

 private:
  Flat& flat_;
  ir::Type pointer_;
};

}  // namespace hone::c::detail
