#pragma once

#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "hone/formalisms/detail/names.h"
#include "hone/formalisms/detail/term_factory.h"

namespace hone::detail::smtlib {

/// An application of a built-in function, with its parts read.
struct Call {
  std::string_view name;
  std::vector<std::uint32_t> indices = {};
  std::optional<Rounding> rounding = {};
  std::span<Term> operands = {};
};

/// A rounding mode by its short or long name.
std::optional<Rounding> rounding_named(std::string_view name);

/// The functions of SMT-LIB's theories: core's operators, and those that are defined by them.
class Theories {
 public:
  explicit Theories(TermFactory& terms);

  bool has(std::string_view name) const { return rows_.contains(name) || derived_.contains(name); }
  /// Whether the first argument of the function can be a rounding mode.
  bool rounds(std::string_view name) const;
  /// Throws `SortError`. Gives nothing for a valid call that core cannot express.
  std::optional<Term> apply(const Call& call) const;

 private:
  struct Derived;
  static std::span<const Derived> derived_functions();

  TermFactory* terms_;
  NameMap<std::vector<const OperatorInfo*>> rows_;
  NameMap<const Derived*> derived_;
};

}  // namespace hone::detail::smtlib
