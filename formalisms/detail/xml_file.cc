#include "hone/formalisms/detail/xml_file.h"

#include <algorithm>

#include "hone/formalisms/detail/messages.h"

namespace hone::detail {
namespace {

constexpr std::string_view kPrefixDeclaration = "xmlns:";

/// What a reference such as `&lt;` or `&#60;` stands for. Anything else comes back as it is.
std::string resolved(std::string_view reference) {
  pugi::xml_document scratch;
  scratch.load_buffer(reference.data(), reference.size(),
                      pugi::parse_escapes | pugi::parse_fragment | pugi::parse_ws_pcdata,
                      pugi::encoding_utf8);
  return scratch.child_value();
}

std::string_view prefix_of(std::string_view name) {
  return name.substr(0, name.find(':') == std::string_view::npos ? 0 : name.find(':'));
}

std::string_view local_name(std::string_view name) { return name.substr(name.find(':') + 1); }

bool is_character_data(pugi::xml_node node) {
  return node.type() == pugi::node_pcdata || node.type() == pugi::node_cdata;
}

/// In the order of the text. `visit` says whether to go into a node.
void walk(pugi::xml_node top, absl::FunctionRef<bool(pugi::xml_node)> visit) {
  for (pugi::xml_node node = top.first_child(); !node.empty();) {
    if (visit(node) && !node.first_child().empty()) {
      node = node.first_child();
      continue;
    }
    while (node != top && node.next_sibling().empty()) node = node.parent();
    node = node == top ? pugi::xml_node() : node.next_sibling();
  }
}

}  // namespace

XmlFile::XmlFile(const Source& source) : source_(&source) {
  // References stay as they are, so that each byte of a text keeps its offset.
  const pugi::xml_parse_result result =
      tree_.load_buffer(source.text().data(), source.text().size(),
                        pugi::parse_cdata | pugi::parse_ws_pcdata | pugi::parse_doctype, pugi::encoding_utf8);
  if (!result) throw source.error(result.offset, "bad XML: " + absl::AsciiStrToLower(result.description()));
  open(root());
  find_prefixes();
}

void XmlFile::find_prefixes() {
  const std::string prefix(prefix_of(root().name()));
  root_namespace_ = root().attribute((prefix.empty() ? "xmlns" : "xmlns:" + prefix).c_str()).value();
  if (source_->text().find(kPrefixDeclaration) == std::string_view::npos) return;
  walk(tree_, [&](pugi::xml_node node) {
    for (const pugi::xml_attribute attribute : node.attributes()) {
      const std::string_view declared = attribute.name();
      if (declared.starts_with(kPrefixDeclaration) && !is_own_namespace(attribute.value()))
        foreign_prefixes_.insert(local_name(declared));
    }
    return true;
  });
}

/// A language has had several namespaces, each with its name in it.
bool XmlFile::is_own_namespace(std::string_view uri) const {
  return uri.empty() || uri == root_namespace_ ||
         absl::AsciiStrToLower(std::string(uri)).find(local_name(root().name())) != std::string::npos;
}

std::string_view XmlFile::name(Element element) const {
  const std::string_view whole = element.name();
  return foreign_prefixes_.contains(prefix_of(whole)) ? whole : local_name(whole);
}

Token XmlFile::tag(Element element) const {
  const auto offset = static_cast<std::size_t>(element.offset_debug());
  return {Token::Kind::Name, source_->text().substr(offset, std::string_view(element.name()).size()), source_,
          offset};
}

/// The parser leaves names and values where they are in its copy of the text.
std::size_t XmlFile::offset_of(Element element, const char* part) const {
  return tag(element).offset() + static_cast<std::size_t>(part - element.name());
}

std::vector<XmlFile::Element> XmlFile::children(Element element,
                                                std::initializer_list<std::string_view> names) {
  std::vector<Element> found;
  for (const Element child : element.children()) {
    if (child.type() != pugi::node_element || std::ranges::count(names, name(child)) == 0) continue;
    open(child);
    found.push_back(child);
  }
  return found;
}

XmlFile::Element XmlFile::only_child(Element element, std::string_view name) {
  const std::vector<Element> found = children(element, {name});
  if (found.size() > 1)
    throw tag(found[1]).error("a second " + in_quotes(name) + " in " + in_quotes(element.name()));
  return found.empty() ? Element() : found[0];
}

std::optional<std::string> XmlFile::attribute(Element element, const char* name) {
  const pugi::xml_attribute found = element.attribute(name);
  if (found.empty()) return std::nullopt;
  parts_.mark_read(found.internal_object());
  const std::string_view value = found.value();
  if (value.find('&') == std::string_view::npos) return std::string(value);
  Excerpt result{source_};
  append_resolved(value, offset_of(element, found.value()), result);
  return result.text;
}

void XmlFile::append_resolved(std::string_view text, std::size_t offset, Excerpt& result) const {
  constexpr std::size_t longest_reference = 16;
  for (result.end = offset; !text.empty();) {
    std::string_view spelt = text.substr(0, 1);
    std::string meant(spelt);
    if (spelt == "&") {
      spelt = text.substr(0, text.substr(0, longest_reference).find(';') + 1);
      meant = resolved(spelt);
      if (meant.empty() || (meant.size() > 1 && meant[0] == '&') ||
          spelt.find_first_of("& ", 1) != std::string_view::npos)
        throw source_->error(result.end, "this is none of XML's own entities; write '&' as '&amp;'");
    }
    result.append(meant, result.end);
    result.end += spelt.size();
    text.remove_prefix(spelt.size());
  }
}

Excerpt XmlFile::content(Element element) {
  Excerpt result{source_, element.empty() ? 0 : tag(element).offset()};
  for (const pugi::xml_node part : element.children()) {
    if (!is_character_data(part)) continue;
    parts_.mark_read(part.internal_object());
    result.end = static_cast<std::size_t>(part.offset_debug());
    if (part.type() == pugi::node_pcdata) {
      append_resolved(part.value(), result.end, result);
    } else {
      for (const char byte : std::string_view(part.value())) result.append({&byte, 1}, result.end++);
    }
  }
  return result;
}

void XmlFile::list_attributes(Element element, Harmless is_harmless) {
  for (const pugi::xml_attribute attribute : element.attributes()) {
    const std::string_view whole = attribute.name();
    if (parts_.is_read(attribute.internal_object()) || is_listed(prefix_of(whole), "xmlns xml") ||
        is_listed(local_name(whole), "schemaLocation noNamespaceSchemaLocation") ||
        (whole == "xmlns" && is_own_namespace(attribute.value())) ||
        is_harmless(element, "@" + std::string(whole)))
      continue;
    parts_.list({attribute.internal_object(),
                 "the attribute " + in_quotes(whole) + " of " + in_quotes(element.name()), source_,
                 offset_of(element, attribute.name())});
  }
}

void XmlFile::require_all_read(Harmless is_harmless) {
  walk(tree_, [&](pugi::xml_node node) {
    const Element owner = node.parent();
    const auto list = [&](const std::string& what) {
      parts_.list({node.internal_object(), owner == tree_ ? what : what + " in " + in_quotes(owner.name()),
                   source_, static_cast<std::size_t>(node.offset_debug())});
    };
    if (parts_.is_read(node.internal_object())) {
      list_attributes(node, is_harmless);
      return true;
    }
    const std::string_view value = node.value();
    if (node.type() == pugi::node_doctype) {
      if (value.find("<!ATTLIST") != std::string_view::npos)
        list("a DTD that may give attributes their values");
    } else if (!is_character_data(node)) {
      if (!is_harmless(owner, name(node))) list("the element " + in_quotes(node.name()));
    } else if (value.find_first_not_of(" \t\n") != std::string_view::npos && !is_harmless(owner, kText)) {
      list("the text " + in_quotes(value));
    }
    return false;
  });
  parts_.require_none_left();
}

}  // namespace hone::detail
