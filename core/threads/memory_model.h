#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace hone {

/// Which executions a machine or a language allows, as axioms about relations between their events
/// (Alglave, Maranget and Tautschnig, TOPLAS 2014). A set of events is written as the identity on it.
struct MemoryModel {
  using NodeId = std::uint32_t;

  /// What an execution consists of. The first five follow from which events happen.
  enum class Base : std::uint8_t {
    Identity,
    ProgramOrder,
    SameThread,
    OtherThread,
    SameStep,
    ReadsFrom,
    Coherence,
    SameLocation,
    Update,  ///< From the read to the write of one atomic instruction.
    /// These four lead from an event to a later one of its thread. The last pairs exclusive accesses.
    Address,
    Data,
    Control,
    Exclusive,
    SameSection,  ///< Nothing can come between the two.
    Suspects,     ///< The pair that is claimed to be a data race.
  };
  static constexpr std::size_t kBases = static_cast<std::size_t>(Base::Suspects) + 1;

  enum class Op : std::uint8_t {
    Base,
    Set,  ///< `R`, `W`, `M`, `F`, `IW`, or the events that have `name` as a tag.
    Union,
    Intersection,
    Difference,
    Sequence,
    Product,
    Inverse,
    Closure,  ///< The transitive one.
    Domain,
    /// The least solution of the definition `left`. Those that are defined together are neighbours, and
    /// `right` is the first of them. No definition takes one of them away in a difference.
    Recursive,
  };
  /// Its arguments come before it, unless it is `Recursive`.
  struct Node {
    Op op;
    NodeId left = 0;
    NodeId right = 0;
    Base base = Base::Identity;
    std::string name = {};
  };
  struct Axiom {
    enum class Kind : std::uint8_t { Acyclic, Irreflexive, Empty };
    Kind kind;
    NodeId relation;
    std::string name;
  };

  std::string name;
  std::vector<Node> nodes = {};
  std::vector<Axiom> axioms = {};
  std::optional<NodeId> races = {};  ///< The data races, if the model defines them.

  NodeId add(Node node) {
    nodes.push_back(std::move(node));
    return static_cast<NodeId>(nodes.size() - 1);
  }
  NodeId add(Base base) { return add({.op = Op::Base, .base = base}); }
  bool uses(Base base) const;
};

/// Sequential consistency, with atomic sections.
MemoryModel sequential_consistency();

/// With the axioms that every model has: coherence is an order, and suspects race.
MemoryModel with_common_axioms(MemoryModel model);

}  // namespace hone
