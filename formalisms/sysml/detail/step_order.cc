#include "hone/formalisms/sysml/detail/step_order.h"

#include <algorithm>
#include <set>

namespace hone::sysml::detail {
namespace {

bool is_step(const Element& member) {
  return member.kind == Element::Kind::Usage && member.keyword >= Element::Keyword::Action &&
         member.keyword <= Element::Keyword::Control;
}

/// For each step of an action, by its feature, those that it waits for.
class Successions {
 public:
  explicit Successions(const Shape& shape) : shape_(shape) {
    for (std::size_t i = 0; i < shape.features.size(); ++i) {
      if (is_step(shape.features[i].first())) awaited.try_emplace(i);
    }
    for (const Element* body : shape.lineage) {
      End previous;
      for (const Element* member : body->members) previous = read(*member, previous);
    }
  }

  std::map<std::size_t, std::set<std::size_t>> awaited;

 private:
  using End = std::optional<std::size_t>;  ///< None for `start` and `done`.

  End step_at(const Path& path, std::size_t most_segments, std::string_view limit) const {
    const auto named = shape_.by_name.find(path.segments[0]);
    if (path.segments.size() <= most_segments && named != shape_.by_name.end() &&
        awaited.contains(named->second))
      return named->second;
    if (path.segments.back() == limit) return std::nullopt;
    throw Gap(path.span, "only a succession between the steps of one action has meaning here");
  }

  void join(End source, End target) {
    if (source && target) awaited[*target].insert(*source);
  }

  /// Returns the step that a `then` after this member follows.
  End read(const Element& member, End previous) {
    const bool has_source = !member.source.segments.empty();
    const bool has_target = !member.target.segments.empty();
    if (member.kind == Element::Kind::Transition) {
      if (member.guard != nullptr || member.is_else)
        throw Gap(member.span, "a succession with a guard has no meaning here");
      const End source = has_source ? step_at(member.source, 1, "start") : previous;
      if (!has_target) return source;
      const End target = step_at(member.target, 1, "done");
      join(source, target);
      return target;
    }
    if (member.says("succession") && has_source && has_target)
      join(step_at(member.source, 2, "start"), step_at(member.target, 2, "done"));
    const auto feature = shape_.by_element.find(&member);
    if (feature == shape_.by_element.end() || !awaited.contains(feature->second)) return previous;
    if (member.follows) join(previous, feature->second);
    return feature->second;
  }

  const Shape& shape_;
};

}  // namespace

Elements steps_of(const Instance& action) {
  Elements steps;
  for (const Feature& feature : action.shape->features) {
    if (is_step(feature.first())) steps.push_back(&feature.first());
  }
  return steps;
}

Gap StepOrder::gap_of(std::size_t first, std::size_t second) const {
  return {steps[second]->span, "no succession orders this step and the one in line " +
                                   std::to_string(steps[first]->span.position().line) +
                                   ", and only one order is checked"};
}

StepOrder order_of(const Instance& action) {
  constexpr std::size_t most_unordered = 10'000;
  const Span& at = action.shape->lineage[0]->span;
  auto waiting = Successions(*action.shape).awaited;
  StepOrder order;
  std::map<std::size_t, std::size_t> places;
  std::vector<std::vector<bool>> comes_after;
  while (!waiting.empty()) {
    const auto next = std::ranges::find_if(waiting, [&](const auto& step) {
      return std::ranges::all_of(step.second, [&](std::size_t other) { return places.contains(other); });
    });
    if (next == waiting.end()) throw Gap(at, "successions that form a loop have no meaning here");
    const std::size_t place = places[next->first] = order.steps.size();
    std::vector<bool> earlier(place);
    for (const std::size_t feature : next->second) {
      const std::size_t other = places.at(feature);
      earlier[other] = true;
      for (std::size_t i = 0; i < other; ++i) earlier[i] = earlier[i] || comes_after[other][i];
    }
    for (std::size_t i = 0; i < place; ++i) {
      if (!earlier[i]) order.unordered.emplace_back(i, place);
    }
    if (order.unordered.size() > most_unordered) throw Gap(at, "too many steps of this action have no order");
    comes_after.push_back(std::move(earlier));
    order.steps.push_back(&action.shape->features[next->first].first());
    waiting.erase(next);
  }
  return order;
}

}  // namespace hone::sysml::detail
