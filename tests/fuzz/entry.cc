// libFuzzer's entry point. HONE_FUZZ_TARGET names the target.

#include <cstdint>
#include <cstdlib>

#include "hone/tests/fuzz/targets.h"

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer chooses the name.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static const hone::test::FuzzTarget& target = [] {
    const char* name =
        std::getenv("HONE_FUZZ_TARGET");  // NOLINT(concurrency-mt-unsafe): there is one thread.
    return hone::test::fuzz_targets().at(name == nullptr ? "" : name);
  }();
  hone::test::is_accepted(target, {reinterpret_cast<const char*>(data), size});
  return 0;
}
