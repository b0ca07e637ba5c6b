#pragma once

#include <optional>
#include <set>

#include <absl/functional/function_ref.h>
#include <pugixml.hpp>

#include "hone/formalisms/detail/unread_parts.h"
#include "hone/formalisms/text/detail/lexer.h"

namespace hone::detail {

/// An XML tree that knows where its parts stand in the source, and which of them a reader has asked for. It
/// never loads a DTD or an entity.
class XmlFile {
 public:
  using Element = pugi::xml_node;
  /// `part` is the name of a child of `owner`, or `@` and that of an attribute, or `kText`.
  using Harmless = absl::FunctionRef<bool(Element owner, std::string_view part)>;
  static constexpr std::string_view kText = "#text";

  explicit XmlFile(const Source& source);

  Element root() const { return tree_.document_element(); }
  /// Without its prefix, unless that stands for the namespace of another language.
  std::string_view name(Element element) const;
  /// The name of an element, as a part of the source's text.
  Token tag(Element element) const;

  /// Counts the element as read, but none of its parts.
  void open(Element element) { parts_.mark_read(element.internal_object()); }
  // What these return counts as read.
  std::vector<Element> children(Element element, std::initializer_list<std::string_view> names);
  /// The child element of this name, if any. Throws if there are two.
  Element only_child(Element element, std::string_view name);
  std::optional<std::string> attribute(Element element, const char* name);
  /// The text within an element, with character references and CDATA sections resolved.
  Excerpt content(Element element);

  /// Throws `Unsupported` on the first part that is neither read, nor harmless, nor within a harmless one.
  void require_all_read(Harmless is_harmless);

 private:
  void find_prefixes();
  bool is_own_namespace(std::string_view uri) const;
  std::size_t offset_of(Element element, const char* part) const;
  void append_resolved(std::string_view text, std::size_t offset, Excerpt& result) const;
  void list_attributes(Element element, Harmless is_harmless);

  const Source* source_;
  pugi::xml_document tree_;
  std::string_view root_namespace_;
  std::set<std::string_view> foreign_prefixes_;
  UnreadParts parts_;
};

}  // namespace hone::detail
