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
    std::optional<Number> capacity = {};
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
    /// It can fire only while none of a greater priority can.
    std::int64_t priority = 0;
  };

  std::vector<Place> places;
  std::vector<Transition> transitions;
  /// If it was unfolded: what each place and each transition has become.
  std::map<std::string, std::vector<std::size_t>> coloured_places;
  std::map<std::string, std::vector<std::size_t>> coloured_transitions;
};

/// The nets of a file. TAPAAL's components are one net.
class NetFile {
 public:
  explicit NetFile(const Source& source);
  ~NetFile();

  const std::vector<std::string>& ids() const { return ids_; }
  Net read(std::size_t index);

 private:
  class Reader;

  const Source& source_;
  std::unique_ptr<Reader> unused_;  ///< A reader keeps track of what one net has left unread.
  std::vector<std::string> ids_;
};

}  // namespace hone::detail::pnml
