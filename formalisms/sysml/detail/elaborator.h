#pragma once

#include <deque>
#include <functional>
#include <set>

#include "hone/core/budget.h"
#include "hone/formalisms/detail/unread_parts.h"
#include "hone/formalisms/sysml/detail/algebra.h"
#include "hone/formalisms/sysml/instance.h"

namespace hone::sysml::detail {

/// Where an expression stands: its names are looked up from `scope`, and read from `instance` outwards.
struct Frame {
  Instance* instance = nullptr;
  const Element* scope = nullptr;
  std::optional<std::size_t> defines = {};  ///< The feature of the instance whose value it is.
};

/// A feature of an instance.
struct Place {
  Instance* owner = nullptr;
  std::size_t feature = 0;

  const Feature& declared() const { return owner->shape->features[feature]; }
  Instance::Slot& slot() const { return owner->slots[feature]; }
  bool operator==(const Place&) const = default;
};

/// The element whose expression gives a feature its value, and where that stands.
struct Valuation {
  const Element* valued = nullptr;
  Frame frame;
};

/// Usages whose values depend on something that is not modelled, and what that is.
using Unknowns = std::map<const Element*, Gap>;

/// Whether `path`, written in `holder`, names the feature by way of what each instance owns.
bool leads_to(const Path& path, const Instance* holder, Place place);

/// Instantiates a model and evaluates it symbolically, on demand: inputs stay variables.
///
/// `structure.cc` makes instances, `collections.cc` counts them, `features.cc`, `bindings.cc`, `chains.cc`
/// and `tied_attributes.cc` give features their values, `inputs.cc` makes them free, `references.cc`,
/// `subtypes.cc` and `portions.cc` handle what stands for something else, `expressions.cc` and `operators.cc`
/// evaluate, and `calls.cc`, `functions.cc` and `units.cc` do the rest.
class Elaborator {
 public:
  /// What an expression has read and called itself, to show with a violation.
  struct Trail {
    std::vector<std::pair<std::string, Datum>> reads;
    Elements uses;
    int depth = 0;
  };

  Elaborator(Names& names, Algebra& algebra, Budget& budget, Unknowns unknowns);
  Elaborator(const Elaborator&) = delete;
  Elaborator& operator=(const Elaborator&) = delete;

  Names& names() const { return names_; }
  Algebra& algebra() const { return algebra_; }
  std::deque<Instance>& instances() { return instances_; }
  /// Whoever gives a check, a step or a clause its meaning marks it here, and the audit finds the rest.
  hone::detail::UnreadParts& parts() { return parts_; }
  /// The inputs that come with events.
  const std::vector<Input>& payloads() const { return payloads_; }

  /// Whether attributes without a value become inputs, instead of gaps.
  void free_valueless(bool frees) { frees_valueless_ = frees; }
  Instance& make_root(const Element& scope);
  Instance& instantiate(const Elements& elements, Instance* parent, Access access);
  Instance& static_instance(const Element& element);
  /// What the guard and the effect of a transition are evaluated in. It has the payload as a feature.
  Instance& receiver(const Element& transition, Instance& holder);
  const Shape& shape_of(const Elements& elements);
  /// The instances that a feature owns: an object, or a sequence of them.
  const Datum& structure(Place place);
  /// Whether the feature is made of its `structure`, rather than given by an expression.
  bool is_composed(Place place);
  /// Whether it is a snapshot or a time slice that another one has only from their common whole.
  bool is_sibling_portion(Place place);
  /// Its snapshots and time slices, at any depth.
  std::vector<Instance*> portions_of(Instance& whole);

  Datum value(Place place);
  std::optional<Valuation> valuation(Place place);
  /// The attribute whose value it has, since one subsets the other.
  std::optional<Place> tied_source(Place place);
  /// Whether the value is structured, and something within it follows the variables of the machine.
  bool has_changing_fields(const Datum& datum);
  static void pin(Place place, Datum value);
  /// After a pin: whatever was derived is derived again.
  void forget_values();
  /// The variables of the machine. An initial value that is derived from now on must not follow them.
  void set_changing(std::vector<Term> variables) { changing_ = std::move(variables); }
  /// Keeps the checks from being proven if they could tell apart copies that have been given one variant.
  void doubt_shared_variants();
  /// As the feature's type has it: real or integral, and with its dimension.
  Datum conformed(Place place, Datum datum, const Span& at);
  /// The unit in which the model gives the feature its value, and how that is written.
  std::pair<Unit, std::string> own_unit(Place place, const Dimension& dimension);
  Datum make_input(Place place, const std::string& name);
  /// A literal of an enumeration, or a variant outside any part.
  Datum literal(const Element& element);
  Datum string(const std::string& text);
  /// The string that has this index among the texts.
  Datum string_at(Term index);

  Datum evaluate(const Expression& expression, const Frame& frame);
  Datum evaluate(Datum::Kind kind, const Expression& expression, const Frame& frame);
  /// Of a calculation or a constraint.
  Datum result(Instance& instance, const Span& at);
  Datum member(const Datum& object, std::string_view name, const Span& at);
  Datum follow(const Path& path, const Frame& frame);
  /// The features that the end of a link names.
  std::vector<Place> places_at(const Path& path, const Frame& frame);
  /// The feature that an assignment names.
  Place place_of(const Expression& target, const Frame& frame);
  /// Where its value is kept, through `inout` parameters and bindings.
  Place storage_of(Place place);
  Trail& trail() { return trail_; }

 private:
  using Alternative = std::pair<Term, std::function<Datum()>>;

  struct Multiplicity {
    const Element* element;  ///< That has it.
    Number least;
    std::optional<Number> most;
  };

  Datum first_of(const std::vector<Alternative>& alternatives, const Span& at);
  Instance& child(Place place, const Element* variant, std::optional<std::size_t> index);
  Datum variation(Place place);
  std::optional<Multiplicity> multiplicity(Place place);
  bool has_free_count(Place place, const Multiplicity& allowed, const Datum& known);
  void add_optional_members(Place place, const Number& most, std::vector<Datum>& members);
  Datum collection(Place place);
  std::optional<Multiplicity> declared_multiplicity(Place place);
  std::vector<Place> subsets_of(Place place);
  std::vector<Place> supersets_of(Place place);
  Datum subsetting(Place place);
  bool are_disjoint(Place a, Place b);
  Term overlap_fault(Place place, const Multiplicity& allowed, const Datum& known);
  void add_required_members(Place place, const Number& least, bool is_counted,
                            const std::optional<Datum>& chosen, Datum& all);
  bool has_open_count(Place place);
  bool is_overfilled(Place place);
  std::optional<Place> sole_superset(Place place);
  std::optional<Place> sole_subset(Place place);
  void note_copies(Place place);
  Datum own_value(Place place, const Valuation& given);
  bool changes(const Datum& datum);
  bool has_changing_fields(Instance& structured);
  std::optional<Datum> library_feature(Instance& owner, std::string_view name, const Span& at);
  const Element* fixed_variant(Place place);
  Datum derive(Place place);
  std::optional<Datum> given_from_elsewhere(Place place);
  std::optional<Gap> doubt_about(Place place);
  Datum settled(Place place, const Datum& objects);
  std::optional<Datum> bound_value(Place place);
  std::optional<Valuation> chained_value(Place place);
  bool is_one_plain_value(Place place);
  std::vector<Place> tied_attributes(Place place);
  Datum equal_structures(Instance& a, Instance& b, const Span& at);

  bool is_reference(Place place);
  static std::optional<std::pair<const Path*, Frame>> referent(Place place);
  Datum overridable(Place place, const Element& valued, Datum usual);
  bool is_portion_of_owner(Place place);
  Instance* whole_of(Place place);
  std::optional<Datum> value_in_whole(Place place);

  const Shape* shape_within(const Shape& owner, Place place);
  const std::vector<const Shape*>& other_shapes(const Instance& instance);
  bool may_be_overridden(Place place, bool yields_to_links);
  Term override_caveat(const Instance& callee);
  bool may_have_more_parts(const Instance& owner);

  bool is_free(Place place) const { return frees_valueless_ || place.owner->is_payload; }
  Datum valueless(Place place);
  /// `usual` is the value that the model gives it, if any.
  Datum make_input(Place place, Input input, const std::optional<Datum>& usual);
  Datum number_input(Place place, Input input, const ScalarType& type, const std::optional<Datum>& usual);
  Datum choice_input(Place place, Input input, const Shape& shape);
  Term count_input(Place place, const Number& least, const Number& most);
  Term add_input(Place place, Input input, Sort sort, const Number& factor = 1);

  std::optional<Place> locate(const Element& element, Instance* from);
  std::optional<Place> locate(const Path& path, const Frame& frame);
  Datum name(const Path& path, const Frame& frame);
  std::optional<Datum> implied_name(Instance& holder, std::string_view word, const Span& at);
  Datum unresolved_name(const Path& path, const Frame& frame);
  Datum dispatch(const Expression& expression, const Frame& frame);
  Datum operation(const Expression& expression, const Frame& frame);
  Datum logic(const Expression& expression, const Frame& frame);
  Datum numeric(const Expression& expression, const Frame& frame);
  Datum classify(const Expression& expression, const Frame& frame);
  Datum call(const Expression& expression, const Frame& frame);
  Datum body_of(Instance& instance, const Span& at);
  Datum with_inherited_bodies(Instance& instance, const Element& body);
  Datum invoke(const Element& callee, const Frame& frame, const std::vector<Datum>& arguments,
               std::span<const Path> argument_names, const Span& at);
  Datum map_over(std::string_view function, const Expression& expression, const Frame& frame);
  Datum apply_to(const Expression& function, const std::vector<Datum>& arguments, const Frame& frame);
  Datum quantity(const Expression& expression, const Frame& frame);
  Datum in_unit(const Datum& amount, const Expression& written, const Element* scope, const Span& at);
  Datum numeric_part(const Datum& quantity, const Span& at);
  std::optional<Datum> quantity_from_parts(Place place);
  Unit unit(const Expression& expression, const Element* scope);
  Unit declared_unit(const Element& element, const Span& at);

  Names& names_;
  Algebra& algebra_;
  Budget& budget_;
  Unknowns unknowns_;
  hone::detail::UnreadParts parts_;
  std::vector<Input> payloads_;
  std::map<std::string, Term> payload_reads_;
  std::map<Elements, Shape> shapes_;
  std::deque<Instance> instances_;
  std::map<const Instance*, std::vector<const Shape*>> other_shapes_;
  std::set<const Shape*> open_structures_;  ///< Their fields are being looked into.
  std::map<const Element*, Instance*> statics_;
  std::map<std::string, Instance*> strings_;
  std::map<std::string, Term> selectors_;
  std::map<std::string, const Element*> copied_;  ///< Features that an expression has read several copies of.
  std::set<std::string> read_points_;             ///< The variation points that an expression has read.
  std::vector<Term> changing_;
  Instance* root_ = nullptr;
  bool frees_valueless_ = false;
  std::set<std::string> temperature_units_;
  Trail trail_;
  Term reached_ = kTrue;  ///< The conditions around the operand that is being evaluated.
  int depth_ = 0;
  int calls_ = 0;
};

/// Counts how deeply evaluation has gone, so that no model exhausts the stack.
class Descent {
 public:
  Descent(int& depth, int most, const Span& at) : depth_(depth) {
    if (depth == most)
      throw Gap(at, "the evaluation goes more than " + std::to_string(most) + " levels deep");
    ++depth;
  }
  ~Descent() { --depth_; }
  Descent(const Descent&) = delete;
  Descent& operator=(const Descent&) = delete;

 private:
  int& depth_;
};

inline constexpr int kMostLevels = 1200;
inline constexpr std::int64_t kMostItems = 10'000;

/// From the scope, through the owner.
std::vector<Access> path_of(Place place);

/// Whether it is an end of a binding, or the target of a flow.
bool is_linked(Place place);

/// Each individual of an abstract definition is of some more special one.
bool is_of_an_abstract_type(const Instance& instance);

/// Whether it names nothing but units.
bool is_literal(const Expression& expression);

/// Whether things outside its owner give the feature its values, and may change them.
bool comes_from_outside(Place place);

/// `'°C_abs'`, whose zero is not that of the kelvin.
bool is_celsius_scale(const Expression& unit);

/// For an expression whose value depends on how many items the sequence has.
Term count_caveat(Algebra& algebra, const Datum& sequence, const Span& at);

/// A function that needs no library, on evaluated arguments. Nothing if there is none of this name.
std::optional<Datum> call_builtin(Algebra& algebra, std::string_view name,
                                  const std::vector<Datum>& arguments, const Span& at);

}  // namespace hone::sysml::detail
