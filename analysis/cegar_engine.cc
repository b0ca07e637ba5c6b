#include "hone/analysis/cegar_engine.h"

#include <set>

#include "hone/analysis/arg/impact.h"
#include "hone/analysis/detail/cegar_parts.h"
#include "hone/analysis/program_lts.h"
#include "hone/core/print.h"

namespace hone {
namespace {

/// Keeps each hint of each refinement once, and passes all events on.
class HintRecorder final : public Observer {
 public:
  HintRecorder(const Program& program, std::vector<LocatedHint>& learnt, Observer* next)
      : program_(program), learnt_(learnt), next_(next) {}

  void add(const LocatedHint& located) {
    if (seen_.emplace(located.location, located.hint.formula, located.hint.variables).second)
      learnt_.push_back(located);
  }
  void on_iteration(std::size_t number) override {
    if (next_ != nullptr) next_->on_iteration(number);
  }
  void on_node(const NodeEvent& event) override {
    if (next_ != nullptr) next_->on_node(event);
  }
  void on_refinement(const RefinementEvent& event) override {
    if (next_ != nullptr) next_->on_refinement(event);
    for (std::size_t i = 0; i < event.locations.size(); ++i) {
      if (!event.hints[i].variables.empty())
        add({program_.locations[event.locations[i]].name, event.hints[i]});
    }
  }

 private:
  const Program& program_;
  std::vector<LocatedHint>& learnt_;
  Observer* next_;
  std::set<std::tuple<std::string, Term, std::vector<Term>>> seen_;
};

/// Runs the loop on whatever `Search` holds (`abstractor`, `refiner`, `precision`, and `formula` for the
/// meaning of a state), and restates its result as evidence for the program.
template <class Search>
class CegarEngine final : public Engine<Program> {
 public:
  CegarEngine(const Program& program, const Program& blocks, const CegarOptions& options, CegarParts& parts)
      : session_(parts.abstraction.session()),
        lts_(blocks),
        observer_(with_recorder(parts)),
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
  Observer* with_recorder(CegarParts& parts) {
    if (parts.learnt == nullptr) return parts.observer;
    HintRecorder& recorder = recorder_.emplace(lts_.program(), *parts.learnt, parts.observer);
    for (const LocatedHint& known : parts.known) recorder.add(known);
    return parts.observer = &recorder;
  }

  Term formula(NodeId node) { return search_.formula(search_.abstractor.proof()->state(node)); }

  static std::string abridged(const std::string& text) {
    constexpr std::size_t longest = 160;
    const std::size_t gap = text.find(' ', longest);
    return gap == std::string::npos ? text : text.substr(0, gap) + " ...";
  }

  Session& session_;
  ProgramLts lts_;
  std::optional<HintRecorder> recorder_;
  Observer* observer_;
  Search search_;
};

struct DomainSearch {
  DomainSearch(const Program& program, ProgramLts& lts, const CegarOptions& options, const CegarParts& parts)
      : domain(detail::choose_domain(program, options, parts)),
        abstractor(lts, domain, parts.abstraction.session(),
                   detail::exploration(lts.program(), options, parts)),
        refiner(abstractor, detail::trace_checker(parts), detail::refinement(options, parts)),
        precision(options.granularity,
                  detail::initial_precision(parts.abstraction.ctx(), domain, program, options)) {
    // A hint for a location that is gone may help at any.
    const auto& locations = lts.program().locations;
    for (const auto& [name, hint] : parts.known) {
      const bool is_there = std::ranges::count(locations, name, &Program::Location::name) > 0;
      for (LocationId at = 0; at < locations.size(); ++at) {
        if (!is_there || locations[at].name == name) precision.set(at, domain.refine(precision.at(at), hint));
      }
    }
  }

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
