#include "hone/solver/backends/backends.h"

int main() {
  hone::Session session;
  const hone::Term x = session.ctx.variable("x", hone::Sort::integer());
  for (const std::string_view name : hone::backend_names()) {
    const auto backend = hone::make_backend(name, session);
    if (backend->make_solver()->check({session.ctx.lt(x, x)}) != hone::Answer::Unsat) return 1;
  }
  return 0;
}
