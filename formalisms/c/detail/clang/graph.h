#pragma once

#include <optional>
#include <set>
#include <span>
#include <string>

#include <llvm/ADT/STLFunctionalExtras.h>

#include "hone/formalisms/c/detail/clang/values.h"

namespace hone::c::front {

using ir::FunctionId;
using ir::NodeId;
using ir::ObjectId;
using Kind = ir::Instruction::Kind;

/// Draws one function's graph, from a current node onwards. It knows nothing of Clang's syntax trees.
class Graph {
 public:
  /// Code that is not yet joined to the rest, with the value that it leaves. Whether an operand needs
  /// instructions is found by translating it into one of these.
  struct Piece {
    NodeId begin;
    NodeId end;
    Value value;
    bool empty() const { return begin == end; }
  };
  using Decision = std::optional<ir::Where>;

  Graph(ir::Unit& unit, FunctionId id) : unit_(unit), id_(id) {}

  ir::Function function;
  NodeId at = ir::Function::kEntry;
  ir::Where where;
  std::uint32_t depth = 1;  ///< Of blocks.

  ir::Faults disabled = 0;
  std::uint32_t usual_times = 1;  ///< For the instructions that are emitted.
  /// Operands are evaluated in the order in which they are drawn.
  bool has_fixed_orders = false;
  bool has_threads = false;  ///< Then a load can race, even if nothing uses its value.

  FunctionId id() const { return id_; }
  Type pointer_type() const { return {Type::Kind::Pointer, unit_.pointer_bits}; }
  Type size_type() const { return {Type::Kind::Unsigned, unit_.pointer_bits}; }
  Value address(ObjectId object) const { return make(Op::Address, pointer_type(), {}, object); }

  NodeId node() { return function.node_count++; }
  void emit(ir::Instruction instruction);
  /// Emits an instruction that nothing follows. What is drawn next cannot be reached.
  void stop(Kind kind, std::string text = {});
  /// Goes to `target` and draws on from `next`.
  void jump(NodeId target, NodeId next);
  void enter(NodeId target) { jump(target, target); }
  void branch(const Value& condition, NodeId then, NodeId otherwise, Decision keyword = {});
  void assume(const Value& condition) { emit({Kind::Assume, {condition}}); }
  void when(const Value& condition, llvm::function_ref<void()> then);
  void refuse_if(const Value& condition, const std::string& feature);
  void defined_if(const Value& condition, ir::Fault fault, std::string text = {});
  /// Counts from 0 while `goes_on` holds, and gives the last count. `goes_on` may draw too.
  Value count_while(llvm::function_ref<Value(const Value&)> goes_on,
                    llvm::function_ref<void(const Value&)> body);
  /// A loop, unless it is short.
  void repeat(const Value& count, std::uint64_t unroll, llvm::function_ref<void(const Value&)> body);

  Piece detached(llvm::function_ref<Value()> draw);
  Value attach(const Piece& piece);
  /// Attaches operands that C may evaluate in any order. `hold` stands in for `pin`.
  std::vector<Value> attach_unordered(
      std::span<const Piece> pieces,
      llvm::function_ref<Value(std::size_t, const Value&, bool must_last)> hold = nullptr);
  /// Runs one of two pieces, and gives its value if one is `wanted`.
  Value select(const Value& condition, const Piece& then, const Piece& otherwise, bool wanted);

  /// The address of a new scalar.
  Value temporary(Type type);
  /// The same value, safe from later side effects.
  Value pin(const Value& value);
  /// For a value that is used twice, if another thread could change it in between.
  Value pin_if_shared(const Value& value);
  /// Evaluates it, if that can be undefined.
  void discard(const Value& value);
  void store(const Value& pointer, const Value& value) { emit({Kind::Store, {pointer, value}}); }
  /// Stores a value that has no other use, so that the instruction that made it can put it there itself.
  void move(const Value& pointer, const Value& value);
  /// Emits an `Input`, an `Allocate` or a `Call`, adding the operand that says where its result goes.
  Value produce(ir::Instruction instruction, Type type);
  /// Whether no side effect can change it.
  bool is_stable(const Value& value) const;

  /// The function, without needless skips and without what its entry cannot reach.
  ir::Function finish();

 private:
  void bypass_skips();

  ir::Unit& unit_;
  FunctionId id_;
  std::set<std::int64_t> temporaries_;
  std::optional<std::size_t> producer_;  // The last edge that `produce` made.
};

}  // namespace hone::c::front
