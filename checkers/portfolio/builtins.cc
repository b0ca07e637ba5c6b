#include "hone/checkers/portfolio/builtins.h"

#include "hone/checkers/portfolio/selection.h"
#include "hone/checkers/verilog/yosys.h"

namespace hone {

// The plans say when these run, so none joins a portfolio by its weight.
Registry builtin_registry() {
  Registry registry{detail::builtin_engines(),
                    detail::builtin_domains(),
                    detail::builtin_refuters(),
                    {builtin_formats().begin(), builtin_formats().end()}};
  registry.formats.push_back(detail::verilog_format());
  for (EngineRow& row : registry.engines) row.weight = 0;
  for (DomainRow& row : registry.domains) row.weight = 0;
  for (RefuterRow& row : registry.refuters) row.weight = 0;
  return registry;
}

CegarParts detail::cegar_parts(const EngineContext& context) {
  const Options& options = context.options;
  Backend& abstraction = context.backend;
  Backend& refinement = context.refinement_backend;
  return {
      .abstraction = abstraction,
      .refinement = refinement,
      .domain =
          [&](const Program& program) { return domain_of(options).make({abstraction, options, program}); },
      .refuter = [&] { return refuter_of(options).make({refinement, options, Program()}); },
      .takes_all_paths = refuter_of(options).takes_all_paths,
      .observer = context.observer,
      .learnt = context.learnt};
}

}  // namespace hone
