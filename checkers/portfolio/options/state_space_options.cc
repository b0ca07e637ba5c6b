#include "hone/checkers/portfolio/options/option_rows.h"

namespace hone::detail::rows {

std::vector<OptionInfo> state_space_rows() {
  using Reduction = LivenessOptions::Reduction;
  return {
      row(Group::Input, "ltl", "FILE-or-TEXT",
          "Check that every run of a CFA, an STS, an XSTS or a net satisfies this formula",
          HONE_FIELD(read.ltl), text),
      row(Group::Input, "hoa", "FILE", "Check that this automaton, in the Hanoi format, accepts no such run",
          HONE_FIELD(read.hoa), text),
      repeated(Group::Input, "atom", "NAME=FORMULA", "What a proposition of --hoa stands for",
               HONE_FIELD(read.atoms)),
      repeated(
          Group::Input, "fair", "FORMULA",
          "With a liveness property, count only the runs on which this formula of LTL holds again and again",
          HONE_FIELD(read.fairness)),
      row(Group::Input, "infinite-runs", "",
          "With --ltl or --hoa, pass over runs that end, as Theta does; by default they repeat their last "
          "state",
          HONE_FIELD(read.only_infinite_runs), truth),
      row(Group::Input, "ctl", "FILE-or-TEXT", "Decide this formula of CTL", HONE_FIELD(read.ctl), text),
      row(Group::Input, "bound", "EXPRESSION",
          "Find the greatest value of this integer in an STS, an XSTS or a net", HONE_FIELD(read.bound),
          text),
      one_of<Reduction>(
          Group::Liveness, "liveness", "How an engine takes a liveness property",
          HONE_FIELD(liveness.reduction),
          {{"lassos", Reduction::Lassos, "cegar searches for cycles; any other engine counts"},
           {"counting", Reduction::Counting, "k-liveness, which only proves"},
           {"to-safety", Reduction::ToSafety, "a state is saved and must come again, which only refutes"},
           {"ranking", Reduction::Ranking,
            "the engine checks ranks, and its counterexamples refine them or have a recurrent set"}}),
      one_of<CycleSearch>(Group::Liveness, "cycle-search", "How an abstract lasso is found",
                          HONE_FIELD(liveness.search),
                          {{"one-pass", CycleSearch::OnePass, "by merging components"},
                           {"nested ndfs", CycleSearch::Nested, "by nested depth-first search"}}),
      one_of<LassoCheck>(
          Group::Liveness, "lasso-check", "What is learnt from a spurious lasso", HONE_FIELD(liveness.check),
          {{"direct", LassoCheck::Direct, "first, why its loop does not close"},
           {"unrolling", LassoCheck::Unrolling, "only why some number of rounds is impossible"}}),
      one_of<MddOptions::Strategy>(
          Group::Diagrams, "mdd-strategy", "How the reachable states are found", HONE_FIELD(mdd.strategy),
          {{"saturation", MddOptions::Strategy::Saturation, "each node is closed before its parent"},
           {"bfs", MddOptions::Strategy::BreadthFirst, "one image after another"}}),
      one_of<MddOptions::Order>(
          Group::Diagrams, "mdd-order", "The order of the variables", HONE_FIELD(mdd.order),
          {{"structure", MddOptions::Order::Structure, "those of one transition lie close together"},
           {"declared", MddOptions::Order::Declared, "that of the model"}}),
      one_of<bool>(Group::Traces, "cover", "What the traces cover", HONE_FIELD(covers_locations),
                   {{"edges", false, "each edge or transition"}, {"locations", true, "each location"}})};
}

}  // namespace hone::detail::rows
