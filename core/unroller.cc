#include "hone/core/unroller.h"

#include <algorithm>
#include <limits>

namespace hone {
namespace {

constexpr std::size_t kForever = std::numeric_limits<std::size_t>::max();

}  // namespace

void Unroller::reset() {
  position_ = 0;
  versions_.clear();
}

Term Unroller::copy(Term variable, std::size_t position) {
  const auto [place, added] = copies_.try_emplace({variable, position});
  if (added) {
    place->second =
        ctx_->variable(ctx_->name(variable) + "@" + std::to_string(position), ctx_->sort(variable));
    lives_.emplace(place->second, Life{variable, position, position});
  }
  return place->second;
}

std::vector<Term>& Unroller::versions(Term variable) {
  const auto [place, added] = versions_.try_emplace(variable);
  if (added) {
    place->second = {copy(variable, 0)};
    lives_.at(place->second[0]).until = kForever;
  }
  return place->second;
}

Term Unroller::append(const Relation& step) {
  const TermSet locals(step.locals().begin(), step.locals().end());
  Substitution before(*ctx_, [&](Term variable) {
    return locals.contains(variable) ? copy(variable, position_) : latest(variable);
  });
  std::vector<Term> parts{before(step.guard())};
  for (const Update& update : step.updates()) {
    const Term value = before(update.value);
    parts.push_back(ctx_->eq(copy(update.variable, position_ + 1), value));
  }
  ++position_;
  for (const Update& update : step.updates()) {
    lives_.at(latest(update.variable)).until = position_;
    const Term next = copy(update.variable, position_);
    lives_.at(next).until = kForever;
    versions(update.variable).push_back(next);
  }
  return ctx_->all(parts);
}

Term Unroller::timed(Term term) {
  return Substitution(*ctx_, [&](Term variable) { return latest(variable); })(term);
}

Term Unroller::timed_at(Term term, std::size_t position) {
  return Substitution(*ctx_, [&](Term variable) {
    return *std::ranges::partition_point(versions(variable),
                                         [&](Term timed) { return lives_.at(timed).until <= position; });
  })(term);
}

Term Unroller::untimed(Term term) {
  return Substitution(*ctx_, [&](Term variable) { return lives_.at(variable).variable; })(term);
}

bool Unroller::is_state_at(Term timed_variable, std::size_t position) const {
  const Life& life = lives_.at(timed_variable);
  return life.from <= position && position < life.until;
}

}  // namespace hone
