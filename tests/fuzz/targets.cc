#include "hone/tests/fuzz/targets.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "hone/checkers/certifier/certifier.h"
#include "hone/checkers/sysml/verify.h"
#include "hone/checkers/verilog/rewriting.h"
#include "hone/formalisms/c/front_end.h"
#include "hone/formalisms/cat/cat.h"
#include "hone/formalisms/contracts/predicate.h"
#include "hone/formalisms/drawing.h"
#include "hone/formalisms/evidence/evidence.h"
#include "hone/formalisms/formats.h"
#include "hone/formalisms/temporal.h"
#include "hone/formalisms/temporal/detail/buchi.h"

namespace hone::test {
namespace {

/// What comes before a line `%%`, and what comes after it. The space keeps the latter from naming a file.
std::pair<std::string, std::optional<std::string>> split(std::string_view bytes) {
  constexpr std::string_view divider = "\n%%\n";
  const std::size_t at = bytes.find(divider);
  if (at == std::string_view::npos) return {std::string(bytes), std::nullopt};
  return {std::string(bytes.substr(0, at)), " " + std::string(bytes.substr(at + divider.size()))};
}

/// A model, and perhaps its property.
void model(const Format& format, std::string_view bytes) {
  auto [text, property] = split(bytes);
  const Source source("input", std::move(text));
  Context ctx;
  const ReadOptions options{
      .format = format.name, .property = property, .needs_property = property.has_value()};
  for (const Problem::Entry& entry : read_problem(ctx, source, options).queries) {
    if (entry.query) require_well_formed(ctx, entry.query->form(0));
  }
}

std::vector<Variable> some_variables(Context& ctx) {
  return {{ctx.variable("p", Sort::boolean())},
          {ctx.variable("q", Sort::boolean())},
          {ctx.variable("x", Sort::integer())},
          {ctx.variable("r", Sort::real())},
          {ctx.variable("w", Sort::bit_vector(8))},
          {ctx.variable("light", ctx.enum_sort("Light", {"Red", "Green"}))}};
}

void formula(std::string_view bytes) {
  Context ctx;
  const Logic logic = bytes.starts_with('A') || bytes.starts_with('E') ? Logic::Ctl : Logic::Ltl;
  const Temporal read = read_formula(ctx, Source("input", std::string(bytes)), some_variables(ctx), logic);
  if (logic == Logic::Ltl) detail::to_monitor(detail::to_automaton(ctx, read));
}

void cat(std::string_view bytes) { read_cat(Source("/nowhere/input", std::string(bytes))); }

void hoa(std::string_view bytes) {
  Context ctx;
  detail::to_monitor(detail::read_hoa(ctx, Source("input", std::string(bytes)), some_variables(ctx), {}));
}

void predicate(std::string_view bytes) {
  for (const bool is_alias : {false, true}) c::detail::parse_predicate(std::string(bytes), is_alias);
}

/// What hone does to a design before Yosys elaborates it.
void verilog(std::string_view bytes) {
  if (std::ranges::count(detail::as_simulated(bytes), '\n') != std::ranges::count(bytes, '\n'))
    throw std::logic_error("the rewriting has moved a line");
}

/// A compilation database, and perhaps one of SV-COMP's properties.
void c_task(std::string_view bytes) {
  const auto [text, property] = split(bytes);
  c::make_task({.files = {{.path = "input.json", .text = text}}, .property = property});
}

void sysml_model(std::string_view bytes) {
  Session session(Seconds(1));
  static const Options kOptions{{"tier", "hunt"}, {"max-examples", "3"}};
  sysml::verify(session, sysml::Model({Source("input", std::string(bytes))}), kOptions);
}

struct Subject {
  Source source;
  ReadOptions options = {};
};

const std::map<std::string, Subject, std::less<>>& subjects() {
  const auto example = [](const std::string& name) {
    return Source::from_file(HONE_SOURCE_DIR "/examples/models/" + name);
  };
  const auto ticking = [] {
    return Source::from_file(HONE_SOURCE_DIR "/tests/checkers/fixtures/ticking.xta");
  };
  static const std::map<std::string, Subject, std::less<>> kSubjects{
      {"counter", {example("counter.cfa")}},
      {"overflow", {example("overflow.cfa")}},
      {"crossing", {example("crossing.xsts")}},
      {"lasso", {example("crossing.xsts"), {.ltl = "G F train = Far"}}},
      {"mutex", {example("mutex.system")}},
      {"net", {example("mutex.pnml"), {.property = "invariant: busy <= 1"}}},
      {"sum", {example("sum.smt2")}},
      {"buffers", {example("../threads/store_buffering.litmus")}},
      {"interleaved", {example("../threads/store_buffering.litmus"), {.memory_model = "sc"}}},
      {"derivation",
       {Source("m.smt2",
               "(declare-fun p (Int) Bool) (assert (p 0)) (assert (forall ((x Int) (y Int)) "
               "(=> (and (p x) (p y)) (p (+ x y 1))))) (assert (not (p 3)))")}},
      {"bright", {example("lamp.tck"), {.property = "bright"}}},
      {"away", {example("lamp.tck"), {.property = "bright,away"}}},
      {"watched", {ticking(), {.property = "P.a --> P.b"}}},
      {"stubborn", {example("mutex.pnml")}},
      {"swaps",
       {Source::from_file(HONE_SOURCE_DIR "/tests/checkers/fixtures/turns.xta"),
        {.property = "A[] count <= 1"}}},
      {"ticking", {ticking(), {.property = "E[] true"}}}};
  return kSubjects;
}

/// The name of a subject on a line of its own, and evidence for it. All that needs no solver is checked.
void evidence(std::string_view bytes) {
  const std::string_view name = bytes.substr(0, bytes.find('\n'));
  const auto subject = subjects().find(name);
  if (subject == subjects().end()) throw InputError("input", "there is no such subject");
  Session session(Seconds(1));
  const Form form = read_model(session.ctx, subject->second.source, subject->second.options);
  const Evidence read =
      read_evidence(session.ctx, form, Source("input", std::string(bytes.substr(name.size()))));
  if (certify(session, form, read, {}).status != Certification::Status::Accepted) return;
  explain(session.ctx, form, read);
  to_dot(session.ctx, form, read);
}

}  // namespace

const std::map<std::string, FuzzTarget>& fuzz_targets() {
  static const auto kTargets = [] {
    std::map<std::string, FuzzTarget> targets{{"c-task", c_task},     {"cat", cat},
                                              {"evidence", evidence}, {"formula", formula},
                                              {"hoa", hoa},           {"predicate", predicate},
                                              {"sysml", sysml_model}, {"verilog", verilog}};
    for (const Format& format : builtin_formats())
      targets.emplace(format.name, std::bind_front(model, format));
    return targets;
  }();
  return kTargets;
}

bool is_accepted(const FuzzTarget& target, std::string_view bytes) {
  try {
    target(bytes);
    return true;
  } catch (const InputError&) {
    return false;
  } catch (const Unsupported&) {
    return false;
  } catch (const EvidenceMismatch&) {
    return false;
  } catch (const Interrupted&) {
    return false;
  }
}

}  // namespace hone::test
