#pragma once

#include <map>

#include "hone/formalisms/query.h"

namespace hone {

/// What a reader makes of an input: its queries, and how to write their evidence for other tools.
struct Problem {
  struct Entry {
    SharedQuery query;      ///< Null if it is refused, which does not stop the others.
    std::string text = {};  ///< What to call it among several.
    std::string refusal = {};
    bool is_ill_formed = false;  ///< It is refused as bad input, and not as something that hone lacks.
  };

  enum class Output : std::uint8_t { Witness, Waveform, Harness, CompetitionTrace, LivenessCircuit };
  /// It gets one counterexample, or else all the proofs that were found, and the name of the file. It returns
  /// nothing where there is nothing to write, and throws `Unsupported` where the format cannot hold it.
  using Writer = std::function<std::optional<std::string>(std::span<const QueryEvidence> evidence,
                                                          const std::string& path, const Budget& budget)>;

  Problem() = default;
  explicit Problem(SharedQuery only) : queries{{std::move(only)}} {}
  /// For a model with one property.
  Problem(Context& ctx, Form form, Property property = {})
      : Problem(make_query(ctx, std::move(form), std::move(property))) {}

  std::vector<Entry> queries;
  std::map<Output, Writer> writers;
  /// If the reader took options from stored evidence: all that it read the model under.
  std::string adopted_options;
};

}  // namespace hone
