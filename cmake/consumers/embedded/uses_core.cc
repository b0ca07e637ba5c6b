#include "hone/core/evaluator.h"

int main() {
  hone::Context ctx;
  const hone::Valuation none;
  return hone::Evaluator(ctx, none).holds(ctx.lt(ctx.integer(1), ctx.integer(2))) ? 0 : 1;
}
