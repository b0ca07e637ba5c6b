#pragma once

#include "hone/formalisms/sysml/detail/tree.h"
#include "hone/formalisms/sysml/model.h"

namespace hone::sysml {

struct Model::Content {
  std::vector<Source> sources;
  std::deque<detail::Tree> trees;
  std::vector<const detail::Element*> roots;
  std::size_t own = 0;  ///< The roots after these are the library's.
};

struct ModelAccess {
  static std::span<const detail::Element* const> roots(const Model& model) { return model.content_->roots; }
  static std::span<const detail::Element* const> own_roots(const Model& model) {
    return roots(model).first(model.content_->own);
  }
};

}  // namespace hone::sysml
