#include "hone/solver/backends/detail/z3/builder.h"

#include <algorithm>
#include <bit>
#include <stdexcept>
#include <string>
#include <vector>

#include "hone/core/diagnostics.h"

namespace hone::detail::z3 {
namespace {

/// Z3 4.8.12 lets the exponent of a huge integer wrap around in a small format. Going through a format of
/// the same precision and a wider range rounds only once.
Term with_room_for_exponent(Context& ctx, Term conversion) {
  const Term integer = ctx.argument(conversion, 0);
  const Indices wanted = ctx.indices(conversion);
  const auto needed = static_cast<std::uint32_t>(std::bit_width(ctx.sort(integer).width())) + 1;
  if (wanted.first >= needed) return conversion;
  const Term roomy = ctx.make(ctx.op(conversion), {integer}, {needed, wanted.second, wanted.rounding});
  return ctx.make(Op::FpToFp, {roomy}, wanted);
}

/// Z3 4.8.12 lets an exponent wrap around when it narrows it by one or two bits. Widening first is exact.
Term with_clear_narrowing(Context& ctx, Term conversion) {
  const Term source = ctx.argument(conversion, 0);
  const std::uint32_t from = ctx.sort(source).exponent_bits();
  const std::uint32_t to = ctx.sort(conversion).exponent_bits();
  if (from <= to || from > to + 2) return conversion;
  if (to + 3 > Sort::kMaxExponentBits) throw Unsupported("narrowing so wide an exponent in Z3");
  const Term wide = ctx.make(Op::FpToFp, {source}, {to + 3, ctx.sort(source).significand_bits()});
  return ctx.with_arguments(conversion, {&wide, 1});
}

}  // namespace

Z3_sort Builder::sort(Sort sort) {
  if (const auto known = sorts_.find(sort); known != sorts_.end()) return known->second;
  SortHandle made = new_sort(sort);
  return sorts_.emplace(sort, std::move(made)).first->second;
}

Sort Builder::core_sort(Z3_sort native) const {
  switch (Z3_get_sort_kind(z3_, native)) {
    case Z3_BOOL_SORT: return Sort::boolean();
    case Z3_INT_SORT: return Sort::integer();
    case Z3_REAL_SORT: return Sort::real();
    case Z3_BV_SORT: return Sort::bit_vector(Z3_get_bv_sort_size(z3_, native));
    default: break;
  }
  for (const auto& [sort, handle] : sorts_) {
    if (handle == native) return sort;
  }
  throw Unsupported("a foreign sort in a formula from Z3");
}

SortHandle Builder::new_sort(Sort sort) {
  // Z3 counts a significand's leading zeros in about as many bits as the exponent has.
  if (sort.is_float() && sort.significand_bits() > (1U << sort.exponent_bits()))
    throw Unsupported(sort.to_string() + " in Z3");
  switch (sort.kind()) {
    case Sort::Kind::Bool: return {z3_, Z3_mk_bool_sort(z3_)};
    case Sort::Kind::Int: return {z3_, Z3_mk_int_sort(z3_)};
    case Sort::Kind::Real: return {z3_, Z3_mk_real_sort(z3_)};
    case Sort::Kind::BitVector: return {z3_, Z3_mk_bv_sort(z3_, sort.width())};
    case Sort::Kind::Float: return {z3_, Z3_mk_fpa_sort(z3_, sort.exponent_bits(), sort.significand_bits())};
    case Sort::Kind::Array:
      return {z3_, Z3_mk_array_sort(z3_, this->sort(sort.index()), this->sort(sort.element()))};
    case Sort::Kind::Datatype: return new_family(sort);
    case Sort::Kind::Enum: break;
  }
  return new_enumeration(sort);
}

SortHandle Builder::new_enumeration(Sort sort) {
  const std::size_t count = sort.literals().size();
  std::vector<Z3_symbol> literals(count);
  for (std::size_t i = 0; i < count; ++i) literals[i] = Z3_mk_int_symbol(z3_, static_cast<int>(i));
  std::vector<Z3_func_decl> constructors(count);
  std::vector<Z3_func_decl> testers(count);
  Z3_symbol name = Z3_mk_string_symbol(z3_, ("enum" + std::to_string(sorts_.size())).c_str());
  return {z3_, Z3_mk_enumeration_sort(z3_, name, static_cast<unsigned>(count), literals.data(),
                                      constructors.data(), testers.data())};
}

/// Makes the whole family, and keeps all of it.
SortHandle Builder::new_family(Sort sort) {
  const std::span<const Sort> family = sort.is_recursive() ? sort.family() : std::span(&sort, 1);
  std::vector<Z3_constructor> made;
  std::vector<Z3_constructor_list> lists;
  std::vector<Z3_symbol> names;
  for (const Sort part : sort.parts()) {
    if (std::ranges::count(family, part) == 0) this->sort(part);
  }
  for (const Sort member : family) {
    const auto count = static_cast<unsigned>(member.constructors().size());
    for (unsigned index = 0; index < count; ++index) {
      std::vector<Z3_symbol> selectors;
      std::vector<Z3_sort> sorts;
      std::vector<unsigned> places;
      for (const Selector& selector : member.constructors()[index].selectors) {
        selectors.push_back(Z3_mk_string_symbol(
            z3_, (std::to_string(index) + " " + std::to_string(selectors.size())).c_str()));
        places.push_back(std::ranges::find(family, selector.sort) - family.begin());
        sorts.push_back(places.back() < family.size() ? nullptr : this->sort(selector.sort));
      }
      made.push_back(Z3_mk_constructor(z3_, Z3_mk_int_symbol(z3_, static_cast<int>(index)),
                                       Z3_mk_string_symbol(z3_, ("is" + std::to_string(index)).c_str()),
                                       selectors.size(), selectors.data(), sorts.data(), places.data()));
    }
    lists.push_back(Z3_mk_constructor_list(z3_, count, &made[made.size() - count]));
    names.push_back(
        Z3_mk_string_symbol(z3_, ("datatype" + std::to_string(sorts_.size() + names.size())).c_str()));
  }
  std::vector<Z3_sort> results(family.size());
  Z3_mk_datatypes(z3_, family.size(), names.data(), results.data(), lists.data());
  for (std::size_t i = 0; i < family.size(); ++i) sorts_.emplace(family[i], SortHandle(z3_, results[i]));
  for (Z3_constructor_list list : lists) Z3_del_constructor_list(z3_, list);
  for (Z3_constructor constructor : made) Z3_del_constructor(z3_, constructor);
  return sorts_.at(sort);
}

Ast Builder::variable(Term variable, Sort sort, bool /*bound*/) {
  Z3_symbol name = Z3_mk_string_symbol(z3_, ("v" + std::to_string(variable.id())).c_str());
  return {z3_, Z3_mk_const(z3_, name, this->sort(sort))};
}

Ast Builder::scalar(Sort sort, const Number& number) {
  if (sort.is_bool()) return {z3_, number == 0 ? Z3_mk_false(z3_) : Z3_mk_true(z3_)};
  if (sort.is_float()) {
    const Ast bits = scalar(Sort::bit_vector(sort.width()), number);
    return apply(Op::FpFromBits, {&bits, 1}, sort, {});
  }
  const auto small = number.to_int64();
  if (!small) return {z3_, Z3_mk_numeral(z3_, number.to_string().c_str(), this->sort(sort))};
  if (!sort.is_enum()) return {z3_, Z3_mk_int64(z3_, *small, this->sort(sort))};
  const Function literal(
      z3_, Z3_get_datatype_sort_constructor(z3_, this->sort(sort), static_cast<unsigned>(*small)));
  return {z3_, Z3_mk_app(z3_, literal, 0, nullptr)};
}

Ast Builder::rounding_mode(Rounding rounding) {
  switch (rounding) {
    case Rounding::NearestEven: return {z3_, Z3_mk_fpa_rne(z3_)};
    case Rounding::NearestAway: return {z3_, Z3_mk_fpa_rna(z3_)};
    case Rounding::Up: return {z3_, Z3_mk_fpa_rtp(z3_)};
    case Rounding::Down: return {z3_, Z3_mk_fpa_rtn(z3_)};
    case Rounding::TowardZero: break;
  }
  return {z3_, Z3_mk_fpa_rtz(z3_)};
}

Ast Builder::apply(Op op, std::span<const Ast> arguments, Sort result, Indices indices) {
  const std::vector<Z3_ast> a(arguments.begin(), arguments.end());
  const auto count = static_cast<unsigned>(a.size());
  const Ast mode = info(op).rounds ? rounding_mode(indices.rounding) : Ast();
  const auto call = [this](auto make, const auto&... operands) { return Ast(z3_, make(z3_, operands...)); };
  switch (op) {
    case Op::Not: return call(Z3_mk_not, a[0]);
    case Op::And: return call(Z3_mk_and, count, a.data());
    case Op::Or: return call(Z3_mk_or, count, a.data());
    case Op::Xor: return call(Z3_mk_xor, a[0], a[1]);
    case Op::Ite: return call(Z3_mk_ite, a[0], a[1], a[2]);
    case Op::Eq: return call(Z3_mk_eq, a[0], a[1]);
    case Op::Add: return call(Z3_mk_add, count, a.data());
    case Op::Sub: return call(Z3_mk_sub, count, a.data());
    case Op::Neg: return call(Z3_mk_unary_minus, a[0]);
    case Op::Mul: return call(Z3_mk_mul, count, a.data());
    case Op::IntDiv: return call(Z3_mk_div, a[0], a[1]);
    case Op::Mod: return call(Z3_mk_mod, a[0], a[1]);
    case Op::RealDiv: return call(Z3_mk_div, a[0], a[1]);
    case Op::Le: return call(Z3_mk_le, a[0], a[1]);
    case Op::Lt: return call(Z3_mk_lt, a[0], a[1]);
    case Op::ToReal: return call(Z3_mk_int2real, a[0]);
    case Op::ToInt: return call(Z3_mk_real2int, a[0]);
    case Op::BvNot: return call(Z3_mk_bvnot, a[0]);
    case Op::BvNeg: return call(Z3_mk_bvneg, a[0]);
    case Op::BvAnd: return call(Z3_mk_bvand, a[0], a[1]);
    case Op::BvOr: return call(Z3_mk_bvor, a[0], a[1]);
    case Op::BvXor: return call(Z3_mk_bvxor, a[0], a[1]);
    case Op::BvAdd: return call(Z3_mk_bvadd, a[0], a[1]);
    case Op::BvSub: return call(Z3_mk_bvsub, a[0], a[1]);
    case Op::BvMul: return call(Z3_mk_bvmul, a[0], a[1]);
    case Op::BvUdiv: return call(Z3_mk_bvudiv, a[0], a[1]);
    case Op::BvUrem: return call(Z3_mk_bvurem, a[0], a[1]);
    case Op::BvSdiv: return call(Z3_mk_bvsdiv, a[0], a[1]);
    case Op::BvSrem: return call(Z3_mk_bvsrem, a[0], a[1]);
    case Op::BvSmod: return call(Z3_mk_bvsmod, a[0], a[1]);
    case Op::BvShl: return call(Z3_mk_bvshl, a[0], a[1]);
    case Op::BvLshr: return call(Z3_mk_bvlshr, a[0], a[1]);
    case Op::BvAshr: return call(Z3_mk_bvashr, a[0], a[1]);
    case Op::BvUle: return call(Z3_mk_bvule, a[0], a[1]);
    case Op::BvUlt: return call(Z3_mk_bvult, a[0], a[1]);
    case Op::BvSle: return call(Z3_mk_bvsle, a[0], a[1]);
    case Op::BvSlt: return call(Z3_mk_bvslt, a[0], a[1]);
    case Op::Concat: return call(Z3_mk_concat, a[0], a[1]);
    case Op::Extract: return call(Z3_mk_extract, indices.first, indices.second, a[0]);
    case Op::ZeroExtend: return call(Z3_mk_zero_ext, indices.first, a[0]);
    case Op::SignExtend: return call(Z3_mk_sign_ext, indices.first, a[0]);
    case Op::BvToNat: return call(Z3_mk_bv2int, a[0], false);
    case Op::IntToBv: return call(Z3_mk_int2bv, indices.first, a[0]);
    case Op::FpAbs: return call(Z3_mk_fpa_abs, a[0]);
    case Op::FpNeg: return call(Z3_mk_fpa_neg, a[0]);
    case Op::FpAdd: return call(Z3_mk_fpa_add, mode, a[0], a[1]);
    case Op::FpSub: return call(Z3_mk_fpa_sub, mode, a[0], a[1]);
    case Op::FpMul: return call(Z3_mk_fpa_mul, mode, a[0], a[1]);
    case Op::FpDiv: return call(Z3_mk_fpa_div, mode, a[0], a[1]);
    case Op::FpFma: return call(Z3_mk_fpa_fma, mode, a[0], a[1], a[2]);
    case Op::FpSqrt: return call(Z3_mk_fpa_sqrt, mode, a[0]);
    case Op::FpRem: return call(Z3_mk_fpa_rem, a[0], a[1]);
    case Op::FpRound: return call(Z3_mk_fpa_round_to_integral, mode, a[0]);
    case Op::FpMin: return call(Z3_mk_fpa_min, a[0], a[1]);
    case Op::FpMax: return call(Z3_mk_fpa_max, a[0], a[1]);
    case Op::FpEq: return call(Z3_mk_fpa_eq, a[0], a[1]);
    case Op::FpLe: return call(Z3_mk_fpa_leq, a[0], a[1]);
    case Op::FpLt: return call(Z3_mk_fpa_lt, a[0], a[1]);
    case Op::FpIsNan: return call(Z3_mk_fpa_is_nan, a[0]);
    case Op::FpIsInfinite: return call(Z3_mk_fpa_is_infinite, a[0]);
    case Op::FpIsZero: return call(Z3_mk_fpa_is_zero, a[0]);
    case Op::FpIsNegative: return call(Z3_mk_fpa_is_negative, a[0]);
    case Op::FpIsNormal: return call(Z3_mk_fpa_is_normal, a[0]);
    case Op::FpIsSubnormal: return call(Z3_mk_fpa_is_subnormal, a[0]);
    case Op::FpToFp: return call(Z3_mk_fpa_to_fp_float, mode, a[0], sort(result));
    case Op::FpFromSigned: return call(Z3_mk_fpa_to_fp_signed, mode, a[0], sort(result));
    case Op::FpFromUnsigned: return call(Z3_mk_fpa_to_fp_unsigned, mode, a[0], sort(result));
    case Op::FpFromBits: return call(Z3_mk_fpa_to_fp_bv, a[0], sort(result));
    case Op::FpToSigned: return call(Z3_mk_fpa_to_sbv, mode, a[0], indices.first);
    case Op::FpToUnsigned: return call(Z3_mk_fpa_to_ubv, mode, a[0], indices.first);
    case Op::Select: return call(Z3_mk_select, a[0], a[1]);
    case Op::Store: return call(Z3_mk_store, a[0], a[1], a[2]);
    case Op::ConstArray: return call(Z3_mk_const_array, sort(result.index()), a[0]);
    case Op::Construct:
      return call(Z3_mk_app,
                  Function(z3_, Z3_get_datatype_sort_constructor(z3_, sort(result), indices.first)), count,
                  a.data());
    case Op::Field:
      return call(Z3_mk_app,
                  Function(z3_, Z3_get_datatype_sort_constructor_accessor(z3_, Z3_get_sort(z3_, a[0]),
                                                                          indices.first, indices.second)),
                  count, a.data());
    case Op::Is:
      return call(Z3_mk_app,
                  Function(z3_, Z3_get_datatype_sort_recognizer(z3_, Z3_get_sort(z3_, a[0]), indices.first)),
                  count, a.data());
    case Op::Measure: throw Unsupported("a measure in Z3");
    case Op::Forall:
    case Op::Exists: return quantified(z3_, op == Op::Forall, arguments.first(count - 1), a.back());
    case Op::Constant:
    case Op::Variable:
    case Op::Bound: break;
  }
  throw std::logic_error("a leaf is no application");
}

Term Builder::avoid_faults(Context& ctx, Term term) {
  switch (ctx.op(term)) {
    // Z3 4.8.12 gets remainders by subnormals wrong, and fused sums whose terms differ much in size.
    case Op::FpRem:
    case Op::FpFma: throw Unsupported(std::string(info(ctx.op(term)).name) + " in Z3");
    case Op::FpToFp: return with_clear_narrowing(ctx, term);
    case Op::FpFromSigned:
    case Op::FpFromUnsigned: return with_room_for_exponent(ctx, term);
    default: return term;
  }
}

}  // namespace hone::detail::z3
