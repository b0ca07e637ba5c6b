#include "hone/formalisms/text/detail/parser.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>

#include "hone/formalisms/detail/messages.h"

namespace hone::detail {
namespace {

std::string with_article(std::string_view noun) {
  return (noun.find_first_of("aeiou") == 0 ? "an " : "a ") + std::string(noun);
}

std::string_view noun_for(Token::Kind kind) {
  if (kind == Token::Kind::Name) return "name";
  if (kind == Token::Kind::Quoted) return "quoted text";
  return kind == Token::Kind::Integer ? "integer" : "bit-vector literal";
}

}  // namespace

Parser::Parser(const Grammar& grammar, const Source& source)
    : grammar_(&grammar), lexer_(source, grammar.lexicon()), current_(lexer_.next()), previous_(current_) {}

Parser::Parser(const Grammar& grammar, const Excerpt& excerpt)
    : grammar_(&grammar), lexer_(excerpt, grammar.lexicon()), current_(lexer_.next()), previous_(current_) {}

Token Parser::take() {
  previous_ = std::exchange(current_, lexer_.next());
  return previous_;
}

bool Parser::accept(std::string_view text) {
  if (!at(text)) return false;
  take();
  return true;
}

Token Parser::expect(std::string_view text) {
  if (!at(text)) throw expected(in_quotes(text));
  return take();
}

Token Parser::expect_name() {
  if (!at_name()) throw expected("a name");
  return take();
}

InputError Parser::expected(std::string_view what) const {
  const std::string wish = "expected " + std::string(what) + ", found ";
  if (at_end()) return previous_.source->error(taken_end(), wish + "the end of the text");
  if (current_.text.starts_with("/*")) return current_.error("this comment is never closed");
  if (grammar_->lexicon().kerml_tokens && (at("'") || at("\"")))
    return current_.error("this quote is never closed");
  const bool reserved = current_.kind == Token::Kind::Fixed && what == "a name" &&
                        absl::ascii_isalpha(static_cast<unsigned char>(current_.text[0]));
  return current_.error(wish + (reserved ? "the reserved word " : "") + in_quotes(current_.text));
}

const Syntax& Parser::parse(std::string_view category, const ForeignReader& read_foreign) {
  std::vector<Frame> frames{begin(category, 0)};
  while (true) {
    Frame& frame = frames.back();
    if (const auto next = grammar_->after(frame.state, current_)) {
      if (const Token token = take(); token.kind != Token::Kind::Fixed) frame.node->tokens.push_back(token);
      frame.state = *next;
    } else if (const auto& phrase = grammar_->state(frame.state).on_phrase) {
      frame.state = phrase->next;
      if (phrase->is_foreign()) {
        frame.node->foreign = read_foreign(phrase->category.substr(1));
      } else {
        frames.push_back(begin(phrase->category, phrase->least_level));
      }
    } else if (complete(frame); !extend(frame)) {
      const Syntax* done = frame.node;
      frames.pop_back();
      if (frames.empty()) return *done;
      frames.back().node->children.push_back(done);
    }
  }
}

Parser::Frame Parser::begin(std::string_view category, int least_level) {
  Syntax& node = nodes_.emplace_back(Syntax{.start = current_, .sign = current_});
  return {category, least_level, grammar_->category(category).start, &node};
}

void Parser::complete(Frame& frame) {
  const auto rule = grammar_->state(frame.state).completes;
  if (!rule) throw stuck(frame);
  frame.node->rule = *rule;
  frame.node->end = taken_end();
  if (frame.left != nullptr && frame.left->rule == *rule &&
      grammar_->rule(*rule).grouping == Grouping::Flat) {
    frame.left->children.push_back(frame.node->children.back());
    frame.left->end = frame.node->end;
    frame.node = frame.left;
  }
}

/// Makes the finished phrase the left operand of the next token, if that binds tightly enough.
bool Parser::extend(Frame& frame) {
  const Grammar::StateId continuation = grammar_->category(frame.category).continuation;
  const auto next = grammar_->after(continuation, current_);
  if (!next || grammar_->state(*next).level < frame.least_level) return false;
  const Rule& last = grammar_->rule(frame.node->rule);
  if (last.grouping == Grouping::None && last.level == grammar_->state(*next).level) {
    throw current_.error(absl::StrCat(in_quotes(current_.text), " cannot follow ",
                                      in_quotes(frame.node->sign.text), " without parentheses"));
  }
  frame.left = frame.node;
  frame.node =
      &nodes_.emplace_back(Syntax{.start = frame.left->start, .sign = current_, .children = {frame.left}});
  frame.state = continuation;
  return true;
}

InputError Parser::stuck(const Frame& frame) const {
  if (frame.state == grammar_->category(frame.category).start) return expected(with_article(frame.category));
  std::vector<std::string> wanted;
  for (const auto& [text, next] : grammar_->state(frame.state).on_fixed) wanted.push_back(in_quotes(text));
  for (const auto& [kind, next] : grammar_->state(frame.state).on_kind)
    wanted.push_back(with_article(noun_for(kind)));
  return expected(absl::StrJoin(wanted, " or "));
}

}  // namespace hone::detail
