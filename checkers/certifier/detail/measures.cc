#include "hone/checkers/certifier/detail/measures.h"

#include <algorithm>
#include <set>

#include "hone/core/datatypes.h"
#include "hone/core/walk.h"

namespace hone::detail {
namespace {

class MeasureUnfolding {
 public:
  explicit MeasureUnfolding(Context& ctx) : ctx_(ctx) {}

  Term of(Term formula) {
    const std::vector<Term> terms = subterms(ctx_, {&formula, 1});
    std::set<Measure> used;
    for (const Term term : terms) {
      if (ctx_.op(term) == Op::Measure) used.insert(static_cast<Measure>(ctx_.indices(term).first));
    }
    if (used.empty()) return formula;
    // A sum takes in the sizes of other types.
    used.insert(Measure::Size);
    TermMap<Term> results;
    TermSet under_binder;
    for (const Term term : terms) {
      std::vector<Term> in;
      for (const Term argument : ctx_.arguments(term)) in.push_back(results.at(argument));
      const Term result = results[term] = ctx_.op(term) == Op::Measure
                                              ? applied(static_cast<Measure>(ctx_.indices(term).first), in[0])
                                              : ctx_.with_arguments(term, in);
      if (ctx_.op(term) == Op::Bound ||
          std::ranges::any_of(ctx_.arguments(term), [&](Term part) { return under_binder.contains(part); })) {
        under_binder.insert(term);
      } else if (ctx_.sort(term).is_recursive()) {
        for (const Measure measure : used) unfold(measure, result);
      }
    }
    facts_.push_back(results.at(formula));
    return ctx_.all(facts_);
  }

 private:
  Term applied(Measure measure, Term term) {
    const auto [table, is_new] = tables_.try_emplace({measure, ctx_.sort(term)});
    if (is_new) table->second = ctx_.variable("measure", ctx_.array_sort(ctx_.sort(term), Sort::integer()));
    return ctx_.make(Op::Select, {table->second, term});
  }

  void unfold(Measure measure, Term term) {
    const Sort sort = ctx_.sort(term);
    const std::optional<Construction> known = as_construction(ctx_, term);
    for (std::uint32_t constructor = 0; constructor < sort.constructors().size(); ++constructor) {
      if (known && known->constructor != constructor) continue;
      const auto part = [&](std::uint32_t field, std::optional<Measure> inner) {
        const Term held = known ? known->fields[field] : field_of(ctx_, term, constructor, field);
        if (!inner) return held;
        if (ctx_.is_constant(held)) unfold(*inner, held);
        if (inner != Measure::Sum) facts_.push_back(ctx_.le(ctx_.integer(0), applied(*inner, held)));
        return applied(*inner, held);
      };
      const Term value = measure_from_fields(ctx_, measure, sort, constructor, part);
      facts_.push_back(ctx_.implies(known ? kTrue : test_of(ctx_, term, constructor),
                                    ctx_.eq(applied(measure, term), value)));
    }
  }

  Context& ctx_;
  absl::flat_hash_map<std::pair<Measure, Sort>, Term> tables_;
  std::vector<Term> facts_;
};

}  // namespace

Term with_measures_unfolded(Context& ctx, Term formula) { return MeasureUnfolding(ctx).of(formula); }

}  // namespace hone::detail
