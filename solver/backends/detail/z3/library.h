#pragma once

#include "hone/solver/backends/detail/translator.h"
#include "hone/solver/backends/detail/z3/builder.h"
#include "hone/solver/backends/detail/z3/watchdog.h"

namespace hone::detail::z3 {

/// What all the solvers of one back end share. It takes 12 ms to make.
struct Library {
  Library(Context& context, const Budget& budget)
      : ctx(context), builder(z3), translate(ctx, builder), watchdog(z3, budget) {}

  Context& ctx;
  OwnedContext z3;
  Builder builder;
  Translator<Builder> translate;
  Watchdog watchdog;
};

}  // namespace hone::detail::z3
