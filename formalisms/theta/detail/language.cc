#include "hone/formalisms/theta/detail/language.h"

#include <array>

#include <absl/strings/str_cat.h>

#include "hone/formalisms/theta/detail/operations.h"

namespace hone::detail::theta {
namespace {

using enum Grouping;
using Shape = Construct::Shape;

constexpr Dialects kWordy = kCfa | kSts;
constexpr Dialects kStoring = kCfa | kXsts;
constexpr Dialects kAll = kCfa | kSts | kXsts;

// clang-format off
enum Level : std::uint8_t {
  Loosest, Iff, Imply, Quantified, Extremum, Disjunction, Exclusion, Conjunction, Negation, Equation, Order,
  BitOr, BitXor, BitAnd, Shift, Sum, Product, Concatenation, Extension, Unary, Postfix,
};
// clang-format on

constexpr Rule e(std::string_view pattern, Level level = Loosest, Grouping grouping = Left) {
  return {kExpression, pattern, level, grouping};
}

// clang-format off
constexpr auto kConstructs = std::to_array<Construct>({
    {kWordy, {kType, "bool"}, nullptr, Shape::BoolType},
    {kXsts, {kType, "boolean"}, nullptr, Shape::BoolType},
    {kWordy, {kType, "int"}, nullptr, Shape::IntType},
    {kXsts, {kType, "integer"}, nullptr, Shape::IntType},
    {kWordy, {kType, "rat"}, nullptr, Shape::RatType},
    {kCfa, {kType, "bv [ $integer ]"}, nullptr, Shape::BitsType},
    {kCfa, {kType, "fp [ $integer , $integer ]"}, nullptr, Shape::FloatType},
    {kCfa, {kType, "fp [ $integer : $integer ]"}, nullptr, Shape::FloatType},
    {kAll, {kType, "[ $type ] -> $type"}, nullptr, Shape::ArrayType},
    {kAll, {kType, "$name"}, nullptr, Shape::NamedType},
    {kWordy, {kType, "( $types ) -> $type"}, nullptr, Shape::Function},
    {kWordy, {"types", "$type"}, nullptr, Shape::Part},
    {kWordy, {"types", "$types , $types", 0, Flat}, nullptr, Shape::Part},

    {kAll, e("$name"), nullptr, Shape::Name},
    {kAll, e("( $expression )"), first_operand, Shape::Parentheses},
    {kAll, e("true"), truth<true>},
    {kAll, e("false"), truth<false>},
    {kAll, e("$integer"), integer_literal},
    {kWordy, e("$integer % $integer"), rational_literal},
    {kCfa, e("$bits"), bits_literal},
    {kCfa, e("$bits . $bits"), float_literal},

    {kAll, e("if $expression then $expression else $expression"), conditional, Shape::Conditional},
    {kStoring, e("$expression iff $expression", Iff, Right), equivalence},
    {kSts, e("$expression equal $expression", Iff, Right), equivalence},
    {kWordy, e("$expression imply $expression", Imply, Right), implication},
    {kXsts, e("$expression => $expression", Imply, Right), implication},
    {kWordy, e("forall ( $binder ) $expression", Quantified), plain<Op::Forall>, Shape::Quantifier},
    {kWordy, e("exists ( $binder ) $expression", Quantified), plain<Op::Exists>, Shape::Quantifier},
    {kWordy, {"binder", "$name : $type"}, nullptr, Shape::Part},
    {kWordy, {"binder", "$binder , $binder", 0, Flat}, nullptr, Shape::Part},
    {kWordy, e("$expression or $expression", Disjunction, Flat), plain<Op::Or>},
    {kXsts, e("$expression || $expression", Disjunction, Flat), plain<Op::Or>},
    {kAll, e("$expression xor $expression", Exclusion), plain<Op::Xor>},
    {kWordy, e("$expression and $expression", Conjunction, Flat), plain<Op::And>},
    {kXsts, e("$expression && $expression", Conjunction, Flat), plain<Op::And>},
    {kWordy, e("not $expression", Negation), plain<Op::Not>},
    {kXsts, e("! $expression", Negation), plain<Op::Not>},

    {kWordy, e("$expression = $expression", Equation, None), equal, Shape::Equality},
    {kXsts, e("$expression == $expression", Equation, None), equal, Shape::Equality},
    {kWordy, e("$expression /= $expression", Equation, None), unequal, Shape::Equality},
    {kXsts, e("$expression != $expression", Equation, None), unequal, Shape::Equality},
    {kAll, e("$expression < $expression", Order, None), less},
    {kAll, e("$expression <= $expression", Order, None), at_most},
    {kAll, e("$expression > $expression", Order, None), swapped<less>},
    {kAll, e("$expression >= $expression", Order, None), swapped<at_most>},

    {kAll, e("$expression + $expression", Sum, Flat), add},
    {kAll, e("$expression - $expression", Sum), subtract},
    {kAll, e("$expression * $expression", Product, Flat), multiply},
    {kAll, e("$expression / $expression", Product), divide},
    {kWordy, e("$expression mod $expression", Product), plain<Op::Mod>},
    {kXsts, e("$expression % $expression", Product), plain<Op::Mod>},
    {kAll, e("$expression rem $expression", Product), derived<&TermFactory::remainder>},
    {kAll, e("+ $expression", Unary), unchanged<minus>},
    {kAll, e("- $expression", Unary), minus},

    {kAll, e("$expression [ $expression ]", Postfix), access, Shape::Access},
    {kStoring, e("$expression [ $expression <- $expression ]", Postfix), access, Shape::Access},
    {kStoring, e("[ $entries ]"), array_literal, Shape::ArrayLiteral},
    {kStoring, {"entries", "$expression <- $expression , $entries"}, nullptr, Shape::Part},
    {kStoring, {"entries", "default <- $expression"}, nullptr, Shape::Part},
    {kStoring, {"entries", "< $type > default <- $expression"}, nullptr, Shape::Part},

    {kWordy, e("$expression '", Postfix), nullptr, Shape::Prime},
    {kWordy, e("( $expression : $type ) -> $expression"), nullptr, Shape::Function},
    {kWordy, e("$expression ( $arguments )", Postfix), call},
    {kWordy, {"arguments", "$expression"}, nullptr, Shape::Part},
    {kWordy, {"arguments", "$arguments , $arguments", 0, Flat}, nullptr, Shape::Part},

    {kCfa, e("$expression bvult $expression", Order, None), plain<Op::BvUlt>},
    {kCfa, e("$expression bvule $expression", Order, None), plain<Op::BvUle>},
    {kCfa, e("$expression bvugt $expression", Order, None), swapped<plain<Op::BvUlt>>},
    {kCfa, e("$expression bvuge $expression", Order, None), swapped<plain<Op::BvUle>>},
    {kCfa, e("$expression bvslt $expression", Order, None), plain<Op::BvSlt>},
    {kCfa, e("$expression bvsle $expression", Order, None), plain<Op::BvSle>},
    {kCfa, e("$expression bvsgt $expression", Order, None), swapped<plain<Op::BvSlt>>},
    {kCfa, e("$expression bvsge $expression", Order, None), swapped<plain<Op::BvSle>>},
    {kCfa, e("$expression bvor $expression", BitOr), plain<Op::BvOr>},
    {kCfa, e("$expression bvxor $expression", BitXor), plain<Op::BvXor>},
    {kCfa, e("$expression bvand $expression", BitAnd), plain<Op::BvAnd>},
    {kCfa, e("$expression bvshl $expression", Shift), plain<Op::BvShl>},
    {kCfa, e("$expression bvashr $expression", Shift), plain<Op::BvAshr>},
    {kCfa, e("$expression bvlshr $expression", Shift), plain<Op::BvLshr>},
    {kCfa, e("$expression bvrol $expression", Shift), derived<&TermFactory::rotate_left>},
    {kCfa, e("$expression bvror $expression", Shift), derived<&TermFactory::rotate_right>},
    {kCfa, e("$expression bvadd $expression", Sum), plain<Op::BvAdd>},
    {kCfa, e("$expression bvsub $expression", Sum), plain<Op::BvSub>},
    {kCfa, e("$expression bvmul $expression", Product), plain<Op::BvMul>},
    {kCfa, e("$expression bvudiv $expression", Product), plain<Op::BvUdiv>},
    {kCfa, e("$expression bvsdiv $expression", Product), plain<Op::BvSdiv>},
    {kCfa, e("$expression bvurem $expression", Product), plain<Op::BvUrem>},
    {kCfa, e("$expression bvsrem $expression", Product), plain<Op::BvSrem>},
    {kCfa, e("$expression bvsmod $expression", Product), plain<Op::BvSmod>},
    {kCfa, e("$expression ++ $expression", Concatenation), plain<Op::Concat>},
    {kCfa, e("$expression bv_zero_extend $type", Extension), extension<Op::ZeroExtend>},
    {kCfa, e("$expression bv_sign_extend $type", Extension), extension<Op::SignExtend>},
    {kCfa, e("bvpos $expression", Unary), unchanged<plain<Op::BvNeg>>},
    {kCfa, e("bvneg $expression", Unary), plain<Op::BvNeg>},
    {kCfa, e("bvnot $expression", Unary), plain<Op::BvNot>},
    {kCfa, e("$expression [ $expression : $expression ]", Postfix), extraction},

    {kCfa, e("$expression fpmin $expression", Extremum), plain<Op::FpMin>},
    {kCfa, e("$expression fpmax $expression", Extremum), plain<Op::FpMax>},
    {kCfa, e("$expression fpadd $expression", Sum), plain<Op::FpAdd>},
    {kCfa, e("$expression fpadd [ $name ] $expression", Sum), plain<Op::FpAdd>},
    {kCfa, e("$expression fpsub $expression", Sum), plain<Op::FpSub>},
    {kCfa, e("$expression fpsub [ $name ] $expression", Sum), plain<Op::FpSub>},
    {kCfa, e("$expression fpmul $expression", Product), plain<Op::FpMul>},
    {kCfa, e("$expression fpmul [ $name ] $expression", Product), plain<Op::FpMul>},
    {kCfa, e("$expression fpdiv $expression", Product), plain<Op::FpDiv>},
    {kCfa, e("$expression fpdiv [ $name ] $expression", Product), plain<Op::FpDiv>},
    {kCfa, e("$expression fprem $expression", Product), plain<Op::FpRem>},
    {kCfa, e("fpabs $expression", Unary), plain<Op::FpAbs>},
    {kCfa, e("fpisnan $expression", Unary), plain<Op::FpIsNan>},
    {kCfa, e("fppos $expression", Unary), unchanged<plain<Op::FpNeg>>},
    {kCfa, e("fppos [ $name ] $expression", Unary), unchanged<plain<Op::FpNeg>>},
    {kCfa, e("fpneg $expression", Unary), plain<Op::FpNeg>},
    {kCfa, e("fpneg [ $name ] $expression", Unary), plain<Op::FpNeg>},
    {kCfa, e("fpsqrt $expression", Unary), plain<Op::FpSqrt>},
    {kCfa, e("fpsqrt [ $name ] $expression", Unary), plain<Op::FpSqrt>},
    {kCfa, e("fproundtoint $expression", Unary), plain<Op::FpRound>},
    {kCfa, e("fproundtoint [ $name ] $expression", Unary), plain<Op::FpRound>},
    {kCfa, e("fptofp [ $integer , $integer ] $expression", Unary), float_to_float},
    {kCfa, e("fptofp [ $integer , $integer ] [ $name ] $expression", Unary), float_to_float},
    {kCfa, e("fptobv [ $integer ' $name ] $expression", Unary), float_to_bits},
    {kCfa, e("fptobv [ $integer ' $name ] [ $name ] $expression", Unary), float_to_bits},
    {kCfa, e("fpfrombv [ $integer , $integer ] [ $name ] $expression", Unary), bits_to_float},
    {kCfa, e("fpfrombv [ $integer , $integer ] [ $name ] [ $name ] $expression", Unary), bits_to_float},
});
// clang-format on

std::vector<const Construct*> constructs_of(Dialects dialect) {
  std::vector<const Construct*> found;
  for (const Construct& construct : kConstructs) {
    if ((construct.dialects & dialect) != 0) found.push_back(&construct);
  }
  return found;
}

std::vector<Rule> rules_of(std::span<const Construct* const> constructs) {
  std::vector<Rule> rules;
  for (const Construct* construct : constructs) rules.push_back(construct->rule);
  return rules;
}

}  // namespace

Language::Language(Dialects dialect, std::span<const std::string_view> fixed)
    : dialect_(dialect),
      constructs_(constructs_of(dialect)),
      grammar_(rules_of(constructs_), {{fixed.begin(), fixed.end()}, dialect == kXsts ? "$." : ""}) {}

std::string Language::type_name(Sort sort) const {
  switch (sort.kind()) {
    case Sort::Kind::Bool: return dialect_ == kXsts ? "boolean" : "bool";
    case Sort::Kind::Int: return dialect_ == kXsts ? "integer" : "int";
    case Sort::Kind::Real: return "rat";
    case Sort::Kind::BitVector: return absl::StrCat("bv[", sort.width(), "]");
    case Sort::Kind::Float:
      return absl::StrCat("fp[", sort.exponent_bits(), ",", sort.significand_bits(), "]");
    case Sort::Kind::Array:
      return absl::StrCat("[", type_name(sort.index()), "] -> ", type_name(sort.element()));
    case Sort::Kind::Datatype:
    case Sort::Kind::Enum: break;
  }
  return sort.enum_name();
}

}  // namespace hone::detail::theta
