#include "hone/formalisms/sysml/detail/names.h"

#include <algorithm>

#include "hone/formalisms/sysml/detail/standard_library.h"

namespace hone::sysml::detail {
namespace {

using ElementKind = Element::Kind;
using Role = Element::Role;

bool is_standard(const Element* element) {
  while (element->owner != nullptr && element->owner->owner != nullptr) element = element->owner;
  return element->kind == ElementKind::Package && is_standard_package(element->name);
}

/// The ends of a connection, or else the parameters of a behaviour, in their order.
Elements positional_members(const Element& owner, bool ends) {
  using enum Element::Keyword;
  const bool has_parameters = owner.keyword >= Calc && owner.keyword <= Action;
  Elements found;
  std::ranges::copy_if(owner.members, std::back_inserter(found), [&](const Element* member) {
    return ends ? member->is_end
                : has_parameters && member->direction != Element::Direction::None &&
                      member->role == Role::None;
  });
  return found;
}

}  // namespace

class Names::Nesting {
 public:
  Nesting(Names& names, const Element& at) : names_(names) {
    constexpr int most = 1500;
    if (names.depth_ == most)
      throw at.span.source->error(at.span.begin, "imports, aliases or specialisations nest too deeply");
    ++names.depth_;
  }
  ~Nesting() { --names_.depth_; }
  Nesting(const Nesting&) = delete;
  Nesting& operator=(const Nesting&) = delete;

 private:
  Names& names_;
};

const Names::Index& Names::index(const Element& scope) {
  const auto [entry, is_new] = indices_.try_emplace(&scope);
  Index& made = entry->second;
  if (!is_new) return made;
  for (const Element* member : scope.members) {
    if (member->kind == ElementKind::Import) made.imports.push_back(member);
    made.has_filter |= member->kind == ElementKind::Annotation && member->value != nullptr;
    if (!declared_name(*member).empty()) made.members[declared_name(*member)].push_back(member);
    if (!member->name.empty() && !member->short_name.empty())
      made.members[member->short_name].push_back(member);
  }
  for (const Element* member : scope.members) {
    if (declared_name(*member) != name_of(*member)) made.members[name_of(*member)].push_back(member);
  }
  if (const Element* payload = payload_of(scope)) made.members[payload->name].push_back(payload);
  return made;
}

const Element* Names::own(const Element& scope, const Search& search) {
  const auto& members = index(scope).members;
  const auto named = members.find(search.name);
  if (named == members.end()) return nullptr;
  const auto found = std::ranges::find_if(named->second, [&](const Element* member) {
    // `assert c;` twice in one body means the same outer `c` twice.
    const bool is_twin =
        search.asker != nullptr && search.asker->owner == &scope && declared_name(*member).empty();
    return member != search.asker && !is_twin;
  });
  return found == named->second.end() ? nullptr : *found;
}

const Element* Names::within(const Element& scope, Search& search, bool is_inside) {
  if (!search.visited.insert(&scope).second && !is_inside) return nullptr;
  const Nesting nesting(*this, scope);
  if (const Element* found = own(scope, search)) return found;
  if (const Element* found = inherited(scope, search)) return found;
  for (const Element* import : index(scope).imports) {
    if (!search.follows_imports || (import->is_private && !is_inside)) continue;
    const Element* found = imported(*import, search);
    if (found == nullptr ||
        (found->is_private && import->reach != Element::Reach::Itself && !import->says("all")))
      continue;
    search.has_passed_a_filter |= import->is_filtered || index(scope).has_filter;
    return found;
  }
  return nullptr;
}

const Element* Names::inherited(const Element& scope, Search& search) {
  if (scope.kind == ElementKind::Package || !search.follows_imports) return nullptr;
  for (const Element* general : Elements(heritage(scope).generals)) {
    const Element* found = within(*general, search, false);
    if (found != nullptr && !found->is_private) return found;
  }
  return nullptr;
}

const Element* Names::anywhere_within(const Element& scope, Search& search) {
  if (const Element* found = within(scope, search, false)) return found;
  for (const Element* member : scope.members) {
    if (member->members.empty() || member->is_private) continue;
    if (const Element* found = anywhere_within(*member, search)) return found;
  }
  return nullptr;
}

const Element* Names::imported(const Element& import, Search& search) {
  using Reach = Element::Reach;
  const Element* target = target_of(import);
  if (target == nullptr) return nullptr;
  const bool is_named = import.target.segments.back() == search.name || target->name == search.name ||
                        target->short_name == search.name;
  if (is_named && (import.reach == Reach::Itself || import.reach == Reach::ItselfAndAllWithin)) return target;
  if (import.reach == Reach::Itself) return nullptr;
  return import.reach == Reach::Members ? within(*target, search, false) : anywhere_within(*target, search);
}

const Element* Names::target_of(const Element& import) {
  if (const auto known = import_targets_.find(&import); known != import_targets_.end()) return known->second;
  import_targets_[&import] = nullptr;
  open_imports_.push_back(&import);
  Target target = resolve(import.target, import.owner, &import, false);
  if (target.element == nullptr && !is_standard_package(import.target.segments[0])) {
    target = resolve(import.target, import.owner, &import);
    if (target.element == nullptr && open_imports_.size() > 1) doubtful_imports_.push_back(&import);
  }
  open_imports_.pop_back();
  if (open_imports_.empty()) {
    for (const Element* doubtful : std::exchange(doubtful_imports_, {})) import_targets_.erase(doubtful);
  }
  return import_targets_[&import] = target.element;
}

const Element* Names::outwards(const Element* from, Search search) {
  for (const Element* scope = from; scope != nullptr; scope = scope->owner) {
    if (const Element* found = within(*scope, search, true))
      return search.has_passed_a_filter ? nullptr : found;
  }
  for (const Element* root : roots_) {
    if (const Element* found = own(*root, search)) return found;
  }
  return nullptr;
}

Target Names::through_aliases(const Element* element) {
  if (element == nullptr || element->kind != ElementKind::Alias) return {element};
  const Nesting nesting(*this, *element);
  return resolve(element->target, element->owner, element);
}

Target Names::resolve(const Path& path, const Element* from, const Element* asker, bool follows_imports) {
  const std::vector<std::string>& segments = path.segments;
  Target target =
      through_aliases(outwards(path.is_global ? nullptr : from, {segments[0], asker, follows_imports}));
  if (target.element == nullptr) {
    if (segments.size() == 1 && !target.builtin.empty()) return target;
    const bool may_be_built_in = segments.size() == 1 || is_standard_package(segments[0]);
    return {nullptr, may_be_built_in ? std::string_view(segments.back()) : ""};
  }
  const bool starts_standard = is_standard(target.element);
  for (std::size_t i = 1; i < segments.size() && target.element != nullptr; ++i) {
    Search search{segments[i], nullptr, follows_imports};
    const Element* found = within(*target.element, search, false);
    target = through_aliases(search.has_passed_a_filter ? nullptr : found);
  }
  if (target.element != nullptr ? is_standard(target.element) : starts_standard)
    target.builtin = segments.back();
  return target;
}

Target Names::redefinition(const Element& element, const Path& path) {
  Search search{path.segments[0], &element};
  const Element* found = path.segments.size() == 1 ? inherited(*element.owner, search) : nullptr;
  return found != nullptr ? through_aliases(found) : resolve(path, element.owner, &element);
}

void Names::add_implied_redefinitions(const Element& element, Heritage& heritage) {
  if (element.kind != ElementKind::Usage || element.owner->kind == ElementKind::Package) return;
  const bool is_sole = element.role == Role::Subject || element.role == Role::Return;
  for (const Element* general : lineage(Elements(this->heritage(*element.owner).generals))) {
    const Element* found = element.name.empty() ? nullptr : own(*general, {element.name, &element});
    if (found != nullptr && found->is_private) found = nullptr;
    if (is_sole) {
      const auto same = std::ranges::find(general->members, element.role, &Element::role);
      if (same != general->members.end()) found = *same;
    }
    if (found != nullptr && found != &element && found->kind == ElementKind::Usage)
      heritage.redefined.push_back(found);
  }
}

/// A parameter or an end that no name ties to an inherited one redefines the one in its place.
void Names::add_positional_redefinition(const Element& element, Heritage& heritage) {
  if (!heritage.redefined.empty() || !element.redefines.empty()) return;
  if (!element.is_end && element.direction == Element::Direction::None) return;
  const Elements siblings = positional_members(*element.owner, element.is_end);
  const auto place = static_cast<std::size_t>(std::ranges::find(siblings, &element) - siblings.begin());
  if (place == siblings.size()) return;
  for (const Element* general : lineage(Elements(this->heritage(*element.owner).generals))) {
    const Elements inherited = positional_members(*general, element.is_end);
    if (place >= inherited.size()) continue;
    const std::string_view name = declared_name(*inherited[place]);
    const bool is_taken =
        !name.empty() && std::ranges::any_of(element.owner->members, [&](const Element* other) {
          return declared_name(*other) == name ||
                 (!other->redefines.empty() && other->redefines[0].segments.back() == name);
        });
    if (!is_taken && inherited[place]->direction == element.direction)
      heritage.redefined.push_back(inherited[place]);
    return;
  }
}

/// One that subsets something, or has a type that its owner lacks, is a portion of something else.
bool Names::is_portion_of_owner(const Element& element, const Heritage& heritage) {
  if (!element.is_portion || element.owner->kind == ElementKind::Package || !element.specialises.empty() ||
      !element.references.empty() || !heritage.unresolved.empty())
    return false;
  const Elements of_owner = lineage(Elements{element.owner});
  return std::ranges::all_of(heritage.generals,
                             [&](const Element* type) { return std::ranges::count(of_owner, type) > 0; });
}

const Heritage& Names::heritage(const Element& element) {
  const auto [entry, is_new] = heritages_.try_emplace(&element);
  Heritage& stored = entry->second;  // It stays empty meanwhile, which ends cycles.
  if (!is_new || element.owner == nullptr) return stored;
  const Nesting nesting(*this, element);
  Heritage made;
  const auto take = [&](const Path& path, const Target& target, Elements& into) {
    if (!target.builtin.empty() && builtin_type(target.builtin)) {
      made.builtins.push_back(target.builtin);
    } else if (target.element != nullptr) {
      into.push_back(target.element);
    } else if (const std::string& name = path.segments.back();
               !is_library_base(name) ||
               (&into == &made.redefined && (name == "subparts" || name == "subitems"))) {
      made.unresolved.push_back(&path);
    }
  };
  for (const Path& path : element.references)
    take(path, resolve(path, element.owner, &element), made.generals);
  for (const Path& path : element.types) take(path, resolve(path, element.owner, &element), made.generals);
  for (const Path& path : element.specialises)
    take(path, resolve(path, element.owner, &element), made.subsetted);
  for (const Path& path : element.redefines) take(path, redefinition(element, path), made.redefined);
  add_implied_redefinitions(element, made);
  add_positional_redefinition(element, made);
  made.is_portion_of_owner = is_portion_of_owner(element, made);
  made.generals.insert(made.generals.end(), made.subsetted.begin(), made.subsetted.end());
  made.generals.insert(made.generals.end(), made.redefined.begin(), made.redefined.end());
  if (is_variant(element) || made.is_portion_of_owner) made.generals.push_back(element.owner);
  return stored = std::move(made);
}

Elements Names::lineage(std::span<const Element* const> elements) {
  Elements finished;
  absl::flat_hash_set<const Element*> seen;
  std::vector<std::pair<const Element*, bool>> stack;
  for (const Element* element : elements) stack.emplace_back(element, false);
  while (!stack.empty()) {
    const auto [element, is_done] = stack.back();
    stack.pop_back();
    if (is_done) finished.push_back(element);
    if (is_done || !seen.insert(element).second) continue;
    if (constexpr std::size_t most = 2000; seen.size() > most + elements.size()) {
      const Span& at = elements.front()->span;
      throw at.source->error(at.begin, "this specialises more than " + std::to_string(most) + " others");
    }
    stack.emplace_back(element, true);
    for (const Element* general : heritage(*element).generals) stack.emplace_back(general, false);
  }
  std::ranges::reverse(finished);
  return finished;
}

const Elements& Names::lineage(const Element& element) {
  if (const auto known = lineages_.find(&element); known != lineages_.end()) return known->second;
  Elements made = lineage(Elements{&element});
  return lineages_[&element] = std::move(made);
}

bool Names::conforms(const Element& element, const Element& general) {
  return std::ranges::count(lineage(element), &general) > 0;
}

void Names::note_overrides(const Element& scope) {
  for (const Element* member : scope.members) {
    note_overrides(*member);
    if (member->kind != ElementKind::Usage || member->value == nullptr) continue;
    for (const Element* general : lineage(Elements(heritage(*member).redefined)))
      overridden_->insert(general);
  }
}

void Names::add_specialisations(const Element& scope, const Element& type, Elements& found) {
  for (const Element* member : scope.members) {
    add_specialisations(*member, type, found);
    const bool may_differ = member->kind == ElementKind::Definition ||
                            (member->kind == ElementKind::Usage && !member->members.empty());
    if (may_differ && member != &type && conforms(*member, type)) found.push_back(member);
  }
}

const Elements& Names::specialisations(const Element& type) {
  if (const auto known = specialisations_.find(&type); known != specialisations_.end()) return known->second;
  Elements found;
  for (const Element* root : roots_) add_specialisations(*root, type, found);
  return specialisations_[&type] = std::move(found);
}

bool Names::is_overridden(const Element& usage) {
  if (!overridden_) {
    overridden_.emplace();
    for (const Element* root : roots_) note_overrides(*root);
  }
  return overridden_->contains(&usage);
}

}  // namespace hone::sysml::detail
