#include "hone/tests/formalisms/support.h"

#include <deque>
#include <set>

#include "hone/core/interpreter.h"

namespace hone::test {
namespace {

std::vector<std::vector<Value>> small_choices() {
  std::vector<std::vector<Value>> lists(1);
  for (std::size_t i = 0; lists[i].size() < 3; ++i) {
    for (std::int64_t value = 0; value < 4; ++value) {
      std::vector<Value> longer = lists[i];
      longer.emplace_back(value);
      lists.push_back(longer);
    }
  }
  return lists;
}

/// The system as a program whose first edges are its transitions.
Program as_program(const TransitionSystem& system) {
  Program program{.variables = system.variables};
  const LocationId states = program.add_location("states");
  for (const auto& transition : system.transitions) {
    program.add_edge(states, states, Stmt::sequence({transition.statement, Stmt::assume(system.constraint)}));
  }
  program.add_edge(states, program.add_error_location("bad"), Stmt::assume(system.bad));
  return program;
}

std::optional<Run> search_program(const Context& ctx, const Program& program, std::size_t most_steps) {
  struct Node {
    LocationId location;
    Valuation state;
    Run run;
  };
  std::deque<Node> open{{program.initial, {}, {}}};
  for (const Variable& variable : program.variables) {
    open[0].run.initial.push_back(open[0].state[variable.term] = Value::zero(ctx.sort(variable.term)));
  }
  const auto choices = small_choices();
  const auto outgoing = program.outgoing();
  std::set<std::pair<LocationId, std::map<Term, Value>>> seen;
  for (; !open.empty(); open.pop_front()) {
    const Node& node = open.front();
    if (program.locations[node.location].error) return node.run;
    if (node.run.steps.size() == most_steps ||
        !seen.insert({node.location, {node.state.begin(), node.state.end()}}).second)
      continue;
    for (const EdgeId edge : outgoing[node.location]) {
      for (const std::vector<Value>& picked : choices) {
        Valuation state = node.state;
        if (execute(ctx, program.edges[edge].statement, picked, state)) continue;
        open.push_back({program.edges[edge].target, std::move(state), node.run});
        open.back().run.steps.push_back({edge, picked});
      }
    }
  }
  return std::nullopt;
}

}  // namespace

Form read(Context& ctx, const std::string& name, const std::string& text, const ReadOptions& options) {
  Form form = read_model(ctx, Source(name, text), options);
  require_well_formed(ctx, form);
  return form;
}

Form read_example(Context& ctx, const std::string& name) {
  return read(ctx, name, std::string(Source::from_file(HONE_SOURCE_DIR "/examples/models/" + name).text()));
}

std::vector<std::string> list_queries(const Source& source, const ReadOptions& options) {
  Context ctx;
  std::vector<std::string> texts;
  for (const Problem::Entry& entry : read_problem(ctx, source, options).queries) texts.push_back(entry.text);
  return texts;
}

std::string refusal(const std::string& name, const std::string& text, const ReadOptions& options) {
  try {
    Context ctx;
    read(ctx, name, text, options);
    return "accepted";
  } catch (const InputError& error) {
    const std::string report = error.what();
    return report.substr(0, report.find('\n'));
  } catch (const Unsupported& error) {
    return error.what();
  }
}

std::optional<Run> search(const Context& ctx, const Form& form, std::size_t most_steps) {
  const auto* system = std::get_if<TransitionSystem>(&form);
  if (system == nullptr) return search_program(ctx, std::get<Program>(form), most_steps);
  std::optional<Run> run = search_program(ctx, as_program(*system), most_steps);
  if (run) run->steps.pop_back();
  return run && !replay(ctx, *system, *run) ? run : std::nullopt;
}

bool is_unsafe(const std::string& name, const std::string& text, const ReadOptions& options) {
  Context ctx;
  return search(ctx, read(ctx, name, text, options)).has_value();
}

std::string repeated(const std::string& text, std::size_t count) {
  std::string result;
  for (std::size_t i = 0; i < count; ++i) result += text;
  return result;
}

}  // namespace hone::test
