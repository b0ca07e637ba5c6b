#include "hone/checkers/portfolio/options/option_rows.h"

namespace hone::detail::rows {
namespace {

using Cegar = CegarOptions;

std::vector<OptionInfo> cegar_rows() {
  return {
      one_of<Cegar::Abstractor>(
          Group::Search, "abstractor", "How the abstraction is built", HONE_FIELD(cegar.abstractor),
          {{"arg", Cegar::Abstractor::Arg, "a reachability graph over a domain"},
           {"impact", Cegar::Abstractor::Impact, "lazy abstraction with interpolants and forced covering"}}),
      one_of<Cegar::Interpolation>(
          Group::Search, "interpolation", "How interpolants are found", HONE_FIELD(cegar.interpolation),
          {{"projection", Cegar::Interpolation::Projection,
            "backward model-based projection, with a Farkas lemma for each step"},
           {"farkas", Cegar::Interpolation::Farkas, "Farkas' lemma on the whole path, or else projection"},
           {"horn", Cegar::Interpolation::HornEngine, "only Z3's Horn engine on the path"},
           {"chain", Cegar::Interpolation::Chain, "Farkas' lemma, then the Horn engine, then projection"}}),
      one_of<Cegar::Search>(
          Group::Search, "search", "Which waiting node is expanded next", HONE_FIELD(cegar.search),
          {{"bfs", Cegar::Search::BreadthFirst, "the shallowest"},
           {"dfs", Cegar::Search::DepthFirst, "the deepest"},
           {"priority", Cegar::Search::Priority, "the least depth plus distance to the error"},
           {"err", Cegar::Search::ErrorDistance, "the nearest to the error"},
           {"random", Cegar::Search::Random, "any, as --seed decides"}}),
      row(Group::Seed, "seed", "N",
          "The seed of simulate, of the random search order, and of verify's samples and arrays",
          HONE_FIELD(cegar.seed), count),
      row(Group::Search, "stop-after", "N",
          "Refine once N abstract counterexamples are found, and learn from them all; 0 explores everything "
          "first",
          HONE_FIELD(cegar.stop_after), count),
      row(Group::Search, "max-nodes", "N",
          "Give up a configuration whose graph outgrows N nodes; 0 means no limit",
          HONE_FIELD(cegar.max_nodes), count),
      one_of<Encoding>(Group::Search, "encoding", "How much of the model one step covers",
                       HONE_FIELD(cegar.encoding),
                       {{"lbe", Encoding::LargeBlock, "all loop-free paths between two loop heads"},
                        {"sbe", Encoding::SingleBlock, "one edge"}}),
      one_of<InitialPrecision>(
          Group::Search, "initial-precision initprec", "What is tracked before any refinement",
          HONE_FIELD(cegar.initial_precision),
          {{"empty", InitialPrecision::Empty, "nothing"},
           {"allvars", InitialPrecision::AllVariables, "every variable"},
           {"allassumes", InitialPrecision::AllAssumptions, "the atoms of every condition"},
           {"prop", InitialPrecision::Property, "the atoms of the property"},
           {"ctrl", InitialPrecision::ControlVariables, "the control variables"}}),
      row(Group::Search, "load-precision", "FILE",
          "Also track from the start what --save-precision wrote, for this model or an earlier version",
          HONE_FIELD(known_precision_file), text),
      one_of<Granularity>(Group::Search, "granularity precgranularity", "Where a refinement applies",
                          HONE_FIELD(cegar.granularity),
                          {{"global", Granularity::Global, "everywhere"},
                           {"local", Granularity::Local, "at the location that needed it"}}),
      one_of<Pruning>(Group::Search, "prune prunestrategy", "What is explored again after a refinement",
                      HONE_FIELD(cegar.pruning),
                      {{"lazy", Pruning::Lazy, "what follows the first state that was too weak"},
                       {"full", Pruning::Full, "everything"}}),
      one_of<PredicateSplit>(
          Group::Search, "predicate-split predsplit", "How a learnt formula becomes predicates",
          HONE_FIELD(cegar.split),
          {{"whole", PredicateSplit::Whole, "as it is"},
           {"conjuncts", PredicateSplit::Conjuncts, "one for each conjunct; the default for pred-cart"},
           {"atoms", PredicateSplit::Atoms, "one for each atom; the default for pred-bool and pred-split"}}),
      row(Group::Search, "maxenum", "N",
          "The most explicit successors of a step, past which a variable becomes unknown; 0 means no limit "
          "(default 256)",
          HONE_FIELD(cegar.max_successors), count),
      one_of<AutoExplicit>(
          Group::Search, "auto-explicit autoexpl",
          "When a product domain moves a variable from predicates to values", HONE_FIELD(cegar.auto_explicit),
          {{"newoperands", AutoExplicit::NewOperands,
            "once it is compared with three terms that the model does not compare it with"},
           {"newatoms", AutoExplicit::NewAtoms, "once it is in three atoms that the model does not contain"},
           {"static", AutoExplicit::Static, "never; only control variables are explicit"}}),
      one_of<bool>(Group::Search, "optimise-statements optimizestmts",
                   "Simplify each step under the current state first", HONE_FIELD(cegar.optimise_statements),
                   {{"off false", false, "only the explicit and interval domains do"},
                    {"on true", true, "in every domain"}}),
      one_of<bool>(Group::Search, "track-pointers", "Remember writes to arrays, and tell the domain of them",
                   HONE_FIELD(cegar.track_pointers),
                   {{"off false", false, "the domain is on its own"},
                    {"on true", true, "the latest writes that are known to stand"}}),
  };
}

std::vector<OptionInfo> pass_rows() {
  return {
      one_of<Simplification>(Group::Search, "simplify",
                             "What is done to Horn clauses before an engine gets them",
                             HONE_FIELD(simplification),
                             {{"inlining", Simplification::Inlining,
                               "all of arguments, and predicates are inlined and parallel clauses merged"},
                              {"arguments", Simplification::Arguments,
                               "slicing, constant propagation, and dropping unused arguments"},
                              {"none", Simplification::None, "each clause is only simplified"}}),
      one_of<Settings::Threads>(
          Group::Search, "threads", "What an engine for sequential models gets of a concurrent one",
          HONE_FIELD(threads),
          {{"reduced", Settings::Threads::Reduced, "the interleavings, under partial-order reduction"},
           {"abstracted", Settings::Threads::Abstracted,
            "the same, without the shared variables that no counterexample has needed so far"},
           {"interleaved", Settings::Threads::Interleaved, "all interleavings"},
           {"modular", Settings::Threads::Modular, "clauses for a thread-modular proof"}}),
      one_of<bool>(Group::Search, "reverse", "Search from the errors to the start", HONE_FIELD(reverse),
                   {{"off false", false, "no"}, {"on true", true, "for anything but non-linear clauses"}}),
      one_of<bool>(
          Group::Search, "array-cells", "Look for invariants that are quantified over array indices",
          HONE_FIELD(array_cells),
          {{"off false", false, "no"},
           {"on true", true, "by tracking one arbitrary element of each array; it finds no counterexample"}}),
      one_of<Measures>(Group::Search, "measures",
                       "Prove clauses over recursive datatypes by numbers that stand for each value; it "
                       "finds no counterexample",
                       HONE_FIELD(measures),
                       {{"off false", Measures::Off, "no"},
                        {"size", Measures::Size, "its constructor, its size, and the sum of its integers"},
                        {"depth", Measures::Depth, "those and its depth"}}),
      one_of<bool>(
          Group::Search, "words-as-integers",
          "Search over integers that wrap around, in place of bit-vectors", HONE_FIELD(words_as_integers),
          {{"off false", false, "no"},
           {"on true", true, "for models with few operations on bits, and no arrays of bit-vectors"}}),
      one_of<bool>(
          Group::Search, "loop-powers", "Double the rounds of a loop with each level of the search",
          HONE_FIELD(loop_powers),
          {{"off false", false, "no"},
           {"on true", true, "for deep counterexamples and proofs; it makes the clauses non-linear"}}),
      one_of<bool>(
          Group::Search, "reduce-net",
          "Apply structural reductions to a Petri net, for mdd, walk and state-equation",
          HONE_FIELD(reduces_net),
          {{"off false", false, "no"},
           {"on true", true, "drop and merge the places and transitions that the property cannot see"}}),
      one_of<Guessing>(
          Group::Search, "guess-invariants", "Prove cheap facts first, and let the engine assume them",
          HONE_FIELD(guessing),
          {{"off false", Guessing::Off, "no"},
           {"on true", Guessing::Plain, "equations, bounds, congruences and the model's own atoms"},
           {"signs", Guessing::Signs, "the same, quicker, with no bounds but zero and the limits of types"},
           {"cases", Guessing::Cases,
            "the same for each combination of the conditions that the model tests"}})};
}

std::vector<OptionInfo> pdr_rows() {
  return {one_of<bool>(Group::Search, "pdr-interpolation", "Generalise lemmas by Farkas' lemma too",
                       HONE_FIELD(pdr.interpolate),
                       {{"on true", true, "yes"}, {"off false", false, "only by dropping literals"}}),
          one_of<bool>(Group::Search, "pdr-conjectures", "Try what a family of lemmas tends to",
                       HONE_FIELD(pdr.conjecture), {{"on true", true, "yes"}, {"off false", false, "no"}})};
}

std::vector<OptionInfo> bit_rows() {
  using Kind = BitOptions::Generalisation;
  return {one_of<Kind>(Group::Bits, "ic3-generalisation",
                       "What bit-ic3 does about a state that keeps a lemma from shrinking",
                       HONE_FIELD(bits.generalisation),
                       {{"adaptive", Kind::Adaptive, "more, the more often an obligation has come back"},
                        {"ctg", Kind::Blocking, "it tries to block up to three"},
                        {"plain", Kind::Plain, "nothing"}}),
          one_of<bool>(
              Group::Bits, "ic3-solver", "The SAT solver of bit-ic3", HONE_FIELD(bits.ic3_uses_cadical),
              {{"own", false, "one that assigns only the cone of each query"}, {"cadical", true, "CaDiCaL"}}),
          one_of<bool>(Group::Bits, "localise",
                       "Let bit-ic3 take a latch as an input until a spurious run needs it",
                       HONE_FIELD(bits.localises), {{"off false", false, "no"}, {"on true", true, "yes"}}),
          one_of<bool>(Group::Bits, "internal-signals",
                       "Let the lemmas of bit-ic3 speak of gates too; it then does not localise",
                       HONE_FIELD(bits.uses_signals), {{"off false", false, "no"}, {"on true", true, "yes"}}),
          one_of<bool>(
              Group::Bits, "merge-latches", "First merge the latches and gates that are constant or equal",
              HONE_FIELD(bits.merges_latches), {{"on true", true, "yes"}, {"off false", false, "no"}}),
          one_of<bool>(Group::Bits, "abstract-products",
                       "Take the wide multipliers and dividers of a circuit as arbitrary functions, until a "
                       "spurious run needs them",
                       HONE_FIELD(bits.abstracts_products),
                       {{"off false", false, "no"}, {"on true", true, "yes"}}),
          row(Group::Bits, "array-bits", "N", "Turn an array of at most N bits into latches (default: 4096)",
              HONE_FIELD(bits.array_bits), [](std::string_view value) {
                return number<std::size_t>(value, 0, 1U << 20U, "0 to 1048576");
              })};
}

std::vector<OptionInfo> zone_rows() {
  using Abstraction = ZoneOptions::Abstraction;
  using Order = ZoneOptions::Order;
  using Reduction = ZoneOptions::Reduction;
  return {
      one_of<Abstraction>(
          Group::Search, "zone-abstraction", "What lets one zone stand in for another",
          HONE_FIELD(zones.abstraction),
          {{"lu", Abstraction::Bounds, "the constants that each location can compare clocks with"},
           {"lazy", Abstraction::Interpolants, "interpolants, found as they are needed"}}),
      one_of<Order>(Group::Search, "zone-order", "Which zone is expanded next under lu",
                    HONE_FIELD(zones.order),
                    {{"larger-first", Order::LargerFirst,
                      "one that subsumes an expanded zone, or else by the topological order of locations"},
                     {"bfs", Order::BreadthFirst, "the oldest"},
                     {"dfs", Order::DepthFirst, "the newest"}}),
      one_of<Reduction>(
          Group::Search, "zone-reduction", "What spares zones under lu", HONE_FIELD(zones.reduction),
          {{"auto", Reduction::Automatic, "partial orders; local time or symmetry once the search has grown"},
           {"none", Reduction::None, "nothing"},
           {"local-time", Reduction::LocalTime, "a time for each group of processes, with partial orders"},
           {"symmetry", Reduction::Symmetry, "processes that can change places"}})};
}

}  // namespace

std::vector<OptionInfo> search_rows() {
  std::vector<OptionInfo> table;
  for (const auto part : {pass_rows, cegar_rows, pdr_rows, zone_rows, bit_rows})
    std::ranges::move(part(), std::back_inserter(table));
  return table;
}

}  // namespace hone::detail::rows
