#include "hone/core/passes/detail/flat_sorts.h"

#include <algorithm>
#include <set>

#include <absl/strings/str_cat.h>

#include "hone/core/diagnostics.h"

namespace hone::detail {
namespace {

using PathStep = FlatSorts::Step;

/// No term stands for the array of one field of all elements. So such a part is a variable until it is read.
class Reassembly {
 public:
  explicit Reassembly(Context& ctx) : ctx_(ctx) {}

  Term follow(Term from, std::span<const PathStep> path, Sort flat) {
    for (; !path.empty() && path[0].kind != PathStep::Kind::Element; path = path.subspan(1)) {
      from = path[0].kind == PathStep::Kind::Tag
                 ? tag_of(from)
                 : ctx_.make(path[0].kind == PathStep::Kind::Field ? Op::Field : Op::Measure, {from},
                             path[0].indices);
    }
    if (path.empty()) return from;
    const Term stand_in = ctx_.variable("part", flat);
    unread_.emplace(stand_in, std::pair(from, path.subspan(1)));
    return stand_in;
  }

  Term rewrite(Term formula, TermMap<Term> results) {
    post_order(
        ctx_, formula, [&](Term term) { return results.contains(term); },
        [&](Term term) {
          std::vector<Term> in;
          for (const Term argument : ctx_.arguments(term)) in.push_back(results.at(argument));
          const Term result = ctx_.op(term) == Op::Select ? element(in[0], in[1])
                              : ctx_.op(term) == Op::Eq   ? equal(in[0], in[1])
                                                          : ctx_.with_arguments(term, in);
          results.emplace(term, result);
        });
    if (is_unread(results.at(formula)))
      throw Unsupported("an invariant about one field of all elements of an array");
    return results.at(formula);
  }

 private:
  Term tag_of(Term whole) {
    auto constructor = static_cast<std::uint32_t>(ctx_.sort(whole).constructors().size() - 1);
    Term tag = ctx_.integer(constructor);
    while (constructor-- > 0)
      tag = ctx_.ite(test_of(ctx_, whole, constructor), ctx_.integer(constructor), tag);
    return tag;
  }

  bool is_unread(Term term) const {
    return !unread_.empty() && std::ranges::any_of(variables_of(ctx_, term),
                                                   [&](Term variable) { return unread_.contains(variable); });
  }

  Term element(Term array, Term index) {
    const auto in = ctx_.arguments(array);
    if (const auto found = unread_.find(array); found != unread_.end()) {
      const auto [from, path] = found->second;
      return follow(ctx_.make(Op::Select, {from, index}), path, ctx_.sort(array).element());
    }
    if (ctx_.op(array) == Op::Store && is_unread(array))
      return ctx_.ite(ctx_.eq(in[1], index), in[2], element(in[0], index));
    if (ctx_.op(array) == Op::Ite && is_unread(array))
      return ctx_.ite(in[0], element(in[1], index), element(in[2], index));
    return ctx_.make(Op::Select, {array, index});
  }

  Term equal(Term a, Term b) {
    if (!ctx_.sort(a).is_array() || (!is_unread(a) && !is_unread(b))) return ctx_.eq(a, b);
    const Term index = ctx_.bound_variable("i", ctx_.sort(a).index());
    return ctx_.make(Op::Forall, {index, equal(element(a, index), element(b, index))});
  }

  Context& ctx_;
  TermMap<std::pair<Term, std::span<const PathStep>>> unread_;
};

}  // namespace

const std::vector<FlatSorts::Part>& FlatSorts::parts(Sort sort) {
  if (const auto known = parts_.find(sort); known != parts_.end()) return known->second;
  return parts_.emplace(sort, find_parts(sort)).first->second;
}

std::vector<FlatSorts::Part> FlatSorts::find_parts(Sort sort) {
  std::vector<Part> found;
  const auto add_below = [&](Sort inner, Step step, const std::string& suffix) {
    for (Part part : parts(inner)) {
      part.path.insert(part.path.begin(), step);
      found.push_back({sort.is_array() ? ctx_->array_sort(sort.index(), part.sort) : part.sort,
                       std::move(part.path), suffix + part.suffix});
    }
  };
  if (sort.is_array() && loses_values(sort.index())) throw Unsupported("measures of the indices of an array");
  if (sort.is_array() && !stays_whole(sort.element())) {
    add_below(sort.element(), {Step::Kind::Element}, "");
    return found;
  }
  if (!sort.is_datatype() || (sort.is_recursive() && measures_.empty())) return {{sort, {}, ""}};
  if (sort.constructors().size() > 1) found.push_back({Sort::integer(), {{Step::Kind::Tag}}, ".tag"});
  for (const Measure measure : sort.is_recursive() ? std::span(measures_) : std::span<Measure>())
    found.push_back({Sort::integer(),
                     {{Step::Kind::Measure, {static_cast<std::uint32_t>(measure)}}},
                     "." + std::string(measure_name(measure))});
  for (std::uint32_t constructor = 0; constructor < sort.constructors().size() && !sort.is_recursive();
       ++constructor) {
    const std::vector<Selector>& selectors = sort.constructors()[constructor].selectors;
    for (std::uint32_t field = 0; field < selectors.size(); ++field)
      add_below(selectors[field].sort, {Step::Kind::Field, {constructor, field}},
                "." + selectors[field].name);
  }
  return found;
}

bool FlatSorts::loses_values(Sort sort) const {
  return !sort.is_scalar() && std::ranges::any_of(sort.parts(), [&](Sort part) { return is_measured(part); });
}

std::size_t FlatSorts::first_of(Sort sort, std::uint32_t constructor, std::uint32_t field) {
  const auto is_before = [&](const Part& part) {
    return part.path[0].kind == Step::Kind::Tag ||
           std::pair(part.path[0].indices.first, part.path[0].indices.second) < std::pair(constructor, field);
  };
  return std::ranges::partition_point(parts(sort), is_before) - parts(sort).begin();
}

Term FlatSorts::test(std::span<const Term> all, Sort sort, std::uint32_t constructor) const {
  const std::size_t count = sort.constructors().size();
  if (count == 1) return kTrue;
  const Term number = ctx_->integer(constructor);
  return constructor == 0           ? ctx_->le(all[0], number)
         : constructor + 1 == count ? ctx_->le(number, all[0])
                                    : ctx_->eq(all[0], number);
}

Term FlatSorts::whole(std::span<const Term> all, Sort sort) {
  if (stays_whole(sort)) return all[0];
  if (sort.is_array()) throw Unsupported("an array of datatypes within an index or a recursive datatype");
  std::optional<Term> result;
  for (std::uint32_t constructor = 0; constructor < sort.constructors().size(); ++constructor) {
    std::vector<Term> fields;
    for (const Selector& selector : sort.constructors()[constructor].selectors)
      fields.push_back(
          whole(field_in(all, sort, constructor, static_cast<std::uint32_t>(fields.size())), selector.sort));
    const Term made = ctx_->construct(sort, constructor, fields);
    result = result ? ctx_->ite(test(all, sort, constructor), made, *result) : made;
  }
  return result.value();
}

Value FlatSorts::whole(std::span<const Value> all, Sort sort) {
  if (stays_whole(sort)) return all[0];
  if (sort.is_array()) {
    const auto element = [&](auto read) {
      std::vector<Value> inner;
      std::ranges::transform(all, std::back_inserter(inner), read);
      return whole(std::span<const Value>(inner), sort.element());
    };
    std::set<Value> indices;
    for (const Value& part : all)
      std::ranges::transform(part.entries(), std::inserter(indices, indices.end()), &Value::Entry::first);
    Value array = Value::filled(element([](const Value& part) { return part.fill(); }));
    for (const Value& index : indices)
      array = array.store(sort, index, element([&](const Value& part) { return part.select(index); }));
    return array;
  }
  const Number last = std::ssize(sort.constructors()) - 1;
  const auto constructor = static_cast<std::uint32_t>(
      last == 0 ? 0 : std::clamp(all[0].number(), Number(0), last).to_int64().value());
  std::vector<Value> fields;
  for (const Selector& selector : sort.constructors()[constructor].selectors)
    fields.push_back(
        whole(field_in(all, sort, constructor, static_cast<std::uint32_t>(fields.size())), selector.sort));
  return Value::constructed(constructor, std::move(fields));
}

Term FlatSorts::over_wholes(Term formula, std::span<const Term> all_parts, std::span<const Term> wholes) {
  Reassembly reassembly(*ctx_);
  TermMap<Term> meanings;
  for (const Term whole : wholes) {
    for (const Part& part : parts(ctx_->sort(whole))) {
      meanings.emplace(all_parts[0], reassembly.follow(whole, part.path, part.sort));
      all_parts = all_parts.subspan(1);
    }
  }
  return reassembly.rewrite(formula, std::move(meanings));
}

}  // namespace hone::detail
