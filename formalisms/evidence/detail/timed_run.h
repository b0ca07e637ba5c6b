#pragma once

#include "hone/formalisms/detail/names.h"
#include "hone/formalisms/evidence/detail/json.h"
#include "hone/formalisms/evidence/schema.h"

/// Evidence of the kind `timed-run`.
namespace hone::detail::evidence {

void write_timed_run(const TimedNetwork& network, const TimedNetwork::Counterexample& run, JsonWriter& file);

class TimedRunReader {
 public:
  explicit TimedRunReader(const TimedNetwork& network);

  void add_step(const Field& field);
  /// Reads all but the steps, which have been added.
  TimedNetwork::Counterexample finish(const JsonFile& file);

 private:
  std::uint32_t process_named(std::string_view name) const;
  std::vector<LocationId> start(const Field& object) const;

  const TimedNetwork* network_;
  NameMap<std::uint32_t> processes_;
  std::vector<std::vector<StepInfo>> edges_;
  std::vector<TimedNetwork::Counterexample::Step> steps_;
};

}  // namespace hone::detail::evidence
