#include "hone/checkers/verilog/subroutines.h"

#include <algorithm>

#include "hone/checkers/verilog/statements.h"

namespace hone::detail {

VerilogSubroutines::VerilogSubroutines(const VerilogTokens& tokens, const VerilogDeclarations& declarations)
    : tokens_(tokens), declarations_(declarations) {
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    if (!is_one_of(tokens[i], {"task", "function"})) continue;
    all_.push_back(read(i));
    by_name_[tokens[all_.back().name]].push_back(all_.size() - 1);
    i = all_.back().end;
  }
}

VerilogSubroutines::Subroutine VerilogSubroutines::read(std::size_t keyword) const {
  Subroutine subroutine{keyword, tokens_.find(keyword, {"("}) - 1, keyword};
  std::size_t end_of_formals = tokens_.find(keyword, {});
  for (std::size_t& i = subroutine.end;
       i < tokens_.size() && !is_one_of(tokens_[i], {"endtask", "endfunction"}); ++i) {
    if (tokens_[i] == "inout") tokens_.refuse("an 'inout' argument, which Yosys does not copy back,", i);
    subroutine.has_outputs = subroutine.has_outputs || tokens_[i] == "output";
    if (tokens_[keyword] == "function" && is_one_of(tokens_[i], {"casez", "casex"}))
      subroutine.has_wildcards = true;
    if (is_one_of(tokens_[i], {"input", "output"}))
      end_of_formals = std::max(end_of_formals, tokens_.find(i, {}));
    if (i > subroutine.name && i < end_of_formals && declarations_.is_being_declared(i))
      subroutine.formals.push_back(i);
  }
  return subroutine;
}

bool VerilogSubroutines::is_call(std::size_t name) const {
  const auto found = by_name_.find(tokens_[name]);
  return found != by_name_.end() && tokens_[name + 1] == "(" && tokens_[name - 1] != "." &&
         std::ranges::none_of(found->second, [&](std::size_t one) { return all_[one].name == name; });
}

bool VerilogSubroutines::may_have_outputs(std::size_t call) const {
  return std::ranges::any_of(by_name_.at(tokens_[call]),
                             [&](std::size_t one) { return all_[one].has_outputs; });
}

const VerilogSubroutines::Subroutine* VerilogSubroutines::called_at(std::size_t call) const {
  std::vector<std::size_t> candidates = by_name_.at(tokens_[call]);
  if (candidates.size() > 1 && tokens_[call - 1] != "::")
    std::erase_if(candidates,
                  [&](std::size_t one) { return !declarations_.are_in_one_module(all_[one].keyword, call); });
  return candidates.size() == 1 ? &all_[candidates[0]] : nullptr;
}

std::vector<const VerilogSubroutines::Subroutine*> VerilogSubroutines::reached_by(std::size_t call) const {
  std::vector<const Subroutine*> reached;
  std::set<const Subroutine*> seen{nullptr};
  for (std::vector open{call}; !open.empty();) {
    const Subroutine* called = called_at(open.back());
    open.pop_back();
    if (!seen.insert(called).second) continue;
    reached.push_back(called);
    for (std::size_t i = called->name + 1; i < called->end; ++i) {
      if (is_call(i)) open.push_back(i);
    }
  }
  return reached;
}

std::set<std::string_view> VerilogSubroutines::outer_signals_of(std::size_t call) const {
  std::set<std::string_view> signals;
  for (const Subroutine* called : reached_by(call)) {
    for (std::size_t i = called->name + 1; i < called->end; ++i) {
      const VerilogDeclarations::Name name = declarations_.meaning_of(i);
      if (name.kind == VerilogDeclarations::Name::Kind::Signal && tokens_[i] != tokens_[called->name] &&
          (name.declared_at < called->keyword || name.declared_at > called->end))
        signals.insert(tokens_[i]);
    }
  }
  return signals;
}

std::vector<VerilogSubroutines::Argument> VerilogSubroutines::arguments_of(std::size_t call) const {
  std::vector<Argument> arguments;
  for (const auto& [start, end] : items_within(tokens_, call + 1)) arguments.push_back({start, end, {}});
  const Subroutine* called = called_at(call);
  if (called == nullptr || called->formals.size() != arguments.size()) return arguments;
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    if (tokens_[arguments[i].start] != ".")
      arguments[i].width = declarations_.width_at(called->formals[i], call);
  }
  return arguments;
}

}  // namespace hone::detail
