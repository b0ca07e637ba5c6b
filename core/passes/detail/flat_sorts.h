#pragma once

#include <absl/container/node_hash_map.h>

#include "hone/core/datatypes.h"
#include "hone/core/walk.h"

namespace hone::detail {

/// How the values of each sort are taken apart into values without datatypes.
///
/// A datatype that is not recursive becomes a tag, unless it has one constructor, and then the fields of all
/// constructors. A recursive one becomes its tag and its measures, or stays whole if there are none. An array
/// becomes one array for each part of its elements.
class FlatSorts {
 public:
  struct Step {
    enum class Kind : std::uint8_t { Element, Field, Tag, Measure };
    Kind kind;
    Indices indices = {};
  };
  struct Part {
    Sort sort;
    std::vector<Step> path;  ///< From the whole.
    std::string suffix;
  };

  FlatSorts(Context& ctx, std::span<const Measure> measures)
      : ctx_(&ctx), measures_(measures.begin(), measures.end()) {}

  std::span<const Measure> measures() const { return measures_; }
  const std::vector<Part>& parts(Sort sort);
  bool stays_whole(Sort sort) { return parts(sort).size() == 1 && parts(sort)[0].path.empty(); }
  bool is_measured(Sort sort) const { return sort.is_recursive() && !measures_.empty(); }
  bool loses_values(Sort sort) const;

  /// The parts of one field among those of a datatype that is not recursive.
  template <class T>
  std::span<const T> field_in(std::span<const T> all, Sort sort, std::uint32_t constructor,
                              std::uint32_t field) {
    return all.subspan(first_of(sort, constructor, field),
                       parts(sort.constructors()[constructor].selectors[field].sort).size());
  }
  /// Whether the parts are those of a value with the constructor. Each integer is the tag of one.
  Term test(std::span<const Term> all, Sort sort, std::uint32_t constructor) const;

  /// These two are for a sort that loses no values.
  Term whole(std::span<const Term> all, Sort sort);
  Value whole(std::span<const Value> all, Sort sort);

  /// A formula over parts as one over the wholes. Throws `Unsupported` if there is no way to say it.
  Term over_wholes(Term formula, std::span<const Term> all_parts, std::span<const Term> wholes);

 private:
  std::vector<Part> find_parts(Sort sort);
  std::size_t first_of(Sort sort, std::uint32_t constructor, std::uint32_t field);

  Context* ctx_;
  std::vector<Measure> measures_;
  absl::node_hash_map<Sort, std::vector<Part>> parts_;
};

}  // namespace hone::detail
