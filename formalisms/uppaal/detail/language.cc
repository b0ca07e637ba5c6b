#include "hone/formalisms/uppaal/detail/language.h"

#include <array>

namespace hone::detail::uppaal {
namespace {

using enum Grouping;

// clang-format off
enum Level : std::uint8_t {
  Loosest, Assigning, Choosing, Disjunction, Conjunction, BitOr, BitXor, BitAnd, Equation, Order, Extremum,
  Shift, Sum, Product, Power, Unary, Suffix,
};
// clang-format on

struct Construct {
  Shape shape;
  Rule rule;
};

constexpr Rule e(std::string_view pattern, Level level = Loosest, Grouping grouping = Left) {
  return {"expression", pattern, level, grouping};
}

constexpr auto kConstructs = std::to_array<Construct>({
    {Shape::Name, e("$name")},
    {Shape::Name, e("sum")},  // Models from before it was a quantifier use it as a name.
    {Shape::Number, e("$integer")},
    {Shape::Fraction, e("$integer . $integer")},
    {Shape::Truth, e("true")},
    {Shape::Truth, e("false")},
    {Shape::Deadlock, e("deadlock")},
    {Shape::Parentheses, e("( $expression )")},
    {Shape::Quantifier, e("forall ( $name : $type ) $expression")},
    {Shape::Quantifier, e("exists ( $name : $type ) $expression")},
    {Shape::Quantifier, e("sum ( $name : $type ) $expression")},

    {Shape::Assignment, e("$expression = $expression", Assigning, Right)},
    {Shape::Assignment, e("$expression := $expression", Assigning, Right)},
    {Shape::Assignment, e("$expression += $expression", Assigning, Right)},
    {Shape::Assignment, e("$expression -= $expression", Assigning, Right)},
    {Shape::Assignment, e("$expression *= $expression", Assigning, Right)},
    {Shape::Assignment, e("$expression /= $expression", Assigning, Right)},
    {Shape::Assignment, e("$expression %= $expression", Assigning, Right)},
    {Shape::Assignment, e("$expression &= $expression", Assigning, Right)},
    {Shape::Assignment, e("$expression |= $expression", Assigning, Right)},
    {Shape::Assignment, e("$expression ^= $expression", Assigning, Right)},
    {Shape::Assignment, e("$expression <<= $expression", Assigning, Right)},
    {Shape::Assignment, e("$expression >>= $expression", Assigning, Right)},
    {Shape::Conditional, e("$expression ? $expression : $expression", Choosing, Right)},

    {Shape::Or, e("$expression || $expression", Disjunction, Flat)},
    {Shape::Or, e("$expression or $expression", Disjunction, Flat)},
    {Shape::Xor, e("$expression xor $expression", Disjunction)},
    {Shape::Imply, e("$expression imply $expression", Disjunction)},
    {Shape::And, e("$expression && $expression", Conjunction, Flat)},
    {Shape::And, e("$expression and $expression", Conjunction, Flat)},
    {Shape::Arithmetic, e("$expression | $expression", BitOr, Flat)},
    {Shape::Arithmetic, e("$expression ^ $expression", BitXor, Flat)},
    {Shape::Arithmetic, e("$expression & $expression", BitAnd, Flat)},
    {Shape::Comparison, e("$expression == $expression", Equation)},
    {Shape::Comparison, e("$expression != $expression", Equation)},
    {Shape::Comparison, e("$expression < $expression", Order)},
    {Shape::Comparison, e("$expression <= $expression", Order)},
    {Shape::Comparison, e("$expression > $expression", Order)},
    {Shape::Comparison, e("$expression =< $expression", Order)},
    {Shape::Comparison, e("$expression => $expression", Order)},
    {Shape::Comparison, e("$expression >= $expression", Order)},
    {Shape::Arithmetic, e("$expression <? $expression", Extremum, Flat)},
    {Shape::Arithmetic, e("$expression >? $expression", Extremum, Flat)},
    {Shape::Arithmetic, e("$expression << $expression", Shift)},
    {Shape::Arithmetic, e("$expression >> $expression", Shift)},
    {Shape::Arithmetic, e("$expression + $expression", Sum, Flat)},
    {Shape::Arithmetic, e("$expression - $expression", Sum, Flat)},
    {Shape::Arithmetic, e("$expression * $expression", Product, Flat)},
    {Shape::Arithmetic, e("$expression / $expression", Product)},
    {Shape::Arithmetic, e("$expression % $expression", Product)},
    {Shape::Arithmetic, e("$expression ** $expression", Power)},

    {Shape::Not, e("! $expression", Unary)},
    {Shape::Not, e("not $expression", Unary)},
    {Shape::Sign, e("- $expression", Unary)},
    {Shape::Sign, e("+ $expression", Unary)},
    {Shape::Sign, e("~ $expression", Unary)},
    {Shape::Prefix, e("++ $expression", Unary)},
    {Shape::Prefix, e("-- $expression", Unary)},
    {Shape::Postfix, e("$expression ++", Suffix)},
    {Shape::Postfix, e("$expression --", Suffix)},
    {Shape::Rate, e("$expression '", Suffix)},
    {Shape::Index, e("$expression [ $expression ]", Suffix)},
    {Shape::Member, e("$expression . $name", Suffix)},
    {Shape::Member, e("$expression . sum", Suffix)},
    {Shape::Call, e("$expression ( )", Suffix)},
    {Shape::Call, e("$expression ( $argument )", Suffix)},
    {Shape::Item, {"argument", "$expression"}},
    {Shape::List, {"argument", "$argument , $argument", 0, Flat}},

    {Shape::Parentheses, {"initialiser", "$expression"}},
    {Shape::Braces, {"initialiser", "{ $element }"}},
    {Shape::Item, {"element", "$initialiser"}},
    {Shape::NamedItem, {"element", "$initialiser : $initialiser"}},
    {Shape::List, {"element", "$element , $element", 0, Flat}},

    // No expression, since the `?` of a receiver would start a conditional.
    {Shape::Name, {"channel", "$name"}},
    {Shape::Index, {"channel", "$channel [ $expression ]"}},
    {Shape::Member, {"channel", "$channel . $name"}},

    {Shape::Name, {"type", "$name"}},
    {Shape::IntType, {"type", "int"}},
    {Shape::RangeType, {"type", "int [ $expression , $expression ]"}},
    {Shape::ScalarType, {"type", "scalar [ $expression ]"}},
    {Shape::BoolType, {"type", "bool"}},
    {Shape::ClockType, {"type", "clock"}},
    {Shape::ChannelType, {"type", "chan"}},
    {Shape::VoidType, {"type", "void"}},
});

}  // namespace

namespace {

Grammar grammar_with(std::vector<std::string_view> fixed) {
  std::vector<Rule> rules;
  for (const Construct& construct : kConstructs) rules.push_back(construct.rule);
  fixed.insert(fixed.end(), {"->", ";", "const", "urgent", "broadcast", "meta", "struct", "typedef", "if",
                             "else", "for", "while", "do", "return"});
  return Grammar(std::move(rules), {.fixed = {fixed.begin(), fixed.end()},
                                    .name_characters = "$#",
                                    .joins_lines = true,
                                    .has_exponents = true});
}

}  // namespace

const Grammar& grammar() {
  static const Grammar instance = grammar_with({});
  return instance;
}

const Grammar& query_grammar() {
  static const Grammar instance = grammar_with({"-->"});
  return instance;
}

Shape shape(const Syntax& phrase) {
  const Shape own = kConstructs.at(phrase.rule).shape;
  return own == Shape::Number && phrase.start.text.find_first_of("eE") != std::string_view::npos
             ? Shape::Fraction
             : own;
}

std::vector<const Syntax*> items(const Syntax& phrase) {
  if (phrase.children.size() == 1) return {};
  const Syntax& list = *phrase.children.back();
  if (shape(list) == Shape::Item) return list.children;
  std::vector<const Syntax*> result;
  for (const Syntax* item : list.children) result.push_back(item->children[0]);
  return result;
}

void for_each_phrase(const Syntax& root, absl::FunctionRef<void(const Syntax&)> visit) {
  for (std::vector<const Syntax*> open{&root}; !open.empty();) {
    const Syntax& next = *open.back();
    open.pop_back();
    visit(next);
    open.insert(open.end(), next.children.begin(), next.children.end());
  }
}

bool is_update(const Syntax& phrase) {
  const Shape kind = shape(phrase);
  return kind == Shape::Assignment || kind == Shape::Prefix || kind == Shape::Postfix;
}

void unsupported(const Token& at, std::string_view feature) { throw Unsupported(feature, at.position()); }

Nesting::Nesting(int& depth, const Token& at) : depth_(&depth) {
  if (depth == kMaxNesting) unsupported(at, "nesting more than " + std::to_string(kMaxNesting) + " deep");
  ++depth;
}

}  // namespace hone::detail::uppaal
