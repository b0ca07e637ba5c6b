#include "hone/tests/support/random_networks.h"

#include <random>
#include <sstream>
#include <vector>

namespace hone::test {
namespace {

/// It writes to a stream, since `<<` takes its operands in order.
class NetworkWriter {
 public:
  explicit NetworkWriter(std::uint64_t seed) : random_(seed), diagonals_(one_in(4)) {}

  std::string write() {
    out_ << "system:random\nevent:alone\nevent:a\nevent:b\nclock:1:x\nclock:1:y\nclock:1:z\nint:1:0:3:0:n\n";
    for (const char* process : {"P", "Q", "R"}) write_process(process);
    out_ << "sync:P@a:Q@a" << pick({"", "?"}) << "\nsync:Q@b" << pick({"", "?"}) << ":R@b?:P@b?\n";
    return out_.str();
  }

 private:
  bool one_in(unsigned chances) { return random_() % chances == 0; }
  const char* pick(const std::vector<const char*>& texts) { return texts[random_() % texts.size()]; }
  const char* clock() { return pick({"x", "y", "z"}); }
  const char* bound() { return pick({"0", "1", "1", "2", "2", "3", "n"}); }

  void write_comparison() {
    if (one_in(5)) {
      out_ << pick({"n==0", "n==1", "n>1", "n<2"});
      return;
    }
    out_ << (diagonals_ && one_in(2) ? pick({"x-y", "y-x", "z-y"}) : clock())
         << pick({"<", "<=", "==", ">=", ">"}) << bound();
  }

  void write_update() {
    if (one_in(4)) {
      out_ << (one_in(12) ? "n=3/n" : pick({"n=n+1", "n=n-1", "n=0", "if n==1 then x=0 end"}));
    } else {
      out_ << clock() << "=" << pick({"0", "0", "0", "0", "1", "n", diagonals_ ? "0" : "y+1"});
    }
  }

  void write_process(const std::string& name) {
    out_ << "process:" << name << "\n";
    for (int location = 0; location < 3; ++location) {
      out_ << "location:" << name << ":l" << location << "{invariant:";
      if (one_in(2)) {
        out_ << clock() << pick({"<=1", "<=2", "<3", "<=n+1", location == 0 ? "<=3" : ">=1"});
      } else {
        out_ << "n>=0";
      }
      if (location == 0 || (location == 1 && one_in(10))) out_ << " : initial:";
      if (location > 0 && one_in(5)) out_ << pick({" : urgent:", " : committed:"});
      out_ << (location == 2 && name == "P" ? " : labels:bad}\n" : "}\n");
    }
    for (int edge = 0; edge < 4; ++edge) {
      out_ << "edge:" << name << ":l" << edge % 3 << ":l" << (edge < 3 ? (edge + 1) % 3 : random_() % 2)
           << ":" << pick({"alone", "alone", "a", "b"}) << "{provided:";
      write_comparison();
      if (one_in(3)) {
        out_ << "&&";
        write_comparison();
      }
      out_ << " : do:";
      write_update();
      out_ << "}\n";
    }
  }

  std::mt19937_64 random_;
  bool diagonals_;
  std::ostringstream out_;
};

}  // namespace

std::string random_network(std::uint64_t seed) { return NetworkWriter(seed).write(); }

}  // namespace hone::test
