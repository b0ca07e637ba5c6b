#include "hone/formalisms/sysml/detail/regions.h"

namespace hone::sysml::detail {
namespace {

std::string region_name(const Chart::State& region) { return "'" + path_text(region.instance->path) + "'"; }

}  // namespace

void Regions::learn_settling(const Chart::State& region, Term is_unsettled, const Footprint& touched) {
  if (is_unsettled.is_false()) return;
  settling_.emplace(&region, Settling{is_unsettled, {}}).first->second.touched.cover(touched);
}

void Regions::note_pair(const Turn& first, const Turn& second, Term third_moves, Term has_left) {
  const auto acts = [&](const Turn& turn) { return algebra_.any({turn.is_ready, turn.moves}); };
  const Term both_act = algebra_.all({store_.path(), acts(first), acts(second)});
  if (both_act.is_false()) return;
  // One that only the other's move has enabled comes second in any case.
  const Term are_rivals =
      algebra_.all({both_act, algebra_.any({algebra_.all({first.is_ready, second.is_ready}), third_moves})});
  const std::string gap = Gap(second.region->instance->shape->lineage[0]->span,
                              region_name(*first.region) + " and " + region_name(*second.region) +
                                  " may move in either order, and only one is checked")
                              .what();
  store_.leeway().races.push_back({{are_rivals, gap}, first.touched, second.touched});
  store_.leeway().choices.push_back({algebra_.all({are_rivals, has_left}), gap});
  // A region may also take its next transitions before the other has moved at all.
  for (const auto& [fast, slow] : {std::pair(&first, &second), std::pair(&second, &first)}) {
    const auto next = settling_.find(fast->region);
    if (next == settling_.end()) continue;
    const Term when = algebra_.all({both_act, fast->moves});
    overtakings_.emplace_back(next->second.is_unsettled,
                              Leeway::Race{{when, gap}, next->second.touched, slow->touched});
  }
}

void Regions::note(const std::vector<Turn>& turns, Term has_left) {
  Term earlier_moves = kFalse;
  for (std::size_t i = 0; i < turns.size(); ++i) {
    Term third_moves = earlier_moves;
    for (std::size_t j = i + 1; j < turns.size(); ++j) {
      note_pair(turns[i], turns[j], third_moves, has_left);
      third_moves = algebra_.any({third_moves, turns[j].moves});
    }
    earlier_moves = algebra_.any({earlier_moves, turns[i].moves});
  }
}

void Regions::end_step() {
  for (auto& [is_unsettled, race] : std::exchange(overtakings_, {})) {
    race.choice.when = algebra_.all({race.choice.when, store_.now(is_unsettled)});
    store_.leeway().races.push_back(std::move(race));
  }
}

}  // namespace hone::sysml::detail
