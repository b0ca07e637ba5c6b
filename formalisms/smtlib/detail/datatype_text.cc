#include "hone/formalisms/smtlib/detail/datatype_text.h"

#include <algorithm>

#include <absl/strings/str_cat.h>

#include "hone/core/datatypes.h"
#include "hone/core/diagnostics.h"
#include "hone/core/print.h"
#include "hone/core/walk.h"

namespace hone::detail::smtlib {
namespace {

std::string unlike_exported_names(const std::string& name) {
  if (name.starts_with("v_") || name.starts_with("p_"))
    throw Unsupported("the function '" + name + "' of a datatype, which an export could hide");
  return declared_symbol(name);
}

void declare_within(Sort sort, absl::flat_hash_set<Sort>& declared, std::string& text) {
  if (sort.is_enum()) throw Unsupported("an enumeration beside a datatype, in an export");
  if (sort.is_scalar() || declared.contains(sort)) return;
  if (sort.is_array()) {
    declare_within(sort.index(), declared, text);
    declare_within(sort.element(), declared, text);
    return;
  }

  const std::span<const Sort> family = sort.is_recursive() ? sort.family() : std::span(&sort, 1);
  declared.insert(family.begin(), family.end());
  std::string heads;
  std::string bodies;
  for (const Sort member : family) {
    if (!member.arguments().empty()) throw Unsupported("a datatype with parameters, in an export");
    absl::StrAppend(&heads, "(", smtlib_sort(member), " 0)");
    bodies += "(";
    for (const Constructor& constructor : member.constructors()) {
      absl::StrAppend(&bodies, "(", unlike_exported_names(constructor.name));
      for (const Selector& selector : constructor.selectors) {
        declare_within(selector.sort, declared, text);
        absl::StrAppend(&bodies, " (", unlike_exported_names(selector.name), " ", smtlib_sort(selector.sort),
                        ")");
      }
      bodies += ")";
    }
    bodies += ")";
  }
  absl::StrAppend(&text, "(declare-datatypes (", heads, ") (", bodies, "))\n");
}

}  // namespace

std::string datatype_declarations(std::span<const Sort> sorts) {
  std::string text;
  absl::flat_hash_set<Sort> declared;
  for (const Sort sort : sorts) {
    for (const Sort part : sort.parts()) {
      if (part.is_datatype()) declare_within(part, declared, text);
    }
  }
  return text;
}

std::string measure_definitions(Context& ctx, std::span<const Term> terms) {
  std::vector<std::pair<Sort, Measure>> needed;
  const auto need_those_in = [&](std::span<const Term> roots) {
    for (const Term term : subterms(ctx, roots)) {
      if (ctx.op(term) != Op::Measure) continue;
      const std::pair use(ctx.sort(ctx.argument(term, 0)), static_cast<Measure>(ctx.indices(term).first));
      if (std::ranges::count(needed, use) == 0) needed.push_back(use);
    }
  };
  need_those_in(terms);
  std::string heads;
  std::string bodies;
  for (std::size_t next = 0; next < needed.size(); ++next) {
    const auto [sort, measure] = needed[next];
    const Term value = ctx.variable("the value", sort);
    std::optional<Term> body;
    for (std::uint32_t constructor = 0; constructor < sort.constructors().size(); ++constructor) {
      const Term own = measure_from_fields(ctx, measure, sort, constructor,
                                           [&](std::uint32_t field, std::optional<Measure> inner) {
                                             const Term held = field_of(ctx, value, constructor, field);
                                             return inner ? measure_of(ctx, held, *inner) : held;
                                           });
      body = body ? ctx.ite(test_of(ctx, value, constructor), own, *body) : own;
    }
    need_those_in({&body.value(), 1});
    absl::StrAppend(&heads, "(", measure_symbol(sort, measure), " ((|the value| ", smtlib_sort(sort),
                    ")) Int)");
    absl::StrAppend(&bodies, next == 0 ? "" : " ", to_smtlib(ctx, body.value()));
  }
  return needed.empty() ? "" : absl::StrCat("  (define-funs-rec (", heads, ")\n    (", bodies, "))\n");
}

}  // namespace hone::detail::smtlib
