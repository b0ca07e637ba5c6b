#pragma once

#include <map>
#include <optional>
#include <set>
#include <vector>

#include "hone/core/linear.h"

namespace hone::detail {

/// Whether each literal of `outer` is one of `inner`, or a looser bound on the same sum. Both are in normal
/// form.
bool is_within(const Context& ctx, std::span<const Term> inner, std::span<const Term> outer);

/// Sorts the cubes that PDR excludes by what is left of them without their constants. Where those keep
/// changing, the search is counting, and what it would get to is worth a try (Vediramana Krishnan et al., CAV
/// 2020).
class LemmaFamilies {
 public:
  explicit LemmaFamilies(Context& ctx) : ctx_(ctx) {}

  /// Records a cube. Returns one that covers it and all that follow in its direction, unless that was tried.
  std::optional<std::vector<Term>> conjecture(std::span<const Term> cube);

 private:
  Context& ctx_;
  std::map<std::vector<Term>, std::vector<std::vector<Number>>> constants_;
  std::map<std::vector<Term>, std::size_t> tried_;
};

}  // namespace hone::detail
