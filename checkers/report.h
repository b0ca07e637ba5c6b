#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "hone/formalisms/query.h"

namespace hone {

enum class Verdict : std::uint8_t { Safe, Unsafe, Unknown };

/// `safe`, `unsafe` or `unknown`.
std::string_view to_string(Verdict verdict);

/// What a search leaves besides its verdict. Each is empty unless an option asks for it.
struct SearchRecord {
  std::string drawing;      ///< For `draw-arg`: a DOT graph.
  std::string refinements;  ///< For `html`: JSON.
  std::string precision;    ///< For `save-precision`: the file.
};

/// What a search has come to. It is `Unsafe` exactly when there is a trace.
struct Report {
  Verdict verdict = Verdict::Unknown;
  std::optional<Evidence> evidence = {};  ///< For the model as it was given.
  std::size_t form = 0;  ///< Of several forms, the place of the one that the evidence is for.
  bool certified = false;
  std::string certified_by = {};
  std::string engine = {};
  std::string configuration = {};  ///< How that engine was set up, as `--portfolio` would say it.
  std::string reason = {};         ///< Why the verdict is unknown.
  /// A verdict that an engine proposed, but that has not been confirmed.
  std::optional<Verdict> unconfirmed = {};
  /// Why evidence was rejected. Each entry is a bug in an engine, a pass or an extension.
  std::vector<std::string> rejections = {};
  std::shared_ptr<const SearchRecord> record = nullptr;
  /// How far the search has got, such as `no failure within 12 rounds of the loop at json.c:140`.
  std::string progress = {};

  /// Makes the verdict unknown. The reason also names the unconfirmed verdict, if there is one, and the
  /// progress.
  void give_up(std::string_view why);
};

struct PropertyReport {
  /// Nothing while the verdict is unknown.
  std::optional<bool> holds() const;

  Property property;
  std::size_t query = 0;  ///< Its place in `Problem::queries`.
  Report report = {};     ///< Without the evidence, which properties can share.
  std::shared_ptr<const QueryEvidence> evidence = nullptr;
  /// For a proof: whether there is no run that it speaks of. Nothing if that was not found out.
  std::optional<bool> vacuous = false;
  /// The trace ends in an error of the model itself, so it is no good news for any property.
  bool meets_error = false;
  bool is_ill_formed = false;  ///< Its query is bad input, as the reason says.
  /// For a bound: the greatest value, or the least for `inf`. `evidence` reaches it, and `proof_of_bound`
  /// shows that no run passes it.
  std::optional<Number> bound = {};
  std::shared_ptr<const QueryEvidence> proof_of_bound = nullptr;
  Number level = {};  ///< That of the bound, for `Query::extreme_at`.
};

/// False if one is violated, true if all hold, and otherwise nothing.
std::optional<bool> holds(std::span<const PropertyReport> properties);

/// The one whose verdict is that of them all: one with a trace, at best a violated one; or else an undecided
/// one; or else the first.
const PropertyReport& deciding(std::span<const PropertyReport> properties);

/// Each piece of evidence once, in the order of the properties.
std::vector<std::shared_ptr<const QueryEvidence>> evidence_of(std::span<const PropertyReport> properties);

struct ProblemReport {
  Verdict verdict() const { return deciding(properties).report.verdict; }
  std::optional<bool> holds() const { return hone::holds(properties); }
  std::span<const PropertyReport> of_query(std::size_t query) const;

  /// What `unreached` has found.
  struct Lines {
    std::set<SourceLine> unreached;  ///< By a certified proof.
    std::set<SourceLine> undecided;
  };

  /// In the order of their queries. A query that is refused has one, named as it is.
  std::vector<PropertyReport> properties;
  std::optional<Lines> lines = {};
};

}  // namespace hone
