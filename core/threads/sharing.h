#pragma once

#include "hone/core/threads/concurrent_program.h"

namespace hone::threads {

inline constexpr ThreadId kNobody = UINT32_MAX;

/// Who does what in a concurrent program.
class Sharing {
 public:
  /// The shared variables that an edge uses, by their places.
  struct Footprint {
    std::vector<std::uint32_t> reads;
    std::vector<std::uint32_t> writes;

    bool is_empty() const { return reads.empty() && writes.empty(); }
  };

  /// Throws `std::invalid_argument` on threads that break the rules of the form.
  Sharing(const Context& ctx, const ConcurrentProgram& program);

  /// `kNobody` for an error location, and for one that cannot be reached.
  ThreadId thread_at(LocationId location) const { return threads_[location]; }
  /// Without those whose guard is `false`.
  std::span<const EdgeId> edges_from(LocationId location) const { return outgoing_[location]; }
  /// Whether no other thread can have been started yet.
  bool is_alone(LocationId location) const { return is_alone_[location]; }
  /// Whether one thread can write it while another has use for it.
  bool is_shared(std::uint32_t variable) const { return is_shared_[variable]; }
  /// Nothing for a local of a relation.
  std::optional<std::uint32_t> place_of(Term variable) const;
  const Footprint& footprint(EdgeId edge) const { return footprints_[edge]; }

 private:
  void find_threads(const ConcurrentProgram& program);
  void require_well_formed_actions(const ConcurrentProgram& program) const;
  void find_shared(const ConcurrentProgram& program);
  void drop_unshared();

  std::vector<std::vector<EdgeId>> outgoing_;
  std::vector<ThreadId> threads_;
  std::vector<bool> is_alone_;
  std::vector<bool> is_shared_;
  TermMap<std::uint32_t> places_;
  std::vector<Footprint> footprints_;
};

/// Whether one of the edges can be taken in every state, as far as the connectives of their guards show.
bool is_total(const Context& ctx, const ConcurrentProgram& program, std::span<const EdgeId> edges);

}  // namespace hone::threads
