#pragma once

#include <compare>
#include <cstdint>
#include <utility>

namespace hone {

/// A node of a `Context`. Equal ids mean equal syntax; the order is that of creation.
/// A default-constructed term is `true` in every context.
class Term {
 public:
  constexpr Term() = default;
  static constexpr Term truth(bool holds) { return Term(holds ? 0 : 1); }

  constexpr bool is_true() const { return id_ == 0; }
  constexpr bool is_false() const { return id_ == 1; }
  /// Dense, and greater than that of every subterm.
  constexpr std::uint32_t id() const { return id_; }

  auto operator<=>(const Term&) const = default;
  template <class H>
  friend H AbslHashValue(H state, Term term) {
    return H::combine(std::move(state), term.id_);
  }

 private:
  friend class Context;
  constexpr explicit Term(std::uint32_t id) : id_(id) {}

  std::uint32_t id_ = 0;
};

inline constexpr Term kTrue = Term::truth(true);
inline constexpr Term kFalse = Term::truth(false);

}  // namespace hone
