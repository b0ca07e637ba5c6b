#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "hone/core/diagnostics.h"

namespace hone {

/// A text to read, and the one place that knows how people save files: it undoes gzip, a byte-order
/// mark, UTF-16 and any kind of line end, so readers see UTF-8 with `\n`. Binary AIGER is only unzipped.
class Source {
 public:
  /// The most bytes of text, after decompression.
  static constexpr std::size_t kMaxSize = std::size_t{1} << 28;

  /// `name` is what error messages call it. Throws `InputError` if the bytes are blank or no text.
  Source(std::string name, std::string bytes);
  /// The path `-` is standard input, which errors call `<stdin>` and which can be read only once.
  /// Throws `InputError` if the file cannot be read.
  static Source from_file(const std::filesystem::path& path);

  const std::string& name() const { return name_; }
  std::string_view text() const { return text_; }

  Position position(std::size_t offset) const;
  InputError error(std::size_t offset, std::string_view message) const;

 private:
  std::size_t characters_before(std::size_t offset) const;

  std::string name_;
  std::string text_;
  std::vector<std::size_t> line_starts_;
  std::vector<std::size_t> characters_before_block_;  // So that a column costs the same on any line.
};

}  // namespace hone
