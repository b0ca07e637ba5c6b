// Random models that mix many features. Each is built together with its meaning in plain C++, which shares
// nothing with hone's elaborator.

#include <cmath>
#include <functional>
#include <set>

#include <absl/strings/str_cat.h>

#include "hone/tests/checkers/sysml/support.h"

namespace hone::sysml::test {
namespace {

using absl::StrAppend;
using absl::StrCat;

/// One individual of the generated part, at one time.
struct World {
  double x = 0;
  double y = 0;
  double optional = 0;
  double has_optional = 0;
  double cells = 0;
  double referred = 0;
  double changing = 0;
};

/// An undefined number is NaN.
struct Quantity {
  std::string text;
  std::function<double(const World&)> in;
};

/// `Close` is for sides that doubles cannot tell apart.
enum class Verity : std::uint8_t { False, True, Undefined, Close };

struct Condition {
  std::string text;
  std::function<Verity(const World&)> in;
};

class PartGenerator {
 public:
  explicit PartGenerator(int round) : dice_(round), fewest_(dice_(0, 2)), most_(fewest_ + dice_(0, 2)) {
    const int inherited = dice_(-2, 3);
    const int redefined = dice_(0, 1) == 0 ? inherited : dice_(-2, 3);
    const int weight = dice_(1, 3);
    leaves_ = {{"x", [](const World& at) { return at.x; }}, {"k", [=](const World&) { return redefined; }}};
    const Quantity derived = quantity(1);
    leaves_.insert(
        leaves_.end(),
        {{"d", derived.in},
         {"y", [](const World& at) { return at.y; }},
         {"(o ?? 2)", [](const World& at) { return at.has_optional != 0 ? at.optional : 2; }},
         {"(o + 0)", [](const World& at) { return at.has_optional != 0 ? at.optional : std::nan(""); }},
         {"sum(cells.w)", [=](const World& at) { return at.cells * weight; }},
         {"r.w", [](const World& at) { return at.referred; }},
         {"j", [](const World& at) { return at.changing; }},
         {"gap.num", [](const World&) { return 3; }}});
    text =
        StrCat("part def Cell { attribute w : Integer default 1; } part def Heavy :> Cell { :>> w default ",
               weight, "; }\npart def Base { attribute x : Integer; attribute k default ", inherited,
               "; attribute d = ", derived.text, "; }\npart def P :> Base { ",
               redefined == inherited ? "" : StrCat(":>> k = ", redefined, "; "),
               "attribute y : Real; attribute o : Integer[0..1]; attribute j default 1; attribute gap : "
               "LengthValue = 3 [mm];\n",
               "part cells : Heavy[", fewest_, "..", most_, "]; ref part r : Cell;\n");
    if (dice_(0, 3) == 0)
      StrAppend(&text, "snapshot later { :>> j = ", times_.emplace_back(dice_(-3, 0)), "; }\n");
    add_check();
    text += "}";
  }

  std::vector<World> worlds() const {
    std::vector<World> all;
    for (int code = 0; code < 7 * 5 * 4 * 3; ++code) {
      const int optional = code / 35 % 4;
      const int halves = (code / 7 % 5) - 2;
      const int referred = (code / 140 * 3) - 2;
      for (int cells = fewest_; cells <= most_; ++cells) {
        for (const int changing : times_)
          all.push_back({(code % 7) - 3., halves * 1.5, optional - 2., optional > 0 ? 1. : 0., 1. * cells,
                         1. * referred, 1. * changing});
      }
    }
    return all;
  }

  /// The individual of a counterexample, at each time. Nothing if it has more than one set of values.
  std::vector<World> worlds_of(const Counterexample& found) const {
    World world{.cells = 1. * fewest_};
    const std::map<std::string, double*> fields{{"x", &world.x},
                                                {"y", &world.y},
                                                {"o", &world.optional},
                                                {"size(o)", &world.has_optional},
                                                {"size(cells)", &world.cells},
                                                {"r.w", &world.referred}};
    for (const Measure& binding : found.bindings) {
      if (!fields.contains(binding.name)) return {};
      const auto& value = std::get<Number>(binding.value);
      *fields.at(binding.name) =
          std::stod(value.numerator().to_string()) / std::stod(value.denominator().to_string());
    }
    std::vector<World> all;
    for (const int changing : times_) all.emplace_back(world).changing = changing;
    return all;
  }

  std::string text;
  Condition check;

 private:
  static double defined(double value) { return std::isfinite(value) ? value : std::nan(""); }

  Quantity quantity(int depth) {
    if (const int literal = dice_(-2, 4); dice_(0, 4) == 0)
      return {StrCat("(", literal, ")"), [=](const World&) { return literal; }};
    if (depth == 0) return leaves_[static_cast<std::size_t>(dice_(0, static_cast<int>(leaves_.size()) - 1))];
    Quantity a = quantity(depth - 1);
    const Quantity b = quantity(dice_(0, depth - 1));
    const auto unary = [&](const char* name, double (*apply)(double)) {
      return Quantity{StrCat(name, "(", a.text, ")"),
                      [=](const World& at) { return defined(apply(a.in(at))); }};
    };
    const auto binary = [&](const char* sign, auto apply) {
      return Quantity{StrCat("(", a.text, sign, b.text, ")"),
                      [=](const World& at) { return defined(apply(a.in(at), b.in(at))); }};
    };
    switch (dice_(0, 9)) {
      case 0: return unary("sqrt", [](double value) { return std::sqrt(value); });
      case 1: return unary("ln", [](double value) { return std::log(value); });
      case 2: return binary(" / ", std::divides());
      case 3: return binary(" * ", std::multiplies());
      case 4:
      case 5: return unary("abs", [](double value) { return std::abs(value); });
      case 6: return binary(" - ", std::minus());
      case 7: return binary(" + ", std::plus());
      default: return a;
    }
  }

  Condition comparison() {
    const Quantity side = quantity(dice_(0, 2));
    const double limit = dice_(-3, 2) + 0.375;
    const bool is_above = dice_(0, 3) > 0;
    return {StrCat(side.text, is_above ? " > " : " < ", limit), [=](const World& at) {
              const double value = side.in(at);
              if (std::isnan(value)) return Verity::Undefined;
              if (std::abs(value - limit) < 1e-6) return Verity::Close;
              return (value > limit) == is_above ? Verity::True : Verity::False;
            }};
  }

  Condition condition() {
    Condition first = comparison();
    if (dice_(0, 1) == 0) return first;
    const Condition second = comparison();
    return {StrCat(first.text, " or ", second.text),
            [=](const World& at) { return first.in(at) == Verity::False ? second.in(at) : first.in(at); }};
  }

  void add_check() {
    check = condition();
    if (dice_(0, 3) > 0) {
      StrAppend(&text, "assert constraint c { ", check.text, " }\n");
      return;
    }
    const Condition general = condition();
    StrAppend(&text, "constraint general { ", general.text, " } assert constraint c :> general { ",
              check.text, " }\n");
    check.in = [general, own = check.in](const World& at) {
      const auto [low, high] = std::minmax({own(at), general.in(at)});
      return high > Verity::True ? high : low;
    };
  }

  Dice dice_;
  int fewest_;
  int most_;
  std::vector<int> times_{1};
  std::vector<Quantity> leaves_;
};

TEST(SysmlGenerated, EachVerdictOnAPartSurvivesBruteForce) {
  std::map<Status, int> verdicts;
  for (int round = 0; round < test_rounds(60); ++round) {
    const PartGenerator model(round);
    SCOPED_TRACE(model.text);
    const Report report = check_open(model.text, {{"max-examples", "20"}, {"timeout", "3"}});
    ++verdicts[report.status];
    const auto count = [&](const std::vector<World>& worlds, Verity verity) {
      return std::ranges::count(worlds, verity, model.check.in);
    };
    const bool is_safe = std::ranges::all_of(report.proofs, [](const Proof& proof) {
      return proof.outcome == Proof::Outcome::ProvenSafe && !proof.is_conditional;
    });
    EXPECT_FALSE(is_safe && !report.proofs.empty() && count(model.worlds(), Verity::False) > 0);
    EXPECT_FALSE(report.status == Status::Proven &&
                 count(model.worlds(), Verity::False) + count(model.worlds(), Verity::Undefined) > 0);
    for (const Counterexample& found : report.counterexamples) {
      const std::vector<World> worlds = model.worlds_of(found);
      EXPECT_TRUE(worlds.empty() || count(worlds, Verity::False) + count(worlds, Verity::Close) > 0);
    }
  }
  EXPECT_GT(verdicts[Status::Proven], 0);
  EXPECT_GT(verdicts[Status::Violated], 0);
}

/// A part with a counter modulo 7, a machine of three states, and perhaps an action.
class MachineGenerator {
 public:
  explicit MachineGenerator(int round)
      : dice_(round), bad_(dice_(1, 6)), watched_(dice_(0, 3)), performed_(dice_(-6, 6)) {
    const std::string check = StrCat("assert constraint c { n != ", bad_, " }");
    text =
        "item def Add { attribute v : Integer default 0; }\npart def P { attribute n : Integer := 0; exhibit "
        "state m { entry; then s0;\n";
    for (int state = 0; state < 3; ++state)
      StrAppend(&text, "state s", state, " { ", state == watched_ ? check : "", " }\n");
    for (int from = 0; from < 3; ++from) {
      for (const Cause cause : {Cause::Signal, Cause::Payload, Cause::None}) {
        if (dice_(0, 1) == 0 && (cause != Cause::None || from > 0)) add_arc(from, cause);
      }
    }
    StrAppend(&text, "}\n",
              performed_ > 0
                  ? StrCat("perform action a[1] { assign n := ", performed_, "; then assign n := 0; }\n")
                  : "",
              watched_ == 3 ? check : "", " }");
  }

  bool can_fail() const {
    std::set<Moment> seen{{0, 0, 0}};
    for (std::vector<Moment> open{{0, 0, 0}}; !open.empty();) {
      const Moment moment = open.back();
      open.pop_back();
      if (moment.n == bad_ && (watched_ == 3 || watched_ == moment.state)) return true;
      for (const Moment& next : successors(moment)) {
        if (seen.insert(next).second) open.push_back(next);
      }
    }
    return false;
  }

  std::string text;

 private:
  enum class Cause : std::uint8_t { Signal, Payload, None };
  struct Arc {
    int from;
    Cause cause;
    int below, step, to;
  };
  struct Moment {
    int state, n, steps_performed;
    auto operator<=>(const Moment&) const = default;
  };

  /// One without a trigger leads to an earlier state, so the machine comes to rest.
  void add_arc(int from, Cause cause) {
    const Arc& arc = arcs_.emplace_back(
        Arc{from, cause, dice_(1, 7), dice_(0, 3), dice_(0, cause == Cause::None ? from - 1 : 2)});
    const std::string added = cause == Cause::Payload ? "add.v" : StrCat(arc.step);
    StrAppend(&text, "transition first s", from, cause == Cause::Signal ? " accept go" : "",
              cause == Cause::Payload ? " accept add : Add" : "", " if n < ", arc.below,
              cause == Cause::Payload ? StrCat(" and add.v >= 0 and add.v <= ", arc.step) : "",
              " do assign n := (n + ", added, ") % 7 then s", arc.to, ";\n");
  }

  std::vector<Moment> successors(const Moment& moment) const {
    std::vector<Moment> next;
    for (const Arc& arc : arcs_) {
      if (arc.from != moment.state || moment.n >= arc.below) continue;
      if (arc.cause == Cause::None) return {{arc.to, (moment.n + arc.step) % 7, moment.steps_performed}};
      for (int added = arc.cause == Cause::Payload ? 0 : arc.step; added <= arc.step; ++added)
        next.push_back({arc.to, (moment.n + added) % 7, moment.steps_performed});
    }
    if (performed_ > 0 && moment.steps_performed < 2)
      next.push_back(
          {moment.state, moment.steps_performed == 0 ? performed_ : 0, moment.steps_performed + 1});
    return next;
  }

  Dice dice_;
  int bad_;
  int watched_;    ///< The state that has the check; 3 for the part.
  int performed_;  ///< What the action assigns, if this is positive.
  std::vector<Arc> arcs_;
};

TEST(SysmlGenerated, EachVerdictOnAMachineSurvivesBruteForce) {
  for (int round = 0; round < test_rounds(30); ++round) {
    const MachineGenerator model(round);
    SCOPED_TRACE(model.text);
    // With no steps allowed to the search, the engines have to find the way.
    const Report report = check(model.text, {{"max-steps", round % 2 == 0 ? "20" : "0"}});
    EXPECT_EQ(report.status, model.can_fail() ? Status::Violated : Status::Proven)
        << testing::PrintToString(report.gaps);
  }
}

}  // namespace
}  // namespace hone::sysml::test
