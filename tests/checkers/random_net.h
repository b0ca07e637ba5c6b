#pragma once

#include <algorithm>
#include <optional>
#include <random>
#include <set>
#include <utility>

#include <absl/strings/str_cat.h>

namespace hone::test {

using Marking = std::vector<std::uint64_t>;
using Markings = std::set<Marking>;

inline std::string pnml(const std::string& nodes) {
  return "<pnml><net id='n'><page id='g'>" + nodes + "</page></net></pnml>";
}
inline std::string place(std::size_t id, std::uint64_t tokens) {
  return absl::StrCat("<place id='p", id, "'><initialMarking><text>", tokens,
                      "</text></initialMarking></place>\n");
}
inline std::string arc(const std::string& source, const std::string& target, std::uint64_t weight = 1,
                       const std::string& more = "") {
  return absl::StrCat("<arc source='", source, "' target='", target, "'><inscription><text>", weight,
                      "</text></inscription>", more, "</arc>\n");
}

/// Each transition moves tokens, so the net is bounded.
class RandomNet {
 public:
  explicit RandomNet(std::mt19937_64& random) : start(2 + random() % 5) {
    for (std::uint64_t& tokens : start) tokens = random() % 3;
    const auto any = [&] { return random() % start.size(); };
    for (std::size_t left = 2 + random() % 7; left > 0; --left)
      moves_.push_back({any(), any(), 1 + random() % 4 / 3, any(), random() % 3 == 0 ? 1 + random() % 2 : 0,
                        random() % 8 == 0 ? std::optional(any()) : std::nullopt});
    for (std::vector<Marking> open{start}; !open.empty();) {
      const Marking marking = open.back();
      open.pop_back();
      if (reached.insert(marking).second) std::ranges::copy(successors(marking), std::back_inserter(open));
    }
  }

  std::string text() const {
    std::string nodes;
    for (std::size_t i = 0; i < start.size(); ++i) nodes += place(i, start[i]);
    for (std::size_t i = 0; i < moves_.size(); ++i) {
      const auto& [from, to, weight, inhibitor, limit, reset] = moves_[i];
      const std::string id = absl::StrCat("t", i);
      absl::StrAppend(
          &nodes, "<transition id='", id, "'/>", arc(absl::StrCat("p", from), id, weight),
          arc(id, absl::StrCat("p", to), weight),
          limit == 0 ? "" : arc(absl::StrCat("p", inhibitor), id, limit, "<type value='inhibitor'/>"),
          reset ? arc(absl::StrCat("p", *reset), id, 1, "<type value='reset'/>") : "");
    }
    return pnml(nodes);
  }

  Markings successors(const Marking& marking) const {
    Markings all;
    for (const auto& [from, to, weight, inhibitor, limit, reset] : moves_) {
      if (marking[from] < weight || (limit > 0 && marking[inhibitor] >= limit)) continue;
      Marking next = marking;
      next[from] -= weight;
      if (reset) next[*reset] = 0;
      next[to] += weight;
      all.insert(next);
    }
    return all;
  }

  /// The markings from which some path, or each, comes to one with a token in `p0`.
  Markings leading_to_token(bool each) const {
    Markings found;
    const auto is_found = [&](const Marking& marking) { return found.contains(marking); };
    for (std::size_t before = 1; std::exchange(before, found.size()) != found.size();) {
      for (const Marking& marking : reached) {
        const Markings next = successors(marking);
        if (marking[0] > 0 ||
            (std::ranges::any_of(next, is_found) && (!each || std::ranges::all_of(next, is_found))))
          found.insert(marking);
      }
    }
    return found;
  }

  bool violates(const std::string& property) const {
    return std::ranges::any_of(reached, [&](const Marking& marking) {
      if (property == "deadlock-free") return successors(marking).empty();
      return property == "1-safe" ? std::ranges::max(marking) > 1 : marking[0] + 2 * marking[1] > 5;
    });
  }

  Marking start;
  Markings reached;

 private:
  struct Move {
    std::size_t from;
    std::size_t to;
    std::uint64_t weight;
    std::size_t inhibitor;
    std::uint64_t limit;
    std::optional<std::size_t> reset;
  };
  std::vector<Move> moves_;
};

}  // namespace hone::test
