#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "hone/formalisms/text/detail/lexer.h"

namespace hone::detail {

/// How a rule that starts and ends with its own category groups with others of its level.
enum class Grouping : std::uint8_t {
  Left,
  Right,
  None,  ///< `a < b < c` is an error.
  Flat,  ///< `a + b + c` is one node with three children.
};

/// One row of a language's table.
///
/// The pattern is a list of words with blanks between them. `$name`, `$integer`, `$bits` and `$quoted` match
/// such a token, any other `$word` matches a phrase of that category, and the rest stand for themselves: `if
/// $expression then $expression else $expression`. The parser never backs up. Where patterns with a common
/// start part, a token is preferred to a phrase, and going on is preferred to ending.
///
/// One word of a pattern may be `$$word`: a foreign phrase, which the language reads by itself.
struct Rule {
  std::string_view category;
  std::string_view pattern;
  int level = 0;  ///< A higher level binds more tightly.
  Grouping grouping = Grouping::Left;
};

/// A table of rules, merged into one automaton for each category.
class Grammar {
 public:
  using StateId = std::uint32_t;

  struct Phrase {
    std::string_view category;
    int least_level;
    StateId next;

    bool is_foreign() const { return category.starts_with('$'); }
  };
  struct State {
    std::map<std::string_view, StateId> on_fixed = {};
    std::map<Token::Kind, StateId> on_kind = {};
    std::optional<Phrase> on_phrase = {};
    std::optional<std::uint32_t> completes = {};  ///< The index of a rule.
    int level = 0;
  };
  struct Category {
    StateId start;         ///< For the rules that begin a phrase.
    StateId continuation;  ///< For the rules that extend one, such as `$expression + $expression`.
  };

  /// The words of the patterns are added to the lexicon. Their text must outlive the grammar.
  Grammar(std::vector<Rule> rules, Lexicon lexicon);

  const Lexicon& lexicon() const { return lexicon_; }
  const Rule& rule(std::uint32_t index) const { return rules_[index]; }
  const Category& category(std::string_view name) const { return categories_.at(name); }
  const State& state(StateId id) const { return states_[id]; }
  std::optional<StateId> after(StateId from, const Token& token) const;

 private:
  void add(std::uint32_t index);
  StateId extend(StateId from, std::string_view word, const Rule& rule, int least_level);
  StateId add_state(int level);

  std::vector<Rule> rules_;
  Lexicon lexicon_;
  std::vector<State> states_;
  std::map<std::string_view, Category> categories_;
};

}  // namespace hone::detail
