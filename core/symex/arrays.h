#pragma once

#include <deque>
#include <functional>

#include "hone/core/symex/dag.h"

namespace hone::symex {

using ArrayId = std::uint32_t;
/// An `Id` or an `ArrayId`, as its sort says.
using Ref = std::uint32_t;

/// The values of arrays. A read looks through the writes at once, so the graph is left only with reads of
/// arrays of which nothing is known.
class Arrays {
 public:
  /// From an index and the element that was there, to the new one.
  using Change = std::function<Id(Id index, Id before)>;

  explicit Arrays(Dag& dag) : dag_(dag) {}

  /// The number of an array that is only ever read by `Dag::read`.
  ArrayId anonymous() { return add({Kind::Unknown, {}}); }
  ArrayId size() const { return static_cast<ArrayId>(nodes_.size()); }

  /// Any value of a sort. Throws `Unsupported` unless that is made of bits.
  Ref any(Sort sort);
  Ref constant(Sort sort, const Value& value);
  ArrayId filled(Sort sort, Ref element) { return add({Kind::Filled, sort, 0, kNo, element}); }
  ArrayId changed(ArrayId array, Change change);
  ArrayId write(ArrayId array, Id index, Ref element);
  Ref read(ArrayId array, Id index);
  ArrayId ite(Id condition, ArrayId then, ArrayId otherwise);

  /// The indices that are written on the way from `origin`; nothing if it is made in any other way.
  std::optional<std::vector<Id>> written(ArrayId array, ArrayId origin) const;

 private:
  enum class Kind : std::uint8_t { Unknown, Filled, Written, Ite, Changed };
  static constexpr std::uint32_t kNoRow = UINT32_MAX;
  struct Node {
    Kind kind;
    Sort sort;
    ArrayId base = 0;  // For `Ite`, the first choice.
    Id index = kNo;    // For `Ite`, the condition.
    Ref element = 0;   // For `Ite`, the second choice.
    std::uint32_t row = kNoRow;
  };
  /// Writes to constant indices, each on top of the last. They are looked up, not walked through.
  struct Row {
    ArrayId base;
    ArrayId last;
    absl::flat_hash_map<Id, std::vector<ArrayId>> writes = {};
  };

  ArrayId add(Node node);
  Ref choose(ArrayId array, Id condition, Ref then, Ref otherwise);
  Ref read_at(ArrayId array, Id index);
  /// Nothing after it has asked for reads that have to come first.
  std::optional<Ref> try_read(ArrayId array, Id index, std::vector<ArrayId>& open);
  Ref read_unknown(ArrayId array, Id index);

  Dag& dag_;
  std::vector<Node> nodes_;
  std::vector<Row> rows_;
  std::deque<Change> changes_;
  absl::flat_hash_map<std::pair<ArrayId, Id>, Ref> reads_;
};

/// How many bits a value has. Throws `Unsupported` on an array, and on numbers without bounds.
std::uint32_t width_of(Sort sort);

}  // namespace hone::symex
