#include "hone/formalisms/detail/xml_file.h"

#include <algorithm>

#include "hone/formalisms/detail/messages.h"

namespace hone::detail {
namespace {

/// What a reference such as `&lt;` or `&#60;` stands for. Anything else comes back as it is.
std::string resolved(std::string_view reference) {
  pugi::xml_document scratch;
  scratch.load_buffer(reference.data(), reference.size(), pugi::parse_escapes | pugi::parse_fragment,
                      pugi::encoding_utf8);
  return scratch.child_value();
}

}  // namespace

XmlFile::XmlFile(const Source& source) : source_(&source) {
  // References stay as they are, so that each byte of a text keeps its offset.
  const pugi::xml_parse_result result =
      tree_.load_buffer(source.text().data(), source.text().size(), pugi::parse_cdata | pugi::parse_ws_pcdata,
                        pugi::encoding_utf8);
  if (!result) throw source.error(result.offset, "bad XML: " + absl::AsciiStrToLower(result.description()));
}

Token XmlFile::tag(pugi::xml_node element) const {
  const auto offset = static_cast<std::size_t>(element.offset_debug());
  return {Token::Kind::Name, source_->text().substr(offset, std::string_view(element.name()).size()), source_,
          offset};
}

Excerpt XmlFile::content(pugi::xml_node element) const {
  constexpr std::size_t longest_reference = 16;
  allow_only(element, {});
  Excerpt result{source_, element.empty() ? 0 : tag(element).offset()};
  for (const pugi::xml_node part : element.children()) {
    result.end = static_cast<std::size_t>(part.offset_debug());
    for (std::string_view rest = part.value(); !rest.empty();) {
      std::string_view spelt = rest.substr(0, 1);
      std::string meant(spelt);
      if (spelt == "&" && part.type() == pugi::node_pcdata) {
        spelt = rest.substr(0, rest.substr(0, longest_reference).find(';') + 1);
        meant = resolved(spelt);
        if (meant.empty() || (meant.size() > 1 && meant[0] == '&') ||
            spelt.find_first_of("& ", 1) != std::string_view::npos)
          throw source_->error(result.end, "this is none of XML's own entities; write '&' as '&amp;'");
      }
      result.append(meant, result.end);
      result.end += spelt.size();
      rest.remove_prefix(spelt.size());
    }
  }
  return result;
}

void XmlFile::allow_only(pugi::xml_node element, std::initializer_list<std::string_view> names) const {
  for (const pugi::xml_node child : element.children()) {
    if (child.type() == pugi::node_element && std::ranges::find(names, child.name()) == names.end())
      throw tag(child).error("unknown element " + in_quotes(child.name()) + " in " +
                             in_quotes(element.name()));
  }
}

pugi::xml_node XmlFile::only_child(pugi::xml_node element, const char* name) const {
  const pugi::xml_node child = element.child(name);
  if (const pugi::xml_node second = child.next_sibling(name); !second.empty())
    throw tag(second).error("a second " + in_quotes(name) + " in " + in_quotes(element.name()));
  return child;
}

}  // namespace hone::detail
