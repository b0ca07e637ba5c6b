#pragma once

#include "hone/analysis/engines/nets/counter_system.h"
#include "hone/core/linear.h"

namespace hone::nets {

/// One marking, which moves by firing and by taking that back. Guards and watched formulas are a circuit of
/// threshold gates, so a step costs only what it changes. It only proposes, so two markings with one hash
/// count as the same. It throws `Unsupported` on a sum past 64 bits.
class TokenGame {
 public:
  using Gate = std::uint32_t;
  enum class Kind : std::uint8_t { Comparison, All, Any, None };
  struct Wire {
    Gate to;
    std::int64_t weight;
  };

  TokenGame(Context& ctx, const CounterSystem& net);

  /// Throws `Unsupported` unless the formula is made of linear comparisons of places.
  Gate watch(Term formula);
  bool holds(Gate gate) const { return gates_[gate].excess <= 0; }
  /// Of `a <= b`, by how much `a` is greater.
  std::int64_t excess(Gate gate) const { return gates_[gate].excess; }
  std::size_t gate_count() const { return gates_.size(); }
  Kind kind(Gate gate) const { return gates_[gate].kind; }
  std::span<const Gate> inputs(Gate gate) const { return gates_[gate].inputs; }
  /// The comparisons whose excess a token in the place changes.
  std::span<const Wire> readers(std::uint32_t place) const { return readers_[place]; }
  /// The gates that one depends on, inputs first.
  std::vector<Gate> cone(Gate gate) const;
  /// About how many tokens must move to make the last gate of a cone true.
  std::int64_t distance(std::span<const Gate> cone);

  /// The latest ones tend to come last.
  std::span<const std::uint32_t> enabled() const { return enabled_; }
  std::size_t transition_count() const { return net_->transitions.size(); }
  void fire(std::uint32_t transition);
  void undo();
  void restart();
  const Firings& path() const { return path_; }
  std::uint64_t hash() const { return hash_; }
  std::uint64_t hash_after(std::uint32_t transition) const;

 private:
  static constexpr std::uint32_t kNone = UINT32_MAX;
  struct Threshold {
    std::int64_t excess;
    std::uint32_t enables = kNone;
    Kind kind = Kind::Comparison;
    std::vector<Wire> wires = {};
    std::vector<Gate> inputs = {};
  };

  Gate add_gate(Term formula);
  Gate add_comparison(const LinearSum& sum);
  Gate add_junction(Kind kind, std::vector<Gate> inputs);
  void move(std::uint32_t place, std::int64_t amount);
  void raise(Gate gate, std::int64_t amount);
  void toggle(std::uint32_t transition, bool is_enabled);

  Context* ctx_;
  const CounterSystem* net_;
  std::vector<std::int64_t> marking_;
  std::vector<std::uint64_t> keys_;
  std::uint64_t hash_ = 0;
  std::vector<Threshold> gates_;
  TermMap<Gate> watched_;
  std::vector<std::vector<Wire>> readers_;
  std::vector<std::pair<Gate, bool>> flipped_;
  std::vector<std::uint32_t> enabled_;
  std::vector<std::uint32_t> positions_;
  Firings path_;
  std::vector<std::int64_t> lost_;  ///< What each reset on the path has taken.
  std::vector<std::array<std::int64_t, 2>> distances_;
};

}  // namespace hone::nets
