#pragma once

#include <string>

#include <absl/container/flat_hash_map.h>
#include <absl/strings/str_cat.h>

#include "hone/formalisms/c/arithmetic.h"

namespace hone::c::detail {

/// Makes the variables of a program, with names that differ.
class Variables {
 public:
  Variables(Arithmetic& arithmetic, Lowered& lowered) : arithmetic_(arithmetic), lowered_(lowered) {}

  Term add(const std::string& name, Sort sort, Lowered::Cell cell = {}) {
    const std::size_t earlier = uses_[name]++;
    lowered_.cells.push_back(std::move(cell));
    return lowered_.program.add_variable(arithmetic_.ctx(),
                                         earlier == 0 ? name : absl::StrCat(name, "#", earlier + 1), sort);
  }

  /// Something to know about an object. For one that stands for many, it is an array over their ordinals.
  Term add_for(ir::ObjectId id, const char* ending, ir::Type type) {
    const Lowered::Object& object = lowered_.objects[id];
    const Sort sort = arithmetic_.sort(type);
    return add(object.name + ending,
               object.many ? arithmetic_.ctx().array_sort(arithmetic_.sort(kAddress), sort) : sort,
               {.object = id});
  }

 private:
  Arithmetic& arithmetic_;
  Lowered& lowered_;
  absl::flat_hash_map<std::string, std::size_t> uses_;
};

}  // namespace hone::c::detail
