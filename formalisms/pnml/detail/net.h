#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "hone/core/number.h"
#include "hone/formalisms/source.h"

namespace hone::detail::pnml {

/// A place/transition net, with nothing left of pages, references or any editor's spelling.
struct Net {
  struct Place {
    std::string name;
    Number tokens;
    Position origin;
  };
  /// What a transition asks of one place, and does to it.
  struct Effect {
    Number taken;
    Number given;
    Number tested;  ///< So many must be there, and stay.
    std::optional<Number> inhibited_from;
    bool resets = false;  ///< After taking, and before giving.
  };
  struct Transition {
    std::string name;
    Position origin;
    std::map<std::size_t, Effect> effects = {};  ///< By place.
  };

  std::vector<Place> places;
  std::vector<Transition> transitions;
};

/// The id of each net of the file. TAPAAL's components are one net.
std::vector<std::string> net_names(const Source& source);
Net read_net(const Source& source, std::size_t index);

}  // namespace hone::detail::pnml
