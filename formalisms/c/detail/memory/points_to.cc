#include "hone/formalisms/c/detail/memory/points_to.h"

#include <algorithm>
#include <ranges>

namespace hone::c::detail {
namespace {

using Operator = ir::Expression::Op;
using InstructionKind = ir::Instruction::Kind;
using Reach = ir::Instruction::Reach;

constexpr Offsets kForeign{.own = false, .foreign = true};
constexpr std::int64_t kWidestScalar = 16;

bool is_pointer(ir::Type type) { return type.kind == ir::Type::Kind::Pointer; }

Targets as_computed(Targets targets) {
  for (auto& [id, offsets] : targets.objects) offsets.computed = targets.integer = true;
  return targets;
}

void drop_room(Offsets& offsets) {
  offsets.start = {};
  offsets.room = 0;
  offsets.is_confined = false;
}

void set_room(Offsets& offsets, std::int64_t room, bool confines) {
  offsets.start = offsets.at;
  offsets.room = room;
  offsets.is_confined = confines;
}

}  // namespace

Congruence scaled(const ir::Expression& index, std::int64_t scale) {
  constexpr std::int64_t largest_factor = 1 << 30;
  const Congruence any{0, std::abs(scale)};
  if (index.op == Operator::Constant) {
    const Number bytes = Number::parse(index.digits).value_or(0) * scale;
    return bytes.bit_length() < 60 ? Congruence{bytes.to_int64().value_or(0), 0} : any;
  }
  if (index.op == Operator::Convert && index.operands[0]->type.bits <= index.type.bits &&
      index.operands[0]->type.kind == ir::Type::Kind::Signed && index.type.kind == ir::Type::Kind::Signed)
    return scaled(*index.operands[0], scale);
  if (index.op != Operator::Multiply) return any;
  for (const ir::Value& operand : index.operands) {
    std::int64_t factor = std::abs(scaled(*operand, 1).first);
    // Only the powers of two in a factor survive wrapping around.
    if (index.type.kind == ir::Type::Kind::Unsigned) factor &= -factor;
    if (operand->op == Operator::Constant && factor != 0 && factor < largest_factor &&
        any.period < largest_factor)
      return {0, factor * any.period};
  }
  return any;
}

bool Targets::add(const Targets& more) {
  bool grown = more.integer && !std::exchange(integer, true);
  grown = (more.null && !std::exchange(null, true)) || grown;
  for (const auto& [id, offsets] : more.objects) {
    const auto [place, added] = objects.emplace(id, offsets);
    const Offsets joined = place->second.joined(offsets);
    grown = std::exchange(place->second, joined) != joined || added || grown;
  }
  return grown;
}

bool Targets::is_computed() const {
  return std::ranges::any_of(objects, [](const auto& each) { return each.second.computed; });
}

PointsTo::PointsTo(const ir::Unit& unit, const Flat& flat, const Checks& checks)
    : unit_(unit),
      flat_(flat),
      checks_(checks),
      contents_(flat.objects.size()),
      readers_(flat.objects.size()) {
  given_.objects[Flat::kExternal] = kForeign;
  for (ir::ObjectId id = 0; id < flat.objects.size(); ++id) {
    const Flat::Object& object = flat.objects[id];
    if (object.linkage == ir::Object::Linkage::ByName && !object.is_constant() && !checks.is_competition())
      given_.objects[id] = kForeign;
    if (object.kind == Flat::Object::Kind::Argv) {
      contents_[id].others[Access({ir::Type::Kind::Pointer, unit.pointer_bits}, {kAnyNumber})] = {
          {{id + 1, {}}}};
      contents_[id].all = {id + 1};
    }
  }
  known_ = given_;
  known_.integer = !unit.is_modular && !checks.is_competition();
  contents_[Flat::kExternal].from_outside = &given_;
  for (const Flat::Edge& edge : flat.edges) {
    // The pointers in an object that is defined elsewhere lead there too.
    if (const ir::Instruction& instruction = edge.instruction;
        instruction.kind == InstructionKind::Declare && !instruction.zeroed &&
        !flat.objects[instruction.number].shown.instance)
      contents_[instruction.number].from_outside = &given_;
    if (const ir::Instruction& birth = edge.instruction;
        unit.is_modular && birth.zeroed &&
        (birth.kind == InstructionKind::Declare || birth.kind == InstructionKind::Allocate))
      contents_[birth.number].starts_with_nulls = true;
  }
  solve();
}

void PointsTo::solve() {
  do {
    for (std::size_t edge = 0; edge < flat_.edges.size(); ++edge) open_.insert(open_.end(), edge);
    // Going round in order, a change reaches most of its readers within the same round.
    for (std::size_t next = 0; !open_.empty();) {
      const auto found = open_.lower_bound(next);
      at_edge_ = open_.extract(found == open_.end() ? open_.begin() : found).value();
      next = *at_edge_ + 1;
      flow(flat_.edges[*at_edge_].instruction);
    }
    at_edge_.reset();
  } while (spread_outside());
  readers_.clear();
}

/// Returns whether code outside can reach more than was thought.
bool PointsTo::spread_outside() {
  std::set<ir::ObjectId> reached;
  for (const Flat::Edge& edge : flat_.edges) {
    const ir::Instruction& call = edge.instruction;
    if (call.kind != InstructionKind::Clobber) continue;
    for (const ir::Value& given : call.operands) {
      for (const auto& [id, offsets] : of(*given).objects) reached.insert(id);
    }
    if (call.reach == Reach::Kept) reached.insert(Flat::kExternal);
    if (call.reach != Reach::Everything || reached.contains(Flat::kExternal)) continue;
    reached.insert(Flat::kExternal);
    for (ir::ObjectId id = 0; id < flat_.objects.size(); ++id) {
      if (flat_.objects[id].linkage != ir::Object::Linkage::None) reached.insert(id);
    }
  }
  bool grown = false;
  handed_out_ = closure(std::move(reached));
  for (const ir::ObjectId id : handed_out_) {
    grown = known_.objects.emplace(id, kForeign).second || grown;
    if (!flat_.objects[id].is_constant())
      grown = std::exchange(contents_[id].from_outside, &known_) != &known_ || grown;
  }
  return grown;
}

std::set<ir::ObjectId> PointsTo::closure(std::set<ir::ObjectId> objects) const {
  for (std::vector<ir::ObjectId> open(objects.begin(), objects.end()); !open.empty();) {
    const Contents& contents = contents_[open.back()];
    open.pop_back();
    for (const ir::ObjectId id : contents.all) {
      if (objects.insert(id).second) open.push_back(id);
    }
  }
  return objects;
}

void PointsTo::flow(const ir::Instruction& instruction) {
  if (!has_destination(instruction)) return;
  const ir::Expression& destination = *instruction.operands[0];
  if (instruction.kind == InstructionKind::Store) {
    store(destination, instruction.operands[1]->type, of(*instruction.operands[1], instruction.copies));
  } else if (instruction.kind == InstructionKind::Allocate) {
    store(destination, destination.type, {{{static_cast<ir::ObjectId>(instruction.number), {}}}});
  } else if (is_pointer(instruction.type)) {
    store(destination, instruction.type, instruction.text.empty() ? given_ : known_);
  } else {
    store(destination, instruction.type, {.integer = true});
  }
}

void PointsTo::store(const ir::Expression& pointer, ir::Type type, const Targets& value) {
  if (value.objects.empty() && !value.integer && !value.null) return;
  for (const auto& [id, offsets] : of(pointer).objects) {
    Contents& contents = contents_[id];
    const Access access(type, offsets);
    if (!(access.is_fixed() ? contents.fixed[access.at.first] : contents.others)[access].add(value)) continue;
    for (const auto& [held, where] : value.objects) contents.all.insert(held);
    changed(id);
  }
}

void PointsTo::changed(ir::ObjectId object) { open_.merge(std::exchange(readers_[object], {})); }

void PointsTo::add_reader(ir::ObjectId object) const {
  if (at_edge_) readers_[object].insert(*at_edge_);
}

Targets PointsTo::loaded(const ir::Expression& load, bool is_copied) const {
  const bool wants_pointers = is_pointer(load.type) || is_copied;
  Targets result{.integer = !wants_pointers};
  if (load.operands[0]->op == Operator::Volatile && is_pointer(load.type)) result.add(known_);
  for (const auto& [id, offsets] : of(*load.operands[0]).objects) {
    add_reader(id);
    const Contents& contents = contents_[id];
    if (contents.from_outside != nullptr && wants_pointers) result.add(*contents.from_outside);
    result.add({.null = contents.starts_with_nulls});
    if (contents.all.empty() && result.integer) continue;
    const Access access(load.type, offsets);
    const auto gather = [&](const std::map<Access, Targets>& stores) {
      for (const auto& [stored, value] : stores) {
        if (stored.may_overlap(access)) result.add(value);
      }
    };
    gather(contents.others);
    const auto& fixed = contents.fixed;
    const auto first = access.is_fixed() ? fixed.lower_bound(access.at.first - kWidestScalar) : fixed.begin();
    const auto last = access.is_fixed() ? fixed.lower_bound(access.at.first + kWidestScalar) : fixed.end();
    for (const auto& [offset, stores] : std::ranges::subrange(first, last)) gather(stores);
  }
  // A word that is copied may have parts of several values.
  return is_pointer(load.type) || load.type.bytes() == 1 ? result : as_computed(std::move(result));
}

Targets PointsTo::derived(const ir::Expression& pointer) const {
  Targets result = of(*pointer.operands[0]);
  for (auto& [id, offsets] : result.objects) {
    if (pointer.op == Operator::Field) {
      offsets.at = offsets.at.plus({pointer.number, 0});
    } else if (pointer.op == Operator::Offset) {
      const ir::Expression& index = *pointer.operands[1];
      if (index.op == Operator::Bounded && checks_.stops_at(ir::Fault::Index)) {
        set_room(offsets, index.number * pointer.number, false);
      } else if (!offsets.is_confined) {
        drop_room(offsets);
      }
      offsets.at = offsets.at.plus(scaled(index, pointer.number));
      offsets.moved = true;
    } else if (pointer.op == Operator::Member && checks_.has(ir::Fault::Member)) {
      set_room(offsets, pointer.number, true);
      offsets.narrowed = true;
    } else if (pointer.op == Operator::Cast) {
      offsets.recast = true;
      if (pointer.number < 0 || pointer.number >= offsets.room) drop_room(offsets);
    } else if (pointer.op == Operator::Whole && offsets.narrowed && pointer.number >= offsets.room) {
      drop_room(offsets);
    }
  }
  return result;
}

Targets PointsTo::converted(const ir::Expression& conversion) const {
  const ir::Expression& operand = *conversion.operands[0];
  if (conversion.type == ir::kBool || conversion.type.kind == ir::Type::Kind::Float) return {.integer = true};
  if (conversion.type.bits < unit_.pointer_bits) return computed(conversion);
  Targets result = of(operand);
  result.integer = true;
  for (auto& [id, offsets] : result.objects) {
    drop_room(offsets);
    offsets.recast = true;
  }
  return result;
}

Targets PointsTo::computed(const ir::Expression& number) const {
  Targets result{.integer = true};
  if (number.type == ir::kBool || number.type.kind == ir::Type::Kind::Float) return result;
  for (const ir::Value& operand : number.operands) result.add(of(*operand));
  const bool adds_constant = (number.op == Operator::Add || number.op == Operator::Subtract) &&
                             number.operands[1]->op == Operator::Constant &&
                             number.type.bits == unit_.pointer_bits;
  Congruence added =
      adds_constant ? scaled(*number.operands[1], number.op == Operator::Add ? 1 : -1) : kAnyNumber;
  // A large constant may stand for a negative one.
  if (constexpr std::int64_t largest = 1 << 30; std::abs(added.first) > largest) added = kAnyNumber;
  for (auto& [id, offsets] : result.objects) {
    drop_room(offsets);
    offsets.at = offsets.at.plus(added);
    offsets.computed = true;
    offsets.moved = true;
  }
  return result;
}

Targets PointsTo::of(const ir::Expression& value, bool is_copied) const {
  if (value.is_derived_pointer()) return derived(value);
  switch (value.op) {
    case Operator::Address: return {{{static_cast<ir::ObjectId>(value.number), {}}}};
    case Operator::Constant:
      return {.integer = value.digits != "0", .null = unit_.is_modular && is_pointer(value.type)};
    case Operator::Load: return loaded(value, is_copied);
    case Operator::Convert: return converted(value);
    case Operator::Distance:
    case Operator::Extent:
    case Operator::Inspect:
    case Operator::Apply: return {.integer = true};
    case Operator::Choose: {
      Targets result = of(*value.operands[1]);
      result.add(of(*value.operands[2]));
      return result;
    }
    default: return computed(value);
  }
}

}  // namespace hone::c::detail
