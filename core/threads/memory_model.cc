#include "hone/core/threads/memory_model.h"

#include <algorithm>

namespace hone {

bool MemoryModel::uses(Base base) const {
  return std::ranges::any_of(nodes,
                             [&](const Node& node) { return node.op == Op::Base && node.base == base; });
}

MemoryModel sequential_consistency() {
  using enum MemoryModel::Base;
  using Op = MemoryModel::Op;
  MemoryModel model{"sc"};
  const auto of = [&](Op op, MemoryModel::NodeId left, MemoryModel::NodeId right = 0) {
    return model.add({op, left, right});
  };
  const auto order = model.add(ProgramOrder);
  const auto reads_from = model.add(ReadsFrom);
  const auto coherence = model.add(Coherence);
  const auto section = model.add(SameSection);
  const auto reads_before = of(Op::Sequence, of(Op::Inverse, reads_from), coherence);
  const auto communication = of(Op::Union, of(Op::Union, reads_from, coherence), reads_before);
  model.axioms.push_back({MemoryModel::Axiom::Kind::Acyclic, of(Op::Union, order, communication), "sc"});
  const auto leaves_section = of(Op::Difference, order, section);
  const auto between_threads = of(Op::Intersection, communication, model.add(OtherThread));
  const auto to_section = of(Op::Sequence, between_threads, section);
  model.axioms.push_back({MemoryModel::Axiom::Kind::Acyclic,
                          of(Op::Union, of(Op::Sequence, leaves_section, section), to_section), "atomicity"});
  return model;
}

MemoryModel with_common_axioms(MemoryModel model) {
  using Kind = MemoryModel::Axiom::Kind;
  model.axioms.insert(model.axioms.begin(),
                      {Kind::Acyclic, model.add(MemoryModel::Base::Coherence), "coherence is an order"});
  if (model.races)
    model.axioms.push_back(
        {Kind::Empty,
         model.add({MemoryModel::Op::Difference, model.add(MemoryModel::Base::Suspects), *model.races}),
         "data race"});
  return model;
}

}  // namespace hone
