#pragma once

#include "hone/formalisms/uppaal/detail/elaborator.h"

namespace hone::detail::uppaal {

/// Calls `visit` with each choice of one value from every range, the last counting fastest.
void for_each_choice(std::span<const Range> ranges, const Token& at,
                     absl::FunctionRef<void(std::span<const std::int64_t>)> visit);

/// Lowers locations and edges, and joins the edges by their channels.
class Automata {
 public:
  Automata(Code& code, Storage& storage, Elaborator& elaborator)
      : code_(&code), storage_(&storage), elaborator_(&elaborator) {}

  /// Also declares the locations in `scope`, for queries.
  void add_process(const std::string& name, const Template& body, Scope& scope);
  void add_synchronisations(const Token& at);
  /// Before any process is added.
  void rank_channels(std::span<const ChannelPriority> priorities, const Scope& globals);

  /// An invariant with faults behind clock constraints. It holds where one of them counts, and leaves it to
  /// the query to report that.
  struct Shielded {
    std::size_t process;
    std::size_t location;
    std::vector<HeldFault> faults;
    Token name;
  };
  std::span<const Shielded> shielded_invariants() const { return shielded_; }

 private:
  /// The processes that use a channel, in the order of the system.
  struct Users {
    std::vector<std::uint32_t> senders;
    std::vector<std::uint32_t> receivers;
  };

  /// The values that a `select` has chosen for an edge.
  struct Selection {
    std::string text;
    TimedNetwork::Members members;
  };

  void add_location(const Template::Location& location, bool is_initial, const Scope& scope);
  void add_selections(const Template::Edge& edge, const Scope& scope);
  void add_edge(const Template::Edge& edge, const Scope& scope, const Scope& of_branch,
                const Selection& selection);
  Place channel_of(const Template::Edge& edge, const Scope& scope, std::vector<HeldFault>& held);
  void add_on_channel(const Template::Edge& edge, TimedNetwork::Edge lowered, const Place& channel);
  /// False if the edge is left out, as its guard is never true.
  bool add(TimedNetwork::Edge lowered, const Token& at);

  Code* code_;
  Storage* storage_;
  Elaborator* elaborator_;
  std::map<std::uint32_t, Users> users_;  // By channel.
  std::vector<Shielded> shielded_;
  std::map<std::uint32_t, std::uint32_t> priorities_;  // By channel.
  std::uint32_t default_priority_ = 0;
};

}  // namespace hone::detail::uppaal
