#pragma once

#include <map>
#include <span>
#include <string_view>
#include <vector>

#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>
#include <absl/container/node_hash_map.h>

#include "hone/formalisms/sysml/spelling.h"

namespace hone::sysml::detail {

using Elements = std::vector<const Element*>;

/// What a name stands for.
struct Target {
  const Element* element = nullptr;
  /// The last segment, if the name may be built in: it is nowhere else, or only in a standard package.
  std::string_view builtin = {};
};

/// What an element takes its members from.
struct Heritage {
  Elements generals = {};   ///< All of it, the most telling first.
  Elements redefined = {};  ///< Also by having the same name or role.
  Elements subsetted = {};
  std::vector<std::string_view> builtins = {};
  std::vector<const Path*> unresolved = {};
  bool is_portion_of_owner = false;  ///< A snapshot or a time slice, which has all that its owner has.
};

/// Looks names up, on demand. It throws `InputError` only if lookups nest absurdly deep.
class Names {
 public:
  explicit Names(std::span<const Element* const> roots) : roots_(roots.begin(), roots.end()) {}

  /// Looks in `from`, and then outwards. With no `from`, only at the top level.
  Target resolve(const Path& path, const Element* from) { return resolve(path, from, nullptr); }
  const Heritage& heritage(const Element& element);
  /// The elements and all their generals. Each comes before its own.
  Elements lineage(std::span<const Element* const> elements);
  const Elements& lineage(const Element& element);
  bool conforms(const Element& element, const Element& general);
  /// Whether some redefinition of the usage, anywhere in the model, has a value of its own.
  bool is_overridden(const Element& usage);
  /// The definitions that specialise it, and the usages with a body that do.
  const Elements& specialisations(const Element& type);

 private:
  struct Index {
    std::map<std::string_view, Elements> members;
    Elements imports;
    bool has_filter = false;
  };
  struct Search {
    std::string_view name;
    const Element* asker = nullptr;  ///< It does not find itself.
    bool follows_imports = true;
    absl::flat_hash_set<const Element*> visited = {};
    bool has_passed_a_filter = false;  ///< Filters are not evaluated, so what was found may not be meant.
  };
  class Nesting;

  const Index& index(const Element& scope);
  Target resolve(const Path& path, const Element* from, const Element* asker, bool follows_imports = true);
  Target through_aliases(const Element* element);
  const Element* outwards(const Element* from, Search search);
  const Element* own(const Element& scope, const Search& search);
  const Element* within(const Element& scope, Search& search, bool is_inside);
  const Element* imported(const Element& import, Search& search);
  const Element* anywhere_within(const Element& scope, Search& search);
  const Element* inherited(const Element& scope, Search& search);
  const Element* target_of(const Element& import);
  Target redefinition(const Element& element, const Path& path);
  void add_implied_redefinitions(const Element& element, Heritage& heritage);
  void add_positional_redefinition(const Element& element, Heritage& heritage);
  bool is_portion_of_owner(const Element& element, const Heritage& heritage);
  void note_overrides(const Element& scope);
  void add_specialisations(const Element& scope, const Element& type, Elements& found);

  Elements roots_;
  absl::node_hash_map<const Element*, Index> indices_;
  absl::node_hash_map<const Element*, Heritage> heritages_;
  absl::node_hash_map<const Element*, Elements> lineages_;
  absl::node_hash_map<const Element*, Elements> specialisations_;
  absl::flat_hash_map<const Element*, const Element*> import_targets_;
  std::optional<absl::flat_hash_set<const Element*>> overridden_;
  Elements open_imports_;
  Elements doubtful_imports_;  ///< They failed while others were open, which they may need.
  int depth_ = 0;
};

}  // namespace hone::sysml::detail
