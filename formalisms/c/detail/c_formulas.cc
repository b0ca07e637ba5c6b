#include <algorithm>
#include <bit>

#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>

#include "hone/core/linear.h"
#include "hone/core/simplifier.h"
#include "hone/formalisms/c/c_text.h"

namespace hone::c::detail {
namespace {

using TypeKind = ir::Type::Kind;
using Text = std::optional<std::string>;

/// Recursion is bounded by the fuel, which also keeps shared subterms from making the text explode.
class FormulaWriter {
 public:
  FormulaWriter(Context& ctx, const Lowered& lowered,
                const std::function<bool(const Lowered::Object&)>& in_scope)
      : ctx_(ctx) {
    std::map<std::uint32_t, std::size_t> arrays;
    for (std::size_t i = 0; i < lowered.cells.size(); ++i)
      arrays[lowered.cells[i].object] += ctx.sort(lowered.program.variables[i].term).is_array() ? 1 : 0;
    for (std::size_t i = 0; i < lowered.cells.size(); ++i) {
      const Lowered::Cell& cell = lowered.cells[i];
      const Lowered::Object& object = lowered.objects[cell.object];
      if (cell.part == Lowered::Cell::Part::Value && cell.type.kind != TypeKind::Pointer && object.declared &&
          !object.name.empty() && !object.is_hidden && !object.name.ends_with('"') &&
          arrays[cell.object] <= 1 && in_scope(object))
        names_.emplace(lowered.program.variables[i].term, Named{object.name + cell.path, cell.type});
    }
  }

  WrittenFormula write(Term whole) {
    constexpr int fuel_for_a_conjunct = 2000;
    std::vector<std::string> parts;
    for (const Term part : conjuncts(ctx_, simplify(ctx_, whole))) {
      fuel_ = fuel_for_a_conjunct;
      const Text text = formula(part, true);
      if (text && std::ranges::count(parts, *text) == 0) parts.push_back(*text);
    }
    return {parts.empty() ? "1" : absl::StrJoin(parts, " && "), whole_};
  }

 private:
  struct Named {
    std::string name;
    ir::Type type;
  };

  /// Something that the formula, or its negation, implies. Nothing stands for true.
  Text formula(Term term, bool holds) {
    const Op op = ctx_.op(term);
    if (ctx_.is_constant(term)) return term.is_true() == holds ? Text() : "0";
    if (--fuel_ > 0 && op == Op::Not) return formula(ctx_.argument(term, 0), !holds);
    if (fuel_ > 0 && (op == Op::And || op == Op::Or)) return junction(term, holds);
    Text text = fuel_ > 0 ? atom(term, holds) : Text();
    whole_ = whole_ && text;
    return text;
  }

  Text junction(Term term, bool holds) {
    const bool all = (ctx_.op(term) == Op::And) == holds;
    std::vector<std::string> parts;
    for (const Term part : ctx_.arguments(term)) {
      const Text text = formula(part, holds);
      if (text) parts.push_back(*text);
      if (!text && !all) return std::nullopt;
    }
    if (parts.size() < 2) return parts.empty() ? Text() : parts[0];
    return "(" + absl::StrJoin(parts, all ? " && " : " || ") + ")";
  }

  /// Exactly the formula, or nothing.
  Text exact(Term term) {
    const bool before = std::exchange(whole_, true);
    const Text text = formula(term, true);
    return std::exchange(whole_, before) ? text : std::nullopt;
  }

  Text atom(Term term, bool holds) {
    if (names_.contains(term)) return (holds ? "" : "!") + names_.at(term).name;
    const auto in = ctx_.arguments(term);
    const Op op = ctx_.op(term);
    if (in.size() != 2 || ctx_.is_quantifier(term)) return std::nullopt;
    if (const auto constraint = LinearConstraint::of(ctx_, op == Op::Eq || holds ? term : ctx_.negate(term)))
      return comparison(*constraint, holds);
    const std::map<Op, std::pair<const char*, const char*>> symbols{{Op::Eq, {" == ", " != "}},
                                                                    {Op::BvUle, {" <= ", " > "}},
                                                                    {Op::BvUlt, {" < ", " >= "}},
                                                                    {Op::BvSle, {" <= ", " > "}},
                                                                    {Op::BvSlt, {" < ", " >= "}}};
    if (!symbols.contains(op)) return std::nullopt;
    const bool signs =
        op == Op::BvSle || op == Op::BvSlt ||
        (op == Op::Eq && names_.contains(in[0]) && names_.at(in[0]).type.kind == TypeKind::Signed);
    const auto side = [&](Term operand) {
      return ctx_.sort(operand).is_bool() ? joined("(", exact(operand), ")") : bits(operand, signs);
    };
    return joined(side(in[0]), holds ? symbols.at(op).first : symbols.at(op).second, side(in[1]));
  }

  static Text joined(const Text& first, const Text& second, const Text& third) {
    return first && second && third ? Text(*first + *second + *third) : std::nullopt;
  }

  /// With the negative summands on the right.
  Text comparison(const LinearConstraint& constraint, bool holds) {
    LinearSum left;
    LinearSum right{{}, -constraint.sum.constant};
    for (const auto& [term, factor] : constraint.sum.coefficients)
      (factor > 0 ? left : right).add(term, factor.abs());
    const bool equation = constraint.kind == LinearConstraint::Kind::Equal;
    const char* const equality = holds ? " == " : " != ";
    if (left.coefficients.empty()) {
      left.constant = -std::exchange(right.constant, 0);
      return joined(sum(right, left.constant < 0), equation ? equality : " >= ", sum(left, false));
    }
    const bool strict = !equation && right.constant == -1 && !right.coefficients.empty();
    if (strict) right.constant = 0;
    const char* const inequality = strict ? " < " : " <= ";
    const bool mixed = right.constant < 0 || !right.coefficients.empty();
    return joined(sum(left, mixed), equation ? equality : inequality, sum(right, true));
  }

  /// `signed_result` says that it meets something that may be negative.
  Text sum(const LinearSum& summands, bool signed_result) {
    const auto constant = [](const Number& number) {
      return literal({TypeKind::Signed, 128}, Sort::integer(), number);
    };
    const bool computes = summands.coefficients.size() + (summands.constant == 0 ? 0 : 1) > 1;
    std::string text;
    for (const auto& [term, factor] : summands.coefficients) {
      const Text operand = number(term, computes || factor != 1, signed_result);
      if (!operand) return std::nullopt;
      absl::StrAppend(&text, text.empty() ? "" : " + ", factor == 1 ? "" : constant(factor) + " * ",
                      *operand);
    }
    if (text.empty()) return constant(summands.constant);
    return summands.constant == 0
               ? text
               : absl::StrCat(text, summands.constant < 0 ? " - " : " + ", constant(summands.constant.abs()));
  }

  Text number(Term term, bool widened, bool signed_result) {
    if (--fuel_ <= 0) return std::nullopt;
    const auto in = ctx_.arguments(term);
    const Term variable = ctx_.op(term) == Op::Select ? in[0] : term;
    if (names_.contains(variable)) {
      const auto& [name, type] = names_.at(variable);
      const bool cast = widened || (signed_result && type.kind == TypeKind::Unsigned && type.bits >= 32);
      const std::string start = !cast ? name : (type.bits > 32 ? "(__int128)" : "(long long)") + name;
      // The elements of an array of arrays or structs are counted as if it were flat.
      return variable == term ? start
                              : joined(start.substr(0, start.size() - name.size()) + "((" + type_name(type) +
                                           "*)&" + name + ")[",
                                       sum(LinearSum::of(ctx_, in[1]), false), "]");
    }
    if (ctx_.op(term) != Op::Mod || !ctx_.is_constant(in[1])) return std::nullopt;
    const std::string modulus = ctx_.value(in[1]).number().abs().to_string();
    return joined("(((", sum(LinearSum::of(ctx_, in[0]), true),
                  ") % " + modulus + " + " + modulus + ") % " + modulus + ")");
  }

  /// The value of a bit-vector, read as signed or not.
  Text bits(Term term, bool signs) {
    const Sort sort = ctx_.sort(term);
    const ir::Type type{signs ? TypeKind::Signed : TypeKind::Unsigned, sort.width()};
    if (--fuel_ <= 0 || !sort.is_bit_vector() || type.bits < 8 || type.bits > 64 ||
        !std::has_single_bit(type.bits))
      return std::nullopt;
    if (ctx_.is_constant(term)) return literal(type, sort, ctx_.value(term));
    const std::string cast = "(" + type_name(type) + ")";
    if (names_.contains(term)) return (names_.at(term).type == type ? "" : cast) + names_.at(term).name;
    const auto in = ctx_.arguments(term);
    const Op op = ctx_.op(term);
    if (op == Op::ZeroExtend || op == Op::SignExtend || (op == Op::Extract && ctx_.indices(term).second == 0))
      return joined(cast, "", bits(in[0], op == Op::SignExtend));
    const std::map<Op, const char*> symbols{{Op::BvAdd, " + "}, {Op::BvSub, " - "}, {Op::BvMul, " * "},
                                            {Op::BvAnd, " & "}, {Op::BvOr, " | "},  {Op::BvXor, " ^ "}};
    if (!symbols.contains(op)) return std::nullopt;
    return joined(joined(cast, "((unsigned long long)", bits(in[0], false)), symbols.at(op),
                  joined(bits(in[1], false), ")", ""));
  }

  Context& ctx_;
  std::map<Term, Named> names_;
  int fuel_ = 0;
  bool whole_ = true;
};

}  // namespace

WrittenFormula to_c(Context& ctx, const Lowered& lowered, Term formula,
                    const std::function<bool(const Lowered::Object&)>& in_scope) {
  return FormulaWriter(ctx, lowered, in_scope).write(formula);
}

}  // namespace hone::c::detail
