#include <bit>
#include <charconv>
#include <map>

#include "hone/formalisms/detail/messages.h"
#include "hone/formalisms/temporal.h"
#include "hone/formalisms/temporal/detail/buchi.h"
#include "hone/formalisms/text/detail/parser.h"

namespace hone::detail {
namespace {

const Grammar& hoa_grammar() {
  static const Grammar rules({{"label", "$name"},
                              {"label", "$integer"},
                              {"label", "( $label )"},
                              {"label", "$label | $label", 1, Grouping::Flat},
                              {"label", "$label & $label", 2, Grouping::Flat},
                              {"label", "! $label", 3}},
                             {.fixed = {":", "[", "]", "{", "}"},
                              .name_characters = "-@",
                              .kerml_tokens = true,
                              .nests_comments = true});
  return rules;
}

class HoaReader {
 public:
  HoaReader(Context& ctx, const Source& source, std::span<const Variable> variables,
            std::span<const std::string> atoms)
      : ctx_(ctx), in_(hoa_grammar(), source), variables_(variables) {
    for (const std::string& atom : atoms) {
      const std::size_t sign = atom.find('=');
      if (sign == std::string::npos) throw InputError("--atom", "expected NAME=FORMULA");
      meanings_[atom.substr(0, sign)] = atom.substr(sign + 1);
    }
  }

  MarkedAutomaton read() {
    in_.expect("HOA");
    in_.expect(":");
    in_.expect("v1");
    while (!in_.at("--BODY--")) header_item();
    if (!headers_.contains("Acceptance")) throw in_.expected("'Acceptance:'");
    for (const auto& [alias, syntax] : alias_headers_) {
      if (!aliases_.emplace(alias.text, label(*syntax, 0)).second)
        throw alias.error(in_quotes(alias.text) + " is defined twice");
    }
    for (const auto& [name, meaning] : meanings_) {
      if (!named_.contains(name))
        throw InputError("--atom", "the automaton has no proposition " + in_quotes(name));
    }
    for (in_.take(); in_.at("State");) state();
    in_.expect("--END--");
    if (in_.at("HOA")) throw Unsupported("a second automaton", in_.peek().position());
    if (!in_.at_end()) throw in_.expected("the end of the file, which holds one automaton");
    // State 0 is ours, and moves as any of the initial states.
    for (const std::uint32_t start : starts_)
      std::ranges::copy(automaton_.edges[start], std::back_inserter(automaton_.edges[0]));
    return std::move(automaton_);
  }

 private:
  bool at_number() const { return in_.peek().kind == Token::Kind::Integer; }
  bool at_item() const { return in_.at_end() || in_.at("--BODY--") || in_.peek_second().text == ":"; }

  static std::uint32_t value_of(const Token& token) {
    std::uint32_t value = 0;
    const auto [end, fault] = std::from_chars(token.text.begin(), token.text.end(), value);
    if (fault != std::errc() || end != token.text.end())
      throw token.error("expected a whole number below 2^32");
    return value;
  }
  std::uint32_t number() { return value_of(in_.take()); }

  std::uint32_t state_number() {
    const std::uint32_t own = states_.try_emplace(number(), states_.size() + 1).first->second;
    if (in_.at("&")) throw Unsupported("an alternating automaton", in_.peek().position());
    automaton_.edges.resize(states_.size() + 1);
    return own;
  }

  void header_item() {
    const Token name = in_.expect_name();
    in_.expect(":");
    if (!headers_.insert(name.text).second && (name.text == "AP" || name.text == "Acceptance"))
      throw name.error("a second header " + in_quotes(name.text));
    if (name.text == "Start") {
      starts_.push_back(state_number());
    } else if (name.text == "AP") {
      for (std::uint32_t left = number(); left > 0; --left) proposition();
    } else if (name.text == "Alias") {
      const Token alias = in_.expect_name();
      alias_headers_.emplace_back(alias, &in_.parse("label"));
    } else if (name.text == "Acceptance") {
      acceptance();
    } else if (name.text == "States" || !absl::ascii_isupper(name.text[0])) {
      while (!at_item()) in_.take();
    } else {
      throw Unsupported("the header " + in_quotes(name.text) + " of an automaton", name.position());
    }
  }

  void proposition() {
    if (in_.peek().kind != Token::Kind::Quoted) throw in_.expected("a proposition in quotes");
    const Token token = in_.take();
    std::string text;
    for (std::size_t i = 1; i + 1 < token.text.size(); ++i)
      text += token.text[token.text[i] == '\\' ? ++i : i];
    const std::string name = "the proposition " + in_quotes(text);
    if (const auto given = meanings_.find(text); given != meanings_.end()) {
      named_.insert(text);
      text = given->second;
    }
    propositions_.push_back(read_formula(ctx_, Source(name, text), variables_, Logic::State).atom);
  }

  /// A conjunction of `Inf(n)` and `t`.
  void acceptance() {
    mark_count_ = number();
    std::size_t open = 0;
    do {
      while (in_.accept("(")) ++open;
      if (at_item()) throw in_.expected("an acceptance condition");
      if (!in_.accept("t")) {
        if (!in_.accept("Inf") || !in_.accept("(") || !at_number()) refuse_acceptance();
        automaton_.marks.push_back(mark());
        in_.expect(")");
      }
      while (open > 0 && in_.accept(")")) --open;
    } while (in_.accept("&"));
    if (in_.at("|")) refuse_acceptance();
    if (open > 0) throw in_.expected("')'");
  }

  [[noreturn]] void refuse_acceptance() const {
    throw Unsupported("an acceptance condition other than generalised Büchi", in_.peek().position());
  }

  std::uint32_t mark() {
    const Token token = in_.take();
    if (value_of(token) >= mark_count_) throw token.error("there is no such acceptance set");
    return value_of(token);
  }

  Term label(const Syntax& syntax, int depth) {
    const Token& sign = syntax.sign;
    if (constexpr int deepest = 200; depth > deepest) throw sign.error("a label nests at most 200 deep");
    std::vector<Term> parts;
    for (const Syntax* child : syntax.children) parts.push_back(label(*child, depth + 1));
    if (!parts.empty())
      return sign.text == "!" ? ctx_.negate(parts[0]) : sign.text == "|" ? ctx_.any(parts) : ctx_.all(parts);
    if (aliases_.contains(sign.text)) return aliases_.at(sign.text);
    if (sign.kind != Token::Kind::Integer || value_of(sign) >= propositions_.size())
      throw sign.error("there is no such proposition");
    return propositions_[value_of(sign)];
  }

  std::optional<Term> optional_label() {
    if (!in_.accept("[")) return std::nullopt;
    const Term guard = label(in_.parse("label"), 0);
    in_.expect("]");
    return guard;
  }

  /// An edge without a label has the one that its place spells in binary.
  Term implicit_label(std::size_t place) {
    std::vector<Term> literals;
    for (const Term proposition : propositions_)
      literals.push_back(std::exchange(place, place / 2) % 2 == 1 ? proposition : ctx_.negate(proposition));
    return ctx_.all(literals);
  }

  std::set<std::uint32_t> without_marks(std::set<std::uint32_t> lacks) {
    if (!in_.accept("{")) return lacks;
    while (!in_.accept("}")) lacks.erase(mark());
    return lacks;
  }

  void state() {
    in_.take();
    in_.expect(":");
    const std::optional<Term> shared = optional_label();
    const Token number = in_.peek();
    const std::uint32_t source = state_number();
    if (!listed_.insert(source).second) throw number.error("this state is listed twice");
    if (in_.peek().kind == Token::Kind::Quoted) in_.take();
    const std::set<std::uint32_t> lacks = without_marks({automaton_.marks.begin(), automaton_.marks.end()});
    std::size_t unlabelled = 0;
    while (in_.at("[") || at_number()) {
      const std::optional<Term> own = optional_label();
      const Term guard = own || shared ? ctx_.all({own.value_or(kTrue), shared.value_or(kTrue)})
                                       : implicit_label(unlabelled++);
      MarkedAutomaton::Edge edge{guard, state_number(), without_marks(lacks)};
      automaton_.edges[source].push_back(std::move(edge));
    }
    const bool is_complete =
        std::has_single_bit(unlabelled) && std::bit_width(unlabelled) == propositions_.size() + 1;
    if (unlabelled > 0 && (!is_complete || unlabelled != automaton_.edges[source].size()))
      throw number.error("without labels, a state has one edge for each valuation of the propositions");
  }

  Context& ctx_;
  Parser in_;
  std::span<const Variable> variables_;
  std::map<std::string, std::string> meanings_;
  MarkedAutomaton automaton_{.edges = {{}}};
  std::map<std::uint32_t, std::uint32_t> states_;
  std::vector<std::uint32_t> starts_;
  std::vector<Term> propositions_;
  std::map<std::string_view, Term> aliases_{{"t", kTrue}, {"f", kFalse}};
  std::vector<std::pair<Token, const Syntax*>> alias_headers_;  // They may come before the propositions.
  std::set<std::string_view> headers_;
  std::set<std::string> named_;
  std::set<std::uint32_t> listed_;
  std::uint32_t mark_count_ = 0;
};

}  // namespace

MarkedAutomaton read_hoa(Context& ctx, const Source& source, std::span<const Variable> variables,
                         std::span<const std::string> atoms) {
  return HoaReader(ctx, source, variables, atoms).read();
}

}  // namespace hone::detail
