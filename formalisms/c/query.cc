#include "hone/formalisms/c/query.h"

#include <numeric>

#include "hone/formalisms/c/detail/commentary.h"
#include "hone/formalisms/c/detail/lines.h"
#include "hone/formalisms/c/detail/termination.h"
#include "hone/formalisms/c/evidence_file.h"
#include "hone/formalisms/c/lowered.h"
#include "hone/formalisms/evidence/evidence.h"

namespace hone::c {
namespace {

using Step = detail::Lowered::Step;

/// A leak, and a race under a memory model, are found at some later place than they happen. So all are one
/// check.
bool is_anywhere(const Step& step) {
  return step.fault == ir::Fault::Lost || step.fault == ir::Fault::RaceSomewhere;
}

/// Names the checks. A file goes by the shortest end of its path that no other has.
class CheckNames {
 public:
  explicit CheckNames(const ir::Unit& unit) {
    for (const auto& file : unit.files) {
      const std::string path = "/" + file.path;
      const auto is_shared = [&](std::size_t slash) {
        return std::ranges::any_of(unit.files, [&](const auto& other) {
          return other.path != file.path &&
                 ("/" + other.path).ends_with(std::string_view(path).substr(slash));
        });
      };
      std::size_t slash = path.rfind('/');
      while (slash > 0 && is_shared(slash)) slash = path.rfind('/', slash - 1);
      files_.push_back(path.substr(slash + 1));
    }
  }

  std::string operator()(const Step& step) const {
    if (is_anywhere(step)) return step.text;
    return absl::StrCat(files_.at(step.where.file), ":", step.where.line, ":", step.where.column, ": ",
                        step.text);
  }

 private:
  std::vector<std::string> files_;
};

/// An edge that is closed keeps its step, but leads to no error.
bool is_check(const detail::Lowered& lowered, EdgeId edge) {
  return lowered.steps[edge].kind == Step::Kind::Failure &&
         lowered.program.locations[lowered.program.edges[edge].target].error;
}

/// A check is one kind of failure at one place, in however many copies of its function. One way to write
/// integers may fold a check away that the other keeps.
std::vector<hone::Property> checks_of(std::span<const Model> models, const hone::Property& whole) {
  if (!whole.name.empty()) return {whole};
  const CheckNames name_of_check(*models[0].lowered().unit);
  std::map<std::string, hone::Property> named;
  for (const Model& model : models) {
    const detail::Lowered& lowered = model.lowered();
    for (EdgeId edge = 0; edge < lowered.steps.size(); ++edge) {
      if (!is_check(lowered, edge)) continue;
      const Step& step = lowered.steps[edge];
      hone::Property check{name_of_check(step)};
      if (!is_anywhere(step)) {
        check.file = lowered.unit->files.at(step.where.file).path;
        check.position = {step.where.line, step.where.column};
      }
      named.try_emplace(check.name, check);
    }
  }
  std::vector<hone::Property> checks;
  checks.reserve(named.size());
  for (auto& [text, check] : named) checks.push_back(std::move(check));
  std::ranges::stable_sort(checks, {}, [](const hone::Property& check) {
    return std::tie(check.file, check.position.line, check.position.column);
  });
  if (checks.empty()) checks.push_back({"safety"});
  return checks;
}

std::size_t count_forms(std::span<const Model> models) {
  return models.size() + static_cast<std::size_t>(std::ranges::count_if(models, &Model::has_procedures));
}

}  // namespace

ProgramQuery::ProgramQuery(Context& ctx, std::vector<Model> models, std::shared_ptr<const Task> task,
                           hone::Property whole)
    : Query(ctx, checks_of(models, whole), count_forms(models)),
      models_(std::move(models)),
      task_(std::move(task)),
      whole_(std::move(whole)) {
  for (std::size_t i = 0; i < models_.size(); ++i) {
    forms_.push_back({i, false});
    if (models_[i].has_procedures()) forms_.push_back({i, true});
  }
}

Form ProgramQuery::lower(std::size_t place, const Budget& budget) const {
  return forms_[place].is_clauses ? Form(model(place).clauses(ctx(), budget)) : model(place).form();
}

Features ProgramQuery::features(std::size_t place) const {
  using namespace feature;
  constexpr std::size_t many = 20;
  const auto flag = [](bool is_set, Features feature) { return is_set ? feature : 0; };
  return Software | (Query::features(place) & (Arrays | Finite | Clauses | Threads | WeakMemory | Live)) |
         flag(model(place).integers() == Integers::BitVectors, Bits) |
         flag(std::ranges::any_of(models_, &Model::needs_bits), BitOperations) |
         flag(model(place).has_procedures(), Procedures) | flag(models_.size() == 1, OneEncoding) |
         flag(properties().size() >= many, ManyChecks);
}

// A plain program cannot tell a failure from a construct that is not modelled.
Form ProgramQuery::standalone() const {
  const Model& best = models_[0].needs_bits() ? models_.back() : models_[0];
  for (EdgeId edge = 0; edge < best.program().edges.size(); ++edge) {
    if (const auto construct = best.unsupported_at({{}, {{edge, {}}}})) throw Unsupported(*construct);
  }
  return best.form();
}

SharedQuery ProgramQuery::changed(absl::FunctionRef<Model(const Model&)> change) const {
  std::vector<Model> models;
  models.reserve(models_.size());
  for (const Model& each : models_) models.push_back(change(each));
  return std::make_shared<const ProgramQuery>(ctx(), std::move(models), task_, whole_);
}

// A run ends at the first check that it fails, also if that one is not asked about.
SharedQuery ProgramQuery::only(std::span<const std::size_t> places) const {
  if (places.size() == properties().size()) return shared_from_this();
  const CheckNames name_of_check(*models_[0].lowered().unit);
  std::set<std::string> kept;
  for (const std::size_t place : places) kept.insert(properties()[place].name);
  return changed([&](const Model& whole) {
    detail::Lowered copy = whole.lowered();
    const LocationId closed =
        copy.program.add_location(absl::StrCat("closed ", copy.program.locations.size()));
    for (EdgeId edge = 0; edge < copy.steps.size(); ++edge) {
      if (!is_check(copy, edge) || kept.contains(name_of_check(copy.steps[edge]))) continue;
      copy.program.edges[edge].statement = Relation(kFalse);
      copy.program.edges[edge].target = closed;
    }
    return Model(std::make_shared<const detail::Lowered>(std::move(copy)));
  });
}

std::vector<std::pair<std::size_t, Evidence>> ProgramQuery::traces_in(std::size_t place,
                                                                      const Evidence& found) const {
  if (properties().size() == 1) return {{0, found}};
  const detail::Lowered& lowered = model(place).lowered();
  const std::string name =
      CheckNames(*lowered.unit)(lowered.steps.at(std::get<Run>(found).steps.back().edge));
  const auto check = std::ranges::find(properties(), name, &hone::Property::name);
  if (check == properties().end()) throw std::logic_error("a run fails at no check: " + name);
  return {{check - properties().begin(), found}};
}

// The parts of one statement have no fixed order either.
std::optional<std::string> ProgramQuery::hidden_by(std::size_t place, std::size_t violated) const {
  const hone::Property& own = properties()[place];
  const hone::Property& other = properties()[violated];
  const detail::Lowered& lowered = models_[0].lowered();
  const auto is_among = [&](const std::set<ir::Where>& places, const hone::Property& check) {
    return std::ranges::any_of(places, [&](ir::Where where) {
      return Position{where.line, where.column} == check.position &&
             lowered.unit->files.at(where.file).path == check.file;
    });
  };
  const bool is_leak = own.file.empty() && !lowered.threads;
  // A race is looked for before the rest of its statement, and the run also goes on past it.
  const auto is_race = [](const hone::Property& check) {
    return check.name.ends_with(detail::info(ir::Fault::Race).text);
  };
  if (is_race(other)) return std::nullopt;
  const bool is_hidden =
      (own.file == other.file && own.position == other.position && !is_race(own)) ||
      std::ranges::any_of(lowered.rivals, [&](const detail::Lowered::Rivals& operands) {
        return is_among(operands.first, other) && (is_leak || is_among(operands.second, own));
      });
  return is_hidden ? std::optional("in another order of evaluation, it might fail before " + other.name)
                   : std::nullopt;
}

std::optional<QueryEvidence> ProgramQuery::restated(std::size_t place, const Evidence& found) const {
  if (!forms_[place].is_clauses) return std::nullopt;
  return QueryEvidence{shared_from_this(), place - 1,
                       model(place).to_run(ctx(), std::get<HornSystem>(form(place)),
                                           std::get<HornSystem::Counterexample>(found))};
}

std::optional<std::string> ProgramQuery::unsupported_in(std::size_t place, const Evidence& found) const {
  return model(place).unsupported_at(std::get<Run>(found));
}

SharedQuery ProgramQuery::without_unsupported() const {
  return changed([](const Model& whole) { return whole.without_unsupported(); });
}

SharedQuery ProgramQuery::any_run() const {
  if (whole_.kind != hone::Property::Kind::Safety) return nullptr;
  if (models_[0].has_assertions())
    return changed([](const Model& whole) {
      return whole.failing_at(
          [&](EdgeId edge) { return whole.lowered().steps[edge].kind == Step::Kind::Assertion; });
    });
  if (models_[0].has_checks()) return nullptr;
  return make_query(ctx(), TransitionSystem{.init = kFalse});
}

std::vector<SharedQuery> ProgramQuery::covers() const {
  const detail::Lowered& lowered = models_[0].lowered();
  const CheckNames name_of_goal(*lowered.unit);
  // The program's own graph has them all, also those that the model has found to be out of reach.
  std::map<ir::Where, std::string> goals;
  for (const ir::Function& function : lowered.unit->functions) {
    for (const auto& [where, text] : function.covers) goals.emplace(where, text);
  }
  std::vector<SharedQuery> queries;
  for (const auto& [where, text] : goals) {
    std::vector<Model> models;
    for (const Model& whole : models_) {
      models.push_back(whole.failing_at([&, at = where](EdgeId edge) {
        const Step& step = whole.lowered().steps[edge];
        return step.kind == Step::Kind::Unsupported || (step.kind == Step::Kind::Cover && step.where == at);
      }));
    }
    const hone::Property goal{name_of_goal({.text = text, .where = where}),
                              hone::Property::Kind::Reachability,
                              lowered.unit->files.at(where.file).path,
                              {where.line, where.column}};
    queries.push_back(std::make_shared<const ProgramQuery>(ctx(), std::move(models), task_, goal));
  }
  return queries;
}

std::vector<SharedQuery> ProgramQuery::of_termination(Context& ctx, std::span<const Model> models,
                                                      const std::shared_ptr<const Task>& task,
                                                      bool is_whole) {
  std::vector<detail::Cycles> graphs;
  std::vector<detail::Cycle> cycles;
  for (const Model& model : models) {
    // One way to write integers may fold a loop away that the other keeps.
    for (const detail::Cycle& cycle : graphs.emplace_back(model.lowered()).all()) {
      if (std::ranges::count(cycles, cycle.name, &detail::Cycle::name) == 0) cycles.push_back(cycle);
    }
  }
  std::vector<SharedQuery> queries;
  const auto add = [&](hone::Property property, auto watch) {
    std::vector<Model> watching;
    watching.reserve(graphs.size());
    for (const detail::Cycles& graph : graphs)
      watching.emplace_back(std::make_shared<const detail::Lowered>(watch(graph)));
    property.kind = hone::Property::Kind::Liveness;
    queries.push_back(
        std::make_shared<const ProgramQuery>(ctx, std::move(watching), task, std::move(property)));
  };
  if (is_whole || cycles.empty()) {
    add({"termination"}, [&](const detail::Cycles& graph) { return graph.watching_all(ctx); });
    return queries;
  }
  for (const detail::Cycle& cycle : cycles) {
    add({.name = cycle.name + " ends",
         .file = models[0].lowered().unit->files.at(cycle.where.file).path,
         .position = {cycle.where.line, cycle.where.column}},
        [&](const detail::Cycles& graph) { return graph.watching(ctx, cycle); });
  }
  return queries;
}

std::set<SourceLine> ProgramQuery::lines() const { return detail::lines_of_code(*models_[0].lowered().unit); }

std::set<SourceLine> ProgramQuery::lines_on(std::size_t place, const Evidence& found) const {
  return detail::lines_on(model(place).lowered(), std::get<Run>(found));
}

SharedQuery ProgramQuery::reaching_lines(const std::set<SourceLine>& lines, bool goes_on) const {
  std::vector<Model> models;
  for (const Model& whole : models_)
    models.emplace_back(
        std::make_shared<const detail::Lowered>(detail::reaching(ctx(), whole.lowered(), lines, goes_on)));
  return std::make_shared<const ProgramQuery>(ctx(), std::move(models), task_, hone::Property{"lines"});
}

std::string ProgramQuery::why_vacuous() const {
  return models_[0].has_assertions() ? "no run comes to test an assertion"
                                     : "there is no assertion, and nothing else is checked";
}

Commentary ProgramQuery::explain(std::size_t place, const Evidence& evidence) const {
  return detail::comment_on(ctx(), model(place), form(place), evidence);
}

std::vector<std::pair<std::string, std::string_view>> ProgramQuery::files() const {
  std::vector<std::pair<std::string, std::string_view>> files;
  for (const auto& file : models_[0].lowered().unit->files) files.emplace_back(file.path, file.text);
  return files;
}

std::vector<std::string> ProgramQuery::notes(const Evidence& /*evidence*/) const {
  return models_[0].notes();
}

std::string ProgramQuery::violated(std::size_t place, const Evidence& found) const {
  return std::string(model(place).violated_property(std::get<Run>(found)));
}

std::string ProgramQuery::write_evidence(std::size_t place, const Evidence& evidence) const {
  return c::write_evidence(ctx(), model(place), *task_, form(place), evidence);
}

// The first model writes integers as the evidence does.
std::variant<QueryEvidence, OutdatedEvidence> ProgramQuery::read_evidence(const Source& file,
                                                                          const Budget& budget) const {
  const EvidenceOrigin origin = read_origin(file);
  const auto place = static_cast<std::size_t>(
      std::ranges::find(forms_, origin.integers,
                        [&](const Encoding& form) { return models_[form.model].integers(); }) -
      forms_.begin());
  if (place == forms_.size() ||
      (origin.is_of_clauses && origin.has_this_lowering && !model(place).has_procedures()))
    throw EvidenceMismatch("the evidence is for another form of the program");
  const Model& own = model(place);
  if (origin.has_this_lowering) {
    const std::size_t exact = place + (origin.is_of_clauses ? 1 : 0);
    Evidence evidence = hone::read_evidence(ctx(), form(exact, budget), file);
    if (const auto* run = std::get_if<Run>(&evidence)) {
      if (const auto construct = own.unsupported_at(*run))
        throw EvidenceMismatch("the run shows no failure, since hone cannot model " + *construct);
    }
    return QueryEvidence{shared_from_this(), exact, std::move(evidence)};
  }
  SourceEvidence stored = read_source_evidence(ctx(), own, file);
  OutdatedEvidence outdated{stored.is_proof,           std::nullopt,
                            stored.has_all_invariants, stored.induction,
                            own.is_in_source_terms(),  shared_from_this()};
  if (stored.is_proof && place == 0 && !own.has_procedures())
    outdated.invariants = std::move(stored.invariants);
  if (stored.inputs)
    outdated.to_search = std::make_shared<const ProgramQuery>(
        ctx(), std::vector{own.with_inputs(ctx(), *stored.inputs)}, task_, whole_);
  return outdated;
}

}  // namespace hone::c
