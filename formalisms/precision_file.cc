#include "hone/formalisms/precision_file.h"

#include <algorithm>
#include <functional>
#include <map>
#include <set>

#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>

#include "hone/core/print.h"
#include "hone/formalisms/detail/messages.h"
#include "hone/formalisms/evidence/detail/formulas.h"
#include "hone/formalisms/evidence/detail/json_offsets.h"
#include "hone/formalisms/evidence/evidence.h"

namespace hone {
namespace {

using detail::Field;

constexpr std::string_view kPrecisionFormat = "hone-precision";
constexpr std::uint32_t kPrecisionVersion = 1;

/// By name. A name that several sorts share stands for none of them.
using Enumerations = std::map<std::string, std::optional<Sort>>;

void add_enumerations(Sort sort, Enumerations& found) {
  if (sort.is_array()) {
    add_enumerations(sort.index(), found);
    add_enumerations(sort.element(), found);
  } else if (sort.is_enum()) {
    std::optional<Sort>& known = found.try_emplace(sort.enum_name(), sort).first->second;
    if (known != sort) known.reset();
  }
}

/// Nothing if names cannot tell its variables or its enumerations apart.
std::optional<std::string> hint_as_json(const Context& ctx, const LocatedHint& located) {
  using detail::json_quote;
  std::vector<Term> roots = located.hint.variables;
  roots.push_back(located.hint.formula);
  std::set<std::string> names;
  std::vector<std::string> variables;
  for (const Term variable : variables_of(ctx, roots)) {
    if (!names.insert(ctx.name(variable)).second) return std::nullopt;
    variables.push_back(json_quote(ctx.name(variable)) + ": " + json_quote(smtlib_sort(ctx.sort(variable))));
  }
  Enumerations used;
  for (const Term term : subterms(ctx, roots)) add_enumerations(ctx.sort(term), used);
  std::vector<std::string> enumerations;
  for (const auto& [name, sort] : used) {
    if (!sort) return std::nullopt;
    const auto quote = [](std::string* out, const std::string& literal) { *out += json_quote(literal); };
    enumerations.push_back(json_quote(name) + ": [" + absl::StrJoin(sort->literals(), ", ", quote) + "]");
  }
  std::string text = absl::StrCat(R"({"location": )", json_quote(located.location), R"(, "formula": )",
                                  json_quote(to_smtlib(ctx, located.hint.formula)), R"(, "variables": {)",
                                  absl::StrJoin(variables, ", "), "}");
  if (!used.empty()) absl::StrAppend(&text, R"(, "enumerations": {)", absl::StrJoin(enumerations, ", "), "}");
  return text + "}";
}

class PrecisionReader {
 public:
  PrecisionReader(Context& ctx, const Source& source, std::span<const Variable> variables)
      : ctx_(ctx), source_(source), formulas_(ctx, TransitionSystem{{variables.begin(), variables.end()}}) {
    for (const Variable& variable : variables) {
      variables_.emplace(ctx.name(variable.term), variable.term);
      add_enumerations(ctx.sort(variable.term), enumerations_);
    }
  }

  std::vector<LocatedHint> read(const Field& root) {
    const Object file{root, detail::json_root_offset(source_.text())};
    require_known_format(file);
    const std::vector<Field> items = member(file, "hints", std::mem_fn(&Field::items));
    const std::vector<std::size_t> offsets =
        detail::json_item_offsets(source_.text(), offset_of(file, "hints"));
    std::vector<LocatedHint> hints;
    for (std::size_t i = 0; i < items.size(); ++i) {
      if (auto found = hint({items[i], i < offsets.size() ? offsets[i] : file.offset}))
        hints.push_back(std::move(*found));
    }
    return hints;
  }

 private:
  struct Object {
    Field field;
    std::size_t offset;
  };

  std::size_t offset_of(const Object& object, std::string_view key) const {
    return detail::json_member_offset(source_.text(), object.offset, key);
  }

  /// Reads a member, and gives any fault the line and the column of its value.
  template <class Read>
  std::decay_t<std::invoke_result_t<Read, Field>> member(const Object& object, std::string_view key,
                                                         Read read) {
    try {
      return read(object.field.at(key));
    } catch (const InputError& error) {
      const std::string_view report = error.what();
      const std::string prefix = source_.name() + ": error: ";
      throw source_.error(offset_of(object, key),
                          report.substr(report.starts_with(prefix) ? prefix.size() : 0));
    } catch (const EvidenceMismatch& mismatch) {
      throw source_.error(offset_of(object, key), mismatch.what());
    }
  }

  void require_known_format(const Object& file) {
    member(file, "format", [](const Field& format) {
      if (format.text() != kPrecisionFormat)
        throw format.error("is not " + detail::in_quotes(kPrecisionFormat) +
                           ", so this is no precision file");
    });
    member(file, "version", [](const Field& version) {
      if (version.index() == kPrecisionVersion) return;
      throw version.error(absl::StrCat("is ", version.index(), ", but this hone reads version ",
                                       kPrecisionVersion,
                                       version.index() > kPrecisionVersion ? "; use a newer hone" : ""));
    });
  }

  /// In order of creation. Nothing if the model lacks one of them.
  std::optional<std::vector<Term>> variables_in(const Field& listed) const {
    std::set<Term> found;
    bool has_all = true;
    for (const Field& entry : listed.members()) {
      const std::string& sort = entry.text();
      const auto known = variables_.find(entry.key());
      has_all &= known != variables_.end() && smtlib_sort(ctx_.sort(known->second)) == sort;
      if (has_all) found.insert(known->second);
    }
    return has_all ? std::optional(std::vector(found.begin(), found.end())) : std::nullopt;
  }

  bool has_enumerations(const Field& listed) const {
    bool has_all = true;
    for (const Field& entry : listed.members()) {
      std::vector<std::string> literals;
      for (const Field& literal : entry.items()) literals.push_back(literal.text());
      const auto known = enumerations_.find(std::string(entry.key()));
      has_all &= known != enumerations_.end() && known->second &&
                 std::ranges::is_permutation(literals, known->second->literals());
    }
    return has_all;
  }

  std::optional<LocatedHint> hint(const Object& item) {
    std::string location = member(item, "location", std::mem_fn(&Field::text));
    const auto variables =
        member(item, "variables", [&](const Field& listed) { return variables_in(listed); });
    const bool has_sorts =
        !item.field.find("enumerations") ||
        member(item, "enumerations", [&](const Field& listed) { return has_enumerations(listed); });
    if (!variables || !has_sorts) {
      member(item, "formula", std::mem_fn(&Field::text));
      return std::nullopt;
    }
    const Term formula = member(item, "formula", [&](const Field& field) {
      const Term read = formulas_.formula(field);
      for (const Term variable : variables_of(ctx_, read)) {
        if (!std::ranges::binary_search(*variables, variable))
          throw field.error("mentions " + detail::in_quotes(ctx_.name(variable)) +
                            ", which 'variables' lacks");
      }
      return read;
    });
    return LocatedHint{std::move(location), {formula, *variables}};
  }

  Context& ctx_;
  const Source& source_;
  detail::evidence::FormulaReader formulas_;
  std::map<std::string, Term, std::less<>> variables_;
  Enumerations enumerations_;
};

}  // namespace

std::string write_precision(const Context& ctx, std::span<const LocatedHint> hints) {
  detail::JsonWriter file;
  file.member("format", detail::json_quote(kPrecisionFormat));
  file.member("version", absl::StrCat(kPrecisionVersion));
  file.open_block("hints", '[');
  for (const LocatedHint& hint : hints) {
    if (const auto text = hint_as_json(ctx, hint)) file.add_item(*text);
  }
  file.close_block(']');
  return file.finish();
}

std::vector<LocatedHint> read_precision(Context& ctx, const Source& source,
                                        std::span<const Variable> variables) {
  const auto pass_over = [](const Field& /*item*/) {};
  const detail::JsonFile file(source, pass_over, pass_over);
  return PrecisionReader(ctx, source, variables).read(file.root());
}

}  // namespace hone
