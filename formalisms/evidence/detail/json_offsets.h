#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

/// Where the parts of a JSON text are, which the JSON library does not tell. The text must be valid JSON, and
/// each offset is that of the first byte of a value.
namespace hone::detail {

std::size_t json_root_offset(std::string_view text);
/// Of the items of the list at `list`.
std::vector<std::size_t> json_item_offsets(std::string_view text, std::size_t list);
/// Of the value for `key` in the object at `object`. It is `object` if no key is spelt like that.
std::size_t json_member_offset(std::string_view text, std::size_t object, std::string_view key);

}  // namespace hone::detail
