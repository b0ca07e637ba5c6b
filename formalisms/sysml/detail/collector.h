#pragma once

#include "hone/formalisms/sysml/catalogue.h"
#include "hone/formalisms/sysml/detail/machine.h"

namespace hone::sysml::detail {

/// Walks the instances of a scope, and puts its checks and requirements into the problem.
class Collector {
 public:
  /// With `selected` requirements, no others are checked.
  Collector(Elaborator& elaborator, Catalogue& catalogue, Elements selected)
      : elaborator_(elaborator),
        algebra_(elaborator.algebra()),
        problem_(algebra_.problem()),
        catalogue_(catalogue),
        selected_(std::move(selected)) {}

  Behaviours behaviours(Instance& root);
  /// Without this, what is asserted within states and actions is left out.
  void within_states(Activity activity) { activity_ = std::move(activity); }
  void collect(Instance& root);
  /// Turns the constraints of this name into rules. False if there are none.
  bool make_rule(Instance& root, const std::string& name);
  /// The values to report with a counterexample.
  void read_attributes(Instance& root);

 private:
  /// What holds of all checks below a requirement.
  struct Setting {
    Term applies = kTrue;
    Term assumed = kTrue;
    Term fault = kFalse;
    std::optional<Datum> subject = {};
    std::optional<std::size_t> requirement = {};
    bool is_wanted = true;
    bool is_selected = false;
  };

  std::vector<Instance*> parts_of(Place place);
  std::vector<Instance*> given_parts(Place place);
  void add_behaviours(Instance& owner, Behaviours& found);
  void add_action(Place place, Behaviours& found);
  bool has_something_to_visit(Place place);
  void descend(Place place, Instance& part, Term applies);
  void require_of_portions(Instance& requirement, const Setting& setting);
  void require_from_outside(const Element& outside, Instance& root);
  void mark_read(const Instance& check);
  void walk(Instance& instance, Term applies);
  void visit(Place place, Term applies);
  void claim(Instance& requirement, Instance& holder, Term applies);
  std::optional<Datum> result_as_subject(const Instance& objective, Instance& holder);
  void require(Instance& requirement, Setting setting);
  void assume(Instance& requirement, Setting& setting);
  void require_all(Instance& requirement, const Setting& setting);
  void deny(std::size_t first_check, Instance& requirement, const Setting& setting);
  Datum truth(Instance& constraint);
  void add_check(Instance& constraint, const Setting& setting);
  void name_checks();

  Elaborator& elaborator_;
  Algebra& algebra_;
  Problem& problem_;
  Catalogue& catalogue_;
  Elements selected_;
  Elements met_;  ///< The selected requirements that the scope has by itself.
  Activity activity_;
  absl::flat_hash_set<const Instance*> visitors_;  ///< Instances from elsewhere that have been walked.
  int depth_ = 0;
};

/// Nothing for what cannot be shown, such as a whole part.
std::optional<Reading> reading_of(Algebra& algebra, std::string name, const Datum& datum);
/// `where Name(a, b) = ...`, for a calculation or a constraint that has a name of its own.
std::optional<std::string> where_line(Elaborator& elaborator, const Element& definition);

}  // namespace hone::sysml::detail
