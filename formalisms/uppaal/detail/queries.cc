#include "hone/formalisms/uppaal/detail/queries.h"

#include <array>

#include "hone/formalisms/detail/messages.h"

namespace hone::detail::uppaal {
namespace {

/// Whether blanks and comments hold a line end, other than within `/* ... */`.
bool ends_line(std::string_view gap) {
  while (true) {
    const std::size_t next = gap.find_first_of("/\n");
    if (next == std::string_view::npos) return false;
    if (!gap.substr(next).starts_with("/*")) return true;
    gap.remove_prefix(gap.find("*/", next + 2) + 2);
  }
}

std::vector<Token> tokens_of(const Excerpt& query) {
  std::vector<Token> result;
  Lexer lexer(query, query_grammar().lexicon());
  for (Token token = lexer.next(); token.kind != Token::Kind::End; token = lexer.next())
    result.push_back(token);
  return result;
}

void refuse_other_queries(std::span<const Token> tokens) {
  struct Other {
    std::array<std::string_view, 4> words;
    std::string_view feature;
    bool anywhere = false;
  };
  constexpr auto others = std::to_array<Other>({
      {{"control", ":"}, "a control query", true},
      {{"control_t"}, "a control query"},
      {{"strategy"}, "a control query"},
      {{"saveStrategy"}, "a control query"},
      {{"loadStrategy"}, "a control query"},
      {{"minPr"}, "a control query"},
      {{"maxPr"}, "a control query"},
      {{"Pmax"}, "a statistical query"},
      {{"minE"}, "a control query"},
      {{"maxE"}, "a control query"},
      {{"Pr"}, "a statistical query"},
      {{"simulate"}, "a statistical query"},
      {{"sat", ":"}, "a scenario query"},
      {{"and", "A", "<", ">"}, "a nested query", true},
      {{"&&", "A", "<", ">"}, "a nested query", true},
  });
  // These words are names too, as in `Pr > 0 --> strategy > 0`.
  const bool leads_to = std::ranges::count(tokens, "-->", &Token::text) > 0;
  for (std::size_t start = 0; start < tokens.size(); ++start) {
    for (const auto& [words, feature, anywhere] : others) {
      bool matches = anywhere || (start == 0 && !leads_to);
      for (std::size_t i = 0; matches && i < words.size() && !words.at(i).empty(); ++i)
        matches = start + i < tokens.size() && tokens[start + i].text == words.at(i);
      if (matches) unsupported(tokens[start], feature);
    }
  }
}

bool asks_for_extreme(std::span<const Token> tokens) {
  return tokens.size() > 1 && is_listed(tokens[0].text, "sup inf bounds") && is_listed(tokens[1].text, "{ :");
}

/// The first of the tokens from `from` on that has this text and stands in no brackets.
std::size_t find_outside(std::span<const Token> tokens, std::size_t from, std::string_view text) {
  for (int depth = 0; from < tokens.size() && (depth != 0 || tokens[from].text != text); ++from)
    depth += static_cast<int>(is_listed(tokens[from].text, "( [ {")) -
             static_cast<int>(is_listed(tokens[from].text, ") ] }"));
  return from;
}

void append_tokens(std::span<const Token> tokens, Excerpt& into) {
  for (const Token& token : tokens) {
    if (&token != tokens.data() && token.text.data() != (&token - 1)->text.data() + (&token - 1)->text.size())
      into.append(" ", token.offset());
    into.append(token.text, token.offset());
  }
}

}  // namespace

std::vector<Excerpt> single_queries(const Excerpt& query) {
  const std::vector<Token> all = tokens_of(query);
  const std::span tokens(all);
  const std::size_t colon = find_outside(tokens, 0, ":");
  if (!asks_for_extreme(tokens) || colon + 1 >= tokens.size() ||
      find_outside(tokens, 0, "under") < tokens.size())
    return {query};
  std::vector<Excerpt> singles;
  for (std::size_t start = colon + 1, end = 0; start <= tokens.size(); start = end + 1) {
    end = find_outside(tokens, start, ",");
    for (const std::string_view word : {"inf", "sup"}) {
      if (tokens[0].text != word && tokens[0].text != "bounds") continue;
      Excerpt& single = singles.emplace_back(Excerpt{query.source, query.end});
      single.append(word, tokens[0].offset());
      append_tokens(tokens.subspan(1, colon), single);
      single.append(" ", tokens[colon].offset());
      append_tokens(tokens.subspan(start, end - start), single);
    }
  }
  return singles;
}

std::vector<Excerpt> split_queries(const Source& source) {
  std::vector<Excerpt> result;
  Lexicon lexicon = grammar().lexicon();
  lexicon.joins_lines = false;
  Lexer lexer(source, lexicon);
  std::size_t end = 0;
  bool continues = false;
  for (Token token = lexer.next(); token.kind != Token::Kind::End; token = lexer.next()) {
    const std::string_view gap = source.text().substr(end, token.offset() - end);
    if (result.empty() || (!continues && ends_line(gap))) result.push_back({&source});
    continues = token.text == "\\";
    Excerpt& query = result.back();
    if (!gap.empty() || continues) query.append(" ", end);
    if (!continues) query.append(token.text, token.offset());
    query.end = end = token.offset() + token.text.size();
  }
  return result;
}

std::string query_text(const Excerpt& query) {
  Excerpt line;
  append_tokens(tokens_of(query), line);
  return line.text;
}

QuerySyntax parse_query(const Excerpt& query, Parser& in) {
  const std::vector<Token> tokens = tokens_of(query);
  refuse_other_queries(tokens);
  QuerySyntax syntax;
  if (asks_for_extreme(tokens)) {
    syntax.extreme = in.take().text == "inf" ? QuerySyntax::Extreme::Least : QuerySyntax::Extreme::Greatest;
    if (in.accept("{")) {
      syntax.trigger = &in.parse("expression");
      in.expect("}");
    }
    in.expect(":");
  } else if (std::ranges::count(tokens, "-->", &Token::text) > 0) {
    syntax = {.is_liveness = true, .trigger = &in.parse("expression")};
    in.expect("-->");
  } else {
    if (!in.at("A") && !in.at("E"))
      throw in.expected("a query such as 'A[] p', 'E<> p', 'A<> p', 'E[] p' or 'p --> q'");
    syntax.asks_for_witness = in.take().text == "E";
    const bool is_always = in.accept("[");
    if (is_always && syntax.asks_for_witness && !in.at("]")) unsupported(tokens[0], "a statistical query");
    if (is_always && !in.at("]")) unsupported(tokens[0], "an until query");
    if (!is_always) in.expect("<");
    in.expect(is_always ? "]" : ">");
    syntax.is_liveness = is_always == syntax.asks_for_witness;
  }
  syntax.formula = &in.parse("expression");
  if (in.at("under")) unsupported(in.peek(), "a query under a strategy");
  if (!in.at_end()) throw in.expected("the end of the query");
  return syntax;
}

}  // namespace hone::detail::uppaal
