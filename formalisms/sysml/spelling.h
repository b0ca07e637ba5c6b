#pragma once

#include <string>
#include <string_view>

#include "hone/core/number.h"
#include "hone/formalisms/sysml/detail/tree.h"

/// How elements, places and numbers are written in reports and in SysML.
namespace hone::sysml::detail {

/// Its own name, or that of what it redefines. Empty if it has neither.
std::string_view declared_name(const Element& element);
/// The same, or else the name of what it refers to, as in `variant v;`.
std::string_view name_of(const Element& element);
/// Also true of the literals of an enumeration.
inline bool is_variant(const Element& element) {
  return element.is_variant ||
         (element.kind == Element::Kind::Usage && element.keyword == Element::Keyword::Enum &&
          element.owner->keyword == Element::Keyword::Enum);
}

/// `attribute angle :>> self;` is another name for what owns it.
inline bool is_self(const Element& element) {
  return !element.redefines.empty() && element.redefines[0].segments.back() == "self";
}

/// What a transition accepts, if that has a name to be read by.
inline const Element* payload_of(const Element& element) {
  const bool is_named = element.kind == Element::Kind::Transition && element.trigger &&
                        element.trigger->kind == Trigger::Kind::Signal && !element.trigger->name.empty();
  return is_named ? element.trigger->payload : nullptr;
}

/// A binding or a flow, which passes a value from one feature to another.
inline bool is_link(const Element& element) {
  return element.keyword == Element::Keyword::Binding ||
         (element.kind == Element::Kind::Usage && !element.target.segments.empty() && element.says("flow"));
}

/// In quotes, unless it is a plain name.
std::string as_name(std::string_view name);
/// `A::'b c'`. An element without a name is called after its line.
std::string qualified_name(const Element& element);
/// The segments of `A::'b c'.d`. Quotes may be left out.
std::vector<std::string> segments_of(std::string_view name);

/// `file:line:column`
std::string place(const Span& span);
/// The text without its comments, on one line.
std::string text_of(const Span& span);

/// The value of a literal such as `1.5E-3`. Nothing if its exponent is absurd.
std::optional<Number> number_from(std::string_view literal);
/// `0.46`, or `1/3` if no decimal is exact.
std::string decimal(const Number& number);

}  // namespace hone::sysml::detail
