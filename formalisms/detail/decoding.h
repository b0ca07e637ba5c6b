#pragma once

#include <string>
#include <string_view>

namespace hone::detail {

/// Whether `byte` is the second or a later byte of a UTF-8 character.
inline bool continues_character(char byte) { return (static_cast<unsigned char>(byte) & 0xc0U) == 0x80; }

/// Takes every byte that is not UTF-8 as Latin-1.
std::string as_utf8(std::string bytes);

/// The bytes of the file `name` as valid UTF-8 with `\n` line ends, unless they are binary AIGER. Throws
/// `InputError`.
std::string decode_text(const std::string& name, std::string bytes);

}  // namespace hone::detail
