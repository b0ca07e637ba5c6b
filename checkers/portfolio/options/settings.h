#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "hone/analysis/cegar_options.h"
#include "hone/analysis/engines/bits/options.h"
#include "hone/analysis/engines/mdd/mdd.h"
#include "hone/analysis/engines/pdr.h"
#include "hone/analysis/invariants/guessing.h"
#include "hone/analysis/liveness/liveness_engine.h"
#include "hone/analysis/zones/zone_engine.h"
#include "hone/checkers/options.h"
#include "hone/core/passes/horn_passes.h"
#include "hone/core/passes/split_datatypes.h"
#include "hone/formalisms/formats.h"
#include "hone/formalisms/sysml/tier.h"

namespace hone {

/// The value of every option.
struct Settings {
  enum class Style : std::uint8_t { Text, ChcComp, SvComp, Hwmcc, Aiger, Mcc };
  enum class Threads : std::uint8_t { Interleaved, Reduced, Abstracted, Modular };
  enum class LogLevel : std::uint8_t { Result, Iterations, Refinements, Hints, Nodes };

  struct ForSysml {
    std::vector<std::string> library;
    std::string scope;
    std::vector<std::string> requirements;
    std::vector<sysml::Tier> tiers;
    std::vector<std::string> free;
    std::vector<std::string> inputs;
    std::vector<std::string> assumed;
    std::pair<Number, Number> fallback{-1'000'000, 1'000'000};
    std::uint64_t max_examples = 200;
    std::size_t max_steps = 20;
    int strength = 2;
    std::uint64_t max_mixes = 4096;
    bool only_lists = false;
    bool shows_details = false;
    std::string individuals_file;
  };

  struct ForSuite {
    std::vector<std::string> configurations;
    std::vector<std::string> tools;
    std::vector<std::string> safe_patterns;
    std::vector<std::string> unsafe_patterns;
    std::vector<std::string> unknown_patterns;
    std::vector<std::string> tool_versions;
    std::string only;
    std::optional<Seconds> cpu_time;
    std::size_t cores = 1;
    std::string results_file = "hone-results.jsonl";
    std::vector<std::string> columns;
    std::string csv_file;
    std::string latex_file;
    std::string cactus_file;
    std::string scatter_file;
    std::string scatter_x;
    std::string scatter_y;
    bool only_reports = false;
    bool compares = false;
    bool on_slurm = false;
    std::string partition;
    std::string account;
    std::size_t chunk = 0;
    std::vector<std::string> sbatch_options;
  };

  std::string model;

  ForSysml sysml;
  ForSuite suite;
  ReadOptions read;

  std::optional<Seconds> timeout;
  std::optional<std::size_t> memory_bytes;
  std::size_t jobs = 0;

  std::string engine = "auto";
  std::string portfolio;
  std::string domain = "pred-cart";
  std::string refinement = "seq-itp";
  std::string known_precision_file;
  bool shares_lemmas = true;
  bool stops_on_fail = false;

  Simplification simplification = Simplification::Inlining;
  Threads threads = Threads::Reduced;
  bool reverse = false;
  bool array_cells = false;
  Measures measures = Measures::Off;
  bool words_as_integers = false;
  bool loop_powers = false;
  bool reduces_net = false;
  Guessing guessing = Guessing::Off;
  std::size_t max_depth = 0;
  CegarOptions cegar;
  PdrOptions pdr;
  ZoneOptions zones;
  BitOptions bits;
  LivenessOptions liveness;
  MddOptions mdd;

  bool covers_locations = false;
  std::string solver = "simplex";
  std::optional<std::string> abstraction_solver;
  std::optional<std::string> refinement_solver;
  bool certify = true;

  bool json = false;
  Style style = Style::Text;
  bool stats = false;
  LogLevel log_level = LogLevel::Result;
  std::string evidence_file;
  std::string counterexample_file;
  std::string evidence_drawing;
  std::string search_drawing;
  std::string witness_file;
  std::string harness_file;
  std::string precision_file;
  std::string waveform_file;
  std::string traces_folder;
  std::string page_file;
  std::string sarif_file;
  std::string tests_file;
  std::string export_format = "dot";
  std::string export_file;
};

}  // namespace hone
