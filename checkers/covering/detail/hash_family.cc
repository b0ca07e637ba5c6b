#include "hone/checkers/covering/detail/hash_family.h"

#include <algorithm>
#include <bit>
#include <limits>

#include "hone/checkers/covering/detail/constructions.h"

namespace hone::covering::detail {
namespace {

constexpr int kMaxLayers = 32;
/// How many points a move tries, if there are more.
constexpr int kSampledPoints = 200;
/// A family that takes more moves than this is unlikely to be found at all.
constexpr std::int64_t kMovesPerColumn = 300;

/// Points, as the rows of a matrix.
using Matrix = std::array<Point, kMaxStrength - 1>;

/// A form that vanishes on just the span of `size - 1` points. Zero if they are dependent.
Point normal_of(const Field& field, Matrix matrix, int size) {
  std::array<int, kMaxStrength> pivots = {};
  int free_axis = size * (size - 1) / 2;
  for (int i = 0; i + 1 < size; ++i) {
    int pivot = 0;
    while (pivot < size && matrix[i][pivot] == 0) ++pivot;
    if (pivot == size) return {};
    pivots[i] = pivot;
    free_axis -= pivot;
    const int scale = field.negate(field.invert(matrix[i][pivot]));
    for (int axis = pivot; axis < size; ++axis) matrix[i][axis] = field.multiply(matrix[i][axis], scale);
    for (int j = i + 1; j + 1 < size; ++j) {
      const int factor = matrix[j][pivot];
      for (int axis = pivot; axis < size; ++axis)
        matrix[j][axis] = field.add(matrix[j][axis], field.multiply(factor, matrix[i][axis]));
    }
  }
  // Each pivot is -1, so its coordinate is what the others sum to.
  Point normal = {};
  normal[free_axis] = 1;
  for (int i = size - 2; i >= 0; --i) normal[pivots[i]] = field.dot(std::span(normal).first(size), matrix[i]);
  return normal;
}

class FamilySearch {
 public:
  /// Affine points have 1 as their first coordinate, which makes all layers share their constant rows.
  FamilySearch(Problem& problem, const Field& field, bool affine)
      : problem_(problem),
        field_(field),
        sets_through_(space_.columns()),
        covering_layers_(space_.sets()),
        weights_(space_.sets(), 1) {
    for (int set = 0; set < space_.sets(); ++set)
      for (const int column : space_.columns_of(set)) sets_through_[column].push_back(set);
    for (int axis = 0; axis < (affine ? 1 : strength_); ++axis) list_points(axis);
  }

  int layers() const { return static_cast<int>(layers_.size()); }

  void add_layer() {
    auto& points = layers_.emplace_back();
    for (int column = 0; column < space_.columns(); ++column)
      points.push_back(points_[problem_.random.below(points_.size())]);
    for (int set = 0; set < space_.sets(); ++set) update(layers() - 1, set);
  }

  void drop_layer() {
    layers_.pop_back();
    for (std::uint32_t& layers : covering_layers_) layers &= ~bit(this->layers());
  }

  bool solve(std::int64_t deadline) {
    gaps_.clear();
    for (int set = 0; set < space_.sets(); ++set)
      if (covering_layers_[set] == 0) gaps_.push_back(set);
    std::int64_t moves = kMovesPerColumn * space_.columns();
    for (; moves > 0 && !gaps_.empty() && problem_.work.spent() < deadline; --moves) step();
    return gaps_.empty();
  }

  const std::vector<std::vector<Point>>& family() const { return layers_; }

 private:
  struct Move {
    std::int64_t cost = std::numeric_limits<std::int64_t>::max();
    int layer = 0;
    Point point = {};
  };

  static std::uint32_t bit(int layer) { return std::uint32_t{1} << layer; }

  /// Lists the points whose first coordinate other than zero is a 1 on this axis.
  void list_points(int axis) {
    Point point = {};
    point[axis] = 1;
    for (int carry = axis; carry < strength_;) {
      points_.push_back(point);
      for (carry = axis + 1; carry < strength_ && ++point[carry] == field_.order(); ++carry) point[carry] = 0;
    }
  }

  Point normal_without(int layer, int set, int column) {
    Matrix matrix;
    for (int i = 0; const int other : space_.columns_of(set))
      if (other != column) matrix[i++] = layers_[layer][other];
    problem_.work.spend(4 + (strength_ * strength_ * strength_));
    return normal_of(field_, matrix, strength_);
  }

  bool is_on(const Point& normal, const Point& point) const {
    return field_.dot(std::span(normal).first(strength_), point) == 0;
  }

  void update(int layer, int set) {
    const int column = space_.columns_of(set).back();
    covering_layers_[set] &= ~bit(layer);
    if (!is_on(normal_without(layer, set, column), layers_[layer][column]))
      covering_layers_[set] |= bit(layer);
  }

  void step() {
    const int gap = gaps_[problem_.random.below(gaps_.size())];
    const int column = space_.columns_of(gap)[problem_.random.below(strength_)];
    ++weights_[gap];
    Move best;
    const int first = problem_.random.below(layers());
    for (int turn = 0; turn < layers(); ++turn) improve(best, (first + turn) % layers(), column);
    layers_[best.layer][column] = best.point;
    for (const int set : sets_through_[column]) {
      const bool was_covered = covering_layers_[set] != 0;
      update(best.layer, set);
      if (was_covered && covering_layers_[set] == 0) gaps_.push_back(set);
    }
    std::erase_if(gaps_, [&](int set) { return covering_layers_[set] != 0; });
    problem_.work.spend(50 + std::ssize(gaps_));
  }

  /// Tries other points for the column in one layer. Only the sets that no other layer covers matter.
  void improve(Move& best, int layer, int column) {
    planes_.clear();
    std::int64_t present_cost = 0;
    for (const int set : sets_through_[column]) {
      if ((covering_layers_[set] & ~bit(layer)) != 0) continue;
      planes_.emplace_back(normal_without(layer, set, column), weights_[set]);
      if (covering_layers_[set] == 0) present_cost += weights_[set];
    }
    std::int64_t steps = 2 * std::ssize(sets_through_[column]);
    const int size = static_cast<int>(points_.size());
    const int first = problem_.random.below(size);
    for (int turn = 0; turn < std::min(size, kSampledPoints); ++turn) {
      const Point& point =
          points_[size > kSampledPoints ? problem_.random.below(size) : (first + turn) % size];
      if (point == layers_[layer][column]) continue;
      std::int64_t cost = -present_cost;
      for (auto plane = planes_.begin(); plane != planes_.end() && cost < best.cost; ++plane) {
        cost += is_on(plane->first, point) ? plane->second : 0;
        steps += strength_ + 1;
      }
      steps += 12;
      if (cost < best.cost) best = {cost, layer, point};
    }
    problem_.work.spend(steps);
  }

  Problem& problem_;
  const TupleSpace& space_ = problem_.space;
  const Field& field_;
  int strength_ = space_.strength();
  std::vector<Point> points_;
  std::vector<std::vector<int>> sets_through_;
  std::vector<std::vector<Point>> layers_;
  std::vector<std::uint32_t> covering_layers_;  ///< For each set, as bits.
  std::vector<std::int64_t> weights_;
  std::vector<int> gaps_;
  std::vector<std::pair<Point, std::int64_t>> planes_;
};

}  // namespace

std::optional<Rows> hash_family_array(Problem& problem, const Field& field, int layers, std::int64_t steps) {
  layers = std::min(layers, kMaxLayers);
  std::vector<std::vector<Point>> best;
  // Any point will do only if that saves a layer.
  for (const bool affine : {true, false}) {
    if (layers < 2) break;
    const std::int64_t deadline = problem.work.spent() + (steps / 2);
    FamilySearch search(problem, field, affine);
    while (search.layers() < layers) search.add_layer();
    for (; layers >= 2 && search.solve(deadline); --layers) {
      best = search.family();
      search.drop_layer();
    }
  }
  if (best.empty()) return std::nullopt;
  Rows rows;
  for (const auto& points : best)
    std::ranges::move(evaluate_forms(field, problem.space.strength(), points), std::back_inserter(rows));
  std::ranges::sort(rows);
  rows.erase(std::ranges::unique(rows).begin(), rows.end());
  return rows;
}

}  // namespace hone::covering::detail
