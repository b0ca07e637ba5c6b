#include "hone/formalisms/detail/decoding.h"

#include <algorithm>
#include <array>
#include <memory>
#include <new>

#define ZLIB_CONST
#include <absl/strings/str_cat.h>
#include <absl/strings/str_replace.h>
#include <zlib.h>

#include "hone/formalisms/source.h"

namespace hone::detail {
namespace {

constexpr std::string_view kGzipMagic = "\x1f\x8b";
constexpr std::string_view kByteOrderMark = "\xef\xbb\xbf";

void require_within_limit(const std::string& name, std::size_t size) {
  if (size > Source::kMaxSize) {
    throw InputError(name,
                     absl::StrCat("the text is larger than the limit of ", Source::kMaxSize >> 20U, " MiB"));
  }
}

std::string gunzip(const std::string& name, std::string_view bytes) {
  constexpr int gzip_only = 16 + MAX_WBITS;
  z_stream stream{};
  if (inflateInit2(&stream, gzip_only) != Z_OK) throw std::bad_alloc();
  const std::unique_ptr<z_stream, decltype(&inflateEnd)> closer(&stream, inflateEnd);
  stream.next_in = reinterpret_cast<const Bytef*>(bytes.data());
  stream.avail_in = static_cast<uInt>(bytes.size());
  std::string text;
  std::array<Bytef, 1U << 14U> chunk{};
  while (true) {
    stream.next_out = chunk.data();
    stream.avail_out = chunk.size();
    const int status = inflate(&stream, Z_NO_FLUSH);
    if (status != Z_OK && status != Z_STREAM_END)
      throw InputError(name, "the gzip data is damaged or cut short");
    const std::size_t count = chunk.size() - stream.avail_out;
    require_within_limit(name, text.size() + count);
    text.append(reinterpret_cast<const char*>(chunk.data()), count);
    if (status != Z_STREAM_END) continue;
    // More members may follow, or the zeros that archivers pad with.
    if (bytes.find_first_not_of('\0', bytes.size() - stream.avail_in) == std::string_view::npos) return text;
    inflateReset(&stream);
  }
}

void append_utf8(std::string& text, char32_t code) {
  constexpr std::array<char32_t, 3> ends{0x80, 0x800, 0x10000};
  constexpr std::array<unsigned, 4> leads{0, 0xc0, 0xe0, 0xf0};
  auto tail = static_cast<std::size_t>(std::ranges::upper_bound(ends, code) - ends.begin());
  text += static_cast<char>(leads[tail] | (code >> (6 * tail)));
  while (tail-- > 0) text += static_cast<char>(0x80U | ((code >> (6 * tail)) & 0x3fU));
}

std::string from_utf16(const std::string& name, std::string_view bytes, bool big_endian) {
  if (bytes.size() % 2 != 0) throw InputError(name, "this is binary data, or UTF-16 that is cut short");
  const auto unit = [&](std::size_t at) -> char32_t {
    const auto byte = [&](bool second) -> unsigned {
      return static_cast<unsigned char>(bytes[at + (second ? 1 : 0)]);
    };
    return at < bytes.size() ? (byte(!big_endian) << 8U) | byte(big_endian) : 0;
  };
  std::string text;
  for (std::size_t at = 0; at < bytes.size(); at += 2) {
    char32_t code = unit(at);
    if ((code & 0xfc00U) == 0xd800 && (unit(at + 2) & 0xfc00U) == 0xdc00) {
      at += 2;
      code = 0x10000 + ((code & 0x3ffU) << 10U) + (unit(at) & 0x3ffU);
    }
    append_utf8(text, code);
  }
  return text;
}

/// The size of the well-formed UTF-8 character that `text` starts with, or 0.
std::size_t character_size(std::string_view text) {
  const auto lead = static_cast<unsigned char>(text[0]);
  if (lead < 0x80) return 1;
  const std::size_t size = 2 + std::size_t{lead >= 0xe0} + std::size_t{lead >= 0xf0};
  if (lead < 0xc2 || lead > 0xf4 || text.size() < size) return 0;
  if (!std::ranges::all_of(text.substr(1, size - 1), continues_character)) return 0;
  const auto second = static_cast<unsigned char>(text[1]);
  const bool overlong = (lead == 0xe0 && second < 0xa0) || (lead == 0xf0 && second < 0x90);
  const bool no_character = (lead == 0xed && second >= 0xa0) || (lead == 0xf4 && second >= 0x90);
  return overlong || no_character ? 0 : size;
}

}  // namespace

std::string as_utf8(std::string text) {
  std::string repaired;
  std::size_t copied = 0;
  for (std::size_t at = 0; at < text.size();) {
    const std::size_t size = character_size(std::string_view(text).substr(at));
    if (size == 0) {
      repaired.append(text, copied, at - copied);
      append_utf8(repaired, static_cast<unsigned char>(text[at]));
      copied = at + 1;
    }
    at += std::max<std::size_t>(size, 1);
  }
  if (copied == 0) return text;
  return repaired.append(text, copied);
}

std::string decode_text(const std::string& name, std::string bytes) {
  require_within_limit(name, bytes.size());
  if (bytes.starts_with(kGzipMagic)) bytes = gunzip(name, bytes);
  if (bytes.starts_with("aig ")) return bytes;
  // Without a byte-order mark, UTF-16 shows in the zero half of its first character.
  if (bytes.starts_with("\xfe\xff") || bytes.starts_with('\0')) {
    bytes = from_utf16(name, bytes, true);
  } else if (bytes.starts_with("\xff\xfe") || (bytes.size() > 1 && bytes[1] == '\0')) {
    bytes = from_utf16(name, bytes, false);
  }
  if (bytes.starts_with(kByteOrderMark)) bytes.erase(0, kByteOrderMark.size());
  if (bytes.find('\0') != std::string::npos) throw InputError(name, "this is binary data, not text");
  if (bytes.find('\r') != std::string::npos)
    bytes = absl::StrReplaceAll(bytes, {{"\r\n", "\n"}, {"\r", "\n"}});
  return as_utf8(std::move(bytes));
}

}  // namespace hone::detail
