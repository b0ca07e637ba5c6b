#include "hone/formalisms/c/detail/threads/races.h"

#include <algorithm>

#include "hone/formalisms/c/detail/threads/flat_builder.h"

namespace hone::c::detail {
namespace {

using InstructionKind = ir::Instruction::Kind;
using Operator = ir::Expression::Op;
using Builder = FlatBuilder;

constexpr ir::Type kPlace{ir::Type::Kind::Signed, 64};

bool is_same(const ir::Expression& a, const ir::Expression& b) {
  return std::tie(a.op, a.type, a.number, a.digits) == std::tie(b.op, b.type, b.number, b.digits) &&
         std::ranges::equal(a.operands, b.operands,
                            [](const ir::Value& x, const ir::Value& y) { return is_same(*x, *y); });
}

bool evaluates_operands(const ir::Instruction& instruction) {
  return instruction.kind != InstructionKind::Operand && instruction.kind != InstructionKind::Lock &&
         instruction.kind != InstructionKind::Unlock;
}

/// Which kinds of access to each object can race.
class Conflicts {
 public:
  Conflicts(Flat& flat, const PointsTo& points_to, const Synchronisation& synchronisation)
      : flat_(flat), points_to_(points_to), synchronisation_(synchronisation) {
    std::set<ir::ObjectId> roots{Flat::kExternal};
    for (ir::ObjectId id = 0; id < flat.objects.size(); ++id) {
      if (flat.objects[id].kind == Flat::Object::Kind::Variable && !flat.objects[id].shown.instance)
        roots.insert(id);
    }
    for (const Flat::Thread& thread : flat.threads)
      roots.insert(thread.parameters.begin(), thread.parameters.end());
    reachable_ = points_to.closure(std::move(roots));
    for (const Flat::Thread& thread : flat.threads) {
      for (const ir::ObjectId parameter : thread.parameters) reachable_.erase(parameter);
    }
    for (const Flat::Edge& edge : flat.edges) note(edge);
    for (auto& [id, kinds] : kinds_) compare(flat.objects[id], kinds);
  }

  bool may_race(const Flat::Edge& edge, const ir::Expression& pointer, ir::Type type, bool writes) {
    bool found = false;
    for_each_kind(edge, pointer, type, writes, [&](bool& races) { found = found || races; });
    return found;
  }

  bool ends_shared(const ir::Instruction& end) const {
    return std::ranges::any_of(end.objects, [&](ir::ObjectId id) { return reachable_.contains(id); });
  }

  /// For a function without a body, which may use any part of what it is given.
  bool may_race_outside(const Flat::Edge& edge) {
    bool found = false;
    const std::vector<ir::Value>& operands = edge.instruction.operands;
    for (std::size_t i = 0; i < operands.size() && edge.instruction.kind == InstructionKind::Clobber; ++i) {
      for (const auto& [id, offsets] : points_to_.of(*operands[i]).objects) {
        const bool writes = std::cmp_less(i, edge.instruction.number) && !flat_.objects[id].is_constant();
        if (reachable_.contains(id) && id != Flat::kExternal && can_race(flat_.objects[id]))
          found = kinds_[id][{synchronisation_.at(edge.source),
                              Access({ir::Type::Kind::Unsigned, 8}, {.at = kAnyNumber}), writes, false}] ||
                  found;
      }
    }
    return found;
  }

 private:
  struct Kind {
    Synchronisation::Context context;
    Access access;
    bool writes;
    bool is_atomic;

    auto operator<=>(const Kind&) const = default;
  };

  void for_each_kind(const Flat::Edge& edge, const ir::Expression& pointer, ir::Type type, bool writes,
                     auto visit) {
    for (const auto& [id, offsets] : points_to_.of(pointer).objects) {
      const bool is_atomic = edge.instruction.order != ir::Order::Plain || !can_race(flat_.objects[id]);
      if (reachable_.contains(id))
        visit(kinds_[id][{synchronisation_.at(edge.source), Access(type, offsets), writes, is_atomic}]);
    }
  }

  void note(const Flat::Edge& edge) {
    const ir::Instruction& instruction = edge.instruction;
    if (!evaluates_operands(instruction)) return;
    for (const ir::Value& operand : instruction.operands) {
      for_each_part(*operand, [&](const ir::Expression& part) {
        if (part.op == Operator::Load) may_race(edge, *part.operands[0], part.type, false);
      });
    }
    if (has_destination(instruction))
      may_race(edge, *instruction.operands[0], type_written_by(instruction), true);
    may_race_outside(edge);
  }

  void compare(Flat::Object& object, std::map<Kind, bool>& kinds) const {
    for (auto& [a, a_races] : kinds) {
      for (auto& [b, b_races] : kinds) {
        if (!a.writes || !a.access.may_overlap(b.access) ||
            !synchronisation_.may_overlap(a.context, b.context))
          continue;
        object.is_contended = true;
        if (!(a.is_atomic && b.is_atomic) && !Synchronisation::exclude_each_other(a.context, b.context))
          a_races = b_races = true;
      }
    }
  }

  Flat& flat_;
  const PointsTo& points_to_;
  const Synchronisation& synchronisation_;
  std::set<ir::ObjectId> reachable_;  // By more than one thread.
  std::map<ir::ObjectId, std::map<Kind, bool>> kinds_;
};

class Separator {
 public:
  Separator(Flat& flat, const PointsTo& points_to, const Synchronisation& synchronisation, RaceCheck check,
            std::uint32_t pointer_bits)
      : flat_(flat),
        synchronisation_(synchronisation),
        conflicts_(flat, points_to, synchronisation),
        check_(check),
        out_(flat, pointer_bits) {}

  void run() {
    // The points-to analysis knows nothing of what is added, so all is asked of it first.
    std::vector<Flat::Edge> edges = flat_.edges;
    for (const Flat::Edge& edge : edges) find_racing(edge);
    flat_.edges.clear();
    std::map<ir::NodeId, const Flat::Edge*> rest_of_step;
    for (const Flat::Edge& edge : edges) {
      if (edge.instruction.joins_next) rest_of_step[edge.target] = nullptr;
    }
    for (const Flat::Edge& edge : edges) {
      if (rest_of_step.contains(edge.source)) rest_of_step[edge.source] = &edge;
    }
    for (const Flat::Edge& edge : edges) {
      if (rest_of_step.contains(edge.source)) continue;
      std::vector step{&edge};
      while (step.back()->instruction.joins_next) step.push_back(rest_of_step.at(step.back()->target));
      step.size() > 1 || edge.instruction.order != ir::Order::Plain ? add_whole(step) : add_apart(edge);
    }
  }

 private:
  struct Racing {
    ir::Value pointer;
    ir::Type type;
    bool writes;
  };
  struct Branch {
    ir::Value condition;
    ir::NodeId node;
    ir::Value as_loaded;
  };
  struct Watch {
    ir::ObjectId object;
    ir::ObjectId start;
    ir::ObjectId end;
    ir::ObjectId writes;
  };

  void find_racing(const Flat::Edge& edge) {
    const ir::Instruction& instruction = edge.instruction;
    if (check_ != RaceCheck::None && conflicts_.may_race_outside(edge)) racing_outside_.insert(&edge);
    if (!evaluates_operands(instruction)) return;
    for (const ir::Value& operand : instruction.operands) {
      for_each_part(*operand, [&](const ir::Expression& part) {
        if (part.op == Operator::Load && conflicts_.may_race(edge, *part.operands[0], part.type, false))
          racing_loads_.emplace(&edge, &part);
      });
    }
    if (has_destination(instruction) &&
        conflicts_.may_race(edge, *instruction.operands[0], type_written_by(instruction), true))
      racing_stores_.insert(&edge);
  }

  void begin(const Flat::Edge& edge) {
    edge_ = &edge;
    out_.at = edge.source;
    out_.step = edge.step;
  }

  /// An atomic operation has its operands in temporaries, so only its own access can race.
  void add_whole(std::span<const Flat::Edge* const> step) {
    begin(*step[0]);
    std::optional<Racing> racing;
    for (const Flat::Edge* edge : step) {
      const ir::Instruction& instruction = edge->instruction;
      if (const auto load = racing_loads_.lower_bound({edge, nullptr});
          !racing && load != racing_loads_.end() && load->first == edge)
        racing = {load->second->operands[0], load->second->type, false};
      if (racing_stores_.contains(edge))
        racing = {instruction.operands[0], type_written_by(instruction), true};
    }

    if (racing && check_ == RaceCheck::ByWatching) {
      const bool has_guard = step[0]->instruction.kind == InstructionKind::Assume;
      out_.append(require_no_race(*racing, has_guard ? step[0]->instruction.operands[0] : nullptr));
    }
    for (const Flat::Edge* edge : step) flat_.edges.push_back(*edge);
    out_.at = step.back()->target;
    if (racing) check_afterwards();
  }

  void add_apart(const Flat::Edge& edge) {
    begin(edge);
    ir::Instruction instruction = edge.instruction;
    if (instruction.kind == InstructionKind::Assume) {
      instruction.operands[0] = condition_of_branch(instruction.operands[0]);
    } else if (evaluates_operands(instruction)) {
      for (ir::Value& operand : instruction.operands) operand = loaded_before(operand, nullptr);
    }
    if (racing_outside_.contains(&edge))
      instruction = {
          .kind = InstructionKind::Unsupported,
          .text = "whether " + instruction.text + ", which has no body, races on what it is given"};
    const bool ends_a_life =
        instruction.kind == InstructionKind::Free ||
        (instruction.kind == InstructionKind::End && conflicts_.ends_shared(instruction));
    if (ends_a_life && check_ == RaceCheck::ByMemoryModel) {
      out_.append(std::exchange(instruction, {}));
      check_afterwards();
    }
    if (!racing_stores_.contains(&edge)) {
      out_.append(std::move(instruction), edge.target);
      return;
    }
    check_before({instruction.operands[0], type_written_by(instruction), true}, nullptr);
    out_.append(std::move(instruction));
    check_afterwards();
    out_.append({}, edge.target);
  }

  /// The two edges of a branch load once for both.
  ir::Value condition_of_branch(const ir::Value& condition) {
    const bool is_negated = condition->op == Operator::Not;
    const auto sibling = branches_.find(edge_->source);
    if (sibling != branches_.end()) {
      const ir::Expression& other = *sibling->second.condition;
      const bool are_opposite = (is_negated && is_same(*condition->operands[0], other)) ||
                                (other.op == Operator::Not && is_same(*condition, *other.operands[0]));
      if (are_opposite && sibling->second.node != edge_->source) {
        out_.at = sibling->second.node;
        return Builder::negation(sibling->second.as_loaded);
      }
    }
    ir::Value result = loaded_before(condition, nullptr);
    branches_.try_emplace(edge_->source, Branch{condition, out_.at, result});
    return result;
  }

  static ir::Value under(const ir::Value& path, const ir::Value& condition) {
    return path ? Builder::test(Operator::And, path, condition) : condition;
  }

  /// The expression with each racing load in a temporary, which is loaded only if the path holds.
  ir::Value loaded_before(const ir::Value& value, const ir::Value& path) {
    if (value->operands.empty()) return value;
    ir::Expression result = *value;
    const Operator op = value->op;
    for (std::size_t i = 0; i < result.operands.size(); ++i) {
      const bool is_conditional =
          i > 0 && (op == Operator::And || op == Operator::Or || op == Operator::Choose);
      const ir::Value& first = result.operands[0];
      result.operands[i] = loaded_before(
          result.operands[i],
          !is_conditional ? path
                          : under(path, op == Operator::Or || i == 2 ? Builder::negation(first) : first));
    }
    if (result.operands == value->operands && !racing_loads_.contains({edge_, value.get()})) return value;
    ir::Value whole = std::make_shared<const ir::Expression>(std::move(result));
    if (!racing_loads_.contains({edge_, value.get()})) return whole;
    const ir::ObjectId temporary = out_.add_temporary(whole->type, edge_->step.instance);
    check_before({whole->operands[0], whole->type, false}, path);
    ir::Instruction load = out_.store(
        temporary,
        path ? Builder::make(Operator::Choose, whole->type, {path, whole, Builder::constant(0, whole->type)})
             : whole);
    const bool is_copied =
        edge_->instruction.kind == InstructionKind::Store && edge_->instruction.operands[1] == value;
    load.copies = is_copied && edge_->instruction.copies;
    load.is_checked = is_copied && edge_->instruction.is_checked;
    const Lowered::Step step = out_.step;
    out_.step.kind = Lowered::Step::Kind::Load;
    out_.append(std::move(load));
    out_.step = step;
    check_afterwards();
    return out_.load(temporary);
  }

  const Watch& watch() {
    if (!watch_)
      watch_ = {out_.add_ghost("watched", kPlace), out_.add_ghost("watched_start", kPlace),
                out_.add_ghost("watched_end", kPlace), out_.add_ghost("watcher_writes", ir::kBool)};
    return watch_.value();
  }

  static ir::Value inspect(const Racing& access, ir::Expression::Aspect aspect) {
    return Builder::make(Operator::Inspect, kPlace, {access.pointer}, static_cast<std::int64_t>(aspect));
  }
  static ir::Value object_of(const Racing& access) {
    return inspect(access, ir::Expression::Aspect::Identity);
  }
  static ir::Value start_of(const Racing& access) { return inspect(access, ir::Expression::Aspect::Offset); }
  static ir::Value end_of(const Racing& access) {
    return Builder::plus(start_of(access), access.type.bytes());
  }

  ir::Instruction require_no_race(const Racing& access, const ir::Value& path) {
    const auto& [object, start, end, writes] = watch();
    ir::Value races = under(path, Builder::test(Operator::Equal, out_.load(object), object_of(access)));
    races = under(under(races, Builder::test(Operator::Less, out_.load(start), end_of(access))),
                  Builder::test(Operator::Less, start_of(access), out_.load(end)));
    if (!access.writes) races = under(races, out_.load(writes));
    return {.kind = InstructionKind::Require,
            .operands = {Builder::negation(races)},
            .number = static_cast<std::int64_t>(ir::Fault::Race),
            .only_fails = true};
  }

  /// Of two racing accesses, at least one is outside atomic sections.
  void check_before(const Racing& access, const ir::Value& path) {
    if (check_ != RaceCheck::ByWatching) return;
    const ir::NodeId before = out_.at;
    const Lowered::Step step = out_.step;
    out_.append(require_no_race(access, path));
    out_.at = before;
    if (synchronisation_.at(edge_->source).is_atomic) return;
    const auto& [object, start, end, writes] = watch();
    const ir::Value is_free = Builder::test(Operator::Equal, out_.load(object), Builder::constant(0, kPlace));
    const ir::Value is_somewhere =
        Builder::negation(Builder::test(Operator::Equal, object_of(access), Builder::constant(0, kPlace)));
    out_.step.kind = Lowered::Step::Kind::Watch;
    out_.step.text = access.writes ? "is about to write" : "is about to read";
    out_.append_at_once(
        {Builder::assume(under(under(path, is_free), is_somewhere)), out_.store(object, object_of(access)),
         out_.store(start, start_of(access)), out_.store(end, end_of(access)),
         out_.store(writes, Builder::constant(access.writes ? 1 : 0, ir::kBool))},
        ir::Order::Plain);
    out_.step = step;
    out_.at = before;
  }

  void check_afterwards() {
    if (check_ != RaceCheck::ByMemoryModel) return;
    const ir::NodeId after = out_.at;
    out_.append({.kind = InstructionKind::Require,
                 .operands = {Builder::constant(0, ir::kBool)},
                 .number = static_cast<std::int64_t>(ir::Fault::RaceSomewhere),
                 .only_fails = true});
    out_.at = after;
  }

  Flat& flat_;
  const Synchronisation& synchronisation_;
  Conflicts conflicts_;
  RaceCheck check_;
  Builder out_;
  std::set<std::pair<const Flat::Edge*, const ir::Expression*>> racing_loads_;
  std::set<const Flat::Edge*> racing_stores_;
  std::set<const Flat::Edge*> racing_outside_;
  const Flat::Edge* edge_ = nullptr;
  std::map<ir::NodeId, Branch> branches_;
  std::optional<Watch> watch_;
};

}  // namespace

bool can_race(const Flat::Object& object) {
  return !object.shown.is_hidden || object.shown.name == "strtok_position" ||
         object.shown.name.starts_with(ir::kLibraryState);
}

void separate_racing_accesses(Flat& flat, const PointsTo& points_to, const Synchronisation& synchronisation,
                              RaceCheck check, std::uint32_t pointer_bits) {
  Separator(flat, points_to, synchronisation, check, pointer_bits).run();
}

}  // namespace hone::c::detail
