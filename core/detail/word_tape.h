#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "hone/core/walk.h"

namespace hone::detail {

/// A `Tape`'s short cut: logic and integer arithmetic on machine words, for as long as nothing overflows.
class WordTape {
 public:
  /// `terms` are in the order of evaluation, and `places` gives the slot of each, and of each leaf. Nothing
  /// if a term needs more than words.
  static std::optional<WordTape> of(const Context& ctx, std::span<const Term> terms,
                                    const TermMap<std::uint32_t>& places, std::size_t input_count);

  /// Reads the inputs from `slots`, and writes the results to those that `outputs` names. False, with no slot
  /// changed, if some number is no word.
  bool run(std::span<Value> slots, std::span<const std::uint32_t> outputs);

 private:
  struct Instruction {
    Op op;
    std::uint32_t result;
    std::uint32_t a;
    std::uint32_t b;
    std::uint32_t c;
  };

  bool add(const Context& ctx, Term term, const TermMap<std::uint32_t>& places);
  bool execute(const Instruction& step, std::span<const Value> slots);

  std::vector<Instruction> code_;
  std::vector<std::int64_t> words_;
  std::vector<bool> is_result_;
  std::size_t input_count_ = 0;
};

}  // namespace hone::detail
