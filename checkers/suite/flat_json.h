#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <variant>

namespace hone::cli::suite {

/// The first stands for null.
using Scalar = std::variant<std::monostate, bool, double, std::string>;

/// Hands over the scalars of a JSON object without building a tree. Those of an inner object are named
/// `outer.inner`. Those of a list come one by one under its name, and what is nested in a list is left out.
/// False if the text is no whole object; the members before the fault have been handed over by then.
bool read_members(std::string_view text,
                  const std::function<void(std::string_view name, Scalar value)>& take);

}  // namespace hone::cli::suite
