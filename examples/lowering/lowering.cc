// A new formalism by lowering: Petri nets become a Program, and every engine and the certifier take them.
#include <iostream>

#include <hone/checkers/verifier.h>
#include <hone/formalisms/evidence/evidence.h>

using namespace hone;

namespace {

/// Tokens by place.
using Marking = std::map<std::string, int>;

struct Net {
  struct Transition {
    std::string name;
    Marking takes;
    Marking gives;
  };

  Marking initial;  ///< Lists every place.
  std::vector<Transition> transitions;
};

/// A program that is unsafe if the net can reach a marking with at least the tokens of `bad`.
Program lower(Context& ctx, const Net& net, const Marking& bad) {
  Program program;
  std::map<std::string, Term> tokens;
  std::vector<Stmt> set_up;
  for (const auto& [place, count] : net.initial) {
    tokens[place] = program.add_variable(ctx, place, Sort::integer());
    set_up.push_back(Stmt::assign(tokens[place], ctx.integer(count)));
  }
  const auto covers = [&](const Marking& marking) {
    std::vector<Term> enough;
    for (const auto& [place, count] : marking) enough.push_back(ctx.le(ctx.integer(count), tokens.at(place)));
    return Stmt::assume(ctx.all(enough));
  };
  const auto change = [&](const std::string& place, int by) {
    return Stmt::assign(tokens.at(place), ctx.add(tokens.at(place), ctx.integer(by)));
  };

  program.initial = program.add_location("start");
  const LocationId running = program.add_location("running");
  program.add_edge(program.initial, running, Stmt::sequence(set_up), {}, "the initial marking");
  program.add_edge(running, program.add_error_location("bad"), covers(bad), {}, "the bad marking is covered");
  for (const Net::Transition& transition : net.transitions) {
    std::vector<Stmt> firing{covers(transition.takes)};
    for (const auto& [place, count] : transition.takes) firing.push_back(change(place, -count));
    for (const auto& [place, count] : transition.gives) firing.push_back(change(place, count));
    program.add_edge(running, running, Stmt::sequence(firing), {}, transition.name);
  }
  return program;
}

Verdict check(const Net& net, const Marking& bad) {
  Session session;
  const Form program = lower(session.ctx, net, bad);
  const Report report = Verifier(session, {{"timeout", "60"}}).check(program);
  std::cout << to_string(report.verdict) << '\n'
            << (report.evidence ? explain(session.ctx, program, *report.evidence) : report.reason);
  return report.verdict;
}

}  // namespace

int main() {
  // Any number of clients share one lock.
  const Net net{{{"waiting", 0}, {"critical", 0}, {"lock", 1}},
                {{"arrive", {}, {{"waiting", 1}}},
                 {"enter", {{"waiting", 1}, {"lock", 1}}, {{"critical", 1}}},
                 {"leave", {{"critical", 1}}, {{"lock", 1}}}}};
  const bool exclusive = check(net, {{"critical", 2}}) == Verdict::Safe;
  const bool contended = check(net, {{"critical", 1}, {"waiting", 2}}) == Verdict::Unsafe;
  return exclusive && contended ? 0 : 1;
}
