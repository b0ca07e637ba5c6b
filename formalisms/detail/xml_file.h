#pragma once

#include <pugixml.hpp>

#include "hone/formalisms/text/detail/lexer.h"

namespace hone::detail {

/// An XML tree that knows where its parts stand in the source. It never loads a DTD or an entity.
class XmlFile {
 public:
  explicit XmlFile(const Source& source);

  pugi::xml_node root() const { return tree_.document_element(); }
  /// The name of an element, as a part of the source's text.
  Token tag(pugi::xml_node element) const;
  /// The text within an element, with character references and CDATA sections resolved.
  Excerpt content(pugi::xml_node element) const;
  /// Throws on a child element of another name, as passing over a misspelt one could change a verdict.
  void allow_only(pugi::xml_node element, std::initializer_list<std::string_view> names) const;
  /// The child element of this name, if any. Throws if there are two.
  pugi::xml_node only_child(pugi::xml_node element, const char* name) const;

 private:
  const Source* source_;
  pugi::xml_document tree_;
};

}  // namespace hone::detail
