#pragma once

#include <map>
#include <optional>
#include <vector>

#include "hone/formalisms/c/detail/memory/memory.h"

namespace hone::c::detail {

/// What a function does to memory when its body is not followed.
class Outside {
 public:
  Outside(Arithmetic& arithmetic, Variables& variables, const Memory& memory);

  void start(Effect& effect) const;

  /// Where it is not known exactly what the function can reach, one effect writes too little and one too
  /// much.
  struct Call {
    Effect surely;
    std::optional<Effect> perhaps;
    Effect refusal;  ///< Its conditions say when it can do what cannot be modelled.
  };
  /// `given` are the values of the operands, which `before` has evaluated.
  Call call(const ir::Instruction& instruction, const std::vector<Memory::Place>& given,
            const Effect& before) const;

 private:
  /// For each object, when it is reached.
  using Reached = std::map<ir::ObjectId, Term>;

  void add(Reached& reached, ir::ObjectId id, Term when) const;
  Reached at_most(const ir::Instruction& instruction, const std::vector<Memory::Place>& given) const;
  Reached at_least(const ir::Instruction& instruction, const std::vector<Memory::Place>& given) const;
  void note_kept(const ir::Instruction& call, Variables& variables);
  void keep(const Memory::Place& place, Effect& effect) const;
  void follow(Reached& reached, ir::ObjectId id, Term target, Term when) const;
  void follow_held_pointers(Reached& reached) const;
  void scramble_one_of_many(const Memory::Place& place, Effect& effect) const;
  Term is_among(const Reached& reached, Term target) const;
  bool can_change(ir::ObjectId id) const;

  Arithmetic& arithmetic_;
  Context& ctx_;
  const Memory& memory_;
  const Flat& flat_;
  std::map<ir::ObjectId, Term> is_kept_;  // For each object that may be given to a function that keeps it.
  std::set<ir::ObjectId> lent_;           // Those of them that may be given only to be read.
  std::vector<ir::ObjectId> linked_;
};

}  // namespace hone::c::detail
