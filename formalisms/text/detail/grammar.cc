#include "hone/formalisms/text/detail/grammar.h"

#include <stdexcept>

#include <absl/strings/str_split.h>

namespace hone::detail {
namespace {

std::optional<Token::Kind> token_kind(std::string_view word) {
  if (word == "$name") return Token::Kind::Name;
  if (word == "$integer") return Token::Kind::Integer;
  if (word == "$bits") return Token::Kind::Bits;
  if (word == "$quoted") return Token::Kind::Quoted;
  return std::nullopt;
}

template <class Key>
std::optional<Grammar::StateId> target(const std::map<Key, Grammar::StateId>& edges, Key key) {
  const auto found = edges.find(key);
  return found == edges.end() ? std::nullopt : std::optional(found->second);
}

}  // namespace

Grammar::Grammar(std::vector<Rule> rules, Lexicon lexicon)
    : rules_(std::move(rules)), lexicon_(std::move(lexicon)) {
  for (std::uint32_t index = 0; index < rules_.size(); ++index) add(index);
}

void Grammar::add(std::uint32_t index) {
  const Rule& rule = rules_[index];
  if (!categories_.contains(rule.category))
    categories_.emplace(rule.category, Category{add_state(0), add_state(0)});
  std::vector<std::string_view> words;
  for (const auto word : absl::StrSplit(absl::string_view{rule.pattern.data(), rule.pattern.size()}, ' '))
    words.emplace_back(word.data(), word.size());
  const auto is_own = [&](std::string_view word) {
    return word.starts_with('$') && word.substr(1) == rule.category;
  };

  const bool continues = is_own(words.front());
  const int last_level = rule.level + (continues && rule.grouping != Grouping::Right ? 1 : 0);
  StateId at = continues ? category(rule.category).continuation : category(rule.category).start;
  for (std::size_t i = continues ? 1 : 0; i < words.size(); ++i) {
    at = extend(at, words[i], rule, i + 1 == words.size() && is_own(words[i]) ? last_level : 0);
  }
  if (states_[at].completes)
    throw std::logic_error("two rules have the pattern " + std::string(rule.pattern));
  states_[at].completes = index;
}

Grammar::StateId Grammar::extend(StateId from, std::string_view word, const Rule& rule, int least_level) {
  const auto fresh = static_cast<StateId>(states_.size());
  State& state = states_[from];
  StateId next = 0;
  if (const auto kind = token_kind(word)) {
    next = state.on_kind.try_emplace(*kind, fresh).first->second;
  } else if (word.starts_with('$')) {
    const Phrase phrase = state.on_phrase.value_or(Phrase{word.substr(1), least_level, fresh});
    if (phrase.category != word.substr(1) || phrase.least_level != least_level) {
      throw std::logic_error("another rule expects another phrase in " + std::string(rule.pattern));
    }
    state.on_phrase = phrase;
    next = phrase.next;
  } else {
    lexicon_.fixed.insert(word);
    next = state.on_fixed.try_emplace(word, fresh).first->second;
  }
  return next == fresh ? add_state(rule.level) : next;
}

Grammar::StateId Grammar::add_state(int level) {
  states_.push_back({.level = level});
  return static_cast<StateId>(states_.size() - 1);
}

std::optional<Grammar::StateId> Grammar::after(StateId from, const Token& token) const {
  return token.kind == Token::Kind::Fixed ? target(states_[from].on_fixed, token.text)
                                          : target(states_[from].on_kind, token.kind);
}

}  // namespace hone::detail
