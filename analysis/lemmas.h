#pragma once

#include <functional>
#include <vector>

#include "hone/core/form.h"

namespace hone {

/// How an engine trades lemmas with the others that search the same form. A lemma has the shape of an
/// invariant of that form. It is only a hint, which its receiver has to prove for itself.
struct Lemmas {
  std::function<void(const Evidence&)> send = [](const Evidence& /*lemmas*/) {};
  /// What the others have sent since the last call.
  std::function<std::vector<Evidence>()> receive = [] { return std::vector<Evidence>(); };
  /// The same for a netlist, whose lemmas are lists of numbers.
  std::function<void(const std::vector<std::uint32_t>&)> send_numbers =
      [](const std::vector<std::uint32_t>& /*lemmas*/) {};
  std::function<std::vector<std::uint32_t>()> receive_numbers = [] { return std::vector<std::uint32_t>(); };
};

}  // namespace hone
