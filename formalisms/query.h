#pragma once

#include <memory>
#include <set>
#include <span>

#include "hone/core/budget.h"
#include "hone/core/features.h"
#include "hone/core/property.h"
#include "hone/formalisms/evidence/commentary.h"
#include "hone/formalisms/source.h"

namespace hone {

class Query;
using SharedQuery = std::shared_ptr<const Query>;

struct SourceLine {
  std::string file;
  std::uint32_t line = 0;

  auto operator<=>(const SourceLine&) const = default;
};

/// Evidence, with the query and the form that it is for.
struct QueryEvidence {
  SharedQuery query;
  std::size_t form = 0;
  Evidence evidence;
};

/// What stored evidence still says if the reader has since come to lower the model in another way.
struct OutdatedEvidence {
  bool is_proof = false;
  /// A proof's invariants for the loops of the first form, in their order; nothing if they cannot fit it.
  std::optional<std::vector<Term>> invariants = {};
  bool has_all_invariants = false;
  Induction induction = {};
  /// Whether the first form has only the variables that it had, so that invariants which fail are wrong.
  bool has_same_variables = false;
  /// Where to find the same verdict again. For a run, it has only the run's inputs.
  SharedQuery to_search = nullptr;
};

/// The answer to a bound.
struct Extreme {
  Number value;
  bool is_least = false;
  bool is_attained = true;  ///< Or else states only come arbitrarily close to it.
};

/// Properties that can share a search, as forms that have a counterexample exactly if one of the properties
/// has a trace. The forms say the same in different ways, so a verdict on one is the verdict.
///
/// As it is, it has one property and one form. A reader derives from it to have more, or to tell evidence in
/// its own terms. A query is always owned by a `SharedQuery`, and the context outlives it.
class Query : public std::enable_shared_from_this<Query> {
 public:
  Query(Context& ctx, Property property, std::shared_ptr<const Form> form);
  virtual ~Query() = default;

  std::span<const Property> properties() const { return properties_; }
  std::size_t form_count() const { return forms_.size(); }
  /// It is lowered on first use.
  const Form& form(std::size_t place, const Budget& budget = Budget()) const;
  virtual Features features(std::size_t place) const { return features_of(ctx(), form(place)); }
  /// One form whose verdict needs no query to interpret it. Throws `Unsupported` if there is none.
  virtual Form standalone() const { return form(0); }

  /// The query for the properties at these places, which ascend. A query with several must have it.
  virtual SharedQuery only(std::span<const std::size_t> places) const;
  /// The properties that a counterexample shows a trace for, at least one, each with that trace.
  virtual std::vector<std::pair<std::size_t, Evidence>> traces_in(std::size_t place,
                                                                  const Evidence& found) const;
  /// Why a proof says nothing of a property unless it also covers another one, if that is so.
  virtual std::optional<std::string> hidden_by(std::size_t place, std::size_t violated) const;
  /// If the first form is a transition system: the bad states of each property. One search can then go on
  /// from one violation to the next.
  virtual std::vector<Term> bad_states() const { return {}; }
  /// A counterexample as users are to see it, if that is in another form.
  virtual std::optional<QueryEvidence> restated(std::size_t place, const Evidence& found) const;

  /// What a counterexample rests on that the reader could not model. Nothing for a real one.
  virtual std::optional<std::string> unsupported_in(std::size_t place, const Evidence& found) const;
  /// Whether a counterexample ends in an error of the model, and not at what the property speaks of.
  virtual bool ends_in_error(std::size_t place, const Evidence& found) const;
  /// The query whose runs end at all that it cannot model. Its counterexamples are real, and its proofs say
  /// nothing.
  virtual SharedQuery without_unsupported() const { return shared_from_this(); }

  /// The query that every run violates which the properties speak of. If it is safe, their proofs are
  /// vacuous. Of a form that is no `Program`, only the initial states count. Null if there is such a run.
  virtual SharedQuery any_run() const;
  virtual std::string why_vacuous() const;

  /// A formula of CTL about the model's initial states, as one about those of the first form. Throws
  /// `Unsupported` if the form has steps that the model has not.
  virtual Temporal about_form(Temporal formula) const { return formula; }
  /// The query for reaching a state in which the formula holds. Throws `Unsupported` if there is none.
  virtual SharedQuery reaching(Term goal, std::string name) const;
  /// A bound is found as the greatest level that some state reaches. Unless a reader says otherwise, a level
  /// is a value of the property's `term`.
  virtual SharedQuery at_least(const Number& level) const;
  virtual Extreme extreme_at(const Number& level) const { return {level}; }

  /// The lines that have code to run. Only a query that has some needs the next two.
  virtual std::set<SourceLine> lines() const { return {}; }
  virtual std::set<SourceLine> lines_on(std::size_t /*place*/, const Evidence& /*found*/) const { return {}; }
  /// The query for a run that comes to one of the lines. If that `goes_on`, it must also come to its end.
  virtual SharedQuery reaching_lines(const std::set<SourceLine>& /*lines*/, bool /*goes_on*/) const {
    return nullptr;
  }

  /// Tells evidence to people.
  virtual Commentary explain(std::size_t place, const Evidence& evidence) const;
  /// The names and texts of the files that `explain` refers to, if they are not just the source.
  virtual std::vector<std::pair<std::string, std::string_view>> files() const { return {}; }
  /// What a reader of the verdict should also know.
  virtual std::vector<std::string> notes(const Evidence& evidence) const;
  /// A competition's name for what a counterexample violates, such as `valid-free`.
  virtual std::string violated(std::size_t place, const Evidence& found) const;

  /// The evidence file of docs/evidence.md. Reading throws `InputError` and `EvidenceMismatch`.
  virtual std::string write_evidence(std::size_t place, const Evidence& evidence) const;
  virtual std::variant<QueryEvidence, OutdatedEvidence> read_evidence(const Source& file,
                                                                      const Budget& budget) const;

 protected:
  /// For a query that has `lower`.
  Query(Context& ctx, std::vector<Property> properties, std::size_t form_count);
  virtual Form lower(std::size_t place, const Budget& budget) const;
  Context& ctx() const { return *ctx_; }

 private:
  Context* ctx_;
  std::vector<Property> properties_;
  mutable std::vector<std::shared_ptr<const Form>> forms_;
};

/// The query of one form. A property without a name or a kind gets them from the form.
SharedQuery make_query(Context& ctx, Form form, Property property = {});

}  // namespace hone
