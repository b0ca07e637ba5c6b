#include "hone/formalisms/c/detail/threads/schedule_witness.h"

#include <sstream>

#include <absl/strings/str_cat.h>
#include <pugixml.hpp>

#include "hone/core/threads/control.h"
#include "hone/formalisms/c/detail/inputs.h"

namespace hone::c::detail {
namespace {

using Data = std::map<std::string, std::string>;

class WitnessAutomaton {
 public:
  explicit WitnessAutomaton(const Data& about) : root_(document_.append_child("graphml")) {
    root_.append_attribute("xmlns") = "http://graphml.graphdrawing.org/xmlns";
    graph_ = root_.append_child("graph");
    graph_.append_attribute("edgedefault") = "directed";
    add_data(graph_, about);
    add_data(add_node(), {{"entry", "true"}});
  }

  void add_edge(const Data& data) {
    add_node();
    pugi::xml_node edge = graph_.append_child("edge");
    edge.append_attribute("source") = absl::StrCat("N", nodes_ - 2).c_str();
    edge.append_attribute("target") = absl::StrCat("N", nodes_ - 1).c_str();
    add_data(edge, data);
  }

  std::string finish() {
    add_data(last_, {{"violation", "true"}});
    std::ostringstream text;
    document_.save(text, " ");
    return text.str();
  }

 private:
  pugi::xml_node add_node() {
    last_ = graph_.append_child("node");
    last_.append_attribute("id") = absl::StrCat("N", nodes_++).c_str();
    return last_;
  }

  void add_data(pugi::xml_node owner, const Data& data) {
    for (const auto& [name, value] : data) {
      pugi::xml_node item = owner.append_child("data");
      item.append_attribute("key") = name.c_str();
      item.text() = value.c_str();
      if (!keys_.insert(name).second) continue;
      const bool is_flag = std::string_view(owner.name()) == "node";
      pugi::xml_node key = root_.insert_child_before("key", graph_);
      key.append_attribute("id") = name.c_str();
      key.append_attribute("attr.name") = name.c_str();
      key.append_attribute("attr.type") = is_flag ? "boolean" : name == "startline" ? "int" : "string";
      key.append_attribute("for") = owner.name();
      if (is_flag) key.append_child("default").text() = "false";
    }
  }

  pugi::xml_document document_;
  pugi::xml_node root_;
  pugi::xml_node graph_;
  pugi::xml_node last_;
  std::set<std::string> keys_;
  std::size_t nodes_ = 0;
};

}  // namespace

std::string write_schedule_witness(const Context& ctx, const Lowered& lowered,
                                   const ConcurrentProgram& program, const Run& run, const Data& about) {
  const threads::Sharing sharing(ctx, program);
  std::vector<Input> inputs;
  for_each_input(ctx, lowered, run, [&](const Input& input) { inputs.push_back(input); });
  auto input = inputs.begin();
  std::vector<std::vector<std::size_t>> numbers(program.threads.size());
  numbers[0] = {0};
  std::size_t started = 0;
  WitnessAutomaton automaton(about);
  Data last;
  for (const Run::Step& taken : run.steps) {
    const Lowered::Step& step = lowered.steps.at(taken.edge);
    const ThreadId thread = sharing.thread_at(program.code.edges[taken.edge].source);
    const Data place{{"threadId", absl::StrCat(numbers[thread].at(threads::instance_of(program, taken)))},
                     {"startline", absl::StrCat(step.where.line)}};
    Data data = place;
    if (const auto other = program.action(taken.edge).starts)
      data["createThread"] = absl::StrCat(numbers[*other].emplace_back(++started));
    if (step.kind == Lowered::Step::Kind::Input) {
      const std::string& function = input->edge->instruction.text;
      if (function.starts_with("__VERIFIER_nondet") && !input->text.empty())
        data.insert({{"assumption", "\\result == " + input->text}, {"assumption.resultfunction", function}});
      ++input;
    }
    const bool matters = !sharing.footprint(taken.edge).is_empty() || program.fails(taken.edge);
    if (step.where.line != 0 && (data != place || (matters && place != last))) {
      automaton.add_edge(data);
      last = place;
    }
  }
  return automaton.finish();
}

}  // namespace hone::c::detail
