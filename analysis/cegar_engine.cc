#include "hone/analysis/cegar_engine.h"

#include "hone/analysis/arg/impact.h"
#include "hone/analysis/detail/cegar_parts.h"
#include "hone/analysis/program_lts.h"
#include "hone/core/print.h"

namespace hone {
namespace {

/// Runs the loop on whatever `Search` holds (`abstractor`, `refiner`, `precision`, and `formula` for the
/// meaning of a state), and restates its result as evidence for the program.
template <class Search>
class CegarEngine final : public Engine<Program> {
 public:
  CegarEngine(const Program& program, const Program& blocks, const CegarOptions& options, CegarParts& parts)
      : session_(parts.abstraction.session()),
        observer_(parts.observer),
        lts_(blocks),
        search_(program, lts_, options, parts) {}

  Result<Program> check() override {
    auto result = cegar(search_.abstractor, search_.refiner, search_.precision, session_, observer_);
    if (auto* unknown = std::get_if<Unknown>(&result)) return std::move(*unknown);
    if (const auto* unsafe = std::get_if<Unsafe<Execution<EdgeAction>>>(&result))
      return Unsafe<Run>{lts_.to_run(session_.ctx, unsafe->counterexample)};
    const auto& graph = search_.abstractor.proof()->graph();
    Program::Invariant invariant{
        invariant_of(session_.ctx, graph, [&](NodeId node) { return formula(node); })};
    for (LocationId location = 0; location < lts_.program().locations.size(); ++location)
      invariant.at.try_emplace(location, kFalse);
    return Safe<Program::Invariant>{std::move(invariant)};
  }

  std::string to_dot() override {
    const auto arg = search_.abstractor.proof();
    return arg->graph().to_dot(
        [&](NodeId node) {
          return lts_.program().locations[arg->graph()[node].location].name + "\n" +
                 abridged(to_text(session_.ctx, formula(node)));
        },
        [&](NodeId node) { return abridged(to_text(session_.ctx, Stmt(arg->action(node)))); });
  }

 private:
  Term formula(NodeId node) { return search_.formula(search_.abstractor.proof()->state(node)); }

  static std::string abridged(const std::string& text) {
    constexpr std::size_t longest = 160;
    const std::size_t gap = text.find(' ', longest);
    return gap == std::string::npos ? text : text.substr(0, gap) + " ...";
  }

  Session& session_;
  Observer* observer_;
  ProgramLts lts_;
  Search search_;
};

struct DomainSearch {
  DomainSearch(const Program& program, ProgramLts& lts, const CegarOptions& options, const CegarParts& parts)
      : domain(detail::choose_domain(program, options, parts)),
        abstractor(lts, domain, parts.abstraction.session(),
                   detail::exploration(lts.program(), options, parts)),
        refiner(abstractor, detail::trace_checker(parts), detail::refinement(options, parts)),
        precision(options.granularity,
                  detail::initial_precision(parts.abstraction.ctx(), domain, program, options)) {}

  Term formula(const AnyDomain::State& state) { return domain.formula(state); }

  AnyDomain domain;
  ArgAbstractor<ProgramLts, AnyDomain> abstractor;
  ArgRefiner<ProgramLts, AnyDomain> refiner;
  Located<AnyDomain::Prec> precision;
};

struct ImpactSearch {
  ImpactSearch(const Program& /*program*/, ProgramLts& lts, const CegarOptions& options,
               const CegarParts& parts)
      : abstractor(lts, parts.abstraction, detail::trace_checker(parts),
                   detail::exploration(lts.program(), options, parts)),
        refiner(detail::trace_checker(parts), parts.observer) {}

  static Term formula(Term label) { return label; }

  ImpactAbstractor<ProgramLts> abstractor;
  ImpactRefiner<ProgramLts> refiner;
  NoPrec precision;
};

static_assert(Checker<CegarEngine<DomainSearch>>);

}  // namespace

std::unique_ptr<Engine<Program>> make_cegar_engine(const Program& program, const Program& blocks,
                                                   const CegarOptions& options, CegarParts parts) {
  if (options.abstractor == CegarOptions::Abstractor::Impact)
    return std::make_unique<CegarEngine<ImpactSearch>>(program, blocks, options, parts);
  return std::make_unique<CegarEngine<DomainSearch>>(program, blocks, options, parts);
}

}  // namespace hone
