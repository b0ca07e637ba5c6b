#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <absl/container/flat_hash_set.h>

#include "hone/formalisms/source.h"

namespace hone::detail {

struct Token {
  enum class Kind : std::uint8_t {
    Name,
    Integer,
    Bits,    ///< A literal with its width, such as `8'xFF`.
    Quoted,  ///< A character or a string, with its quotes.
    Fixed,   ///< A reserved word or a symbol of the language.
    Invalid,
    End,
  };

  Kind kind = Kind::End;
  std::string_view text = {};  ///< A part of the text of the source, or of an excerpt.
  const Source* source = nullptr;
  std::size_t source_offset = 0;
  /// The offset after the first `/* ... */` between the last token and this one, or 0.
  std::size_t comment_end = 0;

  std::size_t offset() const { return source_offset; }
  Position position() const { return source->position(offset()); }
  InputError error(std::string_view message) const { return source->error(offset(), message); }
};

/// A text that is embedded in a source, perhaps with escapes, such as the content of an XML element.
struct Excerpt {
  void append(std::string_view bytes, std::size_t offset) {
    text += bytes;
    offsets.resize(text.size(), static_cast<std::uint32_t>(offset));
  }

  const Source* source = nullptr;
  std::size_t end = 0;  ///< In the source.
  std::string text = {};
  std::vector<std::uint32_t> offsets = {};  ///< For each byte, where the source has it.
};

/// What sets one language's tokens apart from another's.
struct Lexicon {
  /// Reserved words, and symbols of up to three characters.
  absl::flat_hash_set<std::string_view> fixed = {};
  /// What names may hold besides letters, digits, `_` and all that is not ASCII.
  std::string_view name_characters = {};
  /// Whether there are `Quoted` tokens, and an `Integer` is any number that C can write, such as `0xFFu` or
  /// `.5e-3`.
  bool c_literals = false;
  /// Whether a `Name` may be in single quotes, a `Quoted` token is in double quotes, an `Integer` is any
  /// decimal number, such as `.5e-3`, and `//* ... */` is passed over as a whole.
  bool kerml_tokens = false;
  bool joins_lines = false;  ///< A backslash at the end of a line is a blank.
  bool nests_comments = false;
  bool has_exponents = false;  ///< An `Integer` may end in one, as in `1e-5`.
};

/// Splits a text into tokens, passing over blanks, `// ...` and `/* ... */`. It never fails: what is no
/// token comes back as `Invalid`.
class Lexer {
 public:
  Lexer(const Source& source, const Lexicon& lexicon)
      : source_(&source), lexicon_(&lexicon), rest_(source.text()) {}
  /// The excerpt must outlive the tokens.
  Lexer(const Excerpt& excerpt, const Lexicon& lexicon)
      : source_(excerpt.source), excerpt_(&excerpt), lexicon_(&lexicon), rest_(excerpt.text) {}

  Token next();

 private:
  void skip_blanks();
  std::size_t note_size();
  std::size_t comment_size() const;
  bool is_one_of(std::size_t at, std::string_view these) const;
  std::size_t offset() const;
  std::size_t end_of_word(std::size_t from) const;
  Token number();
  Token quoted(Token::Kind kind, bool within_line);
  std::optional<Token> c_literal();
  std::optional<Token> kerml_literal();
  Token take(Token::Kind kind, std::size_t size);

  const Source* source_;
  const Excerpt* excerpt_ = nullptr;
  const Lexicon* lexicon_;
  std::string_view rest_;
  std::size_t comment_end_ = 0;
  bool may_close_note_ = true;  ///< So that the rest is searched in vain only once.
};

/// For telling formats apart.
std::string_view first_word(const Source& source);
bool has_phrase(const Source& source, std::string_view word, std::string_view next_word);

}  // namespace hone::detail
