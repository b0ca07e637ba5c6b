#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>
#include <optional>
#include <stdexcept>
#include <string_view>

namespace hone {

using Seconds = std::chrono::duration<double>;

enum class Limit : std::uint8_t { Time, Memory, Cancelled };

/// `time limit reached`, `memory limit reached` or `interrupted`.
std::string_view describe(Limit limit);

/// Thrown by `Budget::poll`, and caught at the checker boundary.
class Interrupted : public std::runtime_error {
 public:
  explicit Interrupted(Limit limit) : std::runtime_error(std::string(describe(limit))), limit_(limit) {}
  Limit limit() const { return limit_; }

 private:
  Limit limit_;
};

/// The limits of one check. Every long loop polls it. `cancel`, `exhausted` and `remaining` may be called
/// from any thread.
class Budget {
  using Clock = std::chrono::steady_clock;

 public:
  /// Tightens the limits of a budget for its own lifetime.
  class Narrowed {
   public:
    Narrowed(Budget& budget, std::optional<Seconds> time,
             std::optional<std::size_t> memory_bytes = std::nullopt);
    ~Narrowed();
    Narrowed(const Narrowed&) = delete;
    Narrowed& operator=(const Narrowed&) = delete;

   private:
    Budget& budget_;
    Clock::time_point outer_deadline_;
    std::size_t outer_memory_bytes_;
  };

  /// Unlimited where an argument is absent. Memory is the resident size of the whole process.
  explicit Budget(std::optional<Seconds> time = std::nullopt,
                  std::optional<std::size_t> memory_bytes = std::nullopt);

  void cancel() { cancelled_ = true; }
  std::optional<Limit> exhausted() const;
  /// Throws `Interrupted` once a limit is reached.
  void poll() const {
    if (const auto limit = exhausted()) throw Interrupted(*limit);
  }
  std::optional<Seconds> remaining() const;

  /// Runs `work` with the deadline brought forward to `slice` from now. False if the slice ran out.
  template <class Work>
  bool within(Seconds slice, Work&& work) {
    try {
      const Narrowed narrowed(*this, slice);
      std::forward<Work>(work)();
      return true;
    } catch (const Interrupted& interrupted) {
      if (interrupted.limit() != Limit::Time) throw;
    }
    poll();
    return false;
  }

 private:
  std::atomic<Clock::time_point> deadline_;
  std::atomic<std::size_t> memory_bytes_;
  std::atomic<bool> cancelled_ = false;
  mutable std::atomic<Clock::time_point> next_memory_check_;
};

/// The resident size of a process, or of this one for 0. Zero if it cannot be read.
std::size_t resident_bytes(int process_id = 0);

}  // namespace hone
