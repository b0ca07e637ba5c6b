#include "hone/formalisms/cat/architecture.h"

#include <algorithm>

#include <absl/strings/str_split.h>

namespace hone {
namespace {

using Action = ConcurrentProgram::Action;
using Tags = ConcurrentProgram::Tags;
using Order = Operation::Order;

constexpr std::array kOwnSets{
    std::pair{Architecture::C, "RLX ACQ REL ACQ_REL SC CON NAL"},
    std::pair{Architecture::X86, "mfence MFENCE"},
    std::pair{Architecture::AArch64,
              "L Q ISB DMB.SY DMB.LD DMB.ST DMB.ISH DMB.ISHLD DMB.ISHST DMB.OSH DMB.OSHLD DMB.OSHST DSB.SY "
              "DSB.LD DSB.ST DSB.ISH DSB.ISHLD DSB.ISHST DSB.OSH DSB.OSHLD DSB.OSHST"},
    std::pair{Architecture::RiscV,
              "AMO Acq Rel AcqRel Sc Fence.r.r Fence.r.w Fence.r.rw Fence.w.r Fence.w.w Fence.w.rw "
              "Fence.rw.r Fence.rw.w Fence.rw.rw Fence.tso Fence.i"}};

bool is_among(const char* words, std::string_view name) {
  return std::ranges::count(std::vector<std::string>(absl::StrSplit(words, ' ')), name) > 0;
}

bool acquires(Order order) { return order == Order::Acquire || order >= Order::AcquireRelease; }
bool releases(Order order) { return order >= Order::Release; }

Action in_c(Operation operation) {
  const Order order = operation.order;
  const auto tags = [&](bool is_strong, const char* strong) {
    Tags all{"A", order == Order::Sequential ? "SC" : is_strong ? strong : "RLX"};
    if (operation.kind == Operation::Kind::Update) all.emplace_back("RMW");
    if (order == Order::AcquireRelease) all.emplace_back("ACQ_REL");
    return all;
  };
  if (operation.kind != Operation::Kind::Fence)
    return {.read_tags = tags(acquires(order), "ACQ"), .write_tags = tags(releases(order), "REL")};
  return {.fence_before = {order == Order::Sequential       ? "SC"
                           : order == Order::AcquireRelease ? "ACQ_REL"
                           : order == Order::Acquire        ? "ACQ"
                           : order == Order::Release        ? "REL"
                                                            : "RLX"}};
}

Action on_x86(Operation operation) {
  const Tags fence = operation.order == Order::Sequential ? Tags{"mfence", "MFENCE"} : Tags();
  if (operation.kind == Operation::Kind::Fence) return {.fence_before = fence};
  if (operation.kind == Operation::Kind::Access) return {.fence_after = operation.writes ? fence : Tags()};
  return {.read_tags = {"A", "X"}, .write_tags = {"A", "X"}};
}

Action on_aarch64(Operation operation) {
  const Order order = operation.order;
  if (operation.kind == Operation::Kind::Fence)
    return {.fence_before =
                order == Order::Relaxed ? Tags() : Tags{order == Order::Acquire ? "DMB.LD" : "DMB.SY"}};
  return {.read_tags = acquires(order) ? Tags{"A"} : Tags(),
          .write_tags = releases(order) ? Tags{"L"} : Tags()};
}

Action on_riscv(Operation operation) {
  const Order order = operation.order;
  const auto fence = [](bool is_wanted, const char* kind) { return is_wanted ? Tags{kind} : Tags(); };
  if (operation.kind == Operation::Kind::Fence)
    return {.fence_before = fence(order != Order::Relaxed, order == Order::Sequential       ? "Fence.rw.rw"
                                                           : order == Order::AcquireRelease ? "Fence.tso"
                                                           : order == Order::Acquire        ? "Fence.r.rw"
                                                                                            : "Fence.rw.w")};
  if (operation.kind == Operation::Kind::Access && operation.writes)
    return {.fence_before = fence(releases(order), "Fence.rw.w")};
  if (operation.kind == Operation::Kind::Access)
    return {.fence_before = fence(order == Order::Sequential, "Fence.rw.rw"),
            .fence_after = fence(acquires(order), "Fence.r.rw")};
  // The model takes it for one event that both reads and writes.
  Tags tags{"AMO", "R", "W"};
  if (order != Order::Relaxed)
    tags.emplace_back(order >= Order::AcquireRelease ? "AcqRel" : acquires(order) ? "Acq" : "Rel");
  return {.read_tags = tags, .write_tags = tags, .depends_on_write = true};
}

}  // namespace

bool is_known_set(std::string_view name) {
  return is_among("R W M F IW UB A X RMW", name) ||
         std::ranges::any_of(kOwnSets, [&](const auto& own) { return is_among(own.second, name); });
}

std::optional<Architecture> architecture_of(const MemoryModel& model) {
  for (const auto& [architecture, sets] : kOwnSets) {
    const auto is_own = [&, names = sets](const MemoryModel::Node& node) {
      return node.op == MemoryModel::Op::Set && is_among(names, node.name);
    };
    if (std::ranges::any_of(model.nodes, is_own)) return architecture;
  }
  return std::nullopt;
}

Action action_for(Architecture architecture, Operation operation) {
  if (operation.order == Order::Plain) return {};
  Action action = architecture == Architecture::C         ? in_c(operation)
                  : architecture == Architecture::X86     ? on_x86(operation)
                  : architecture == Architecture::AArch64 ? on_aarch64(operation)
                                                          : on_riscv(operation);
  action.is_update = operation.kind == Operation::Kind::Update;
  return action;
}

}  // namespace hone
