#include "hone/formalisms/c/detail/threads/flat_builder.h"

namespace hone::c::detail {

/// It wraps around, and so is never undefined.
ir::Value FlatBuilder::plus(const ir::Value& value, std::int64_t amount) {
  const ir::Type natural{ir::Type::Kind::Unsigned, value->type.bits};
  return make(Op::Convert, value->type,
              {make(amount < 0 ? Op::Subtract : Op::Add, natural,
                    {make(Op::Convert, natural, {value}), constant(std::abs(amount), natural)})});
}

ir::ObjectId FlatBuilder::add_temporary(ir::Type type, InstanceId instance) {
  flat_.objects.push_back({.kind = Flat::Object::Kind::Variable,
                           .shown = {.instance = instance, .shape = ir::scalar_object(type, {}, {}).shape},
                           .size = type.bytes(),
                           .depth = {Flat::kProcedureDepth, 0}});
  return static_cast<ir::ObjectId>(flat_.objects.size() - 1);
}

ir::ObjectId FlatBuilder::add_ghost(const std::string& name, ir::Type type, std::int64_t initial) {
  const auto id = static_cast<ir::ObjectId>(flat_.objects.size());
  flat_.objects.push_back(
      {.kind = Flat::Object::Kind::Variable,
       .shown = {.name = "@" + name, .shape = ir::scalar_object(type, {}, {}).shape, .is_hidden = true},
       .size = type.bytes()});
  flat_.ghosts.push_back(store(id, constant(initial, type)));
  return id;
}

void FlatBuilder::append(ir::Instruction instruction, std::optional<ir::NodeId> target) {
  const ir::NodeId next = target ? *target : add_node();
  flat_.edges.push_back({std::exchange(at, next), next, std::move(instruction), step});
}

void FlatBuilder::append_at_once(std::vector<ir::Instruction> instructions, ir::Order order,
                                 std::optional<ir::NodeId> target) {
  for (ir::Instruction& instruction : instructions) {
    instruction.order = order;
    instruction.is_update = true;
    instruction.joins_next = &instruction != &instructions.back();
    const bool is_last = !instruction.joins_next;
    append(std::move(instruction), is_last ? target : std::nullopt);
  }
}

}  // namespace hone::c::detail
