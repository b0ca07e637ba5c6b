#include <charconv>
#include <limits>

#include <absl/strings/str_join.h>
#include <absl/strings/str_split.h>

#include "hone/checkers/detail/spelling.h"
#include "hone/checkers/options.h"

namespace hone {
namespace {

using Group = OptionInfo::Group;
using Cegar = CegarOptions;

/// `names` are separated by spaces. `field` gives a reference into the settings.
OptionInfo row(Group group, const char* names, const char* value_name, const char* help, auto field,
               const auto& parse) {
  return {group, absl::StrSplit(names, ' '), value_name, help,
          [=](Settings& settings, std::string_view value) { field(settings) = parse(value); }};
}

template <class T>
struct Alternative {
  const char* names;
  T value;
  const char* help;
};

template <class T>
OptionInfo one_of(Group group, const char* names, const char* help, auto field,
                  const std::vector<Alternative<T>>& alternatives) {
  std::vector<OptionInfo::Choice> choices;
  std::vector<std::string> usual;
  for (const auto& alternative : alternatives) {
    choices.push_back({absl::StrSplit(alternative.names, ' '), alternative.help});
    usual.push_back(choices.back().names[0]);
  }
  OptionInfo option = row(group, names, "CHOICE", help, field, [=](std::string_view word) {
    for (std::size_t i = 0; i < choices.size(); ++i) {
      if (detail::is_spelled(choices[i].names, word)) return alternatives[i].value;
    }
    throw std::invalid_argument("one of " + absl::StrJoin(usual, ", "));
  });
  option.choices = std::move(choices);
  return option;
}

std::string text(std::string_view value) {
  if (value.empty()) throw std::invalid_argument("a name or a text");
  return std::string(value);
}

bool truth(std::string_view value) {
  if (detail::is_spelled({"true", "on"}, value)) return true;
  if (detail::is_spelled({"false", "off"}, value)) return false;
  throw std::invalid_argument("true or false");
}

template <class T>
T number(std::string_view value, T least, T most, const char* expected) {
  T parsed{};
  const auto [end, error] = std::from_chars(value.data(), value.data() + value.size(), parsed);
  if (error != std::errc() || end != value.data() + value.size() || !(parsed >= least && parsed <= most))
    throw std::invalid_argument(expected);
  return parsed;
}

std::uint64_t count(std::string_view value) {
  return number<std::uint64_t>(value, 0, std::numeric_limits<std::uint64_t>::max(), "a whole number");
}
std::uint64_t positive(std::string_view value) {
  return number<std::uint64_t>(value, 1, std::uint64_t{1} << 40, "a positive whole number");
}
Seconds seconds(std::string_view value) {
  return Seconds(number(value, std::numeric_limits<double>::min(), 1e12, "a positive number of seconds"));
}
std::size_t megabytes(std::string_view value) { return positive(value) << 20; }
bool untruth(std::string_view value) { return !truth(value); }

#define FIELD(path) ([](Settings& settings) -> auto& { return settings.path; })

std::vector<OptionInfo> cegar_rows() {
  using Domain = Cegar::Domain;
  using Refinement = Cegar::Refinement;
  return {
      one_of<Cegar::Abstractor>(
          Group::Search, "abstractor", "How the abstraction is built", FIELD(cegar.abstractor),
          {{"arg", Cegar::Abstractor::Arg, "a reachability graph over a domain"},
           {"impact", Cegar::Abstractor::Impact, "lazy abstraction with interpolants and forced covering"}}),
      one_of<Domain>(Group::Search, "domain", "The abstract domain", FIELD(cegar.domain),
                     {{"pred-cart predicate cartesian", Domain::Cartesian, "a conjunction of predicates"},
                      {"pred-bool boolean", Domain::Boolean, "any Boolean combination of predicates"},
                      {"pred-split", Domain::BooleanSplit, "one state for each combination of predicates"},
                      {"expl explicit", Domain::Explicit, "the values of the tracked variables"},
                      {"interval intervals", Domain::Interval,
                       "bounds on numbers, with widening; other variables by value"},
                      {"expl-pred-cart expl-pred-combined product", Domain::ExplicitCartesian,
                       "expl and pred-cart, strengthening each other"},
                      {"expl-pred-bool", Domain::ExplicitBoolean, "the same with pred-bool"},
                      {"expl-pred-split", Domain::ExplicitBooleanSplit, "the same with pred-split"},
                      {"unit", Domain::Unit, "no data at all"}}),
      one_of<Refinement>(
          Group::Search, "refinement", "How a spurious counterexample is explained", FIELD(cegar.refinement),
          {{"seq-itp", Refinement::Sequence, "sequence interpolation"},
           {"pivot-itp", Refinement::PivotSequence, "sequence interpolation on a short infeasible suffix"},
           {"multi-seq", Refinement::MultiSequence, "seq-itp on every counterexample of a full exploration"},
           {"fw-bin-itp", Refinement::ForwardBinary, "one interpolant, where the feasible prefix ends"},
           {"bw-bin-itp", Refinement::BackwardBinary, "one interpolant, where the feasible suffix begins"},
           {"unsat-core", Refinement::UnsatCore, "the variables of an unsatisfiable core"},
           {"ucb", Refinement::CoreOfPreconditions, "unsatisfiable cores of weakest preconditions"},
           {"nwt-sp", Refinement::NewtonSp, "Newton: strongest postconditions"},
           {"nwt-wp", Refinement::NewtonWp, "Newton: weakest preconditions"},
           {"nwt-sp-lv", Refinement::NewtonSpLive, "nwt-sp over live variables"},
           {"nwt-wp-lv", Refinement::NewtonWpLive, "nwt-wp over live variables"},
           {"nwt-it-sp", Refinement::NewtonCoreSp, "nwt-sp without irrelevant statements"},
           {"nwt-it-wp", Refinement::NewtonCoreWp, "nwt-wp without irrelevant statements"},
           {"nwt-it-sp-lv", Refinement::NewtonCoreSpLive, "nwt-sp with both reductions"},
           {"nwt-it-wp-lv", Refinement::NewtonCoreWpLive, "nwt-wp with both reductions"}}),
      one_of<Cegar::Interpolation>(
          Group::Search, "interpolation", "How interpolants are found", FIELD(cegar.interpolation),
          {{"projection", Cegar::Interpolation::Projection,
            "backward model-based projection, with a Farkas lemma for each step"},
           {"farkas", Cegar::Interpolation::Farkas, "Farkas' lemma on the whole path, or else projection"},
           {"horn", Cegar::Interpolation::HornEngine, "only Z3's Horn engine on the path"},
           {"chain", Cegar::Interpolation::Chain, "Farkas' lemma, then the Horn engine, then projection"}}),
      one_of<Cegar::Search>(
          Group::Search, "search", "Which waiting node is expanded next", FIELD(cegar.search),
          {{"bfs", Cegar::Search::BreadthFirst, "the shallowest"},
           {"dfs", Cegar::Search::DepthFirst, "the deepest"},
           {"priority", Cegar::Search::Priority, "the least depth plus distance to the error"},
           {"err", Cegar::Search::ErrorDistance, "the nearest to the error"},
           {"random", Cegar::Search::Random, "any, as --seed decides"}}),
      row(Group::Search, "seed", "N", "The seed of the random search order", FIELD(cegar.seed), count),
      row(Group::Search, "stop-after", "N",
          "Refine once N abstract counterexamples are found, and learn from them all; 0 explores everything "
          "first",
          FIELD(cegar.stop_after), count),
      row(Group::Search, "max-nodes", "N",
          "Give up a configuration whose graph outgrows N nodes; 0 means no limit", FIELD(cegar.max_nodes),
          count),
      one_of<Encoding>(Group::Search, "encoding", "How much of the model one step covers",
                       FIELD(cegar.encoding),
                       {{"lbe", Encoding::LargeBlock, "all loop-free paths between two loop heads"},
                        {"sbe", Encoding::SingleBlock, "one edge"}}),
      one_of<InitialPrecision>(
          Group::Search, "initial-precision initprec", "What is tracked before any refinement",
          FIELD(cegar.initial_precision),
          {{"empty", InitialPrecision::Empty, "nothing"},
           {"allvars", InitialPrecision::AllVariables, "every variable"},
           {"allassumes", InitialPrecision::AllAssumptions, "the atoms of every condition"},
           {"prop", InitialPrecision::Property, "the atoms of the property"},
           {"ctrl", InitialPrecision::ControlVariables, "the control variables"}}),
      one_of<Granularity>(Group::Search, "granularity precgranularity", "Where a refinement applies",
                          FIELD(cegar.granularity),
                          {{"global", Granularity::Global, "everywhere"},
                           {"local", Granularity::Local, "at the location that needed it"}}),
      one_of<Pruning>(Group::Search, "prune prunestrategy", "What is explored again after a refinement",
                      FIELD(cegar.pruning),
                      {{"lazy", Pruning::Lazy, "what follows the first state that was too weak"},
                       {"full", Pruning::Full, "everything"}}),
      one_of<PredicateSplit>(
          Group::Search, "predicate-split predsplit", "How a learnt formula becomes predicates",
          FIELD(cegar.split),
          {{"whole", PredicateSplit::Whole, "as it is"},
           {"conjuncts", PredicateSplit::Conjuncts, "one for each conjunct; the default for pred-cart"},
           {"atoms", PredicateSplit::Atoms, "one for each atom; the default for pred-bool and pred-split"}}),
      row(Group::Search, "maxenum", "N",
          "The most explicit successors of a step, past which a variable becomes unknown; 0 means no limit "
          "(default 256)",
          FIELD(cegar.max_successors), count),
      one_of<AutoExplicit>(
          Group::Search, "auto-explicit autoexpl",
          "When a product domain moves a variable from predicates to values", FIELD(cegar.auto_explicit),
          {{"newoperands", AutoExplicit::NewOperands,
            "once it is compared with three terms that the model does not compare it with"},
           {"newatoms", AutoExplicit::NewAtoms, "once it is in three atoms that the model does not contain"},
           {"static", AutoExplicit::Static, "never; only control variables are explicit"}}),
      one_of<bool>(Group::Search, "optimise-statements optimizestmts",
                   "Simplify each step under the current state first", FIELD(cegar.optimise_statements),
                   {{"off false", false, "only the explicit and interval domains do"},
                    {"on true", true, "in every domain"}}),
  };
}

std::vector<OptionInfo> pass_rows() {
  return {
      one_of<Simplification>(Group::Search, "simplify",
                             "What is done to Horn clauses before an engine gets them", FIELD(simplification),
                             {{"inlining", Simplification::Inlining,
                               "all of arguments, and predicates are inlined and parallel clauses merged"},
                              {"arguments", Simplification::Arguments,
                               "slicing, constant propagation, and dropping unused arguments"},
                              {"none", Simplification::None, "each clause is only simplified"}}),
      one_of<bool>(Group::Search, "reverse", "Search from the errors to the start", FIELD(reverse),
                   {{"off false", false, "no"}, {"on true", true, "for anything but non-linear clauses"}}),
      one_of<bool>(
          Group::Search, "array-cells", "Look for invariants that are quantified over array indices",
          FIELD(array_cells),
          {{"off false", false, "no"},
           {"on true", true, "by tracking one arbitrary element of each array; it finds no counterexample"}}),
      one_of<Guessing>(
          Group::Search, "guess-invariants", "Prove cheap facts first, and let the engine assume them",
          FIELD(guessing),
          {{"off false", Guessing::Off, "no"},
           {"on true", Guessing::Plain, "equations, bounds, congruences and the model's own atoms"},
           {"cases", Guessing::Cases,
            "the same for each combination of the conditions that the model tests"}})};
}

std::vector<OptionInfo> pdr_rows() {
  return {one_of<bool>(Group::Search, "pdr-interpolation", "Generalise lemmas by Farkas' lemma too",
                       FIELD(pdr.interpolate),
                       {{"on true", true, "yes"}, {"off false", false, "only by dropping literals"}}),
          one_of<bool>(Group::Search, "pdr-conjectures", "Try what a family of lemmas tends to",
                       FIELD(pdr.conjecture), {{"on true", true, "yes"}, {"off false", false, "no"}})};
}

std::vector<OptionInfo> zone_rows() {
  using Abstraction = ZoneOptions::Abstraction;
  using Order = ZoneOptions::Order;
  return {
      one_of<Abstraction>(
          Group::Search, "zone-abstraction", "What lets one zone stand in for another",
          FIELD(zones.abstraction),
          {{"lu", Abstraction::Bounds, "the constants that each location can compare clocks with"},
           {"lazy", Abstraction::Interpolants, "interpolants, found as they are needed"}}),
      one_of<Order>(Group::Search, "zone-order", "Which zone is expanded next under lu", FIELD(zones.order),
                    {{"larger-first", Order::LargerFirst,
                      "one that subsumes an expanded zone, or else by the topological order of locations"},
                     {"bfs", Order::BreadthFirst, "the oldest"},
                     {"dfs", Order::DepthFirst, "the newest"}})};
}

std::vector<OptionInfo> make_table() {
  using Log = Settings::LogLevel;
  const std::vector<Alternative<const char*>> solvers{{"z3", "z3", "Z3"},
                                                      {"cvc5", "cvc5", "cvc5, if this build has it"}};
  std::vector<OptionInfo> table{
      row(Group::Input, "model", "FILE", "The model, if it is not given as an argument", FIELD(model), text),
      row(Group::Input, "format", "NAME",
          "cfa, horn, sts, xsts, tck, xta or uppaal-xml; by default the extension decides, or else the "
          "content",
          FIELD(read.format), text),
      row(Group::Input, "property", "FILE-or-TEXT",
          "The property of an XSTS, the labels of a .tck or the queries of an UPPAAL model; it wins over "
          "those in the model",
          FIELD(read.property), text),
      row(Group::Input, "query", "N", "Of several queries, take only the Nth", FIELD(read.query),
          [](std::string_view value) { return positive(value) - 1; }),
      row(Group::Input, "error-location errorloc", "NAME", "The location of a CFA to treat as the error",
          FIELD(read.error_location), text),

      row(Group::Limits, "timeout", "SECONDS",
          "Answer unknown after this much wall time, certification included", FIELD(timeout), seconds),
      row(Group::Limits, "memory", "MB",
          "Answer unknown past this much resident memory, in all processes together", FIELD(memory_bytes),
          megabytes),
      row(Group::Limits, "jobs", "N", "Keep at most N cores busy (default: all that are available)",
          FIELD(jobs), positive),

      one_of<const char*>(
          Group::Search, "engine algorithm", "The algorithm", FIELD(engine),
          {{"auto", "auto", "a portfolio of the engines below, chosen by the model's features"},
           {"own", "own", "the same without z3-spacer"},
           {"cegar", "cegar", "counterexample-guided abstraction refinement"},
           {"pdr", "pdr", "property-directed reachability with model-based projection"},
           {"ic3ia", "ic3ia",
            "the same over an implicit predicate abstraction, refined as --refinement says"},
           {"bmc", "bmc", "bounded model checking; it proves a model safe only if all its runs end"},
           {"kind kinduction", "kind", "k-induction"},
           {"imc", "imc", "interpolation-based model checking"},
           {"accel", "accel", "loop acceleration, for very long counterexamples"},
           {"z3-spacer", "z3-spacer", "Z3's Horn engine, certified like the others"},
           {"zones", "zones", "a search of zones, for timed automata"}}),
      row(Group::Search, "portfolio", "LIST",
          "Run these configurations instead, such as 'engine=pdr guess-invariants=on; engine=bmc'",
          FIELD(portfolio), text),
      row(Group::Search, "max-depth", "N",
          "Give up bmc, kind, imc or accel rather than unroll more than N steps; 0 means no limit",
          FIELD(max_depth), count),
      one_of(Group::Search, "solver", "The solver that searches; the other one certifies", FIELD(solver),
             solvers),
      one_of(Group::Search, "abstraction-solver", "The solver for abstraction, if not --solver",
             FIELD(abstraction_solver), solvers),
      one_of(Group::Search, "refinement-solver", "The solver for refinement, if not --solver",
             FIELD(refinement_solver), solvers),
      row(Group::Search, "no-certify", "", "Report a verdict without checking its evidence", FIELD(certify),
          untruth),
  };
  for (const auto rows : {pass_rows, cegar_rows, pdr_rows, zone_rows})
    std::ranges::move(rows(), std::back_inserter(table));
  table.insert(
      table.end(),
      {
          row(Group::Report, "json", "", "Print one JSON object instead of text", FIELD(json), truth),
          row(Group::Report, "stats", "", "Print counts and times by phase; the JSON always has them",
              FIELD(stats), truth),

          one_of<Settings::Style>(
              Group::Output, "output", "How the answer is printed, unless as JSON", FIELD(style),
              {{"text", Settings::Style::Text, "safe, unsafe or unknown, and an explanation"},
               {"chc-comp", Settings::Style::ChcComp, "sat with a model, unsat or unknown"}}),
          row(Group::Output, "evidence", "OUT", "Write the evidence, for hone validate", FIELD(evidence_file),
              text),
          row(Group::Output, "cex", "OUT", "Write the counterexample as text, if there is one",
              FIELD(counterexample_file), text),
          row(Group::Output, "draw", "OUT",
              "Draw the trace or the invariant, as DOT, or as SVG if OUT ends in .svg",
              FIELD(evidence_drawing), text),
          row(Group::Output, "draw-arg", "OUT", "Draw the last abstract reachability graph, in the same way",
              FIELD(search_drawing), text),
          one_of<Log>(Group::Output, "log-level loglevel", "What to log on standard error", FIELD(log_level),
                      {{"result", Log::Result, "nothing"},
                       {"mainstep", Log::Iterations, "configurations and iterations"},
                       {"substep", Log::Refinements, "also each refinement"},
                       {"info", Log::Hints, "also what it learns"},
                       {"detail verbose", Log::Nodes, "also each node"}}),

          one_of<const char*>(Group::Export, "to", "What to make of the model", FIELD(export_format),
                              {{"dot", "dot", "a Graphviz graph"},
                               {"svg", "svg", "a picture; needs Graphviz"},
                               {"horn", "horn", "Horn clauses in SMT-LIB"}}),
          row(Group::Export, "out", "OUT",
              "Write to this file instead of standard output; .svg and .smt2 also choose what is made",
              FIELD(export_file), text),
      });
  return table;
}

#undef FIELD

}  // namespace

const std::vector<OptionInfo>& option_table() {
  static const std::vector<OptionInfo> table = make_table();
  return table;
}

}  // namespace hone
