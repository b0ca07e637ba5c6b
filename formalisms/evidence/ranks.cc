#include "hone/formalisms/evidence/ranks.h"

#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>

namespace hone::detail::evidence {

LinearSum rank_as_sum(const Context& ctx, Term rank) {
  if (!ctx.sort(rank).is_bit_vector()) return LinearSum::of(ctx, rank);
  LinearSum sum;
  const auto add = [&](Term part, Number factor) {
    if (ctx.op(part) == Op::BvMul && ctx.is_constant(ctx.argument(part, 0))) {
      factor = factor * ctx.value(ctx.argument(part, 0)).number();
      part = ctx.argument(part, 1);
    }
    sum.add(ctx.op(part) == Op::SignExtend || ctx.op(part) == Op::ZeroExtend ? ctx.argument(part, 0) : part,
            factor);
  };
  for (; (ctx.op(rank) == Op::BvAdd || ctx.op(rank) == Op::BvSub) && ctx.arguments(rank).size() == 2;
       rank = ctx.argument(rank, 0))
    add(ctx.argument(rank, 1), ctx.op(rank) == Op::BvAdd ? 1 : -1);
  if (ctx.is_constant(rank)) {
    const Number count = Number::power_of_two(ctx.sort(rank).width());
    sum.constant = ctx.value(rank).number();
    if (sum.constant * 2 >= count) sum.constant -= count;
  } else {
    add(rank, 1);
  }
  return sum;
}

std::string sum_text(const LinearSum& sum, absl::FunctionRef<std::string(Term)> text_of) {
  std::string text;
  const auto append = [&](const Number& factor, const std::string& summand) {
    const char* const sign = text.empty() ? "-" : " - ";
    absl::StrAppend(&text, factor < 0 ? sign : (text.empty() ? "" : " + "), summand);
  };
  const auto append_terms = [&](bool are_positive) {
    for (const auto& [term, factor] : sum.coefficients) {
      if ((factor > 0) == are_positive)
        append(factor, (factor.abs() == 1 ? "" : factor.abs().to_string() + " * ") + text_of(term));
    }
  };
  append_terms(true);
  const bool leads = text.empty() && sum.constant > 0;
  if (leads) text = sum.constant.to_string();
  append_terms(false);
  if (!leads && (sum.constant != 0 || text.empty())) append(sum.constant, sum.constant.abs().to_string());
  return text;
}

std::string why_it_ends(const Context& ctx, const Ranking::Point& point,
                        absl::FunctionRef<std::string(Term)> text_of) {
  if (point.ranks.empty()) return "no run comes round to it again";
  const std::string list = absl::StrJoin(point.ranks, ", ", [&](std::string* out, const Ranking::Rank& rank) {
    absl::StrAppend(out, "`", sum_text(rank_as_sum(ctx, rank.value), text_of), "`");
  });
  if (point.ranks.size() == 1) return list + " falls and stays at least 0";
  return point.is_disjunctive
             ? absl::StrCat("between any two rounds, one of ", list, " falls from at least 0")
             : absl::StrCat("in each round, one of ", list,
                            " falls from at least 0, and those before it do not rise");
}

}  // namespace hone::detail::evidence
