#include <algorithm>
#include <array>
#include <bit>
#include <charconv>

#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>

#include "hone/core/detail/layout.h"
#include "hone/core/print.h"

namespace hone {
namespace {

using detail::Layout;

enum Level : std::uint8_t { Loosest, Disjunction, Conjunction, Negation, Comparison, Sum, Product, Tightest };

struct Infix {
  Op op;
  Level level;
  const char* spelling;
  const char* opposite = nullptr;
};

constexpr auto kInfix = std::to_array<Infix>({
    {Op::Or, Disjunction, " or "},
    {Op::And, Conjunction, " and "},
    {Op::Xor, Comparison, " xor "},
    {Op::Eq, Comparison, " = ", " /= "},
    {Op::Le, Comparison, " <= ", " > "},
    {Op::Lt, Comparison, " < ", " >= "},
    {Op::BvUle, Comparison, " bvule ", " bvugt "},
    {Op::BvUlt, Comparison, " bvult ", " bvuge "},
    {Op::BvSle, Comparison, " bvsle ", " bvsgt "},
    {Op::BvSlt, Comparison, " bvslt ", " bvsge "},
    {Op::Add, Sum, " + "},
    {Op::Sub, Sum, " - "},
    {Op::Mul, Product, " * "},
    {Op::IntDiv, Product, " div "},
    {Op::Mod, Product, " mod "},
    {Op::RealDiv, Product, " / "},
});

/// Operators that have no infix form print as calls, under their name in the operator table.
class TextLayout {
 public:
  explicit TextLayout(const Context& ctx) : ctx_(ctx) {}

  Layout operator()(Term term) {
    pieces_.clear();
    const auto arguments = ctx_.arguments(term);
    if (ctx_.is_constant(term)) return {to_text(ctx_.sort(term), ctx_.value(term))};
    if (arguments.empty()) return {ctx_.name(term)};
    if (ctx_.is_quantifier(term)) return {quantified(term)};
    if (const Infix* row = infix(term)) {
      chain(*row, term);
    } else if (ctx_.op(term) == Op::Not || ctx_.op(term) == Op::Neg) {
      put(ctx_.op(term) == Op::Not ? "not " : "-", arguments[0], Tightest);
    } else if (ctx_.op(term) == Op::Ite) {
      put("if ", arguments[0], Disjunction);
      put(" then ", arguments[1], Disjunction);
      put(" else ", arguments[2], Loosest);
    } else if (ctx_.op(term) == Op::Select || ctx_.op(term) == Op::Store) {
      put("", arguments[0], Tightest);
      put("[", arguments[1], Loosest);
      if (arguments.size() > 2) put(" <- ", arguments[2], Loosest);
      pieces_.emplace_back("]");
    } else {
      call(term);
    }
    return pieces_;
  }

 private:
  /// The row of `term`, or of the comparison that it negates.
  const Infix* infix(Term term) const {
    const bool negated = ctx_.op(term) == Op::Not;
    const auto* row = std::ranges::find(kInfix, ctx_.op(negated ? ctx_.argument(term, 0) : term), &Infix::op);
    return row == kInfix.end() || (negated && row->opposite == nullptr) ? nullptr : row;
  }

  Level level(Term term) const {
    if (const Infix* row = infix(term)) return row->level;
    if (ctx_.op(term) == Op::Ite || ctx_.is_quantifier(term)) return Loosest;
    if (ctx_.is_constant(term) && !ctx_.value(term).number().is_integer()) return Product;
    return ctx_.op(term) == Op::Not ? Negation : Tightest;
  }

  void put(std::string before, Term term, int least_level) {
    const bool wrap = level(term) < least_level;
    pieces_.insert(pieces_.end(), {wrap ? before + "(" : std::move(before), term, wrap ? ")" : ""});
  }

  bool is_negative(Term term) const { return ctx_.is_constant(term) && ctx_.value(term).number() < 0; }

  void chain(const Infix& row, Term term) {
    const bool negated = ctx_.op(term) == Op::Not;
    const auto arguments = ctx_.arguments(negated ? ctx_.argument(term, 0) : term);
    // `a or b and c` is legal, but easier to read with parentheses.
    const int inner = row.level == Disjunction ? Negation : row.level + 1;
    put("", arguments[0], row.level >= Sum ? row.level : inner);
    for (const Term argument : arguments.subspan(1)) {
      if (row.op != Op::Add || !subtract(argument))
        put(negated ? row.opposite : row.spelling, argument, inner);
    }
  }

  /// Prints a negative summand as a subtraction.
  bool subtract(Term summand) {
    const auto magnitude = [&](Term constant) { return ctx_.value(constant).number().abs().to_string(); };
    const auto parts = ctx_.arguments(summand);
    if (is_negative(summand)) {
      pieces_.emplace_back(" - " + magnitude(summand));
    } else if (ctx_.op(summand) == Op::Neg) {
      put(" - ", parts[0], Product);
    } else if (ctx_.op(summand) == Op::Mul && parts.size() == 2 && is_negative(parts[0])) {
      put(" - " + magnitude(parts[0]) + " * ", parts[1], Tightest);
    } else {
      return false;
    }
    return true;
  }

  std::string function_name(Term term) const {
    const OperatorInfo& row = info(ctx_.op(term));
    const Indices indices = ctx_.indices(term);
    const Sort operand = ctx_.sort(ctx_.argument(term, 0));
    switch (row.op) {
      case Op::Construct: return ctx_.sort(term).constructors()[indices.first].name;
      case Op::Field: return operand.constructors()[indices.first].selectors[indices.second].name;
      case Op::Is: return "is_" + operand.constructors()[indices.first].name;
      case Op::Measure: return std::string(measure_name(static_cast<Measure>(indices.first)));
      default: break;
    }
    std::string name(row.name);
    if (row.index_count == 1) absl::StrAppend(&name, "[", indices.first, "]");
    if (row.index_count == 2) absl::StrAppend(&name, "[", indices.first, ",", indices.second, "]");
    return row.rounds ? name + "[" + std::string(rounding_name(indices.rounding)) + "]" : name;
  }

  void call(Term term) {
    std::string before = function_name(term) + "(";
    for (const Term argument : ctx_.arguments(term)) put(std::exchange(before, ", "), argument, Loosest);
    pieces_.emplace_back(")");
  }

  std::string quantified(Term term) const {
    const auto arguments = ctx_.arguments(term);
    std::vector<std::string> binders;
    for (const Term bound : arguments.first(arguments.size() - 1))
      binders.push_back(ctx_.name(bound) + " : " + ctx_.sort(bound).to_string());
    return std::string(info(ctx_.op(term)).name) + " (" + absl::StrJoin(binders, ", ") + ") (" +
           to_text(ctx_, arguments.back()) + ")";
  }

  const Context& ctx_;
  Layout pieces_;
};

std::string float_text(Sort sort, const Float& value) {
  if (value.is_nan()) return "NaN";
  if (value.is_infinite()) return value.is_negative() ? "-inf" : "+inf";
  const Sort binary64 = Sort::floating(11, 53);
  if (sort.exponent_bits() > binary64.exponent_bits() ||
      sort.significand_bits() > binary64.significand_bits()) {
    return to_smtlib(sort, value.bits());
  }
  const Number bits = value.abs().convert(binary64, Rounding::NearestEven).bits();
  std::array<char, 32> digits{};
  const auto written =
      std::to_chars(digits.begin(), digits.end(), std::bit_cast<double>(bits.to_int64().value_or(0)));
  return (value.is_negative() ? "-" : "") + std::string(digits.begin(), written.ptr);
}

std::string construction_text(const Constructor& constructor, std::span<const Value> fields) {
  std::string text = constructor.name;
  for (std::size_t i = 0; i < fields.size(); ++i)
    absl::StrAppend(&text, i == 0 ? "(" : ", ", to_text(constructor.selectors[i].sort, fields[i]));
  return fields.empty() ? text : text + ")";
}

std::string relation_text(const Context& ctx, const Relation& relation) {
  std::vector<std::string> locals;
  for (const Term local : relation.locals()) locals.push_back(ctx.name(local));
  std::vector<std::string> updates;
  for (const Update& update : relation.updates())
    updates.push_back(ctx.name(update.variable) + " := " + to_text(ctx, update.value));
  std::vector<std::string> parts;
  if (!locals.empty()) parts.push_back("havoc " + absl::StrJoin(locals, ", "));
  if (!relation.guard().is_true()) parts.push_back("assume " + to_text(ctx, relation.guard()));
  if (!updates.empty()) parts.push_back(absl::StrJoin(updates, ", "));
  return parts.empty() ? "skip" : absl::StrJoin(parts, "; ");
}

}  // namespace

std::string to_text(Sort sort, const Value& value) {
  switch (sort.kind()) {
    case Sort::Kind::Bool: return value.is_true() ? "true" : "false";
    case Sort::Kind::Int:
    case Sort::Kind::Real: return value.number().to_string();
    case Sort::Kind::BitVector: return absl::StrCat(sort.width(), "'d", value.number().to_string());
    case Sort::Kind::Float: return float_text(sort, Float(sort, value.number()));
    case Sort::Kind::Enum: return sort.literals()[value.number().to_int64().value_or(0)];
    case Sort::Kind::Datatype:
      return construction_text(sort.constructors()[value.constructor()], value.fields());
    case Sort::Kind::Array: break;
  }
  std::string text = "[";
  for (const auto& [index, element] : value.entries()) {
    absl::StrAppend(&text, to_text(sort.index(), index), " <- ", to_text(sort.element(), element), ", ");
  }
  return text + "default <- " + to_text(sort.element(), value.fill()) + "]";
}

std::string to_text(const Context& ctx, Term term) {
  TextLayout layout(ctx);
  auto [definitions, text] = detail::print_shared(ctx, term, "$", [&](Term next) { return layout(next); });
  const char* separator = " where ";
  for (const auto& [name, definition] : definitions)
    absl::StrAppend(&text, std::exchange(separator, ", "), name, " is ", definition);
  return text;
}

std::string to_text(const Context& ctx, const Stmt& statement) {
  const auto joined = [&](const std::vector<Stmt>& parts, const char* separator) {
    return absl::StrJoin(parts, separator,
                         [&](std::string* out, const Stmt& part) { *out += to_text(ctx, part); });
  };
  return statement.visit(Overloaded{
      [&](const Stmt::Assign& assign) {
        return ctx.name(assign.variable) + " := " + to_text(ctx, assign.value);
      },
      [&](const Stmt::Assume& assume) { return "assume " + to_text(ctx, assume.condition); },
      [&](const Stmt::Havoc& havoc) { return "havoc " + ctx.name(havoc.variable); },
      [&](const Stmt::Sequence& sequence) {
        return sequence.parts.empty() ? "skip" : joined(sequence.parts, "; ");
      },
      [&](const Stmt::Choice& choice) {
        return choice.branches.empty() ? "assume false"
                                       : "choice { " + joined(choice.branches, " } or { ") + " }";
      },
      [&](const Stmt::If& branch) {
        return "if " + to_text(ctx, branch.condition) + " { " +
               joined({branch.then, branch.otherwise}, " } else { ") + " }";
      },
      [&](const Stmt::Loop& loop) {
        return absl::StrCat("for ", ctx.name(loop.counter), " from ", loop.from, " to ", loop.to, " { ",
                            to_text(ctx, loop.body), " }");
      },
      [&](const Stmt::While& loop) {
        return absl::StrCat("while ", to_text(ctx, loop.condition), " { ", to_text(ctx, loop.body), " }");
      },
      [&](const Relation& relation) { return relation_text(ctx, relation); }});
}

}  // namespace hone
