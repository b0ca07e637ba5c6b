#include "hone/analysis/engines/nets/token_game.h"

#include <bit>
#include <random>
#include <set>

#include <absl/numeric/int128.h>

#include "hone/core/diagnostics.h"

namespace hone::nets {
namespace {

std::int64_t plus_times(std::int64_t sum, std::int64_t factor, std::int64_t amount) {
  if (__builtin_mul_overflow(factor, amount, &amount) || __builtin_add_overflow(sum, amount, &sum) ||
      sum == INT64_MIN)
    throw Unsupported("a sum past 64 bits, for an engine on nets");
  return sum;
}

/// A marking's hash is the sum of these. If they were linear, some transition could leave it as it is.
std::uint64_t hash_of(std::uint64_t key, std::int64_t tokens) {
  const absl::uint128 product = absl::uint128(key ^ static_cast<std::uint64_t>(tokens)) *
                                (std::rotl(key, 32) + static_cast<std::uint64_t>(tokens));
  return absl::Uint128High64(product) ^ absl::Uint128Low64(product);
}

}  // namespace

TokenGame::TokenGame(Context& ctx, const CounterSystem& net)
    : ctx_(&ctx),
      net_(&net),
      marking_(net.initial),
      readers_(net.places.size()),
      positions_(net.transitions.size()) {
  std::generate_n(std::back_inserter(keys_), marking_.size(), std::mt19937_64(1));
  for (std::uint32_t id = 0; id < net.transitions.size(); ++id) {
    const Gate guard = add_junction(Kind::All, {watch(net.transitions[id].guard)});
    gates_[guard].enables = id;
    if (holds(guard)) toggle(id, true);
  }
}

TokenGame::Gate TokenGame::watch(Term formula) {
  post_order(
      *ctx_, formula, [&](Term part) { return !ctx_->sort(part).is_bool() || watched_.contains(part); },
      [&](Term part) { watched_.emplace(part, add_gate(part)); });
  return watched_.at(formula);
}

TokenGame::Gate TokenGame::add_gate(Term formula) {
  const Op op = ctx_->op(formula);
  if (op == Op::Constant) return add_junction(formula.is_true() ? Kind::All : Kind::Any, {});
  if (op == Op::And || op == Op::Or || op == Op::Not) {
    std::vector<Gate> inputs;
    for (const Term part : ctx_->arguments(formula)) inputs.push_back(watched_.at(part));
    return add_junction(op == Op::And ? Kind::All : op == Op::Or ? Kind::Any : Kind::None, std::move(inputs));
  }
  if ((op != Op::Le && op != Op::Lt && op != Op::Eq) || !ctx_->sort(ctx_->argument(formula, 0)).is_int())
    throw Unsupported("a condition that compares no sums of places, for an engine on nets");
  LinearSum sum = LinearSum::of(*ctx_, ctx_->argument(formula, 0));
  sum.add(LinearSum::of(*ctx_, ctx_->argument(formula, 1)), -1);
  if (op == Op::Lt) sum.constant += 1;
  return op == Op::Eq ? add_junction(Kind::All, {add_comparison(sum), add_comparison(sum.times(-1))})
                      : add_comparison(sum);
}

TokenGame::Gate TokenGame::add_comparison(const LinearSum& sum) {
  const auto gate = static_cast<Gate>(gates_.size());
  std::int64_t& excess = gates_.emplace_back(Threshold{token_count(sum.constant)}).excess;
  for (const auto& [term, weight] : sum.coefficients) {
    const auto place = net_->numbers.find(term);
    if (place == net_->numbers.end())
      throw Unsupported("a condition that is not linear, for an engine on nets");
    readers_[place->second].push_back({gate, token_count(weight)});
    excess = plus_times(excess, token_count(weight), marking_[place->second]);
  }
  return gate;
}

TokenGame::Gate TokenGame::add_junction(Kind kind, std::vector<Gate> inputs) {
  const auto gate = static_cast<Gate>(gates_.size());
  const std::int64_t weight = kind == Kind::None ? 1 : -1;
  std::int64_t excess = kind == Kind::All ? std::ssize(inputs) : static_cast<std::int64_t>(kind == Kind::Any);
  for (const Gate input : inputs) {
    gates_[input].wires.push_back({gate, weight});
    if (holds(input)) excess += weight;
  }
  gates_.push_back({.excess = excess, .kind = kind, .inputs = std::move(inputs)});
  return gate;
}

std::vector<TokenGame::Gate> TokenGame::cone(Gate gate) const {
  std::vector<Gate> found;
  for (std::set<Gate, std::greater<>> open{gate}; !open.empty();) {
    const std::vector<Gate>& inputs = gates_[found.emplace_back(open.extract(open.begin()).value())].inputs;
    open.insert(inputs.begin(), inputs.end());
  }
  std::ranges::reverse(found);
  return found;
}

// Each gate has a distance to false and one to true.
std::int64_t TokenGame::distance(std::span<const Gate> cone) {
  constexpr std::int64_t far = INT32_MAX;
  distances_.resize(gates_.size());
  for (const Gate gate : cone) {
    const Threshold& own = gates_[gate];
    if (own.kind == Kind::Comparison) {
      const std::int64_t excess = std::clamp(own.excess, -far, far);
      distances_[gate] = {std::max<std::int64_t>(1 - excess, 0), std::max<std::int64_t>(excess, 0)};
      continue;
    }
    const std::size_t each = own.kind == Kind::All ? 1 : 0;
    std::int64_t sum = 0;
    std::int64_t least = far;
    for (const Gate input : own.inputs) {
      sum += distances_[input][each];
      least = std::min(least, distances_[input][1 - each]);
    }
    sum = std::min(sum, far);
    distances_[gate] = own.kind == Kind::Any ? std::array{sum, least} : std::array{least, sum};
  }
  return distances_[cone.back()][1];
}

void TokenGame::raise(Gate gate, std::int64_t amount) {
  const bool held = holds(gate);
  gates_[gate].excess = plus_times(gates_[gate].excess, 1, amount);
  if (holds(gate) == held) return;
  if (gates_[gate].enables != kNone) {
    toggle(gates_[gate].enables, !held);
  } else {
    flipped_.emplace_back(gate, !held);
  }
}

void TokenGame::toggle(std::uint32_t transition, bool is_enabled) {
  if (is_enabled) {
    positions_[transition] = static_cast<std::uint32_t>(enabled_.size());
    enabled_.push_back(transition);
    return;
  }
  enabled_[positions_[transition]] = enabled_.back();
  positions_[enabled_.back()] = positions_[transition];
  enabled_.pop_back();
}

void TokenGame::move(std::uint32_t place, std::int64_t amount) {
  marking_[place] += amount;
  hash_ += hash_of(keys_[place], marking_[place]) - hash_of(keys_[place], marking_[place] - amount);
  for (const auto [gate, weight] : readers_[place]) raise(gate, plus_times(0, weight, amount));
  while (!flipped_.empty()) {
    const auto [from, is_true] = flipped_.back();
    flipped_.pop_back();
    for (const auto [gate, weight] : gates_[from].wires) raise(gate, is_true ? weight : -weight);
  }
}

void TokenGame::fire(std::uint32_t transition) {
  path_.push_back(transition);
  for (const auto [place, amount, resets] : net_->transitions[transition].changes)
    move(place, resets ? amount - lost_.emplace_back(marking_[place]) : amount);
}

void TokenGame::undo() {
  const std::vector<CounterSystem::Change>& changes = net_->transitions[path_.back()].changes;
  for (std::size_t i = changes.size(); i-- > 0;) {
    move(changes[i].place, (changes[i].resets ? lost_.back() : 0) - changes[i].amount);
    if (changes[i].resets) lost_.pop_back();
  }
  path_.pop_back();
}

void TokenGame::restart() {
  for (std::uint32_t place = 0; place < marking_.size(); ++place) {
    if (marking_[place] != net_->initial[place]) move(place, net_->initial[place] - marking_[place]);
  }
  path_.clear();
  lost_.clear();
}

std::uint64_t TokenGame::hash_after(std::uint32_t transition) const {
  std::uint64_t hash = hash_;
  for (const auto [place, amount, resets] : net_->transitions[transition].changes)
    hash += hash_of(keys_[place], resets ? amount : marking_[place] + amount) -
            hash_of(keys_[place], marking_[place]);
  return hash;
}

}  // namespace hone::nets
