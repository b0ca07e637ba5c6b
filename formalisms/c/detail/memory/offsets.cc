#include "hone/formalisms/c/detail/memory/offsets.h"

#include <numeric>

namespace hone::c::detail {
namespace {

/// No object is this large, and sums of smaller numbers do not overflow.
constexpr std::int64_t kFarOffset = std::int64_t{1} << 60;

Congruence normal(std::int64_t first, std::int64_t period) {
  if (std::abs(first) > kFarOffset || period > kFarOffset) return kAnyNumber;
  return {period == 0 ? first : ((first % period) + period) % period, period};
}

/// Whether some stretch of `a_size` bytes from an `a` shares a byte with one of `b_size` from a `b`.
bool stretches_meet(Congruence a, std::int64_t a_size, Congruence b, std::int64_t b_size) {
  const auto [distance, period] = normal(b.first - a.first, std::gcd(a.period, b.period));
  if (period == 0) return distance < a_size && distance + b_size > 0;
  return distance < a_size || distance + b_size > period;
}

bool are_held_alike(ir::Type a, ir::Type b) {
  const auto is_whole = [](ir::Type type) {
    return type.kind == ir::Type::Kind::Signed || type.kind == ir::Type::Kind::Unsigned;
  };
  return a.bytes() == b.bytes() && (a.kind == b.kind || (is_whole(a) && is_whole(b)));
}

}  // namespace

Congruence Congruence::plus(Congruence other) const {
  return normal(first + other.first, std::gcd(period, other.period));
}

Congruence Congruence::joined(Congruence other) const {
  return normal(first, std::gcd(std::gcd(period, other.period), first - other.first));
}

bool Congruence::has(std::int64_t number) const { return stretches_meet(*this, 1, {number, 0}, 1); }

Offsets Offsets::joined(const Offsets& other) const {
  Offsets result = own ? *this : other;
  if (own && other.own) {
    result.at = at.joined(other.at);
    result.room = room == other.room ? room : 0;
    result.start = result.room == 0 ? Congruence() : start.joined(other.start);
    result.is_confined = result.room != 0 && is_confined && other.is_confined;
  }
  result.own = own || other.own;
  result.foreign = foreign || other.foreign;
  result.recast = recast || other.recast;
  result.moved = moved || other.moved;
  result.narrowed = narrowed || other.narrowed;
  result.computed = computed || other.computed;
  if (!result.own) result.at = result.start = {};
  if (!result.own) result.room = 0;
  return result;
}

Access::Access(ir::Type accessed, const Offsets& offsets)
    : type(accessed), at(kAnyNumber), sees_any_type(offsets.recast || accessed.bits == 8) {
  if (offsets.foreign && sees_any_type) return;
  is_placed = offsets.own;
  by_type = offsets.foreign;
  if (!is_placed) return;
  at = offsets.at;
  if (at.period == 0 || offsets.room == 0) return;
  start = offsets.start;
  room = offsets.room;
}

bool Access::may_be_at(std::int64_t offset) const {
  if (by_type && offset % std::min<std::int64_t>(type.bytes(), 4) == 0) return true;
  return is_placed && at.has(offset) && (room == 0 || stretches_meet(start, room, {offset, 0}, 1));
}

bool Access::may_overlap(const Access& other) const {
  if ((by_type && other.sees_any_type) || (other.by_type && sees_any_type) ||
      ((by_type || other.by_type) && are_held_alike(type, other.type)))
    return true;
  const auto stretch = [](const Access& of) {
    return of.room == 0 ? std::pair(of.at, std::int64_t{of.type.bytes()}) : std::pair(of.start, of.room);
  };
  const auto [mine, my_size] = stretch(*this);
  const auto [theirs, their_size] = stretch(other);
  return is_placed && other.is_placed && stretches_meet(at, type.bytes(), other.at, other.type.bytes()) &&
         stretches_meet(mine, my_size, theirs, their_size);
}

bool Access::may_straddle(const Access& other) const {
  if (type.bytes() != other.type.bytes()) return true;
  if (!is_placed || !other.is_placed) return false;
  const auto [distance, period] = normal(other.at.first - at.first, std::gcd(at.period, other.at.period));
  return distance != 0 || (period != 0 && period < type.bytes());
}

}  // namespace hone::c::detail
