#include "hone/checkers/covering/detail/incidence.h"

namespace hone::covering::detail {

Incidence::Incidence(const TupleSpace& space)
    : partners_per_set_(space.strength() - 1),
      degree_(space.sets() * space.strength() / space.columns()),
      heads_(space.columns()),
      partners_(space.columns()) {
  const int strength = space.strength();
  std::vector<int> strides(strength, 1);
  for (int set = 0; set < space.sets(); ++set) {
    const auto columns = space.columns_of(set);
    for (int i = strength - 1; i > 0; --i) strides[i - 1] = strides[i] * space.level(columns[i]);
    for (int i = 0; i < strength; ++i) {
      heads_[columns[i]].push_back({space.first_tuple(set), strides[i]});
      for (int j = 0; j < strength; ++j)
        if (j != i) partners_[columns[i]].push_back({columns[j], strides[j]});
    }
  }
}

}  // namespace hone::covering::detail
