// The part of `Context` that completes datatypes.

#include <algorithm>

#include <absl/strings/str_cat.h>

#include "hone/core/context.h"
#include "hone/core/diagnostics.h"

namespace hone {
namespace {

using Compounds = absl::flat_hash_map<Sort, detail::CompoundSort*>;

void require_symbols(const detail::CompoundSort& datatype) {
  const auto require = [](const std::string& name) {
    if (name.find_first_of("|\\") != std::string::npos)
      throw SortError("the name '" + name + "' has a bar or a backslash");
  };
  require(datatype.name);
  absl::flat_hash_set<std::string> names;
  const auto require_new = [&](const std::string& name) {
    require(name);
    if (!names.insert(name).second)
      throw SortError(
          absl::StrCat("the datatype '", datatype.name, "' has two functions named '", name, "'"));
  };
  for (const Constructor& constructor : datatype.constructors) {
    require_new(constructor.name);
    for (const Selector& selector : constructor.selectors) require_new(selector.name);
  }
}

std::vector<Sort> family_of(Sort sort, std::span<const Sort> candidates) {
  const auto leads_to = [](Sort from, Sort to) {
    return std::ranges::any_of(from.constructors(), [&](const Constructor& constructor) {
      return std::ranges::any_of(constructor.selectors, [&](const Selector& selector) {
        return std::ranges::count(selector.sort.parts(), to) > 0;
      });
    });
  };
  std::vector<Sort> family;
  if (!leads_to(sort, sort)) return family;
  std::ranges::copy_if(candidates, std::back_inserter(family),
                       [&](Sort other) { return leads_to(sort, other) && leads_to(other, sort); });
  for (const Sort part : sort.parts()) {
    if (part.is_array() && std::ranges::count(part.parts(), sort) > 0)
      throw Unsupported("a datatype that holds itself in an array");
  }
  return family;
}

/// Gives each its first constructor among those that need the fewest levels of the others.
void find_simplest(const Compounds& compounds, std::vector<Sort> open) {
  while (!open.empty()) {
    const auto is_open = [open](Sort sort) { return std::ranges::count(open, sort) > 0; };
    const auto has_value = [&](const Constructor& constructor) {
      return std::ranges::none_of(constructor.selectors, [&](const Selector& selector) {
        return selector.sort.is_array() ? std::ranges::any_of(selector.sort.parts(), is_open)
                                        : is_open(selector.sort);
      });
    };
    const auto settle = [&](Sort sort) {
      compounds.at(sort)->simplest = static_cast<std::uint32_t>(
          std::ranges::find_if(sort.constructors(), has_value) - sort.constructors().begin());
      return compounds.at(sort)->simplest < sort.constructors().size();
    };
    if (std::erase_if(open, settle) == 0)
      throw SortError("the datatype '" + open[0].name() + "' has no finite value");
  }
}

/// Counts each sort as often as it occurs, so that a walk over one may too.
void spend_on_parts(Sort sort, std::size_t& allowance) {
  if (allowance-- == 0)
    throw Unsupported(absl::StrCat("a datatype with over ", Sort::kMaxDatatypeParts, " parts"));
  if (sort.is_array()) {
    spend_on_parts(sort.index(), allowance);
    spend_on_parts(sort.element(), allowance);
  }
  if (!sort.is_datatype()) return;
  for (const Sort member : sort.is_recursive() ? sort.family() : std::span(&sort, 1)) {
    for (const Constructor& constructor : member.constructors()) {
      for (const Selector& selector : constructor.selectors) {
        if (!sort.has_in_family(selector.sort)) spend_on_parts(selector.sort, allowance);
      }
    }
  }
}

}  // namespace

void Context::define_datatypes(std::vector<std::pair<Sort, std::vector<Constructor>>> definitions) {
  Compounds compounds;
  std::vector<Sort> sorts;
  for (auto& [sort, constructors] : definitions) {
    detail::CompoundSort& compound = *(compounds[sorts.emplace_back(sort)] = &undefined_datatype(sort));
    if (constructors.empty()) throw SortError("the datatype '" + compound.name + "' needs a constructor");
    compound.constructors = std::move(constructors);
    require_symbols(compound);
  }
  for (const Sort sort : sorts) {
    for (const Sort part : sort.parts()) {
      if (part.is_datatype() && part.constructors().empty())
        throw SortError("the datatype '" + part.name() + "' is not defined");
    }
    compounds.at(sort)->family = family_of(sort, sorts);
  }
  find_simplest(compounds, sorts);
  for (const Sort sort : sorts) {
    std::size_t allowance = Sort::kMaxDatatypeParts;
    spend_on_parts(sort, allowance);
  }
}

}  // namespace hone
