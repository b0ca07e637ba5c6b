// The invariant at a loop head is a set of claims, each that no cell of a site has some short combination of
// properties: "no live cell points to a dead one", "no red cell has a red successor". Segments of lists are
// such claims about the cells between two addresses.
//
// Claims are made on demand. When a solver finds a state that leads to an error or breaks a claim, the
// shortest combination that one of its cells has, and no cell of a sampled state, becomes a claim at the
// source. If there is none, the broken claim is given up. Only claims that some proof has used are themselves
// proved.

#include <algorithm>

#include "hone/analysis/guessed/detail/block_flow.h"
#include "hone/analysis/guessed/detail/cell_atoms.h"
#include "hone/analysis/guessed/engines.h"
#include "hone/core/passes/blocks.h"

namespace hone {
namespace {

using detail::AtomCube;
using detail::CellAtoms;
using detail::CubeTable;

class ShapeEngine final : public Engine<Program> {
 public:
  ShapeEngine(Backend& backend, const Program& blocks, std::uint64_t seed)
      : backend_(backend),
        ctx_(backend.ctx()),
        blocks_(blocks),
        seed_(seed),
        layout_(ctx_, blocks),
        live_(detail::live_variables(ctx_, blocks, layout_.frontiers())),
        cell_(ctx_.variable("cell", Sort::integer())),
        solver_(backend.make_solver()) {}

  Result<Program> check() override {
    constexpr std::size_t most_variables = 80;
    constexpr std::size_t most_attempts = 4;
    if (!layout_.has_links()) return Unknown{"there is no linked structure"};
    if (std::ranges::any_of(live_, [](const auto& variables) { return variables.size() > most_variables; }))
      return Unknown{"too many variables for claims about shapes"};
    // An unlucky early claim can lead on to ever more special ones, so it pays to start again.
    for (; attempts_ < most_attempts; start_again()) {
      if (!samples_) {
        const detail::SamplingLimits limits{400 * (attempts_ + 1), 120, 600 + (300 * attempts_), 100, true};
        samples_ = detail::sample_states(ctx_, blocks_, live_, limits, seed_ + attempts_, backend_.budget());
      }
      if (samples_->failure) return Unsafe<Run>{*samples_->failure};
      if (const auto used = search()) return Safe<Proof>{invariant_of(*used)};
    }
    return Unknown{"claims about single cells do not exclude the errors"};
  }

 private:
  using ClaimId = std::size_t;
  struct Claim {
    LocationId location;
    std::size_t site;
    AtomCube denied;
    Term formula;  // About `cell_`.
    bool stands = true;
  };
  /// That an edge keeps a claim at its target, or else that it cannot be taken.
  struct Goal {
    EdgeId edge;
    std::optional<ClaimId> claim;

    auto operator<=>(const Goal&) const = default;
  };
  /// The cells of one site at one location.
  struct View {
    CellAtoms atoms;
    CubeTable possible;
  };
  /// For each site, the indices at which claims are assumed.
  using Cells = std::vector<std::set<Term>>;

  /// The claims of a proof.
  std::optional<std::set<ClaimId>> search() {
    constexpr std::size_t most_claims = 600;
    const auto patience = static_cast<std::ptrdiff_t>(15 * (attempts_ + 1));
    while (claims_.size() < most_claims && std::ranges::count(claims_, false, &Claim::stands) < patience) {
      std::set<ClaimId> used;
      const std::optional<Goal> goal = next_goal(used);
      if (!goal) return used;
      if (prove(*goal)) continue;
      if (!goal->claim) break;
      give_up(*goal->claim);
    }
    return std::nullopt;
  }

  void start_again() {
    ++attempts_;
    samples_.reset();
    views_.clear();
    claims_.clear();
    proofs_.clear();
  }

  View& view_of(LocationId location, std::size_t site) {
    if (const auto known = views_.find({location, site}); known != views_.end()) return known->second;
    CellAtoms atoms(ctx_, layout_, layout_.sites()[site], cell_, live_[location], samples_->at[location]);
    CubeTable possible(atoms.size());
    atoms.add_samples_to(possible);
    return views_.emplace(std::pair(location, site), View{std::move(atoms), std::move(possible)})
        .first->second;
  }

  /// Goes back from the errors along the proofs so far, and collects the claims that they use. Of the goals
  /// without a proof, one nearest to the start is returned, since a wrong claim is soonest found out there.
  std::optional<Goal> next_goal(std::set<ClaimId>& used) const {
    std::vector<Goal> reached;
    for (EdgeId edge = 0; edge < blocks_.edges.size(); ++edge) {
      if (blocks_.locations[blocks_.edges[edge].target].error) reached.push_back({edge, std::nullopt});
    }
    std::optional<Goal> open;
    for (std::size_t i = 0; i < reached.size(); ++i) {
      const auto proof = proofs_.find(reached[i]);
      if (proof == proofs_.end()) {
        if (!open || ranks_[reached[i].edge] < ranks_[open->edge]) open = reached[i];
        continue;
      }
      for (const ClaimId claim : proof->second) {
        if (!used.insert(claim).second) continue;
        for (EdgeId edge = 0; edge < blocks_.edges.size(); ++edge) {
          if (blocks_.edges[edge].target == claims_[claim].location) reached.push_back({edge, claim});
        }
      }
    }
    return open;
  }

  Cells cells_in(Term formula, const Goal& goal) const {
    Cells cells(layout_.sites().size());
    if (goal.claim) cells[claims_[*goal.claim].site].insert(cell_);
    for (const Term term : subterms(ctx_, {&formula, 1})) {
      if (ctx_.op(term) != Op::Select && ctx_.op(term) != Op::Store) continue;
      const std::optional<Term> array = detail::underlying_array(ctx_, ctx_.argument(term, 0));
      for (std::size_t site = 0; array && site < cells.size(); ++site) {
        if (std::ranges::binary_search(layout_.sites()[site].fields, *array))
          cells[site].insert(ctx_.argument(term, 1));
      }
    }
    // A claim about variables alone needs some cell to be made with.
    if (cells[0].empty()) cells[0].insert(ctx_.integer(0));
    return cells;
  }

  Term instances_of(const Claim& claim, const Cells& cells) const {
    std::vector<Term> instances;
    for (const Term index : cells[claim.site])
      instances.push_back(Substitution(ctx_, {{cell_, index}})(claim.formula));
    return is_about_cells(claim) ? ctx_.all(instances) : claim.formula;
  }

  bool is_about_cells(const Claim& claim) const {
    return std::ranges::count(variables_of(ctx_, claim.formula), cell_) > 0;
  }

  /// Makes the claims at the source that this takes. False if the samples allow none that would do.
  bool prove(const Goal& goal) {
    const Program::Edge& edge = blocks_.edges[goal.edge];
    const Relation& step = relation_of(edge);
    const Term kept = goal.claim ? step.after(ctx_)(claims_[*goal.claim].formula) : kFalse;
    const Term violation = ctx_.all({step.guard(), ctx_.negate(kept)});
    const Cells cells = cells_in(violation, goal);
    const Scope scope(*solver_);
    solver_->add(violation);
    std::vector<Term> assumed;
    TermMap<ClaimId> owners;
    for (ClaimId next = 0;;) {
      for (; next < claims_.size(); ++next) {
        if (claims_[next].location != edge.source || !claims_[next].stands) continue;
        const Term instances = instances_of(claims_[next], cells);
        if (owners.try_emplace(instances, next).second) assumed.push_back(instances);
      }
      const Answer answer = solver_->check(assumed);
      if (answer == Answer::Unsat) break;
      if (answer == Answer::Unknown) return false;
      if (edge.source != blocks_.initial && exclude_model(edge.source, cells)) continue;
      if (goal.claim) sample_successor(edge, claims_[*goal.claim].site);
      return false;
    }
    std::vector<ClaimId> premises;
    for (const Term instances : minimal_core(*solver_)) premises.push_back(owners.at(instances));
    proofs_[goal] = std::move(premises);
    return true;
  }

  /// The solver's model cannot be told from a reachable state, so what follows from it has to be allowed.
  void sample_successor(const Program::Edge& edge, std::size_t site) {
    Evaluator model = model_of(ctx_, *solver_);
    Substitution after = relation_of(edge).after(ctx_);
    detail::SampledStates::State state;
    for (const Term variable : live_[edge.target]) state.push_back(model(after(variable)));
    View& view = view_of(edge.target, site);
    view.possible.add(view.atoms.may_hold(state, std::max(Number(0), model(cell_).number())));
  }

  /// A claim about one cell tends to need another about the next, and so on, so one about many may be longer.
  static std::optional<CubeTable::Separation> separate(View& view, const detail::SampledStates::State& state,
                                                       const Number& index, std::size_t longest) {
    AtomCube literals = view.atoms.must_hold(state, index);
    view.atoms.sort_weakest_first(literals);
    if (index < 0)
      std::erase_if(literals, [&](auto literal) { return view.atoms.is_about_the_cell(literal); });
    const auto names_the_cell = [&](auto literal) { return view.atoms.names_the_cell(literal); };
    auto shortest = view.possible.separate(literals, longest);
    if (!shortest || std::ranges::none_of(shortest->cube, names_the_cell)) return shortest;
    std::erase_if(literals, names_the_cell);
    auto general = view.possible.separate(literals, shortest->cube.size() + 1);
    return general ? general : shortest;
  }

  bool exclude_model(LocationId location, const Cells& cells) {
    std::size_t longest = 6;
    Evaluator model = model_of(ctx_, *solver_);
    detail::SampledStates::State state;
    for (const Term variable : live_[location]) state.push_back(model(variable));
    std::optional<std::pair<std::size_t, CubeTable::Separation>> best;
    for (std::size_t site = 0; site < cells.size(); ++site) {
      std::set<Number> indices;
      for (const Term index : cells[site]) indices.insert(model(index).number());
      for (const Number& index : indices) {
        const auto found = separate(view_of(location, site), state, index, longest);
        if (!found || (best && !found->is_better_than(best->second))) continue;
        best.emplace(site, *found);
        longest = found->cube.size();
      }
    }
    return best && make_claim(location, best->first, best->second.cube);
  }

  bool make_claim(LocationId location, std::size_t site, const AtomCube& denied) {
    const CellAtoms& atoms = view_of(location, site).atoms;
    std::vector<Term> ways_out;
    for (const detail::AtomLiteral literal : denied) ways_out.push_back(ctx_.negate(atoms.formula(literal)));
    if (std::ranges::any_of(denied, [&](auto literal) { return atoms.is_about_the_cell(literal); }))
      ways_out.push_back(ctx_.lt(cell_, ctx_.integer(0)));
    const Term formula = ctx_.any(ways_out);
    // Huge numbers in a model are cut short, after which it may seem to break a claim that it keeps.
    const auto is_same = [&](const Claim& claim) {
      return claim.stands && claim.location == location && claim.site == site && claim.formula == formula;
    };
    if (std::ranges::any_of(claims_, is_same)) return false;
    claims_.push_back({location, site, denied, formula});
    ++backend_.stats().counts["shapes.claims"];
    return true;
  }

  void give_up(ClaimId id) {
    Claim& claim = claims_[id];
    claim.stands = false;
    view_of(claim.location, claim.site).possible.add(claim.denied);
    std::erase_if(proofs_, [&](const auto& proof) { return std::ranges::count(proof.second, id) > 0; });
    ++backend_.stats().counts["shapes.claims_given_up"];
  }

  Program::Invariant invariant_of(const std::set<ClaimId>& used) const {
    Program::Invariant invariant = detail::only_the_start(blocks_);
    for (const LocationId location : detail::inner_locations(blocks_)) invariant.at[location] = kTrue;
    std::map<std::pair<LocationId, std::size_t>, std::vector<Term>> of_cells;
    const auto add = [&](LocationId location, Term formula) {
      invariant.at[location] = ctx_.all({invariant.at[location], formula});
    };
    for (const ClaimId id : used) {
      const Claim& claim = claims_[id];
      if (is_about_cells(claim)) {
        of_cells[{claim.location, claim.site}].push_back(claim.formula);
      } else {
        add(claim.location, claim.formula);
      }
    }
    for (const auto& [place, formulas] : of_cells)
      add(place.first, quantify(ctx_, Op::Forall, {&cell_, 1}, ctx_.all(formulas)));
    return invariant;
  }

  static std::vector<std::size_t> ranks_of_edges(const Program& blocks) {
    std::vector<std::size_t> ranks(blocks.edges.size());
    std::size_t next = 0;
    for (const EdgeId edge : detail::edges_in_flow_order(blocks)) ranks[edge] = next++;
    return ranks;
  }

  Backend& backend_;
  Context& ctx_;
  const Program& blocks_;
  std::uint64_t seed_;
  detail::HeapLayout layout_;
  std::vector<std::vector<Term>> live_;
  std::vector<std::size_t> ranks_ = ranks_of_edges(blocks_);
  Term cell_;
  std::unique_ptr<Solver> solver_;
  std::size_t attempts_ = 0;
  std::optional<detail::SampledStates> samples_;
  std::map<std::pair<LocationId, std::size_t>, View> views_;
  std::vector<Claim> claims_;
  std::map<Goal, std::vector<ClaimId>> proofs_;  // The claims at the source that each rests on.
};

}  // namespace

std::unique_ptr<Engine<Program>> make_shape_engine(Backend& backend, const Program& blocks,
                                                   std::uint64_t seed) {
  return std::make_unique<ShapeEngine>(backend, blocks, seed);
}

}  // namespace hone
