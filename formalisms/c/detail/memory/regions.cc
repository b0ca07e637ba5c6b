#include "hone/formalisms/c/detail/memory/regions.h"

#include <algorithm>
#include <numeric>
#include <ranges>

namespace hone::c::detail {
namespace {

/// So many cells get a variable each, if an access can be to any of them.
constexpr std::size_t kMostCellsToChooseFrom = 8;
/// Past so many regions, those of one type are joined.
constexpr std::size_t kMostRegions = 64;

ir::Type unsigned_like(ir::Type type) { return {ir::Type::Kind::Unsigned, 8 * type.bytes()}; }

/// Accesses that may share bytes, directly or through others.
class Groups {
 public:
  explicit Groups(const Use& use) {
    std::ranges::copy(use.accesses | std::views::keys, std::back_inserter(accesses_));
    std::ranges::stable_sort(accesses_, {},
                             [](const Access& each) { return std::pair(each.is_fixed(), each.at.first); });
    leaders_.resize(accesses_.size());
    std::iota(leaders_.begin(), leaders_.end(), 0);
    straddles_.resize(accesses_.size());
    for (std::size_t i = 0; i < accesses_.size(); ++i) {
      const Access& first = accesses_[i];
      for (std::size_t j = i; j < accesses_.size(); ++j) {
        if (first.is_fixed() && accesses_[j].at.first >= first.at.first + first.type.bytes()) break;
        if (!first.may_overlap(accesses_[j])) continue;
        leaders_[leader(j)] = leader(i);
        straddles_[j] = straddles_[j] || first.may_straddle(accesses_[j]);
      }
    }
  }

  struct Group {
    ir::Type cell;
    std::vector<Access> accesses;
  };

  std::vector<Group> all() {
    std::map<std::size_t, Group> groups;
    std::set<std::size_t> as_bytes;
    for (std::size_t i = 0; i < accesses_.size(); ++i) {
      Group& group = groups.try_emplace(leader(i), Group{accesses_[i].type, {}}).first->second;
      group.accesses.push_back(accesses_[i]);
      if (group.cell != accesses_[i].type) group.cell = unsigned_like(group.cell);
      if (straddles_[i]) as_bytes.insert(leader(i));
    }
    std::vector<Group> result;
    for (auto& [id, group] : groups) {
      if (as_bytes.contains(id)) group.cell = {ir::Type::Kind::Unsigned, 8};
      result.push_back(std::move(group));
    }
    if (result.size() <= kMostRegions) return result;
    std::map<ir::Type, std::vector<Access>> by_type;
    for (const Group& group : std::exchange(result, {}))
      std::ranges::copy(group.accesses, std::back_inserter(by_type[group.cell]));
    for (auto& [cell, accesses] : by_type) result.push_back({cell, std::move(accesses)});
    return result;
  }

 private:
  std::size_t leader(std::size_t i) {
    while (leaders_[i] != i) i = leaders_[i] = leaders_[leaders_[i]];
    return i;
  }

  std::vector<Access> accesses_;  // Those at a fixed offset come last, in order.
  std::vector<std::size_t> leaders_;
  std::vector<bool> straddles_;
};

/// Empty if they are too many.
std::vector<std::int64_t> offsets_of_cells(const Groups::Group& group, std::optional<std::uint64_t> size) {
  constexpr std::uint64_t largest_to_search = 1024;
  const bool is_fixed = std::ranges::all_of(group.accesses, &Access::is_fixed);
  if (!is_fixed && size.value_or(UINT64_MAX) > largest_to_search) return {};
  const std::size_t most = is_fixed ? 2 * kMostCellsToChooseFrom : kMostCellsToChooseFrom;
  std::set<std::int64_t> offsets;
  for (const Access& access : group.accesses) {
    const std::int64_t bytes = access.type.bytes();
    const std::int64_t last = access.is_fixed() ? access.at.first : static_cast<std::int64_t>(*size) - bytes;
    for (std::int64_t at = access.is_fixed() ? last : 0; at <= last && offsets.size() <= most; ++at) {
      for (std::int64_t i = 0; i < bytes && access.may_be_at(at); i += group.cell.bytes())
        offsets.insert(at + i);
    }
  }
  return offsets.size() <= most ? std::vector(offsets.begin(), offsets.end()) : std::vector<std::int64_t>();
}

}  // namespace

Partition::Partition(const Flat::Object& object, const Use& use) {
  for (const Groups::Group& group : Groups(use).all()) {
    Region region{group.cell, {}, offsets_of_cells(group, object.size), group.accesses[0].at};
    for (const Access& access : group.accesses) {
      const Use::Tags tags = use.accesses.at(access);
      region.tags = {region.tags.target || tags.target, region.tags.member || tags.member};
      const bool is_whole_cell = !access.by_type && access.type.bytes() == group.cell.bytes();
      region.all = region.all.joined(is_whole_cell ? access.at : kAnyNumber);
      places.emplace(access, regions.size());
    }
    regions.push_back(std::move(region));
  }
}

bool move_bits_instead_of_values(Flat& flat, const PointsTo& points_to,
                                 const std::vector<Partition>& objects) {
  bool changed = false;
  for (Flat::Edge& edge : flat.edges) {
    std::vector<ir::Value>& operands = edge.instruction.operands;
    if (edge.instruction.kind != ir::Instruction::Kind::Store || operands[1]->op != ir::Expression::Op::Load)
      continue;
    const ir::Type type = operands[1]->type;
    if (type.kind != ir::Type::Kind::Float && (type != ir::kBool || !edge.instruction.copies)) continue;
    const auto may_be_bytes = [&](const ir::Expression& pointer) {
      return std::ranges::any_of(points_to.of(pointer).objects, [&](const auto& target) {
        const Partition& object = objects[target.first];
        return object.regions[object.places.at(Access(type, target.second))].cell != type;
      });
    };
    if (!may_be_bytes(*operands[0]) && !may_be_bytes(*operands[1]->operands[0])) continue;
    operands[1] = std::make_shared<const ir::Expression>(
        ir::Expression{ir::Expression::Op::Load, unsigned_like(type), operands[1]->operands});
    changed = true;
  }
  return changed;
}

}  // namespace hone::c::detail
