#pragma once

#include <array>
#include <span>

#include "hone/formalisms/c/lowered.h"

namespace hone::c::detail {

/// A value of a scalar type.
struct Scalar {
  ir::Type type;
  Term term;  ///< For a pointer, its offset.
  /// Bounds on an integer or an offset, which spare most wrap-arounds and checks.
  Number low = {};
  Number high = {};
  /// The id of a pointer's object. An integer has one if it is made from an address. `kTrue` stands for 0, as
  /// in the next two.
  Term target = {};
  /// The offsets of the member that a pointer may reach. With an `end` of 0, it may reach the whole object.
  Term start = {};
  Term end = {};
};

/// What goes with a value besides its number.
inline constexpr std::array kTags{&Scalar::target, &Scalar::start, &Scalar::end};

/// The type of offsets, sizes and ids.
inline constexpr ir::Type kAddress{ir::Type::Kind::Signed, 64};
inline constexpr ir::Type kByte{ir::Type::Kind::Unsigned, 8};

inline Scalar offset_of(const Scalar& pointer) { return {kAddress, pointer.term, pointer.low, pointer.high}; }

/// Machine integers as terms, in either encoding. The operands of an operation have one type.
class Arithmetic {
 public:
  enum class Sum : std::uint8_t { Add, Subtract, Multiply };

  Arithmetic(Context& ctx, Integers integers) : ctx_(ctx), bits_(integers == Integers::BitVectors) {}

  Context& ctx() const { return ctx_; }
  bool has_bits() const { return bits_; }
  /// Whether some term so far has mixed bits with mathematical integers, or is a float.
  bool needs_bits() const { return needs_bits_; }
  Sort sort(ir::Type type);
  /// Like `Context::make`, but what is applied to constants is computed.
  Term make(Op op, std::initializer_list<Term> arguments, Indices indices = {});

  Scalar any(ir::Type type, Term term) const;
  Scalar constant(ir::Type type, const Number& value);
  /// An offset, a size or an id.
  Scalar number(const Number& value) { return constant(kAddress, value); }
  Scalar tag(Term term) { return term.is_true() ? number(0) : any(kAddress, term); }
  Scalar plus(const Scalar& a, const Scalar& b) { return fitting(Sum::Add, a, b); }
  Scalar minus(const Scalar& a, const Scalar& b) { return fitting(Sum::Subtract, a, b); }
  Term is(const Scalar& value, const Number& number) { return equal(value, constant(value.type, number)); }
  Term is_multiple(const Scalar& value, std::int64_t power_of_two);
  Scalar truth(Term formula) const { return any(ir::kBool, formula); }
  /// That a term of the type's sort is a value of the type.
  Term is_value(ir::Type type, Term term);
  Scalar choose(Term condition, const Scalar& then, const Scalar& otherwise);
  /// Between integer types. It wraps around, but gives `kBool` the truth of the value.
  Scalar convert(const Scalar& value, ir::Type type);

  Scalar wrapping(Sum op, const Scalar& a, const Scalar& b);
  Term fits(Sum op, const Scalar& a, const Scalar& b);
  /// The result where it `fits`.
  Scalar fitting(Sum op, const Scalar& a, const Scalar& b);
  /// These round towards zero, and need a divisor that is not zero.
  Scalar quotient(const Scalar& a, const Scalar& b);
  Scalar remainder(const Scalar& a, const Scalar& b);
  /// These need an amount, of any type, that is at least 0 and below the width. The first wraps around.
  Scalar shift_left(const Scalar& a, const Scalar& amount);
  Scalar shift_right(const Scalar& a, const Scalar& amount);
  Scalar bitwise(Op op, const Scalar& a, const Scalar& b);

  Term equal(const Scalar& a, const Scalar& b);
  Term at_most(const Scalar& a, const Scalar& b);
  Term within(const Scalar& value, const Number& low, const Number& high);

  Term to_bits(const Scalar& value);
  Scalar from_bits(ir::Type type, Term bits);
  /// The least significant first.
  std::vector<Scalar> to_bytes(const Scalar& value);
  Scalar from_bytes(ir::Type type, std::span<const Scalar> bytes);
  /// Where the scalar at an offset is kept in an array, if such scalars are `size` bytes apart.
  Term slot(const Scalar& offset, std::int64_t size);

  static Number least(ir::Type type);
  static Number greatest(ir::Type type);

 private:
  Scalar bounded(ir::Type type, Term term, const Number& low, const Number& high) const;
  Scalar exact(Sum op, const Scalar& a, const Scalar& b);
  Scalar wrap(const Scalar& exact, ir::Type type);
  Scalar by_amount(const Scalar& a, const Scalar& amount,
                   Scalar (Arithmetic::*shift)(const Scalar&, const Scalar&));
  Scalar masked(const Scalar& a, const Number& mask);

  Context& ctx_;
  bool bits_;
  bool needs_bits_ = false;
};

}  // namespace hone::c::detail
