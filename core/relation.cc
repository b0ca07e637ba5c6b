#include "hone/core/relation.h"

namespace hone {

Substitution Relation::after(Context& ctx) const {
  TermMap<Term> values;
  for (const Update& update : updates()) values.emplace(update.variable, update.value);
  return {ctx, std::move(values)};
}

std::vector<Term> Relation::terms() const {
  std::vector<Term> result{guard()};
  for (const Update& update : updates()) result.push_back(update.value);
  return result;
}

Relation Relation::with_given(Context& ctx, Term fact) const {
  Relation result = *this;
  result.given_ = ctx.all({given_, fact});
  return result;
}

}  // namespace hone
