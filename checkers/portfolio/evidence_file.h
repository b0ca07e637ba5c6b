#pragma once

#include "hone/checkers/report.h"
#include "hone/formalisms/problem.h"

/// An evidence file has an entry for each query, and an entry has a part for each search that it took.
namespace hone::detail {

struct StoredPart {
  Source text;                               ///< As `Query::read_evidence` takes it.
  std::vector<std::string> properties = {};  ///< None if it is about the whole query.
  std::optional<Number> at_least = {};       ///< For a bound: the value that is reached, or is not.
};

struct StoredEvidence {
  /// For each query; none where it has no evidence.
  std::vector<std::vector<StoredPart>> parts;
  bool lists_queries = false;
};

/// Throws `InputError`.
StoredEvidence split_evidence(const Source& file);

}  // namespace hone::detail
