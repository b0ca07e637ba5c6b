#include <algorithm>

#include <absl/cleanup/cleanup.h>

#include "hone/formalisms/sysml/detail/elaborator.h"

namespace hone::sysml::detail {
namespace {

using DatumKind = Datum::Kind;

bool is_one_of(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::count(words, word) > 0;
}

Datum negated(Context& ctx, Datum truth) {
  truth.term = ctx.negate(truth.term);
  return truth;
}

Datum range(Algebra& algebra, const Datum& from, const Datum& to, const Span& at) {
  const std::optional<Number> first = algebra.known(from);
  const std::optional<Number> last = algebra.known(to);
  if (!first || !last || *last - *first > kMostItems)
    throw Gap(at, "a range needs fixed ends, at most 10000 apart");
  Datum numbers;
  for (Number i = first->ceil(); i <= *last; i += 1)
    numbers.items.push_back(Datum::number(algebra.constant(i)));
  return numbers;
}

const std::string* text_in(const Datum& datum) {
  if (datum.options.size() != 1 || !datum.fault.is_false()) return nullptr;
  const std::optional<std::string>& text = datum.options[0].instance->text;
  return text ? &*text : nullptr;
}

/// Throws `Gap` where the model leaves it open.
bool is_classified(Names& names, const Instance& one, const Element& type, const Expression& test) {
  if (one.is_text()) return false;
  const Elements& lineage = one.shape->lineage;
  const auto direct = std::ranges::find_if(
      lineage, [](const Element* at) { return at->kind == Element::Kind::Definition && !at->is_variation; });
  const bool is_exact = test.text == "hastype";
  const bool fits = is_exact ? direct != lineage.end() && *direct == &type : one.shape->has(&type);
  const bool may_be_more_special = !fits && direct != lineage.end() && names.conforms(type, **direct);
  const bool is_never_exact = is_exact && fits && type.is_abstract;
  const auto is_second_type = [&](const Element* at) {
    return at->kind == Element::Kind::Definition && !at->is_variation && !names.conforms(**direct, *at);
  };
  const bool is_one_of_several =
      is_exact && one.shape->has(&type) && std::ranges::any_of(lineage, is_second_type);
  if (one.identity == nullptr && (is_one_of_several || may_be_more_special || is_never_exact ||
                                  (one.is_arbitrary && (is_exact || !fits))))
    throw Gap(test.span,
              "the model leaves open whether '" + path_text(one.path) + "' is a " + as_name(name_of(type)));
  return fits;
}

}  // namespace

/// The second operand counts only where the first leaves the result open.
Datum Elaborator::logic(const Expression& expression, const Frame& frame) {
  Context& ctx = algebra_.ctx();
  const std::string& word = expression.text;
  const Datum first = evaluate(DatumKind::Boolean, *expression.operands[0], frame);
  if (expression.operands.size() == 1) return negated(ctx, first);
  const auto operand = [&](std::size_t i, Term when) {
    const Term outer = std::exchange(reached_, ctx.all({reached_, when}));
    const absl::Cleanup restore = [&] { reached_ = outer; };
    return evaluate(*expression.operands[i], frame);
  };
  if (word == "if") {
    const Term otherwise = ctx.negate(first.term);
    Datum chosen = first_of({{first.term, [&] { return operand(1, first.term); }},
                             {otherwise, [&] { return operand(2, otherwise); }}},
                            expression.span);
    chosen.fault = ctx.any({first.fault, chosen.fault});
    return chosen;
  }
  const bool is_or = word == "or" || word == "|";
  Term needed = is_or ? ctx.negate(first.term) : first.term;
  if (word == "xor") needed = kTrue;
  Datum second = Datum::boolean(kTrue);
  try {
    if (!needed.is_false())
      second = algebra_.expect(DatumKind::Boolean, operand(1, needed), expression.operands[1]->span);
  } catch (const Gap& gap) {
    if (needed.is_true()) throw;
    second.fault = algebra_.fault_of(gap);
  }
  const Term fault = ctx.any({first.fault, ctx.all({needed, second.fault})});
  if (word == "xor") return Datum::boolean(algebra_.make(Op::Xor, {first.term, second.term}), fault);
  if (word == "implies") return Datum::boolean(ctx.implies(first.term, second.term), fault);
  return Datum::boolean(is_or ? ctx.any({first.term, second.term}) : ctx.all({first.term, second.term}),
                        fault);
}

Datum Elaborator::numeric(const Expression& expression, const Frame& frame) {
  const std::string& sign = expression.text;
  const Span& at = expression.span;
  const Datum left = evaluate(*expression.operands[0], frame);
  const auto number = [&](const Datum& datum, std::size_t i) {
    return algebra_.expect(DatumKind::Number, datum, expression.operands[i]->span);
  };
  if (expression.operands.size() == 1)
    return sign == "-" ? algebra_.negative(number(left, 0)) : number(left, 0);
  const Datum right = evaluate(*expression.operands[1], frame);
  if (sign == "+" && text_in(left) != nullptr && text_in(right) != nullptr)
    return string(*text_in(left) + *text_in(right));
  const Datum a = number(left, 0);
  const Datum b = number(right, 1);
  if (sign == "+" || sign == "-") return algebra_.sum({a, sign == "-" ? algebra_.negative(b) : b}, at);
  if (sign == "*") return algebra_.times(a, b);
  if (sign == "/") return algebra_.divide(a, b, at);
  if (sign == "%") return algebra_.remainder(a, b, at);
  if (sign == "**" || sign == "^") return algebra_.power(a, b, at);
  if (sign == "..") return range(algebra_, a, b, at);
  const Op op = sign.size() == 1 ? Op::Lt : Op::Le;
  return sign[0] == '<' ? algebra_.compare(op, a, b, at) : algebra_.compare(op, b, a, at);
}

Datum Elaborator::operation(const Expression& expression, const Frame& frame) {
  const std::string& sign = expression.text;
  const Span& at = expression.span;
  if (is_one_of(sign, {"not", "and", "&", "or", "|", "xor", "implies", "if"}))
    return logic(expression, frame);
  if (is_one_of(sign, {"+", "-", "*", "/", "%", "**", "^", "..", "<", "<=", ">", ">="}))
    return numeric(expression, frame);
  if (expression.operands.size() != 2) throw Gap(at, "'" + sign + "' has no meaning here");
  const Datum left = evaluate(*expression.operands[0], frame);
  const Expression& right = *expression.operands[1];
  if (sign == "#") return algebra_.item_at(left, evaluate(DatumKind::Number, right, frame), at);
  if (sign == "??") {
    const Term is_null = algebra_.is(algebra_.size(left).term, 0);
    Datum chosen = is_null.is_false() ? left : algebra_.choose(is_null, evaluate(right, frame), left, at);
    chosen.fault = algebra_.any({left.fault, chosen.fault});
    return chosen;
  }
  const Datum same = algebra_.equal(left, evaluate(right, frame), at);
  return sign[0] == '!' ? negated(algebra_.ctx(), same) : same;
}

Datum Elaborator::classify(const Expression& expression, const Frame& frame) {
  const std::string& word = expression.text;
  if (expression.operands.empty() || !is_one_of(word, {"istype", "hastype", "as"}))
    throw Gap(expression.span, "'" + word + "' has no meaning here");
  Datum operand = evaluate(*expression.operands[0], frame);
  const Target type = names_.resolve(expression.name, frame.scope);
  if (word == "as" && type.builtin == "Real" && operand.kind == DatumKind::Number) return operand;
  if (type.element == nullptr) throw Gap(expression.span, "only parts and literals are classified here");
  Datum kept = algebra_.sequence({operand});
  std::vector<Term> conforming;
  for (Datum& item : kept.items) {
    std::vector<Term> cases;
    for (const auto& [when, instance] : algebra_.expect(DatumKind::Object, item, expression.span).options) {
      if (is_classified(names_, *instance, *type.element, expression)) cases.push_back(when);
    }
    conforming.push_back(algebra_.ctx().implies(item.present, algebra_.ctx().any(cases)));
    item.present = algebra_.all({item.present, algebra_.ctx().any(cases)});
  }
  if (word != "as") return Datum::boolean(algebra_.ctx().all(conforming), operand.fault);
  return algebra_.ctx().all(conforming).is_true() ? operand : algebra_.sequence({kept});
}

}  // namespace hone::sysml::detail
