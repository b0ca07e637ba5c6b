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
  };
  struct State : Signal {
    std::optional<Term> init = {};
    std::optional<Term> next = {};  ///< Without it, it takes any value in each step.
  };
  struct Justice {
    std::vector<Term> conditions;
    std::string name = {};
  };

  bool is_btor2 = false;
  bool is_from_yosys = false;  ///< As the comments of an AIGER file say.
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

/// Nothing if the source has another format.
std::optional<Circuit> read_circuit(Context& ctx, const Source& source, const ReadOptions& options);

/// The queries are the bad signals together, and then each justice property.
std::optional<std::size_t> chosen_justice(const Circuit& circuit, const ReadOptions& options);
/// The places of the bad signals that the options ask about.
std::vector<std::size_t> chosen_bads(const Circuit& circuit, const ReadOptions& options);

/// Its variables are the inputs and then the states. Each step gives the inputs any values.
TransitionSystem lower(Context& ctx, const Circuit& circuit, const ReadOptions& options);

/// What a run must meet again and again to violate a justice property: its own conditions, and then fairness.
std::vector<Term> justice_conditions(const Circuit& circuit, std::size_t justice);
/// In a proof of such a property, the location of a run that has `met` so many of its conditions in turn.
LocationId waiting_location(std::size_t conditions, std::size_t met);

/// For `Format`.
Form read_circuit_model(Context& ctx, const Source& source, const ReadOptions& options);
std::vector<std::string> list_circuit_queries(const Source& source, const ReadOptions& options);

}  // namespace hone::detail
