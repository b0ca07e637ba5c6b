#pragma once

#include <array>
#include <string>
#include <vector>

#include <absl/container/flat_hash_map.h>

#include "hone/formalisms/source.h"

namespace hone::detail {

/// The numbers of an AIGER file, which are in range but may yet be undefined or cyclic.
struct AigerFile {
  static constexpr std::uint32_t kMaxVariables = 1U << 25U;
  static constexpr std::uint32_t kMaxInputs = 1U << 20U;

  struct Literal {
    std::uint32_t value;
    std::uint32_t offset;
  };
  using Literals = std::vector<Literal>;
  /// A latch with its next value and reset, or a gate with its operands.
  using Definition = std::array<Literal, 3>;

  /// Throws `InputError`.
  explicit AigerFile(const Source& source);

  std::uint32_t largest = 0;
  Literals inputs;
  std::vector<Definition> latches;
  Literals outputs;
  Literals bads;
  Literals constraints;
  std::vector<Literals> justice;
  Literals fairness;
  std::vector<Definition> gates;
  absl::flat_hash_map<std::pair<char, std::size_t>, std::string> symbols;
  std::string_view comments;
};

}  // namespace hone::detail
