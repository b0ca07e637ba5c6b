#pragma once

#include <string_view>

#include "hone/formalisms/source.h"

namespace hone::detail {

/// Reads the small languages of the herd tools, whose comments are `(* ... *)` and `// ...`, a piece at a
/// time.
class Scanner {
 public:
  /// Names may also hold the `name_characters`, though not at their start.
  Scanner(const Source& source, std::string_view name_characters)
      : source_(&source), name_characters_(name_characters) {}

  /// In C code, `(*` starts no comment.
  bool is_in_c = false;

  /// Of the next piece.
  std::size_t offset();
  void move_to(std::size_t offset) { at_ = offset; }
  bool is_at_end() { return offset() == source_->text().size(); }
  /// A word is there only if no name goes on after it.
  bool is_at(std::string_view text);
  bool accept(std::string_view text);
  void expect(std::string_view text);
  /// Empty if none is next.
  std::string_view peek_name();
  std::string name(std::string_view what);
  bool is_at_number();
  /// Decimal or hexadecimal, of at most 32 bits, with an optional sign.
  std::int64_t number();
  /// Up to and past `end`, with no regard to comments.
  std::string_view take_through(std::string_view end);

  const Source& source() const { return *source_; }
  Position position() { return source_->position(offset()); }
  InputError error(std::string_view message) { return source_->error(offset(), message); }

  /// Counts one level of nesting, and refuses too many.
  class Level {
   public:
    explicit Level(Scanner& scanner);
    Level(const Level&) = delete;
    Level& operator=(const Level&) = delete;
    ~Level() { --scanner_.depth_; }

   private:
    Scanner& scanner_;
  };

 private:
  std::string_view rest() const { return source_->text().substr(at_); }
  void skip_comment();

  const Source* source_;
  std::string_view name_characters_;
  std::size_t at_ = 0;
  std::size_t depth_ = 0;
};

}  // namespace hone::detail
