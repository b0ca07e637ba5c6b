#pragma once

#include <map>
#include <memory>
#include <set>

#include "hone/formalisms/c/detail/ir_contracts.h"
#include "hone/formalisms/c/lowered.h"
#include "hone/formalisms/contracts/diagnostic.h"

namespace hone::c::detail {

/// One subject, as programs that fail where its obligations are violated.
class Goal {
 public:
  /// An obligation at one place.
  struct Key {
    std::uint32_t file;
    std::uint32_t line;
    std::uint32_t column;
    std::optional<std::uint32_t> obligation;  ///< Nothing for undefined behaviour.
    std::string behaviour;
    auto operator<=>(const Key&) const = default;
  };
  using Keys = std::set<Key>;

  /// A parameter that is a number, and the variable whose initial value it is.
  struct Input {
    std::string name;
    ir::Type type;
    Term variable;
  };

  /// `slice` is what the `Slicer` made of the subject. The others must outlive the goal.
  Goal(Context& ctx, const ir::Unit& whole, const ir::Contracts& contracts, const ir::Subject& subject,
       ir::Unit slice);

  const ir::Subject& subject() const { return subject_; }
  SourcePosition position() const;
  const Keys& keys() const { return keys_; }
  /// It fails at the `open` obligations, and at what cannot be modelled. It goes on past the other
  /// obligations.
  Model model(Integers integers, const Keys& open);

  // These two are for the model with mathematical integers.
  std::vector<Input> inputs() const;
  /// What the subject's contract says about the state in which it is called.
  Term assumptions() const;

  /// The obligation at which a run of a model ends.
  Key violated_by(const Model& model, const Run& run);
  using Spelling = std::string (*)(ir::Type, Sort, const Value&);
  std::vector<Binding> counterexample(const Model& model, const Run& run, Spelling spell) const;
  /// Without a counterexample. `reason` is why it is undecided, if it is.
  Diagnostic diagnostic(const Key& key, const std::string& reason = {}) const;

 private:
  const Lowered& lowered(Integers integers);

  Context& ctx_;
  const ir::Unit& whole_;
  const ir::Contracts& contracts_;
  const ir::Subject& subject_;
  std::shared_ptr<const ir::Unit> slice_;
  std::map<Integers, Lowered> lowered_;
  Keys keys_;
};

}  // namespace hone::c::detail
