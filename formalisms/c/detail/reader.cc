#include "hone/formalisms/c/detail/reader.h"

#include "hone/formalisms/c/evidence.h"
#include "hone/formalisms/c/evidence_file.h"
#include "hone/formalisms/c/faults.h"
#include "hone/formalisms/c/front_end.h"
#include "hone/formalisms/c/query.h"
#include "hone/formalisms/cat/cat.h"
#include "hone/formalisms/detail/messages.h"

namespace hone::c {
namespace {

/// Stored evidence is judged as it was made, as far as the user says nothing else.
void adopt(const EvidenceOrigin& origin, bool has_own_entry, Task& task, Semantics& semantics) {
  if (!semantics.checks) semantics.checks = origin.semantics.checks;
  semantics.malloc_may_fail = semantics.malloc_may_fail || origin.semantics.malloc_may_fail;
  if (semantics.memory_model_name.empty()) semantics.memory_model_name = origin.semantics.memory_model_name;
  if (!task.data_model) task.data_model = origin.task.data_model;
  if (std::ranges::all_of(task.files, [](const Task::File& file) { return file.arguments.empty(); })) {
    for (Task::File& file : task.files) file.arguments = origin.arguments;
  }
  task.marks_lines = origin.task.marks_lines;
  if (task.proof == Proof()) task.proof = origin.task.proof;
  if (task.property) return;
  if (!has_own_entry && task.entry == Task().entry) task.entry = origin.task.entry;
  if (!origin.task.property) return;
  task.property = origin.task.property;
  task.error_functions = origin.task.error_functions;
  task.assertions = origin.task.assertions;
}

Semantics semantics_of(const Task& task, const hone::ReadOptions::ForC& options) {
  Semantics semantics = options.semantics;
  if (options.ignores_bounds) semantics.most_rounds.clear();
  if (options.more_checks.empty() && options.fewer_checks.empty()) return semantics;
  std::set<Check> checks =
      semantics.checks.value_or(task.property ? std::set<Check>() : detail::default_checks());
  std::erase_if(checks, [&](Check check) { return options.fewer_checks.contains(check); });
  checks.insert(options.more_checks.begin(), options.more_checks.end());
  semantics.checks = checks;
  return semantics;
}

/// Whoever names a machine's model, or one of their own, asks what it allows. A race is then no failure by
/// default.
void choose_memory_model(Semantics& semantics, const Task& task, const FileObserver& observer) {
  if (semantics.memory_model_name.empty()) return;
  const auto model =
      semantics.memory_model.emplace(memory_model_named(semantics.memory_model_name, observer));
  if (semantics.checks || task.property || !model || semantics.memory_model_name == "rc11") return;
  semantics.checks.emplace(detail::default_checks()).erase(Check::Race);
}

const Model& model_of(const QueryEvidence& found) {
  return static_cast<const ProgramQuery&>(*found.query).model(found.form);
}

void add_writers(Problem& problem, Context& ctx, const std::shared_ptr<const Task>& task) {
  using Found = std::span<const QueryEvidence>;
  problem.writers[Problem::Output::Witness] = [&ctx, task, whole = problem.queries[0].query](
                                                  Found found, const std::string& /*path*/,
                                                  const Budget& /*budget*/) {
    const auto& [query, form, evidence] = found[0];
    if (is_invariant(evidence) && query->properties().size() < whole->properties().size())
      throw Unsupported("a witness from proofs of single checks; see --stop-on-fail");
    return std::optional(write_witness(ctx, model_of(found[0]), *task, query->form(form), evidence));
  };
  problem.writers[Problem::Output::Harness] = [&ctx, task](Found found, const std::string& /*path*/,
                                                           const Budget& /*budget*/) {
    const auto* run = std::get_if<Run>(&found[0].evidence);
    if (run != nullptr && run->loop_from) throw Unsupported("a harness for a run that does not end");
    if (model_of(found[0]).has_threads()) throw Unsupported("a harness for a program with threads");
    return run == nullptr ? std::nullopt : std::optional(write_harness(ctx, model_of(found[0]), *task, *run));
  };
}

constexpr const char* kChecks = "the checks";

std::vector<Problem::Entry> queries_of_checks(Context& ctx, const std::shared_ptr<const Task>& task,
                                              const Semantics& semantics, std::span<const Integers> integers,
                                              const hone::ReadOptions& options) {
  std::vector<Model> models = Model::read(ctx, *task, semantics, integers);
  if (!options.needs_property)
    return {{make_query(ctx, (models[0].needs_bits() ? models.back() : models[0]).form())}};
  const auto query = std::make_shared<const ProgramQuery>(
      ctx, std::move(models), task, hone::Property{task->property ? name_of(*task->property) : ""});
  std::vector<Problem::Entry> entries{{query}};
  for (const SharedQuery& cover : options.c.covers ? query->covers() : std::vector<SharedQuery>()) {
    entries[0].text = kChecks;
    entries.push_back({cover, cover->properties()[0].name});
  }
  return entries;
}

std::vector<Problem::Entry> queries_of_termination(Context& ctx, const std::shared_ptr<const Task>& task,
                                                   Semantics semantics,
                                                   std::span<const Integers> integers) try {
  // A run goes on after what these checks report.
  for (const Check defined : {Check::Leak, Check::PointerPrimitive, Check::UnsignedOverflow,
                              Check::Conversion, Check::FloatOverflow, Check::NotANumber, Check::Cleanup}) {
    if (semantics.checks) semantics.checks->erase(defined);
  }
  const bool is_whole = task->property == Property::Termination;
  std::vector<Problem::Entry> entries;
  for (const SharedQuery& query :
       ProgramQuery::of_termination(ctx, Model::read(ctx, *task, semantics, integers, true), task, is_whole))
    entries.push_back({query, is_whole ? "" : query->properties()[0].name});
  return entries;
} catch (const Unsupported& unsupported) {
  if (task->property == Property::Termination) throw;
  return {{nullptr, "termination", unsupported.what()}};
}

}  // namespace

Task task_of(const Source& first, const hone::ReadOptions& options) {
  TaskSources sources{{{first.name(), std::string(first.text())}},
                      options.property,
                      options.c.arguments,
                      options.c.data_model,
                      options.c.entry,
                      options.observer,
                      options.c.flags};
  for (const std::string& path : options.c.more_files) {
    const Source source = Source::from_file(path);
    sources.files.push_back({source.name(), std::string(source.text())});
  }
  for (const std::string& path : options.c.stubs) {
    const Source source = Source::from_file(path);
    const auto known = std::ranges::find(sources.files, source.name(), &Task::File::path);
    (known != sources.files.end()
         ? *known
         : sources.files.emplace_back(Task::File{source.name(), std::string(source.text())}))
        .is_stub = true;
  }
  return make_task(sources);
}

Problem read_problem(Context& ctx, Task task, const hone::ReadOptions& options) {
  if (options.c.proof != Proof()) task.proof = options.c.proof;
  task.marks_lines = task.marks_lines || options.c.marks_lines;
  Problem problem;
  Semantics semantics = semantics_of(task, options.c);
  semantics.memory_model_name = options.memory_model.value_or("");
  std::vector integers{Integers::Mathematical, Integers::BitVectors};
  if (options.evidence != nullptr) {
    const EvidenceOrigin origin = read_origin(*options.evidence);
    const std::string given = as_options(task, semantics);
    adopt(origin, options.c.entry.has_value(), task, semantics);
    if (const std::string used = as_options(task, semantics); used != given) problem.adopted_options = used;
    if (origin.integers != integers[0]) std::swap(integers[0], integers[1]);
  } else if (options.c.integers) {
    integers = {*options.c.integers};
  }
  choose_memory_model(semantics, task, options.observer);
  const auto kept = std::make_shared<const Task>(std::move(task));
  problem.queries = kept->property == Property::Termination
                        ? queries_of_termination(ctx, kept, semantics, integers)
                        : queries_of_checks(ctx, kept, semantics, integers, options);
  if (!options.needs_property) return problem;
  if (kept->property != Property::Termination && semantics.checks &&
      semantics.checks->contains(Check::Termination)) {
    problem.queries[0].text = kChecks;
    std::ranges::move(queries_of_termination(ctx, kept, semantics, integers),
                      std::back_inserter(problem.queries));
  }

  add_writers(problem, ctx, kept);
  return problem;
}

}  // namespace hone::c

namespace hone::detail {

bool looks_like_c(const Source& source) {
  const std::string_view text = source.text();
  const auto has = [&](std::string_view part) { return text.find(part) != std::string_view::npos; };
  return has("#include") || has("int main(") || has("int main (") || has("void main(");
}

Problem read_c(Context& ctx, const Source& source, const ReadOptions& options) {
  refuse_option(options.error_location, "--error-location", "it does not apply to a C program");
  if (options.query) throw InputError("--query", "it does not apply to a C program");
  return c::read_problem(ctx, c::task_of(source, options), options);
}

}  // namespace hone::detail
