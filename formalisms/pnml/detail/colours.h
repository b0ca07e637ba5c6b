#pragma once

#include <algorithm>
#include <deque>
#include <map>
#include <set>
#include <span>

#include "hone/core/number.h"
#include "hone/formalisms/detail/xml_file.h"

namespace hone::detail::pnml {

/// A finite set of colours, which are numbered from 0. Equal sorts are one object.
struct ColourSort {
  enum class Kind : std::uint8_t { Dot, Truth, Enumeration, Cycle, Range, Product };

  /// As the user knows it, such as `red` or `2,red`.
  std::string name_of(std::int64_t colour) const;

  Kind kind;
  std::int64_t size;
  std::int64_t first = 0;  ///< Of a range.
  std::vector<std::string> names = {};
  std::vector<const ColourSort*> parts = {};
};

/// A term of a symmetric net: a colour, or a bag of them.
struct ColourTerm {
  enum class Kind : std::uint8_t {
    Constant,
    Variable,
    Shift,
    Tuple,
    Not,
    And,
    Or,
    Equal,
    Less,
    All,
    Sum,
    Scaled,
    Difference,
  };
  using Binding = std::span<const std::int64_t>;
  using Bag = std::map<std::int64_t, Number>;

  bool is_bag() const {
    return kind >= Kind::All || (kind == Kind::Tuple && std::ranges::any_of(operands, &ColourTerm::is_bag));
  }
  /// Of a term that is no bag. The binding has a colour for each variable of the net.
  std::int64_t colour(Binding binding) const;
  /// Throws `Unsupported` where more is subtracted than there is.
  Bag bag(Binding binding) const;
  void add_variables(std::set<std::size_t>& variables) const;

  Kind kind;
  const ColourSort* sort;
  Position origin;
  std::int64_t number = 0;  ///< A colour, a variable, a shift or a factor.
  std::vector<ColourTerm> operands = {};
};

/// Reads the sorts and terms of a symmetric net. Throws `InputError`, and `Unsupported` on other high-level
/// terms.
class Colours {
 public:
  using Element = XmlFile::Element;
  struct Variable {
    std::string name;
    const ColourSort* sort;
  };
  static constexpr std::int64_t kMostColours = 200'000;

  Colours(XmlFile& file, Element net);

  /// These take a label, whose `structure` they read.
  const ColourSort* sort_in(Element label) { return sort(structure_of(label)); }
  ColourTerm term_in(Element label, const ColourSort* wanted);
  const ColourSort* truth() { return interned({ColourSort::Kind::Truth, 2}); }
  std::span<const Variable> variables() const { return variables_; }

 private:
  void declare(Element declaration);
  static std::vector<Element> parts_of(Element element);
  Element only_part(Element element) const;
  Element structure_of(Element label);
  Element declared(Element user, const char* attribute) const;
  std::int64_t integer(Element element, const char* attribute) const;
  const ColourSort* interned(ColourSort sort);
  const ColourSort* product(std::vector<const ColourSort*> parts, Element at);
  const ColourSort* enumeration(Element element);
  const ColourSort* sort(Element element);
  ColourTerm term(Element element);
  std::optional<ColourTerm> leaf(Element element);
  ColourTerm named_constant(Element declaration, Element user);
  ColourTerm multiple(Element element, std::span<const Element> operands);
  ColourTerm operation(Element element, std::vector<ColourTerm> operands);
  ColourTerm condition(Element element, std::vector<ColourTerm> operands);
  [[noreturn]] void refuse(Element element, const std::string& what) const;

  XmlFile& file_;
  std::map<std::string, Element, std::less<>> declarations_;
  std::deque<ColourSort> sorts_;
  std::map<Element, const ColourSort*> known_sorts_;
  std::map<Element, std::int64_t> numbers_;  ///< Of constants in their sorts, and of variables.
  std::vector<Variable> variables_;
  int depth_ = 0;
};

}  // namespace hone::detail::pnml
