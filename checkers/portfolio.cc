#include "hone/checkers/portfolio.h"

#include "hone/checkers/detail/rungs.h"
#include "hone/checkers/detail/schedule.h"

namespace hone {

std::vector<Configuration> portfolio(const Context& ctx, const Form& form, const Options& options) {
  return detail::schedule(std::array{detail::features_of(ctx, form)}, options, {});
}

}  // namespace hone
