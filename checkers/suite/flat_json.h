#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <variant>

namespace hone::cli::suite {

using Scalar = std::variant<bool, double, std::string>;

/// Hands over the members of a JSON object that are Booleans, numbers or strings, without building a tree.
/// Those in a member that is a list come one by one, under its name.
/// False if the text is no whole object; the members before the fault have been handed over by then.
bool read_members(std::string_view text,
                  const std::function<void(std::string_view name, Scalar value)>& take);

}  // namespace hone::cli::suite
