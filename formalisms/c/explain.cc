#include <algorithm>
#include <filesystem>
#include <iterator>

#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>

#include "hone/core/detail/expansion.h"
#include "hone/core/passes/blocks.h"
#include "hone/core/print.h"
#include "hone/formalisms/c/detail/arithmetic.h"
#include "hone/formalisms/c/detail/c_text.h"
#include "hone/formalisms/c/detail/commentary.h"
#include "hone/formalisms/c/evidence.h"

namespace hone::c {
namespace {

using detail::Lowered;
using hone::detail::Commentary;
using Part = Lowered::Cell::Part;
using StepKind = Lowered::Step::Kind;

std::string line_name(const ir::Unit& unit, ir::Where where) {
  return absl::StrCat(std::filesystem::path(unit.files.at(where.file).path).filename().string(), ":",
                      where.line);
}

/// Says what a step has changed, by the names of the C program.
class Changes {
 public:
  Changes(const Context& ctx, const Lowered& lowered) : ctx_(ctx), lowered_(lowered) {
    for (std::size_t i = 0; i < lowered.cells.size(); ++i) places_.emplace(variable(i), i);
  }

  std::vector<std::string> of(EdgeId edge, const Valuation& before, const Valuation& after) const {
    const auto updates = relation_of(lowered_.program.edges[edge]).updates();
    const auto* origin = lowered_.steps[edge].edge;
    std::vector<std::string> texts;
    for (const Update& update : updates) {
      const std::size_t place = places_.at(update.variable);
      const Lowered::Cell& cell = lowered_.cells[place];
      if (lowered_.objects[cell.object].name.empty() ||
          (cell.part != Part::Value && cell.part != Part::Bytes))
        continue;
      const bool has_target = place + 1 < lowered_.cells.size() &&
                              lowered_.cells[place + 1].part == Part::Target && cell.part == Part::Value;
      const Term target = variable(has_target ? place + 1 : place);
      if (ctx_.sort(update.variable).is_array()) {
        if (origin != nullptr && origin->instruction.kind != ir::Instruction::Kind::Declare &&
            origin->instruction.kind != ir::Instruction::Kind::Allocate)
          add_elements(place, target, before, after, texts);
      } else if (updates.size() == (has_target ? 2 : 1) ||
                 before.at(update.variable) != after.at(update.variable) ||
                 before.at(target) != after.at(target)) {
        texts.push_back(
            lowered_.objects[cell.object].name + cell.path + " = " +
            value_text(cell.type, ctx_.sort(update.variable), after.at(update.variable), after.at(target)));
      }
    }
    return texts;
  }

 private:
  Term variable(std::size_t place) const { return lowered_.program.variables[place].term; }

  Number signed_number(const Value& value) const {
    const bool wraps = lowered_.integers == Integers::BitVectors &&
                       value.number() > detail::Arithmetic::greatest(detail::kAddress);
    return wraps ? value.number() - Number::power_of_two(detail::kAddress.bits) : value.number();
  }

  static std::string with_offset(const std::string& name, const Number& offset) {
    return offset == 0 ? name : absl::StrCat(name, offset < 0 ? "" : "+", offset.to_string());
  }

  std::string value_text(ir::Type type, Sort sort, const Value& value, const Value& target) const {
    if (type.kind != ir::Type::Kind::Pointer) return detail::short_literal(type, sort, value);
    if (target.number() == 0) return with_offset("NULL", signed_number(value));
    for (const Lowered::Object& object : lowered_.objects) {
      const Number ordinal = target.number() - object.id;
      if (ordinal == 0 && object.stride == 0)
        return with_offset("&" + (object.name.empty() ? "(temporary)" : object.name), signed_number(value));
      if (object.stride != 0 && ordinal >= 0 && ordinal < Number::power_of_two(31))
        return with_offset(absl::StrCat("&", object.name, "#", (ordinal + 1).to_string()),
                           signed_number(value));
    }
    return "(invalid)";
  }

  void add_elements(std::size_t place, Term target, const Valuation& before, const Valuation& after,
                    std::vector<std::string>& texts) const {
    constexpr std::size_t most_elements = 8;
    const Lowered::Cell& cell = lowered_.cells[place];
    const Lowered::Object& object = lowered_.objects[cell.object];
    std::set<Value> changed;
    for (const Term array : {variable(place), target}) {
      const Value& was = before.at(array);
      const Value& is = after.at(array);
      // One pass over the sorted entries: a look-up for each would take longer than the search did.
      std::vector<Value::Entry> differing;
      std::ranges::set_symmetric_difference(was.entries(), is.entries(), std::back_inserter(differing));
      for (const auto& [index, element] : differing) {
        if (changed.size() < most_elements && was.select(index) != is.select(index)) changed.insert(index);
      }
    }
    const auto is_sibling = [&](const Lowered::Cell& other) {
      return other.object == cell.object && other.part == Part::Value;
    };
    const bool plain = object.stride == 0 && std::ranges::count_if(lowered_.cells, is_sibling) == 1;
    for (const Value& index : changed) {
      const Number offset = lowered_.integers == Integers::BitVectors ? signed_number(index)
                                                                      : index.number() * cell.type.bytes();
      std::string name = absl::StrCat(object.name, "[", offset.div(cell.type.bytes()).to_string(), "]");
      if (object.stride != 0)
        name = with_offset(absl::StrCat(object.name, "#", (offset.div(object.stride) + 1).to_string()),
                           offset.mod(object.stride));
      if (!plain) name = "*(" + (object.stride != 0 ? name : with_offset(object.name, offset)) + ")";
      texts.push_back(name + " = " +
                      value_text(cell.type, ctx_.sort(variable(place)).element(),
                                 after.at(variable(place)).select(index), after.at(target).select(index)));
    }
  }

  const Context& ctx_;
  const Lowered& lowered_;
  std::map<Term, std::size_t> places_;
};

/// Gathers the steps that one pass over a source line is made of.
class Listing {
 public:
  explicit Listing(const Lowered& lowered) : unit_(*lowered.unit) {}

  void add(const Lowered::Step& step, std::vector<std::string> changes) {
    const bool silent = step.edge == nullptr || step.edge->where.line == 0 || step.kind == StepKind::Leave;
    if (silent ||
        (step.edge->instruction.kind == ir::Instruction::Kind::Skip && step.kind == StepKind::Plain))
      return;
    const ir::Where where = step.edge->where;
    if (where.file != where_.file || where.line != where_.line || step.instance != instance_ || decided_)
      flush();
    where_ = where;
    instance_ = step.instance;
    decided_ = step.edge->decision && step.kind == StepKind::Plain;
    if (step.edge->decision && decided_) changes.emplace_back(step.edge->decision->second ? "true" : "false");
    // What a declaration leaves in a variable matters only if nothing is assigned right away.
    for (std::string& change : changes) {
      const std::string name = change.substr(0, change.find(" = ") + 1);
      std::erase_if(changes_,
                    [&](const std::string& earlier) { return !name.empty() && earlier.starts_with(name); });
      changes_.push_back(std::move(change));
    }
  }

  void skip() {
    flush();
    out_.add("... steps are left out here; the evidence file has them");
  }

  Commentary finish() {
    flush();
    return std::move(out_);
  }

 private:
  void flush() {
    constexpr std::size_t longest = 100;
    if (where_.line == 0) return;
    const std::string_view line = detail::source_line(unit_, where_);
    const std::size_t cut = line.find(' ', longest);
    std::string text = absl::StrCat(line_name(unit_, where_), ": ", std::string(line.substr(0, cut)),
                                    cut == std::string_view::npos ? "" : " ...");
    if (!changes_.empty())
      absl::StrAppend(&text, "  [", absl::StrJoin(std::exchange(changes_, {}), ", "), "]");
    out_.add(std::move(text), {where_.line}, where_.file);
    where_ = {};
  }

  const ir::Unit& unit_;
  Commentary out_;
  ir::Where where_;
  detail::InstanceId instance_ = 0;
  bool decided_ = false;
  std::vector<std::string> changes_;
};

Commentary explain_run(const Context& ctx, const Lowered& lowered, const Run& run) {
  constexpr std::size_t steps_at_each_end = 400;
  const std::size_t total = hone::detail::expanded_count(run.steps.size(), run.repetitions);
  const auto is_told = [&](std::size_t number) {
    return number <= steps_at_each_end || number + steps_at_each_end > total;
  };
  const Changes changes(ctx, lowered);
  Listing listing(lowered);
  Valuation before;
  const Fault fault = replay(ctx, lowered.program, run, [&](std::size_t done, const Valuation& state) {
    if (done == steps_at_each_end + 1 && !is_told(done)) listing.skip();
    if (done > 0 && is_told(done)) {
      const EdgeId edge = run.steps[hone::detail::written_index(done - 1, run.repetitions)].edge;
      const bool moves_frames =
          lowered.steps[edge].kind == StepKind::Enter || lowered.steps[edge].kind == StepKind::Leave;
      listing.add(lowered.steps[edge],
                  moves_frames ? std::vector<std::string>() : changes.of(edge, before, state));
    }
    if (is_told(done + 1)) before = state;
  });
  Commentary out = listing.finish();
  if (fault) {
    out.add("this counterexample does not replay: " + *fault);
    return out;
  }
  const Lowered::Step& last = lowered.steps[run.steps.back().edge];
  const ir::Where where = last.edge != nullptr ? last.edge->where : ir::Where();
  out.add(absl::StrCat("failure at ", detail::describe(*lowered.unit, where), ": ", last.text), {where.line},
          where.file);
  return out;
}

Commentary explain_proof(Context& ctx, const Lowered& lowered, const Form& form, const Evidence& proof) {
  const std::map<LocationId, Term> claims = detail::claims_of(lowered, form, proof);
  std::map<LocationId, ir::Where> lines;
  for (EdgeId edge = 0; edge < lowered.steps.size(); ++edge) {
    if (const auto* origin = lowered.steps[edge].edge; origin != nullptr && origin->where.line != 0)
      lines.emplace(lowered.program.edges[edge].source, origin->where);
  }
  for (const Lowered::Loop& loop : lowered.loops) lines[loop.head] = loop.loop->where;
  Commentary out;
  for (const auto& [location, claim] : claims) {
    const auto procedure = std::ranges::find(lowered.procedures, location, &Lowered::Procedure::exit);
    if (procedure != lowered.procedures.end()) {
      const ir::Function& function = lowered.unit->functions[lowered.instances[procedure->instance].function];
      out.add(absl::StrCat("summary of ", function.name, ": ", to_text(ctx, claim)), {function.where.line},
              function.where.file);
    } else if (lines.contains(location) && !claim.is_true()) {
      const auto [written, whole] =
          detail::to_c(ctx, lowered, claim, [](const Lowered::Object& /*object*/) { return true; });
      const ir::Where where = lines.at(location);
      out.add(absl::StrCat("invariant at ", line_name(*lowered.unit, where), ": ", written,
                           whole ? "" : " /* and more that C cannot say */"),
              {where.line}, where.file);
    }
  }
  const auto* invariant = std::get_if<Program::Invariant>(&proof);
  const Induction induction = invariant != nullptr ? invariant->induction : Induction();
  if (induction.step == Induction::Step::NoLongerRun) {
    out.add(absl::StrCat("no execution fails, and each passes loop heads fewer than ", induction.depth,
                         " times while it still could"));
  } else if (!induction.is_plain()) {
    out.add(absl::StrCat("by induction over ", induction.depth, " rounds"));
  } else if (out.remarks.empty()) {
    out.add("no execution fails, and no loop needs an invariant");
  }
  return out;
}

}  // namespace

Commentary detail::comment_on(Context& ctx, const Model& model, const Form& form, const Evidence& evidence) {
  const auto* run = std::get_if<Run>(&evidence);
  return run != nullptr ? explain_run(ctx, model.lowered(), *run)
                        : explain_proof(ctx, model.lowered(), form, evidence);
}

std::string explain(Context& ctx, const Model& model, const Form& form, const Evidence& evidence) {
  return detail::comment_on(ctx, model, form, evidence).text();
}

}  // namespace hone::c
