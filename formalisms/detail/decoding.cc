#include "hone/formalisms/detail/decoding.h"

#include <array>
#include <cerrno>
#include <memory>
#include <new>
#include <span>
#include <system_error>

#define ZLIB_CONST
#include <absl/strings/str_cat.h>
#include <absl/strings/str_replace.h>
#include <iconv.h>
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

/// From one encoding to UTF-8.
class Converter {
 public:
  explicit Converter(const char* encoding) : handle_(iconv_open("UTF-8", encoding)) {
    if (reinterpret_cast<std::intptr_t>(handle_) == -1)
      throw std::system_error(errno, std::generic_category(), absl::StrCat("iconv lacks ", encoding));
  }
  Converter(const Converter&) = delete;
  Converter& operator=(const Converter&) = delete;
  ~Converter() { iconv_close(handle_); }

  /// Appends what it can convert, and returns the rest.
  std::span<char> append(std::span<char> bytes, std::string& text) {
    char* in = bytes.data();
    std::size_t left = bytes.size();
    for (bool is_full = true; is_full;) {
      char* out = chunk_.data();
      std::size_t room = chunk_.size();
      is_full = iconv(handle_, &in, &left, &out, &room) == static_cast<std::size_t>(-1) && errno == E2BIG;
      text.append(chunk_.data(), out);
    }
    return {in, left};
  }

 private:
  iconv_t handle_;
  std::vector<char> chunk_ = std::vector<char>(1U << 12U);
};

/// Without a byte-order mark, UTF-16 shows in the zero half of its first character.
const char* utf16_of(std::string_view bytes) {
  if (bytes.starts_with("\xfe\xff") || bytes.starts_with('\0')) return "UTF-16BE";
  return bytes.starts_with("\xff\xfe") || bytes.find('\0') == 1 ? "UTF-16LE" : nullptr;
}

}  // namespace

std::string as_utf8(std::string bytes) {
  std::string text;
  Converter utf8("UTF-8");
  std::span<char> rest = utf8.append(bytes, text);
  if (rest.empty()) return text;
  for (Converter latin1("ISO-8859-1"); !rest.empty(); rest = utf8.append(rest.subspan(1), text))
    latin1.append(rest.first(1), text);
  return text;
}

std::string decode_text(const std::string& name, std::string bytes) {
  require_within_limit(name, bytes.size());
  if (bytes.starts_with(kGzipMagic)) bytes = gunzip(name, bytes);
  if (bytes.starts_with("aig ")) return bytes;
  if (const char* encoding = utf16_of(bytes)) {
    std::string text;
    if (!Converter(encoding).append(bytes, text).empty())
      throw InputError(name, "this is binary data, or UTF-16 that is damaged or cut short");
    bytes = std::move(text);
  }
  if (bytes.starts_with(kByteOrderMark)) bytes.erase(0, kByteOrderMark.size());
  if (bytes.find('\0') != std::string::npos) throw InputError(name, "this is binary data, not text");
  if (bytes.find('\r') != std::string::npos)
    bytes = absl::StrReplaceAll(bytes, {{"\r\n", "\n"}, {"\r", "\n"}});
  return as_utf8(std::move(bytes));
}

}  // namespace hone::detail
