#include <map>
#include <set>
#include <stdexcept>

#include "hone/core/walk.h"
#include "hone/formalisms/detail/messages.h"
#include "hone/formalisms/detail/term_factory.h"
#include "hone/formalisms/expression.h"
#include "hone/formalisms/temporal.h"
#include "hone/formalisms/text/detail/parser.h"

namespace hone {
namespace detail {
namespace {

using TemporalKind = Temporal::Kind;
enum Level : std::uint8_t {
  Loosest,
  Iff,
  Imply,
  Disjunction,
  Conjunction,
  Binary,
  Unary,
  Comparison,
  Sum,
  Product,
  Sign,
  Postfix
};

const Grammar& grammar() {
  static const Grammar rules = [] {
    std::vector<Rule> all;
    const auto add = [&](Level level, Grouping grouping, std::initializer_list<std::string_view> patterns) {
      for (const std::string_view pattern : patterns) all.push_back({"formula", pattern, level, grouping});
    };
    add(Loosest, Grouping::Left, {"$name", "$integer", "true", "false", "( $formula )"});
    add(Iff, Grouping::Right, {"$formula <-> $formula"});
    add(Imply, Grouping::Right, {"$formula -> $formula", "$formula => $formula"});
    add(Disjunction, Grouping::Flat, {"$formula or $formula", "$formula || $formula", "$formula | $formula"});
    add(Conjunction, Grouping::Flat,
        {"$formula and $formula", "$formula && $formula", "$formula & $formula"});
    add(Binary, Grouping::Right, {"$formula U $formula", "$formula R $formula", "$formula W $formula"});
    add(Unary, Grouping::Left,
        {"not $formula", "! $formula", "G $formula", "F $formula", "X $formula", "GF $formula", "FG $formula",
         "AG $formula", "AF $formula", "AX $formula", "EG $formula", "EF $formula", "EX $formula"});
    add(Comparison, Grouping::None,
        {"$formula = $formula", "$formula == $formula", "$formula != $formula", "$formula /= $formula",
         "$formula < $formula", "$formula <= $formula", "$formula > $formula", "$formula >= $formula"});
    add(Sum, Grouping::Left, {"$formula + $formula", "$formula - $formula"});
    add(Product, Grouping::Left,
        {"$formula * $formula", "$formula / $formula", "$formula % $formula", "$formula mod $formula"});
    add(Sign, Grouping::Left, {"- $formula"});
    add(Postfix, Grouping::Left, {"$formula [ $formula ]"});
    return Grammar(std::move(all), {.name_characters = "$.#", .kerml_tokens = true});
  }();
  return rules;
}

class Elaboration {
 public:
  /// The text that is read stops at the offset `end` of its source.
  Elaboration(Context& ctx, std::span<const Variable> variables, Logic logic, std::size_t end)
      : ctx_(ctx), terms_(ctx), logic_(logic), end_(end) {
    for (const Variable& variable : variables) {
      // A local of a block is out of scope.
      if (variable.role != Variable::Role::Temporary)
        variables_.emplace(ctx.name(variable.term), variable.term);
      Sort sort = ctx.sort(variable.term);
      for (; sort.is_array(); sort = sort.element()) add_literals(sort.index());
      add_literals(sort);
    }
  }

  Temporal formula(const Syntax& syntax) {
    const Depth deeper(depth_, syntax);
    const std::string_view sign = sign_of(syntax);
    const auto operand = [&](std::size_t i) { return formula(*syntax.children[i]); };
    if (sign == "(") return operand(0);
    if (sign == "not" || sign == "!") return negation(operand(0));
    if (sign == "->" || sign == "=>") return junction(TemporalKind::Or, negation(operand(0)), operand(1));
    if (sign == "<->") return equivalence(operand(0), operand(1));
    if (const int level = grammar().rule(syntax.rule).level; level == Conjunction || level == Disjunction) {
      Temporal all = operand(0);
      for (std::size_t i = 1; i < syntax.children.size(); ++i)
        all =
            junction(level == Conjunction ? TemporalKind::And : TemporalKind::Or, std::move(all), operand(i));
      return all;
    }
    if (is_quantifier(syntax))
      return quantified(syntax.children[0]->start.text[0], binary(*syntax.children[1]));
    if (!sign.empty() && absl::ascii_isupper(sign[0])) return temporal(syntax);
    const Term atom = term(syntax, std::nullopt);
    if (!ctx_.sort(atom).is_bool())
      throw syntax.start.error("expected a condition, but this is " + ctx_.sort(atom).to_string());
    return {.atom = atom};
  }

  Term expression(const Syntax& syntax, std::optional<Sort> sort) {
    const Term read = term(syntax, sort);
    if (!sort) return read;
    if (sort->is_real()) refuse_whole_division(syntax.start, read);
    const Term result = terms_.promote(read, *sort);
    if (ctx_.sort(result) != *sort)
      throw syntax.start.error("expected " + sort->to_string() + ", but this is " +
                               ctx_.sort(read).to_string());
    return result;
  }

 private:
  /// Both the elaboration and the later walks over a formula recurse.
  class Depth {
   public:
    Depth(int& depth, const Syntax& syntax) : depth_(depth) {
      if (++depth > 200) throw syntax.start.error("a formula nests at most 200 deep");
    }
    ~Depth() { --depth_; }
    Depth(const Depth&) = delete;
    Depth& operator=(const Depth&) = delete;

   private:
    int& depth_;
  };

  static std::string_view sign_of(const Syntax& syntax) {
    return syntax.children.empty() ? "" : syntax.sign.text;
  }

  void add_literals(Sort sort) {
    for (std::int64_t i = 0; sort.is_enum() && i < std::ssize(sort.literals()); ++i) {
      for (const std::string& name : {sort.literals()[i], sort.enum_name() + "." + sort.literals()[i]})
        literals_[name].insert(ctx_.constant(sort, i));
    }
  }

  Temporal negation(Temporal of) {
    return of.kind == TemporalKind::Atom ? Temporal{.atom = ctx_.negate(of.atom)}
                                         : Temporal{TemporalKind::Not, {std::move(of)}};
  }

  Temporal junction(TemporalKind kind, Temporal a, Temporal b) {
    if (a.kind == TemporalKind::Atom && b.kind == TemporalKind::Atom)
      return {.atom = kind == TemporalKind::And ? ctx_.all({a.atom, b.atom}) : ctx_.any({a.atom, b.atom})};
    return made(kind, std::move(a), std::move(b));
  }

  Temporal equivalence(const Temporal& a, const Temporal& b) {
    return junction(TemporalKind::Or, junction(TemporalKind::And, copy(a), copy(b)),
                    junction(TemporalKind::And, negation(a), negation(b)));
  }

  /// Some operators need an operand twice, which nesting could make exponential.
  Temporal made(TemporalKind kind, Temporal a, Temporal b) {
    if (constexpr int most = 2000; ++size_ > most)
      throw InputError("the formula", "it has more than 2000 temporal parts");
    Temporal whole{kind};
    whole.operands.push_back(std::move(a));
    whole.operands.push_back(std::move(b));
    return whole;
  }
  Temporal copy(const Temporal& of) {
    if (of.operands.size() == 2) return made(of.kind, copy(of.operands[0]), copy(of.operands[1]));
    return of.operands.empty() ? of : Temporal{of.kind, {copy(of.operands[0])}};
  }

  bool is_quantifier(const Syntax& syntax) const {
    return logic_ == Logic::Ctl && sign_of(syntax) == "[" &&
           grammar().rule(syntax.children[1]->rule).level == Binary && syntax.children[0]->children.empty() &&
           (syntax.start.text == "A" || syntax.start.text == "E");
  }
  static Temporal quantified(char quantifier, Temporal path) {
    return {quantifier == 'A' ? TemporalKind::All : TemporalKind::Exists, {std::move(path)}};
  }

  Temporal binary(const Syntax& syntax) {
    const Temporal left = formula(*syntax.children[0]);
    const Temporal right = formula(*syntax.children[1]);
    if (syntax.sign.text == "U") return made(TemporalKind::Until, left, right);
    if (syntax.sign.text == "R") return negation(made(TemporalKind::Until, negation(left), negation(right)));
    return negation(
        made(TemporalKind::Until, negation(copy(right)), negation(junction(TemporalKind::Or, left, right))));
  }

  Temporal temporal(const Syntax& syntax) {
    const std::string_view sign = syntax.sign.text;
    if (logic_ != (sign[0] == 'A' || sign[0] == 'E' ? Logic::Ctl : Logic::Ltl))
      throw syntax.sign.error(logic_ == Logic::Ctl   ? "in CTL this needs A or E, as in AG p or E[p U q]"
                              : logic_ == Logic::Ltl ? "LTL has no path quantifiers"
                                                     : "a temporal operator cannot stand here");
    if (syntax.children.size() == 2) return binary(syntax);
    Temporal result = formula(*syntax.children[0]);
    for (const char letter : std::string(sign.rbegin(), sign.rend())) {
      if (letter == 'X') result = {TemporalKind::Next, {result}};
      if (letter == 'F') result = made(TemporalKind::Until, {}, result);
      if (letter == 'G') result = negation(made(TemporalKind::Until, {}, negation(result)));
      if (letter == 'A' || letter == 'E') result = quantified(letter, result);
    }
    return result;
  }

  Term named(const Token& token, std::optional<Sort> hint) const {
    const std::string name(token.text.starts_with('\'') ? token.text.substr(1, token.text.size() - 2)
                                                        : token.text);
    const std::string_view rest = token.source->text().substr(token.offset(), end_ - token.offset());
    for (auto longer = variables_.lower_bound(name + "-");
         longer != variables_.end() && longer->first.starts_with(name + "-"); ++longer) {
      if (rest.starts_with(longer->first))
        throw token.error("the name " + in_quotes(longer->first) +
                          " goes in single quotes; for a difference, write blanks around '-'");
    }
    if (!token.text.starts_with('\'') && variables_.contains(name) && variables_.contains(name + "#2"))
      throw token.error("two variables have this name; write '" + name + "' for the outer one, or " + name +
                        "#2");
    if (const auto variable = variables_.find(name); variable != variables_.end()) return variable->second;
    const auto found = literals_.find(name);
    if (found == literals_.end()) throw token.error("the model has no " + in_quotes(name));
    for (const Term literal : found->second) {
      if (ctx_.sort(literal) == hint || found->second.size() == 1) return literal;
    }
    throw token.error("several types have this literal; write Type." + name);
  }

  Term number(const Token& token, std::optional<Sort> hint) {
    const std::optional<Number> value = Number::parse(token.text);
    if (!value) throw token.error("write this number without an exponent");
    if (token.text.find('.') != std::string_view::npos) return ctx_.real(*value);
    if (!hint || !hint->is_bit_vector()) return ctx_.integer(*value);
    if (value->bit_length() > hint->width())
      throw token.error("this number does not fit " + hint->to_string());
    return ctx_.bit_vector(hint->width(), *value);
  }

  Term term(const Syntax& syntax, std::optional<Sort> hint) {
    const Depth deeper(depth_, syntax);
    const Token& sign = syntax.sign;
    if (syntax.children.empty()) {
      if (sign.kind == Token::Kind::Fixed) return Term::truth(sign.text == "true");
      return sign.kind == Token::Kind::Name ? named(sign, hint) : number(sign, hint);
    }
    if (sign.text == "(") return term(*syntax.children[0], hint);
    if (grammar().rule(syntax.rule).level < Comparison) {
      const Temporal inner = formula(syntax);
      if (inner.kind != TemporalKind::Atom) throw sign.error("a temporal formula cannot be an operand here");
      return inner.atom;
    }
    return located(*sign.source, sign.offset(), [&] { return operation(syntax, hint); });
  }

  /// A literal takes its sort from the other operand.
  Term operation(const Syntax& syntax, std::optional<Sort> hint) {
    const Syntax& first = *syntax.children[0];
    if (syntax.children.size() == 1) {
      const Term only = term(first, hint);
      return terms_.make(ctx_.sort(only).is_bit_vector() ? Op::BvNeg : Op::Neg, {only});
    }
    const bool swaps = first.children.empty() && !variables_.contains(std::string(first.start.text)) &&
                       syntax.sign.text != "[";
    std::array<Term, 2> operands;
    const Sort sort = ctx_.sort(operands[swaps ? 1 : 0] = term(*syntax.children[swaps ? 1 : 0], hint));
    operands[swaps ? 0 : 1] = term(*syntax.children[swaps ? 0 : 1],
                                   syntax.sign.text == "[" && sort.is_array() ? sort.index() : sort);
    refuse_misleading(syntax, operands);
    terms_.promote_alike(operands);
    return applied(syntax, operands[0], operands[1]);
  }

  /// These have a meaning, but hardly the one that was meant.
  void refuse_misleading(const Syntax& syntax, std::array<Term, 2> operands) const {
    for (std::size_t i = 0; i < 2; ++i) {
      const Token& start = syntax.children[i]->start;
      const int level = grammar().rule(syntax.rule).level;
      if (start.kind == Token::Kind::Integer && syntax.children[i]->children.empty() &&
          variables_.contains(std::string(start.text)) &&
          (level == Sum || (level == Comparison && variables_of(ctx_, operands).empty())))
        throw start.error(
            "this is a name too; put it in single quotes, or write the number with a 0 in front");
      if (ctx_.sort(operands.at(1 - i)).is_real()) refuse_whole_division(start, operands.at(i));
    }
  }

  /// For a term that is about to be used as a real.
  void refuse_whole_division(const Token& start, Term number) const {
    if (!ctx_.sort(number).is_int()) return;
    for (const Term part : subterms(ctx_, {&number, 1})) {
      if ((ctx_.op(part) == Op::IntDiv || ctx_.op(part) == Op::Mod) &&
          ctx_.is_constant(ctx_.argument(part, 0)))
        throw start.error("this divides whole numbers; write a fraction as 1.0/2");
    }
  }

  Term applied(const Syntax& syntax, Term a, Term b) {
    static const std::map<std::string_view, std::pair<Op, Op>> meanings{
        {"<", {Op::Lt, Op::BvUlt}},   {"<=", {Op::Le, Op::BvUle}},    {"+", {Op::Add, Op::BvAdd}},
        {"-", {Op::Sub, Op::BvSub}},  {"*", {Op::Mul, Op::BvMul}},    {"/", {Op::IntDiv, Op::BvUdiv}},
        {"%", {Op::Mod, Op::BvUrem}}, {"mod", {Op::Mod, Op::BvUrem}}, {">", {Op::Lt, Op::BvUlt}},
        {">=", {Op::Le, Op::BvUle}},  {"[", {Op::Select, Op::Select}}};
    const std::string_view sign = syntax.sign.text;
    if (!meanings.contains(sign)) {
      const Term equal = ctx_.make(ctx_.sort(a).is_float() ? Op::FpEq : Op::Eq, {a, b});
      return sign.starts_with('=') ? equal : ctx_.negate(equal);
    }
    if (sign.starts_with('>')) std::swap(a, b);
    const auto [on_numbers, on_bits] = meanings.at(sign);
    if (on_bits == Op::BvUdiv || on_bits == Op::BvUrem) {
      if (!ctx_.is_constant(b) || ctx_.value(b) == Value(0))
        throw syntax.sign.error("a formula divides only by a constant other than 0");
      if (ctx_.sort(a).is_real() && sign == "/") return ctx_.make(Op::RealDiv, {a, b});
    }
    return ctx_.make(ctx_.sort(a).is_bit_vector() ? on_bits : on_numbers, {a, b});
  }

  Context& ctx_;
  TermFactory terms_;
  Logic logic_;
  std::size_t end_;
  std::map<std::string, Term> variables_;
  std::map<std::string, std::set<Term>> literals_;
  int depth_ = 0;
  int size_ = 0;
};

Excerpt excerpt_at(const Source& source, std::size_t offset, std::size_t length) {
  if (offset > source.text().size() || length > source.text().size() - offset)
    throw std::out_of_range("an expression must lie within its source");
  Excerpt excerpt{&source, offset + length};
  for (std::size_t at = offset; at < excerpt.end; ++at) excerpt.append(source.text().substr(at, 1), at);
  return excerpt;
}

}  // namespace
}  // namespace detail

Temporal read_formula(Context& ctx, const Source& source, std::span<const Variable> variables, Logic logic) {
  return read_formula(ctx, source, 0, source.text().size(), variables, logic);
}

Temporal read_formula(Context& ctx, const Source& source, std::size_t offset, std::size_t length,
                      std::span<const Variable> variables, Logic logic) {
  const detail::Excerpt excerpt = detail::excerpt_at(source, offset, length);
  detail::Parser parser(detail::grammar(), excerpt);
  const detail::Syntax& syntax = parser.parse("formula");
  if (!parser.at_end()) throw parser.expected("the end of the formula");
  return detail::Elaboration(ctx, variables, logic, length).formula(syntax);
}

Term read_expression(Context& ctx, const Source& source, std::span<const Variable> variables,
                     std::optional<Sort> sort) {
  return read_expression(ctx, source, 0, source.text().size(), variables, sort);
}

Term read_expression(Context& ctx, const Source& source, std::size_t offset, std::size_t length,
                     std::span<const Variable> variables, std::optional<Sort> sort) {
  const detail::Excerpt excerpt = detail::excerpt_at(source, offset, length);
  detail::Parser parser(detail::grammar(), excerpt);
  const detail::Syntax& syntax = parser.parse("formula");
  if (!parser.at_end()) throw parser.expected("the end of the expression");
  return detail::Elaboration(ctx, variables, Logic::State, excerpt.end).expression(syntax, sort);
}

}  // namespace hone
