#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <vector>

namespace hone {

/// Why the bounds of an `Unwinding` hold, in the terms of one symbolic execution. It can be found again from
/// them, so it is not stored.
struct UnwindingProof {
  enum class Action : std::uint8_t { GoOn, Cut, Summarise };
  /// A request to `symex::Encoder`.
  struct Request {
    enum class Kind : std::uint8_t { Encode, Expand, Relate };
    Kind kind;
    std::uint32_t node;
    std::uint32_t other = 0;
  };
  /// These two end a clause in `lemmas`.
  static constexpr std::uint32_t kLearnt = UINT32_MAX;
  static constexpr std::uint32_t kForgotten = UINT32_MAX - 1;

  /// What is done when a round of a loop ends, counting such ends from 0. The rest go on.
  std::map<std::uint64_t, Action> actions;
  std::vector<Request> requests;
  /// A clausal proof that the requested clauses leave no way to fail.
  std::vector<std::uint32_t> lemmas;
};

/// Evidence for `safe` without invariants: executed symbolically within these bounds, no run of a program
/// fails or goes further.
struct Unwinding {
  struct Bound {
    std::uint32_t rounds = 0;
    /// There may be further rounds, and one symbolic round stands for all of them.
    bool is_summarised = false;

    bool operator==(const Bound&) const = default;
  };

  /// By the location of a loop's head, or of a recursive procedure's entry. Any other has no rounds.
  std::map<std::uint32_t, Bound> bounds;
  std::shared_ptr<const UnwindingProof> proof = nullptr;
};

}  // namespace hone
