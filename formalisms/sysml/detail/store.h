#pragma once

#include "hone/core/walk.h"
#include "hone/formalisms/sysml/detail/elaborator.h"
#include "hone/formalisms/sysml/detail/step_order.h"

namespace hone::sysml::detail {

/// Runs actions symbolically: it holds what each variable has become, as a term over what they were.
///
/// A first run only learns which attributes are assigned. `declare_attributes` ends it.
class Store {
 public:
  using Cell = std::size_t;
  using Branch = std::pair<Term, std::function<void()>>;

  explicit Store(Elaborator& elaborator);

  /// A variable of the machine.
  Cell declare(const std::string& name, Sort sort);
  /// A truth value that lasts for one step, and starts false.
  Cell scratch();
  void declare_attributes();
  std::vector<Term> variables() const;
  Term variable(Cell cell) const { return before_[cell]; }

  /// Begins a step.
  void reset();
  Machine::Step step() const;
  Term get(Cell cell) const { return now_[cell]; }
  void set(Cell cell, Term value);
  /// What a term over the variables has become.
  Term now(Term term) { return present()(term); }
  /// When the step comes to the work that is being run.
  Term path() const { return path_; }
  Leeway& leeway() { return leeway_; }
  /// Runs it, and tells what it has touched.
  Footprint footprint_of(const std::function<void()>& work);
  /// Runs the first branch whose condition holds, if any does.
  void branch(const std::vector<Branch>& branches);
  void when(Term condition, const std::function<void()>& work) { branch({{condition, work}}); }
  void fail_if(Term fault) { set(fault_, algebra_.any({get(fault_), fault})); }
  void fail(const Gap& gap) { fail_if(algebra_.fault_of(gap)); }

  /// With the present values. Where it cannot be evaluated, the step fails if `needed` holds.
  Term evaluate(Datum::Kind kind, const Expression& expression, const Frame& frame, Term needed = kTrue);
  void run(const Element& action, Instance& holder);
  void initialise_attributes();
  /// The instance that the action has when it runs.
  Instance& performance_of(const Element& action, Instance& holder);
  /// As `order_of`, and notes a type that is unresolved.
  StepOrder steps_in_order(const Instance& action);
  /// Gives the attributes of a state or an action, and those of its parts, their first values again.
  void restart(Instance& behaviour);
  /// How many assignments have been run.
  std::size_t assignments() const { return assignments_; }

 private:
  struct Attribute {
    Place place;
    Datum::Kind kind;
    Dimension dimension;
    bool has_unit = false;
    bool is_whole = true;
    bool is_text = false;
    bool is_given = false;  ///< The user has set or freed its first value.
    std::optional<Datum> initial = {};
    Cell value = 0;
    std::optional<Cell> is_unset = {};
  };

  Substitution present();
  void touch(std::map<Term, Term>& accesses, Term variable, Term when);
  void note_reads(const Datum& value, Term needed);
  void capture(Place place);
  void capture_first_values();
  void release_changing_structures();
  void write_first_value(const Attribute& attribute, std::optional<Datum> value);
  Datum reading(const Attribute& attribute);
  Term index_of(const Attribute& attribute, const Instance& object, const Span& at);
  void learn(Place place, const Datum& value);
  void write(const Attribute& attribute, Datum value, const Span& at);
  void assign(const Element& assignment, Instance& holder);
  void perform(const Element& action, Instance& holder);

  Elaborator& elaborator_;
  Algebra& algebra_;
  std::vector<Term> before_;
  std::vector<Term> now_;
  std::vector<Cell> lasting_;
  Cell fault_;
  std::set<Term> variables_;
  Term path_ = kTrue;
  Leeway leeway_;
  std::set<const Instance*> restarted_;
  bool is_learning_ = true;
  std::vector<Attribute> attributes_;
  std::vector<Place> captured_;     ///< They keep their first values.
  std::vector<Instance*> objects_;  ///< An attribute that holds one has its place here.
  std::map<std::pair<const Element*, const Instance*>, Instance*> performances_;
  std::size_t assignments_ = 0;
  int depth_ = 0;
};

}  // namespace hone::sysml::detail
