#include <limits>
#include <vector>

#include "hone/checkers/enumerator/values.h"
#include "hone/checkers/property/detail/draws.h"

namespace hone::property::detail {
namespace {

struct Alphabet {
  char32_t last;
  std::u32string edge_characters;
  std::vector<std::u32string> edge_texts;
};

template <class Unit>
Alphabet make_alphabet() {
  Alphabet made{std::numeric_limits<Unit>::max(), {}, {}};
  for (const auto& edge : witness::value_classes<Unit>()) made.edge_characters.push_back(edge.value);
  // The least value, where the type is signed.
  made.edge_characters.push_back(made.last / 2 + 1);
  for (const auto& edge : witness::value_classes<std::basic_string<Unit>>()) {
    made.edge_texts.emplace_back(edge.value.begin(), edge.value.end());
  }
  return made;
}

const Alphabet& alphabet_of(std::size_t bytes) {
  static const Alphabet narrow = make_alphabet<char8_t>();
  static const Alphabet middle = make_alphabet<char16_t>();
  static const Alphabet wide = make_alphabet<char32_t>();
  return bytes == 1 ? narrow : bytes == 2 ? middle : wide;
}

char32_t propose_character(Choices& choices, const Alphabet& alphabet) {
  if (choices.wants_edge())
    return alphabet.edge_characters[choices.pick_edge(alphabet.edge_characters.size())];
  const std::uint64_t style = choices.random(7);
  if (style == 0) return choices.random(std::min<char32_t>(alphabet.last, 0x10ffff));
  // A few letters make runs and repeats likely.
  return style < 4 ? U'a' + choices.random(2) : U' ' + choices.random(U'~' - U' ');
}

/// Counted from `a`, which reads better in a report than NUL.
char32_t choose_character(Choices& choices, const Alphabet& alphabet, char32_t proposal) {
  return (choices.choose(alphabet.last, (proposal - U'a') & alphabet.last) + U'a') & alphabet.last;
}

}  // namespace

char32_t draw_character(Choices& choices, std::size_t bytes) {
  const Alphabet& alphabet = alphabet_of(bytes);
  return choose_character(choices, alphabet, propose_character(choices, alphabet));
}

std::u32string draw_text(Choices& choices, std::size_t bytes) {
  constexpr std::size_t unbounded = std::numeric_limits<std::size_t>::max();
  const Alphabet& alphabet = alphabet_of(bytes);
  std::u32string_view edge;
  std::size_t length = 0;
  if (choices.wants_edge()) {
    edge = alphabet.edge_texts[choices.pick_edge(alphabet.edge_texts.size())];
    length = edge.size();
  } else {
    length = choices.propose_length(0, unbounded);
  }
  std::u32string text;
  while (choices.begin_element(text.size(), 0, unbounded, length)) {
    const char32_t proposal =
        text.size() < edge.size() ? edge[text.size()] : propose_character(choices, alphabet);
    text.push_back(choose_character(choices, alphabet, proposal));
    choices.end_element();
  }
  return text;
}

}  // namespace hone::property::detail
