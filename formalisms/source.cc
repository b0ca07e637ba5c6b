#include "hone/formalisms/source.h"

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdio>
#include <memory>
#include <system_error>

#include "hone/formalisms/detail/decoding.h"

namespace hone {
namespace {

constexpr std::size_t kBlockSize = 256;

std::size_t count_characters(std::string_view text) {
  return text.size() - static_cast<std::size_t>(std::ranges::count_if(text, detail::continues_character));
}

struct CloseFile {
  void operator()(std::FILE* file) const { static_cast<void>(std::fclose(file)); }
};

/// A pipe has no size to ask for, and may have no end.
Source read_to_end(std::string name, std::FILE* file) {
  std::string bytes;
  std::array<char, 1U << 14U> chunk{};
  while (std::feof(file) == 0 && bytes.size() <= Source::kMaxSize) {
    const std::size_t count = std::fread(chunk.data(), 1, chunk.size(), file);
    if (std::ferror(file) != 0)
      throw InputError(name, "cannot read the file: " + std::generic_category().message(errno));
    bytes.append(chunk.data(), count);
  }
  return {std::move(name), std::move(bytes)};
}

}  // namespace

Source::Source(std::string name, std::string bytes)
    : name_(std::move(name)), text_(detail::decode_text(name_, std::move(bytes))), line_starts_{0} {
  if (text_.find_first_not_of(" \t\n") == std::string::npos) throw InputError(name_, "the input is empty");
  for (std::size_t end = text_.find('\n'); end != std::string::npos; end = text_.find('\n', end + 1)) {
    line_starts_.push_back(end + 1);
  }
  std::size_t characters = 0;
  for (std::size_t start = 0; start <= text_.size(); start += kBlockSize) {
    characters_before_block_.push_back(characters);
    characters += count_characters(text().substr(start, kBlockSize));
  }
}

Source Source::from_file(const std::filesystem::path& path) {
  if (path == "-") return read_to_end("<stdin>", stdin);
  std::error_code ignored;
  if (std::filesystem::is_directory(path, ignored))
    throw InputError(path.string(), "this is a folder, not a file");
  const std::unique_ptr<std::FILE, CloseFile> file(std::fopen(path.c_str(), "rbe"));
  if (!file)
    throw InputError(path.string(), "cannot open the file: " + std::generic_category().message(errno));
  return read_to_end(path.string(), file.get());
}

std::size_t Source::characters_before(std::size_t offset) const {
  const std::size_t rest = offset % kBlockSize;
  return characters_before_block_[offset / kBlockSize] + count_characters(text().substr(offset - rest, rest));
}

Position Source::position(std::size_t offset) const {
  offset = std::min(offset, text_.size());
  const auto next_line = std::ranges::upper_bound(line_starts_, offset);
  const std::size_t column = characters_before(offset) - characters_before(*std::prev(next_line)) + 1;
  return {static_cast<std::uint32_t>(next_line - line_starts_.begin()), static_cast<std::uint32_t>(column)};
}

InputError Source::error(std::size_t offset, std::string_view message) const {
  const Position place = position(offset);
  const std::string_view rest = text().substr(line_starts_[place.line - 1]);
  return {name_, place, rest.substr(0, rest.find('\n')), message};
}

}  // namespace hone
