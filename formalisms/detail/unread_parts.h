#pragma once

#include <string>
#include <vector>

#include <absl/container/flat_hash_set.h>

#include "hone/formalisms/source.h"

namespace hone::detail {

/// Finds what a reader passed over. The parser lists each part of its tree, and the reader marks those that
/// it models or knows to be harmless. What is left over may change the model, so no proof may rest on it.
class UnreadParts {
 public:
  struct Part {
    const void* key;   ///< The address of a node of the tree, or of one of its fields.
    std::string name;  ///< As a message says it, such as `the attribute 'guard' of 'transition'`.
    const Source* source;
    std::size_t offset;
  };

  void list(Part part) { parts_.push_back(std::move(part)); }
  void mark_read(const void* key) { read_.insert(key); }
  bool is_read(const void* key) const { return read_.contains(key); }

  /// In the order in which they were listed.
  std::vector<Part> left() const;
  /// Throws `Unsupported` with the name and position of the first part that is left.
  void require_none_left() const;

 private:
  std::vector<Part> parts_;
  absl::flat_hash_set<const void*> read_;
};

}  // namespace hone::detail
