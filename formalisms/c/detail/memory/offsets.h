#pragma once

#include <cstdint>

#include "hone/formalisms/c/detail/ir.h"

namespace hone::c::detail {

/// The numbers `first + n * period`, for every integer n. With a period, `first` is the least natural one.
struct Congruence {
  std::int64_t first = 0;
  std::int64_t period = 0;

  Congruence plus(Congruence other) const;
  Congruence joined(Congruence other) const;
  bool has(std::int64_t number) const;
  bool is_multiple_of(std::int64_t number) const { return first % number == 0 && period % number == 0; }
  auto operator<=>(const Congruence&) const = default;
};
inline constexpr Congruence kAnyNumber{0, 1};

/// What is known, before the program runs, of where in an object a pointer points.
struct Offsets {
  Congruence at = {};
  /// Unless `room` is 0, an access lies within so many bytes from a `start`.
  Congruence start = {};
  std::int64_t room = 0;
  bool is_confined = false;  ///< That stays so however the pointer is moved.

  // The pointer may be any of these. The members above speak only of the first.
  bool own = true;        ///< Made by the program.
  bool foreign = false;   ///< Made outside it.
  bool recast = false;    ///< To another type than it was made with.
  bool moved = false;     ///< By more than the choice of a member.
  bool narrowed = false;  ///< Limited to a member.
  bool computed = false;  ///< As a number, so that it may have become any other address.

  Offsets joined(const Offsets& other) const;
  bool operator==(const Offsets&) const = default;
};

/// The bytes of an object that a load or a store may touch.
struct Access {
  ir::Type type;
  Congruence at;
  Congruence start = {};
  std::int64_t room = 0;
  bool is_placed = true;  ///< It may be where the members above say.
  /// It may be at any scalar of its type. That is all that C says of a pointer from outside.
  bool by_type = false;
  bool sees_any_type = false;

  Access(ir::Type accessed, const Offsets& offsets);

  bool is_fixed() const { return is_placed && !by_type && at.period == 0; }
  bool may_be_at(std::int64_t offset) const;
  bool may_overlap(const Access& other) const;
  /// Whether two that may overlap can share only some of their bytes.
  bool may_straddle(const Access& other) const;
  auto operator<=>(const Access&) const = default;
};

}  // namespace hone::c::detail
