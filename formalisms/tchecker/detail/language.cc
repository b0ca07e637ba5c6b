#include "hone/formalisms/tchecker/detail/language.h"

#include <algorithm>

namespace hone::detail::tchecker {

Grammar make_grammar() {
  // Unlike in C, `!` covers a whole comparison.
  enum Level : std::uint8_t { Loosest, Conjunction, Negation, Comparison, Sum, Product, Sign };
  return {{{kExpression, "$integer"},
           {kExpression, "$name"},
           {kExpression, "$name [ $expression ]"},
           {kExpression, "( $expression )"},
           {kExpression, "( if $expression then $expression else $expression )"},
           {kExpression, "$expression && $expression", Conjunction, Grouping::Flat},
           {kExpression, "! $expression", Negation},
           {kExpression, "$expression < $expression", Comparison},
           {kExpression, "$expression <= $expression", Comparison},
           {kExpression, "$expression > $expression", Comparison},
           {kExpression, "$expression >= $expression", Comparison},
           {kExpression, "$expression == $expression", Comparison},
           {kExpression, "$expression != $expression", Comparison},
           {kExpression, "$expression + $expression", Sum},
           {kExpression, "$expression - $expression", Sum},
           {kExpression, "$expression * $expression", Product},
           {kExpression, "$expression / $expression", Product},
           {kExpression, "$expression % $expression", Product},
           {kExpression, "- $expression", Sign}},
          {.fixed = {"while", "do", "end", "local", "nop", "=", ";", ":", ",", "@", "?", "{", "}", "||"},
           .name_characters = ".$"}};
}

Source without_comments(const Source& source) {
  const std::string_view text = source.text();
  std::string kept;
  kept.reserve(text.size());
  for (std::size_t at = 0; at < text.size();) {
    const std::string_view code = text.substr(at, text.find('#', at) - at);
    // The lexer would pass over what follows these, such as the rest of a guard.
    if (const std::size_t foreign = std::min(code.find("//"), code.find("/*")); foreign < code.size())
      throw source.error(at + foreign, "a comment starts with '#' in this format");
    kept += code;
    at = text.find('\n', at + code.size());
  }
  return {source.name(), std::move(kept)};
}

}  // namespace hone::detail::tchecker
