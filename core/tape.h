#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "hone/core/detail/word_tape.h"
#include "hone/core/evaluator.h"

namespace hone::detail {

/// Terms laid out as straight-line code, for evaluating them on millions of inputs.
class Tape {
 public:
  /// The `inputs` must include every free variable of the `outputs`.
  Tape(const Context& ctx, std::span<const Term> inputs, std::span<const Term> outputs);

  Value& input(std::size_t i) { return slots_[i]; }
  void run();
  const Value& output(std::size_t i) const { return slots_[outputs_[i]]; }

 private:
  struct Instruction {
    Term term;
    Value (*evaluate)(const Operands&);  // Null for a quantifier.
    Operands shape;
    std::uint32_t first_operand;
    std::uint32_t operand_count;
    std::uint32_t result;
  };

  const Context* ctx_;
  TermMap<std::uint32_t> places_;
  std::vector<Value> slots_;
  std::vector<Instruction> code_;
  std::vector<std::uint32_t> operands_;
  std::vector<std::uint32_t> outputs_;
  std::vector<Value> scratch_;
  std::optional<WordTape> on_words_;
};

}  // namespace hone::detail
