#pragma once

#include "hone/formalisms/c/model.h"
#include "hone/formalisms/formats.h"

namespace hone::c {

/// The checks of a C program. Each model gives a form, and a second one of clauses if it has procedures.
class ProgramQuery final : public Query {
 public:
  /// The models write integers in different ways. If `whole` has a name, all their checks are that one
  /// property.
  ProgramQuery(Context& ctx, std::vector<Model> models, std::shared_ptr<const Task> task,
               hone::Property whole = {});

  const Model& model(std::size_t place) const { return models_[forms_[place].model]; }

  /// A query for each `__CPROVER_cover`.
  std::vector<SharedQuery> covers() const;

  /// For models that are read for termination: a query for each loop and each recursion, or else one for all.
  static std::vector<SharedQuery> of_termination(Context& ctx, std::span<const Model> models,
                                                 const std::shared_ptr<const Task>& task, bool is_whole);

  Features features(std::size_t place) const override;
  Form standalone() const override;
  SharedQuery only(std::span<const std::size_t> places) const override;
  std::vector<std::pair<std::size_t, Evidence>> traces_in(std::size_t place,
                                                          const Evidence& found) const override;
  std::optional<std::string> hidden_by(std::size_t place, std::size_t violated) const override;
  std::optional<QueryEvidence> restated(std::size_t place, const Evidence& found) const override;
  std::optional<std::string> unsupported_in(std::size_t place, const Evidence& found) const override;
  SharedQuery without_unsupported() const override;
  SharedQuery any_run() const override;
  std::string why_vacuous() const override;
  std::set<SourceLine> lines() const override;
  std::set<SourceLine> lines_on(std::size_t place, const Evidence& found) const override;
  SharedQuery reaching_lines(const std::set<SourceLine>& lines, bool goes_on) const override;

  Commentary explain(std::size_t place, const Evidence& evidence) const override;
  std::vector<std::pair<std::string, std::string_view>> files() const override;
  std::vector<std::string> notes(const Evidence& evidence) const override;
  std::string violated(std::size_t place, const Evidence& found) const override;
  std::string write_evidence(std::size_t place, const Evidence& evidence) const override;
  std::variant<QueryEvidence, OutdatedEvidence> read_evidence(const Source& file,
                                                              const Budget& budget) const override;

 private:
  struct Encoding {
    std::size_t model;
    bool is_clauses;
  };

  Form lower(std::size_t place, const Budget& budget) const override;
  SharedQuery changed(absl::FunctionRef<Model(const Model&)> change) const;

  std::vector<Model> models_;
  std::shared_ptr<const Task> task_;
  hone::Property whole_;
  std::vector<Encoding> forms_;
};

/// The program that starts with the file `first`. Throws as `make_task` does.
Task task_of(const Source& first, const hone::ReadOptions& options);

/// Of the options it takes the semantics, the integers and stored evidence. Throws as `Model::read` does.
Problem read_problem(Context& ctx, Task task, const hone::ReadOptions& options);

}  // namespace hone::c
