#include "hone/checkers/portfolio.h"

#include "hone/checkers/detail/schedule.h"
#include "hone/core/passes/conversions.h"

namespace hone {

std::vector<Configuration> portfolio(Context& ctx, const Form& form, const Options& options) {
  const auto of_model = [&](const auto& model) {
    std::vector<Configuration> result;
    try {
      const Budget unlimited;
      for (const auto& rung : detail::schedule(ctx, to_program(ctx, model, unlimited).form, options, false))
        result.push_back({rung.name, rung.weight});
    } catch (const Unsupported&) {
      result.emplace_back();
    }
    return result;
  };
  return std::visit(
      Overloaded{[](const TimedNetwork& /*network*/) { return std::vector<Configuration>(1); }, of_model},
      form);
}

}  // namespace hone
