#include "hone/checkers/portfolio.h"

#include "hone/checkers/portfolio/plans.h"
#include "hone/checkers/portfolio/selection.h"

namespace hone {

std::vector<Configuration> portfolio(const Context& ctx, const Form& form, const Options& options) {
  return detail::schedule(std::array{detail::features_of(ctx, form)}, options, {});
}

}  // namespace hone
