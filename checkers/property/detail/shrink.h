#pragma once

#include <functional>
#include <vector>

#include "hone/checkers/property/detail/choices.h"

namespace hone::property::detail {

/// The choices that made one input.
struct Record {
  std::vector<Choices::Choice> choices;
  std::vector<Choices::Span> spans;
};

/// Searches for fewer and smaller choices than `start` whose input still fails, within `steps` candidates.
/// `fails` judges the input that `generate` made last. Each input that it accepts is simpler than the one
/// before.
void shrink(Record start, std::uint64_t steps, const std::function<void(Choices&)>& generate,
            const std::function<bool()>& fails);

}  // namespace hone::property::detail
