#include "hone/formalisms/sysml/lowering.h"

#include <algorithm>

#include <absl/strings/ascii.h>
#include <absl/strings/str_replace.h>

#include "hone/formalisms/sysml/detail/audit.h"
#include "hone/formalisms/sysml/detail/collector.h"
#include "hone/formalisms/sysml/detail/departures.h"
#include "hone/formalisms/sysml/detail/machine.h"
#include "hone/formalisms/sysml/detail/type_ranges.h"

namespace hone::sysml::detail {
namespace {

using Keyword = Element::Keyword;

class Lowering {
 public:
  Lowering(Context& ctx, Budget& budget, Catalogue& catalogue, const Question& question,
           const Unknowns& unknowns)
      : catalogue_(catalogue),
        question_(question),
        algebra_(ctx, problem_),
        elaborator_(catalogue.names(), algebra_, budget, unknowns),
        root_(elaborator_.make_root(*question.scope)) {}

  /// Adds the features that the audit distrusts. The problem counts only if there is no new one.
  Problem run(Unknowns& unknowns) {
    elaborator_.free_valueless(question_.frees_valueless);
    for (const std::string& assignment : question_.inputs) set(assignment);
    for (const std::string& name : question_.free) free(name);
    Collector collector(elaborator_, catalogue_, question_.requirements);
    if (question_.runs_machines)
      collector.within_states(lower_machines(elaborator_, collector.behaviours(root_)));
    problem_.machine_has_gaps = !problem_.gaps.empty();
    collector.collect(root_);
    // Each is proved under all the others, which takes quadratic time.
    if (constexpr std::size_t most = 10'000; problem_.checks.size() > most)
      throw Gap(question_.scope->span, "this has more than " + std::to_string(most) + " checks");
    for (const std::string& name : question_.rules)
      settle(collector.make_rule(root_, name), name, "--assume", "constraint");
    std::erase_if(problem_.checks,
                  [&](const Check& check) { return std::ranges::count(question_.left_out, check.name) > 0; });
    finish_machine(elaborator_);
    fault_values_outside_their_types(elaborator_);
    elaborator_.doubt_shared_variants();
    note_broken_attributes();
    const bool has_machine = catalogue_.contents(*question_.scope).machine;
    unknowns.merge(audit(elaborator_, catalogue_, *question_.scope,
                         {has_machine && !question_.runs_machines, !question_.requirements.empty()}));
    spread_doubts(unknowns);
    elaborator_.free_valueless(false);
    collector.read_attributes(root_);
    return std::move(problem_);
  }

 private:
  void spread_doubts(const Unknowns& unknowns) {
    std::set<std::string> reasons;
    for (const auto& [usage, gap] : unknowns) reasons.insert(gap.what());
    for (const std::string& reason : reasons) {
      const auto tells_it = [&](const std::string& gap) { return gap.starts_with(reason); };
      if (std::ranges::none_of(problem_.gaps, tells_it)) problem_.gaps.push_back(reason);
    }
    problem_.machine_has_gaps |= !algebra_.doubts().is_false();
    if (question_.may_change)
      algebra_.doubt(Gap(question_.scope->span,
                         "a state machine or an action that is not run may change the attributes"));
    for (Check& check : problem_.checks) check.fault = algebra_.any({check.fault, algebra_.doubts()});
  }

  void settle(bool is_known, const std::string& name, const char* option, const char* noun) const {
    if (question_.known_names != nullptr && is_known) question_.known_names->insert(name);
    if (question_.known_names == nullptr && !is_known)
      throw InputError(option, qualified_name(*question_.scope) + " has no " + noun + " '" + name + "'");
  }

  std::vector<Place> places_in(const std::vector<Instance*>& owners, std::span<const std::string> segments) {
    std::vector<Place> places;
    for (Instance* owner : owners) {
      if (owner->shape != nullptr && owner->shape->by_name.contains(segments[0]))
        places.push_back({owner, owner->shape->by_name.at(segments[0])});
    }
    if (segments.size() == 1 || places.empty()) return places;
    return places_in(instances_at(places), segments.subspan(1));
  }

  std::vector<Instance*> instances_at(const std::vector<Place>& places) {
    std::vector<Instance*> instances;
    for (const Place& place : places) {
      for (const Datum& item : Algebra::items_of(elaborator_.value(place))) {
        for (const Datum::Option& option : item.options) instances.push_back(option.instance);
      }
    }
    return instances;
  }

  /// A path from the scope or from its subject, perhaps after the name of a package or a definition.
  std::vector<Place> places_of(const std::string& name) {
    const std::vector<std::string> segments = segments_of(name);
    for (std::size_t skipped = 0; skipped < segments.size(); ++skipped) {
      const auto rest = std::span(segments).subspan(skipped);
      const auto is_holder = [&](const Element* at) { return name_of(*at) == segments[skipped - 1]; };
      if (skipped > 0 && std::ranges::none_of(root_.shape->lineage, is_holder)) continue;
      std::vector<Place> places = places_in({&root_}, rest);
      const auto subject = root_.shape->feature_with(Element::Role::Subject);
      if (places.empty() && subject) places = places_in(instances_at({{&root_, *subject}}), rest);
      if (!places.empty()) return places;
    }
    return {};
  }

  void free(const std::string& name) {
    try {
      const std::vector<Place> places = places_of(name);
      settle(!places.empty(), name, "--free", "attribute");
      if (places.empty()) return;
      const std::vector<Access> path = path_of(places[0]);
      if (std::ranges::count(problem_.given, path, [](const auto& given) { return given.first; }) > 0)
        throw InputError("--free", "'" + name + "' already has a value from --input");
      if (places[0].slot().is_pinned) return;
      const std::size_t known = problem_.inputs.size();
      const Datum input = elaborator_.make_input(places[0], name);
      for (Input& made : std::span(problem_.inputs).subspan(known)) {
        for (Access& step : made.path) step = {step.name};
      }
      for (const Place& place : places) Elaborator::pin(place, input);
      if (problem_.inputs.size() > known) elaborator_.forget_values();
    } catch (const Gap& gap) {
      throw InputError("--free", gap.what());
    }
  }

  /// A bare literal, word or number as the attribute would be given it in SysML.
  std::string spelled_for(Place place, const std::string& text) {
    const Shape& shape = elaborator_.shape_of(place.declared().elements);
    for (const Element* literal : shape.variants) {
      if (name_of(*literal) == text) return qualified_name(*literal);
    }
    if (shape.scalar && shape.scalar->kind == ScalarType::Kind::String && !text.starts_with('"'))
      return '"' + absl::StrReplaceAll(text, {{"\\", "\\\\"}, {"\"", "\\\""}}) + '"';
    if (text == "True" || text == "False") return absl::AsciiStrToLower(text);
    const std::string unit = elaborator_.own_unit(place, {}).second;
    return number_from(text) && !unit.empty() ? text + " [" + unit + "]" : text;
  }

  void give(Place place, const std::string& text) {
    const std::string spelled = spelled_for(place, text);
    const Source& source = sources_.emplace_back("--input", "attribute value = " + spelled + ";");
    const Elements& parsed = trees_.emplace_back(parse(source)).root->members;
    if (parsed.size() != 1) throw InputError("--input", "'" + text + "' is not one value");
    const Expression& expression = *parsed[0]->value;
    const Datum value = elaborator_.evaluate(expression, {&root_, question_.scope});
    if (!fits(place, value))
      throw InputError("--input",
                       "'" + text + "' is not of the type of " + std::string(place.declared().name));
    Elaborator::pin(place, elaborator_.conformed(place, value, expression.span));
    problem_.given.emplace_back(place.owner->path, spelled)
        .first.push_back({std::string(place.declared().name)});
  }

  void set(const std::string& assignment) {
    const std::size_t sign = assignment.find('=');
    if (sign == std::string::npos)
      throw InputError("--input", "expected NAME=VALUE, but got '" + assignment + "'");
    const auto trimmed = [](const std::string& text) {
      return std::string(absl::StripAsciiWhitespace(text));
    };
    try {
      const std::vector<Place> places = places_of(trimmed(assignment.substr(0, sign)));
      settle(!places.empty(), assignment, "--input", "attribute for");
      for (const Place& place : places) give(place, trimmed(assignment.substr(sign + 1)));
      elaborator_.forget_values();
    } catch (const Gap& gap) {
      throw InputError("--input", gap.what());
    }
  }

  bool fits(Place place, const Datum& value) {
    using Type = ScalarType::Kind;
    const std::optional<ScalarType>& type = elaborator_.shape_of(place.declared().elements).scalar;
    if (!type || value.kind == Datum::Kind::Sequence) return true;
    if (type->kind >= Type::Boolean)
      return value.kind == (type->kind == Type::Boolean ? Datum::Kind::Boolean : Datum::Kind::Object);
    const Number number = algebra_.known(value).value_or(1);
    const bool is_enough = type->kind == Type::Integer || number >= (type->kind == Type::Natural ? 0 : 1);
    return value.kind == Datum::Kind::Number &&
           (type->kind == Type::Real || (number.is_integer() && is_enough));
  }

  void note_broken_attributes() {
    std::vector<Term> faults;
    for (const Instance& instance : elaborator_.instances()) {
      if (instance.shape == nullptr || instance.is_call || instance.shape->has(Keyword::Constraint) ||
          instance.shape->has(Keyword::Requirement) || instance.shape->has(Keyword::Calc) ||
          question_.runs_machines)
        continue;
      for (const auto& [feature, slot] : instance.slots) {
        if (slot.value) faults.push_back(algebra_.all({instance.active, slot.value->fault}));
      }
    }
    problem_.broken = algebra_.without_gaps(algebra_.ctx().any(faults));
  }

  Catalogue& catalogue_;
  const Question& question_;
  Problem problem_;
  Algebra algebra_;
  Elaborator elaborator_;
  Instance& root_;
  std::deque<Source> sources_;
  std::deque<Tree> trees_;
};

}  // namespace

Problem lower(Context& ctx, Budget& budget, Catalogue& catalogue, const Question& question) {
  for (Unknowns unknowns;;) {
    const std::size_t known = unknowns.size();
    Problem problem = Lowering(ctx, budget, catalogue, question, unknowns).run(unknowns);
    if (unknowns.size() == known) return problem;
  }
}

}  // namespace hone::sysml::detail
