#pragma once

#include <optional>
#include <string>
#include <vector>

#include "hone/formalisms/formats.h"

namespace hone::detail {

/// What an AIGER or a BTOR2 file says. A single bit is a Boolean.
struct Circuit {
  struct Signal {
    Term term;
    std::string name = {};  ///< Empty if the file gives none.
    Position origin = {};
    std::string file = {};  ///< Where `origin` is, if not in the circuit's own file.
    bool is_cover = false;  ///< A bad signal that some run should set.
  };
  struct State : Signal {
    std::optional<Term> init = {};
    std::optional<Term> next = {};  ///< Without it, it takes any value in each step.
  };
  struct Justice {
    std::vector<Term> conditions;
    std::string name = {};
    Position origin = {};
    std::string file = {};
  };
  struct Clock {
    Term input;
    bool rises;  ///< At the start of each step.
  };

  bool is_btor2 = false;
  bool is_from_yosys = false;  ///< As the comments of an AIGER file say.
  bool is_design = false;      ///< It was made from Verilog, so all that matters to its user has a name.
  std::optional<Clock> clock = {};
  bool has_unfair_clock = false;  ///< It might stop for ever, which no user means.
  std::vector<std::string> notes = {};
  std::vector<Signal> inputs;
  std::vector<State> states;
  std::vector<Signal> wires;  ///< Outputs, and other nodes that have a name.
  std::vector<Signal> bads;
  std::vector<Term> constraints;
  std::vector<Justice> justice;
  std::vector<Term> fairness;
};

Circuit read_aiger(Context& ctx, const Source& source);
Circuit read_btor2(Context& ctx, const Source& source);
bool looks_like_aiger(const Source& source);
bool looks_like_btor2(const Source& source);

/// Its variables are the inputs and then the states. Each step gives the inputs any values. No state is bad.
TransitionSystem lower(Context& ctx, const Circuit& circuit);
/// Only the first `depth` states of each run exist.
TransitionSystem within_depth(Context& ctx, TransitionSystem system, std::uint32_t depth);

/// That one of the bad signals at these places is set.
Term any_bad(Context& ctx, const Circuit& circuit, std::span<const std::size_t> places);
/// It waits for one condition after another, and a step that brings the last one is accepting.
Program with_justice(Context& ctx, const TransitionSystem& system, const std::vector<Term>& conditions);

/// What a run must meet again and again to violate a justice property: its own conditions, and then fairness.
std::vector<Term> justice_conditions(const Circuit& circuit, std::size_t justice);
/// In a proof of such a property, the location of a run that has `met` so many of its conditions in turn.
LocationId waiting_location(std::size_t conditions, std::size_t met);

Problem problem_of(Context& ctx, Circuit read, const Source& source, const ReadOptions& options);

}  // namespace hone::detail
