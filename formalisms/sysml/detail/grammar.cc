#include "hone/formalisms/sysml/detail/grammar.h"

#include <array>

#include <absl/strings/str_split.h>

namespace hone::sysml::detail::parsing {
namespace {

using hone::detail::Grouping;
using hone::detail::Lexicon;
using hone::detail::Rule;

// clang-format off
enum Level : std::uint8_t {
  Loosest, Coalescing, Implication, Disjunction, Exclusion, Conjunction, Equation, Classification, Order,
  Range, Sum, Product, Power, Unary, Suffix,
};
// clang-format on

struct Construct {
  Shape shape;
  Rule rule;
};

constexpr Rule e(std::string_view pattern, Level level = Loosest, Grouping grouping = Grouping::Left) {
  return {"expression", pattern, level, grouping};
}

constexpr auto kConstructs = std::to_array<Construct>({
    {Shape::Operand, e("$$operand")},
    {Shape::Boolean, e("true")},
    {Shape::Boolean, e("false")},
    {Shape::Number, e("$integer")},
    {Shape::String, e("$quoted")},
    {Shape::Infinity, e("*")},
    {Shape::Null, e("null")},
    {Shape::Null, e("( )")},
    {Shape::Parentheses, e("( $values")},

    {Shape::Operator, e("if $expression ? $expression else $expression")},
    {Shape::Operator, e("$expression ?? $expression", Coalescing)},
    {Shape::Operator, e("$expression implies $expression", Implication)},
    {Shape::Operator, e("$expression or $expression", Disjunction)},
    {Shape::Operator, e("$expression | $expression", Disjunction)},
    {Shape::Operator, e("$expression xor $expression", Exclusion)},
    {Shape::Operator, e("$expression and $expression", Conjunction)},
    {Shape::Operator, e("$expression & $expression", Conjunction)},
    {Shape::Operator, e("$expression == $expression", Equation)},
    {Shape::Operator, e("$expression != $expression", Equation)},
    {Shape::Operator, e("$expression === $expression", Equation)},
    {Shape::Operator, e("$expression !== $expression", Equation)},
    {Shape::Operator, e("$expression < $expression", Order)},
    {Shape::Operator, e("$expression <= $expression", Order)},
    {Shape::Operator, e("$expression > $expression", Order)},
    {Shape::Operator, e("$expression >= $expression", Order)},
    {Shape::Operator, e("$expression .. $expression", Range)},
    {Shape::Operator, e("$expression + $expression", Sum)},
    {Shape::Operator, e("$expression - $expression", Sum)},
    {Shape::Operator, e("$expression * $expression", Product)},
    {Shape::Operator, e("$expression / $expression", Product)},
    {Shape::Operator, e("$expression % $expression", Product)},
    {Shape::Operator, e("$expression ** $expression", Power, Grouping::Right)},
    {Shape::Operator, e("$expression ^ $expression", Power, Grouping::Right)},
    {Shape::Operator, e("+ $expression", Unary)},
    {Shape::Operator, e("- $expression", Unary)},
    {Shape::Operator, e("~ $expression", Unary)},
    {Shape::Operator, e("not $expression", Unary)},

    {Shape::Classify, e("$expression istype $$reference", Classification)},
    {Shape::Classify, e("$expression hastype $$reference", Classification)},
    {Shape::Classify, e("$expression as $$reference", Classification)},
    {Shape::Classify, e("$expression meta $$reference", Classification)},
    {Shape::Classify, e("$expression @ $$reference", Classification)},
    {Shape::Classify, e("$expression @@ $$reference", Classification)},
    {Shape::Classify, e("istype $$reference")},
    {Shape::Classify, e("hastype $$reference")},
    {Shape::Classify, e("as $$reference")},
    {Shape::Classify, e("meta $$reference")},
    {Shape::Classify, e("@ $$reference")},
    {Shape::Classify, e("@@ $$reference")},
    {Shape::Classify, e("all $$reference")},

    {Shape::Metadata, e("$expression . metadata", Suffix)},
    {Shape::Member, e("$expression . $$selector", Suffix)},
    {Shape::Select, e("$expression .? $$body", Suffix)},
    {Shape::Arrow, e("$expression -> $$chain $application", Suffix)},
    {Shape::Call, e("$expression ( )", Suffix)},
    {Shape::Call, e("$expression ( $arguments", Suffix)},
    {Shape::Index, e("$expression # ( $values", Suffix)},
    {Shape::Quantity, e("$expression [ $units", Suffix)},

    {Shape::Arguments, {"application", "( )"}},
    {Shape::Arguments, {"application", "( $arguments"}},
    {Shape::Operand, {"application", "$$selector"}},

    // A list ends with its bracket, since only that tells a last comma from any other.
    {Shape::Item, {"values", "$expression )"}},
    {Shape::Item, {"values", "$expression , )"}},
    {Shape::Item, {"values", "$expression , $values"}},
    {Shape::Item, {"units", "$expression ]"}},
    {Shape::Item, {"units", "$expression , ]"}},
    {Shape::Item, {"units", "$expression , $units"}},
    {Shape::Item, {"arguments", "$expression )"}},
    {Shape::Item, {"arguments", "$expression , $arguments"}},
    {Shape::NamedItem, {"arguments", "$expression = $expression )"}},
    {Shape::NamedItem, {"arguments", "$expression = $expression , $arguments"}},
});

// The patterns reserve their own words.
constexpr const char* kCommonWords =
    "{ } ; : :: :> :>> ::> := => $ "
    "package library standard import alias for public private protected filter dependency from to "
    "comment doc rep language locale about "
    "abstract derived in out inout end return default ordered nonunique "
    "by specializes subsets redefines references crosses binding succession flow first then of";

constexpr const char* kSysmlWords =
    "def defined ref constant variation variant individual snapshot timeslice event "
    "attribute enum occurrence item part port connection connect interface allocation allocate message bind "
    "action perform assign send accept via at after when while loop until fork join merge decide terminate "
    "state exhibit parallel entry do exit transition "
    "calc constraint assert assume require requirement concern frame satisfy subject actor stakeholder "
    "case analysis verification use include objective verify view viewpoint rendering render expose";

constexpr const char* kKermlWords =
    "namespace type classifier class datatype struct assoc behavior function predicate interaction metaclass "
    "feature step expr bool inv connector multiplicity member composite portion var const "
    "typed conjugates chains unions intersects differences disjoint inverse featured "
    "specialization subtype subclassifier typing subset redefinition conjugation conjugate disjoining "
    "inverting featuring";

Grammar grammar_with(const char* own_words) {
  Lexicon lexicon{.kerml_tokens = true};
  for (const char* words : {kCommonWords, own_words}) {
    for (const auto word : absl::StrSplit(words, ' ')) lexicon.fixed.emplace(word.data(), word.size());
  }
  std::vector<Rule> rules;
  for (const Construct& construct : kConstructs) rules.push_back(construct.rule);
  return {std::move(rules), std::move(lexicon)};
}

}  // namespace

const Grammar& grammar(Language language) {
  static const Grammar sysml = grammar_with(kSysmlWords);
  static const Grammar kerml = grammar_with(kKermlWords);
  return language == Language::SysML ? sysml : kerml;
}

Shape shape(const Syntax& phrase) { return kConstructs[phrase.rule].shape; }

}  // namespace hone::sysml::detail::parsing
