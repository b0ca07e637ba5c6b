#include "hone/checkers/portfolio/options/option_rows.h"

namespace hone {
namespace detail::rows {
namespace {

std::vector<OptionInfo> make_table(const Registry& registry) {
  using Log = Settings::LogLevel;
  const std::vector<Alternative<const char*>> solvers{
      {"simplex", "simplex", "hone's own for linear arithmetic, and Z3 for the rest"},
      {"z3", "z3", "Z3"},
      {"cvc5", "cvc5", "cvc5, if this build has it"}};
  std::vector<OptionInfo> table{
      row(Group::Input, "model", "FILE", "The model, if it is not given as an argument", HONE_FIELD(model),
          text),
      format_row(registry),
      row(Group::Input, "property", "FILE-or-TEXT",
          "The property of an XSTS or a net, the .prp of a C program, b0, j0 or a symbol of a circuit, the "
          "labels of a .tck or the queries of an UPPAAL model; it wins over those in the model",
          HONE_FIELD(read.property), text),
      row(Group::Input, "query", "N", "Of several queries, take only the Nth", HONE_FIELD(read.query),
          [](std::string_view value) { return positive(value) - 1; }),
      row(Group::Input, "error-location errorloc", "NAME", "The location of a CFA to treat as the error",
          HONE_FIELD(read.error_location), text),

      row(Group::Input, "top", "MODULE",
          "The top module of a design in Verilog (default: the name of the first file)",
          HONE_FIELD(read.circuit.top), text),
      list_of("param", "NAME=NUMBER", "Set a parameter of the top module; may be repeated",
              HONE_FIELD(read.circuit.parameters), "", Group::Input),
      row(Group::Input, "depth", "N", "Of a circuit, check only the first N states of each run",
          HONE_FIELD(read.circuit.depth),
          [](std::string_view value) {
            return number<std::uint32_t>(value, 1, Induction::kMaxDepth,
                                         absl::StrCat("1 to ", Induction::kMaxDepth).c_str());
          }),
      row(Group::Limits, "timeout", "SECONDS",
          "Answer unknown after this much wall time, certification included", HONE_FIELD(timeout), seconds),
      {Group::Limits,
       {"memory"},
       "MB",
       "Answer unknown past this much resident memory, in all processes together",
       [](Settings& settings, std::string_view value) {
         settings.memory_bytes = settings.mdd.memory_bytes = megabytes(value);
       }},
      row(Group::Limits, "jobs", "N", "Keep at most N cores busy (default: all that are available)",
          HONE_FIELD(jobs), positive),

  };
  std::ranges::move(part_rows(registry), std::back_inserter(table));
  table.insert(
      table.end(),
      {
          row(Group::Search, "portfolio", "LIST",
              "Run these configurations instead, such as 'engine=pdr guess-invariants=on; engine=bmc'",
              HONE_FIELD(portfolio), text),
          row(Group::Search, "max-depth", "N",
              "Give up a bounded engine, such as bmc, kind, imc or symex, rather than go more than N steps "
              "deep; 0 means no limit",
              HONE_FIELD(max_depth), count),
          one_of(Group::Search, "solver", "The solver that searches; the others certify", HONE_FIELD(solver),
                 solvers),
          one_of(Group::Search, "abstraction-solver", "The solver for abstraction, if not --solver",
                 HONE_FIELD(abstraction_solver), solvers),
          one_of(Group::Search, "refinement-solver", "The solver for refinement, if not --solver",
                 HONE_FIELD(refinement_solver), solvers),
          row(Group::Search, "no-certify", "", "Report a verdict without checking its evidence",
              HONE_FIELD(certify), untruth),
          row(Group::Search, "stop-on-fail", "",
              "Look for one verdict on all properties, and stop at the first that is violated",
              HONE_FIELD(stops_on_fail), truth),
          one_of<bool>(Group::Search, "share-lemmas", "Let the members of a portfolio send each other lemmas",
                       HONE_FIELD(shares_lemmas), {{"on true", true, "yes"}, {"off false", false, "no"}}),
      });
  std::ranges::move(search_rows(), std::back_inserter(table));
  std::ranges::move(state_space_rows(), std::back_inserter(table));
  table.insert(
      table.end(),
      {
          row(Group::Report, "json", "", "Print one JSON object instead of text", HONE_FIELD(json), truth),
          row(Group::Report, "stats", "", "Print counts and times by phase; the JSON always has them",
              HONE_FIELD(stats), truth),

          one_of<Settings::Style>(
              Group::Output, "output", "How the answer is printed, unless as JSON", HONE_FIELD(style),
              {{"text", Settings::Style::Text, "safe, unsafe or unknown, and an explanation"},
               {"chc-comp", Settings::Style::ChcComp, "sat with a model, unsat or unknown"},
               {"hwmcc", Settings::Style::Hwmcc, "sat with a witness if unsafe, unsat or unknown"},
               {"aiger", Settings::Style::Aiger,
                "1 with a witness if unsafe, 0 if safe at any depth, or else 2"},
               {"mcc", Settings::Style::Mcc, "a line for each formula, as in the Model Checking Contest"},
               {"sv-comp", Settings::Style::SvComp,
                "true, false(unreach-call), false or unknown, and an explanation"}}),
          row(Group::Output, "evidence", "OUT", "Write the evidence, for hone validate",
              HONE_FIELD(evidence_file), text),
          row(Group::Output, "witness", "OUT",
              "Write a witness: for C in SV-COMP's YAML; for a circuit a trace in its format, or a witness "
              "circuit in AIGER",
              HONE_FIELD(witness_file), text),
          row(Group::Output, "vcd", "OUT", "Write the counterexample of a circuit as a waveform",
              HONE_FIELD(waveform_file), text),
          row(Group::Output, "traces", "FOLDER",
              "Write a waveform and a witness for each property of a circuit that has a trace",
              HONE_FIELD(traces_folder), text),
          row(Group::Output, "save-precision", "OUT",
              "Write what CEGAR has learnt, also if it finds no verdict", HONE_FIELD(precision_file), text),
          row(Group::Output, "cex", "OUT", "Write the counterexample as text, if there is one",
              HONE_FIELD(counterexample_file), text),
          row(Group::Output, "draw", "OUT",
              "Draw the trace or the invariant, as DOT, or as SVG if OUT ends in .svg",
              HONE_FIELD(evidence_drawing), text),
          row(Group::Output, "draw-arg", "OUT", "Draw the last abstract reachability graph, in the same way",
              HONE_FIELD(search_drawing), text),
          row(Group::Output, "html", "OUT",
              "Write a self-contained page: the source with its evidence, or a suite's report",
              HONE_FIELD(page_file), text),
          one_of<Log>(Group::Output, "log-level loglevel", "What to log on standard error",
                      HONE_FIELD(log_level),
                      {{"result", Log::Result, "nothing"},
                       {"mainstep", Log::Iterations, "configurations and iterations"},
                       {"substep", Log::Refinements, "also each refinement"},
                       {"info", Log::Hints, "also what it learns"},
                       {"detail verbose", Log::Nodes, "also each node"}}),

          one_of<const char*>(
              Group::Export, "to", "What to make of the model", HONE_FIELD(export_format),
              {{"dot", "dot", "a Graphviz graph"},
               {"svg", "svg", "a picture; needs Graphviz"},
               {"horn", "horn", "Horn clauses in SMT-LIB"},
               {"aiger", "aiger", "a circuit, if the model is finite; binary if OUT ends in .aig"}}),
          row(Group::Export, "out", "OUT",
              "Write to this file instead of standard output; .svg, .smt2, .aag and .aig also choose what is "
              "made",
              HONE_FIELD(export_file), text),
      });
  std::ranges::move(c_rows(), std::back_inserter(table));
  std::ranges::move(cbmc_rows(), std::back_inserter(table));
  std::ranges::move(sysml_rows(), std::back_inserter(table));
  std::ranges::move(suite_rows(), std::back_inserter(table));
  add_options_of_rows(registry, table);
  return table;
}

}  // namespace
}  // namespace detail::rows

std::vector<OptionInfo> option_table(const Registry& registry) { return detail::rows::make_table(registry); }

}  // namespace hone
