#include "hone/formalisms/cat/cat.h"

#include <algorithm>
#include <deque>
#include <filesystem>
#include <map>

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_split.h>

#include "hone/formalisms/cat/architecture.h"
#include "hone/formalisms/cat/scanner.h"
#include "hone/formalisms/detail/messages.h"

namespace hone {
namespace {

using detail::Scanner;
using Base = MemoryModel::Base;
using ModelOp = MemoryModel::Op;
using NodeId = MemoryModel::NodeId;

constexpr const char* kPrelude = R"(
let sm = si
let rmw = amo | lxsx
let fr = rf^-1 ; co
let po-loc = po & loc
let rfe = rf & ext  let rfi = rf & int
let coe = co & ext  let coi = co & int
let fre = fr & ext  let fri = fr & int
let fencerel(S) = po ; [S] ; po
)";

/// Owens, Sarkar and Sewell, TPHOLs 2009, in the axiomatic form of Alglave, Maranget and Tautschnig.
constexpr const char* kTotalStoreOrder = R"(tso
acyclic po-loc | rf | co | fr as coherence
empty rmw & (fre ; coe) as atomicity
let buffered = [W \ A] ; po ; [R \ A]
let kept = ([M] ; po ; [M]) \ buffered | fencerel(MFENCE)
acyclic kept | rfe | co | fr as store-order
)";

/// Lahav, Vafeiadis, Kang, Hur and Dreyer, PLDI 2017.
constexpr const char* kRepairedC11 = R"(rc11
let releases = REL | ACQ_REL | SC
let acquires = ACQ | ACQ_REL | SC
let sequence = [W] ; po-loc? ; [W & A] ; (rf ; rmw)*
let synchronises = [releases] ; ([F] ; po)? ; sequence ; rf ; [R & A] ; (po ; [F])? ; [acquires]
let before = (po | synchronises)+
let observed = (rf | co | fr)+
irreflexive before ; observed? as coherence
empty rmw & (fr ; co) as atomicity
let elsewhere = po \ loc
let base = po | elsewhere ; before ; elsewhere | before & loc | co | fr
let fences = [F & SC]
let of-accesses = ([SC] | fences ; before?) ; base ; ([SC] | before? ; fences)
let of-fences = fences ; (before | before ; observed ; before) ; fences
acyclic of-accesses | of-fences as sequential-consistency
acyclic po | rf as no-thin-air
let plain = M \ IW
let conflicts = ((W \ IW) * plain | plain * (W \ IW)) & loc & ext
flag ~empty conflicts \ (A * A) \ before \ before^-1 as data-race
)";

class CatReader {
 public:
  explicit CatReader(const FileObserver& observer) : observer_(observer) {
    for (const auto& [name, base] : {std::pair{"id", Base::Identity},
                                     {"po", Base::ProgramOrder},
                                     {"int", Base::SameThread},
                                     {"ext", Base::OtherThread},
                                     {"si", Base::SameStep},
                                     {"rf", Base::ReadsFrom},
                                     {"co", Base::Coherence},
                                     {"loc", Base::SameLocation},
                                     {"amo", Base::Update},
                                     {"addr", Base::Address},
                                     {"data", Base::Data},
                                     {"ctrl", Base::Control},
                                     {"lxsx", Base::Exclusive}})
      bind(name, {add({.op = ModelOp::Base, .base = base}), false});
    identity_ = bindings_[0].value.node;
    read(sources_.emplace_back("prelude", kPrelude));
  }

  MemoryModel run(const Source& source) {
    model_.name = std::filesystem::path(source.name()).filename().string();
    read(source);
    return without_unused(std::move(model_));
  }

 private:
  struct Value {
    NodeId node;
    bool is_set;
    bool is_open = false;  // It has a name of the recursive definition at hand in it.
  };
  struct Binding {
    std::string name;
    std::size_t outer;  // How many bindings it sees besides.
    Value value;
    std::vector<std::string> parameters = {};
    std::optional<Scanner> body = {};
    std::size_t sees = 0;  // The last binding that its body sees.
  };

  static MemoryModel without_unused(MemoryModel model) {
    std::vector<bool> is_used(model.nodes.size());
    std::vector<NodeId> open;
    for (const MemoryModel::Axiom& axiom : model.axioms) open.push_back(axiom.relation);
    if (model.races) open.push_back(*model.races);
    for (NodeId id = 0; id < model.nodes.size(); ++id) {
      if (model.nodes[id].op == ModelOp::Recursive) open.push_back(id);
    }
    while (!open.empty()) {
      const MemoryModel::Node& node = model.nodes[open.back()];
      const bool is_new = !is_used[open.back()];
      is_used[open.back()] = true;
      open.pop_back();
      if (is_new && node.op > ModelOp::Set) open.push_back(node.left);
      if (is_new && node.op > ModelOp::Set && node.op <= ModelOp::Product) open.push_back(node.right);
    }
    for (NodeId id = 0; id < model.nodes.size(); ++id) {
      if (!is_used[id]) model.nodes[id] = {ModelOp::Set};
    }
    return model;
  }

  NodeId add(MemoryModel::Node node) {
    constexpr std::size_t most = 20'000;
    constexpr std::uint32_t deepest = 1000;
    const bool has_parts = node.op > ModelOp::Set && node.op != ModelOp::Recursive;
    depths_.push_back(has_parts ? 1 + std::max(depths_[node.left], depths_[node.right]) : 0);
    if (depths_.size() > most || depths_.back() > deepest)
      throw Unsupported(
          "a memory model with over 20,000 operators, or with definitions that nest over 1,000 deep");
    return model_.add(std::move(node));
  }

  Value apply(ModelOp op, Value left, Value right, bool is_set) {
    return {add({op, left.node, right.node}), is_set, left.is_open || right.is_open};
  }
  Value apply(ModelOp op, Value only, bool is_set) { return apply(op, only, {0, false}, is_set); }
  Value everything() { return {identity_, true}; }

  void bind(std::string name, Value value) {
    bindings_.push_back({std::move(name), visible_, value});
    visible_ = bindings_.size();
  }

  void read(const Source& source) {
    Scanner in(source, ".-");
    const auto starts_statement = [&] {
      return std::ranges::any_of(kStatements, [&](const char* word) { return in.is_at(word); }) ||
             in.is_at("~") || in.is_at_end();
    };
    for (int word = 0; word < 2 && !starts_statement() && !in.is_at("\""); ++word)
      in.name("the name of the model, or a definition");
    if (in.accept("\"")) in.take_through("\"");
    while (!in.is_at_end()) statement(in);
  }

  void statement(Scanner& in) {
    if (in.accept("let")) {
      in.accept("rec") ? recursive_definitions(in) : definitions(in);
    } else if (in.accept("include")) {
      include(in);
    } else if (in.accept("show") || in.accept("unshow")) {
      do {
        expression(in);
        if (in.accept("as")) in.name("a name");
      } while (in.accept(","));
    } else {
      check(in);
    }
  }

  void include(Scanner& in) {
    constexpr std::size_t most_files = 100;
    const InputError missing = in.error("there is no such file beside this one");
    in.expect("\"");
    const std::string name(in.take_through("\""));
    const std::filesystem::path path = std::filesystem::path(in.source().name()).parent_path() / name;
    // herd's own files only define what is built in here.
    if (name == "cos.cat" || name == "stdlib.cat" || name == "cos-opt.cat") return;
    if (observer_) observer_(path.string());
    if (std::error_code ignored; !std::filesystem::is_regular_file(path, ignored)) throw InputError(missing);
    if (sources_.size() > most_files) throw in.error("more than 100 files are included");
    read(sources_.emplace_back(Source::from_file(path)));
  }

  void check(Scanner& in) {
    using Kind = MemoryModel::Axiom::Kind;
    const Position start = in.position();
    const bool is_flag = in.accept("flag");
    const bool is_negated = in.accept("~");
    const InputError unknown = in.error("expected let, include, acyclic, irreflexive, empty or flag");
    const std::string word = in.name("a statement");
    if (std::ranges::count(kStatements, word) > 0 && word != "acyclic" && word != "irreflexive" &&
        word != "empty")
      throw Unsupported("'" + word + "' in a memory model", start);
    if (word != "acyclic" && word != "irreflexive" && word != "empty") throw InputError(unknown);
    const Value value = expression(in);
    if (value.is_set && word != "empty") throw in.error("'" + word + "' needs a relation, and this is a set");
    const std::string name =
        in.accept("as") ? in.name("a name") : absl::StrCat(word, " at line ", start.line);
    if (!is_flag && is_negated) throw Unsupported("an axiom that demands a cycle or a pair", start);
    if (!is_flag)
      model_.axioms.push_back({word == "acyclic" ? Kind::Acyclic
                               : word == "empty" ? Kind::Empty
                                                 : Kind::Irreflexive,
                               value.node, name});
    if (is_flag && is_negated && word == "empty" && !value.is_set &&
        absl::StrContains(absl::AsciiStrToLower(name), "rac"))
      model_.races = model_.races ? add({ModelOp::Union, *model_.races, value.node}) : value.node;
  }

  void definitions(Scanner& in) {
    std::vector<Binding> made;
    do {
      Binding& binding = made.emplace_back(Binding{in.name("a name"), 0, {0, false}});
      if (in.accept("(")) {
        do binding.parameters.push_back(in.name("a parameter"));
        while (in.accept(","));
        in.expect(")");
      }
      in.expect("=");
      if (binding.parameters.empty()) {
        binding.value = expression(in);
        continue;
      }
      // The body is read again for each call. Here it is only passed over.
      binding.body = in;
      binding.sees = visible_;
      const bool was_skimming = std::exchange(is_skimming_, true);
      call(binding, visible_, std::vector(binding.parameters.size(), everything()), in);
      is_skimming_ = was_skimming;
    } while (in.accept("and"));
    for (Binding& binding : made) {
      binding.outer = visible_;
      bindings_.push_back(std::move(binding));
      visible_ = bindings_.size();
    }
  }

  void recursive_definitions(Scanner& in) {
    std::vector<std::string> names;
    if (is_recursing_) throw Unsupported("one recursive definition within another", in.position());
    is_recursing_ = true;
    const std::size_t start = in.offset();
    const bool was_skimming = std::exchange(is_skimming_, true);
    do {
      names.push_back(in.name("a name"));
      if (in.is_at("(")) throw Unsupported("a recursive function in a memory model", in.position());
      in.expect("=");
      expression(in);
    } while (in.accept("and"));
    is_skimming_ = was_skimming;
    in.move_to(start);
    const auto first = static_cast<NodeId>(model_.nodes.size());
    for (const std::string& name : names) bind(name, {add({ModelOp::Recursive, 0, first}), false, true});
    const std::size_t end = bindings_.size();
    for (NodeId i = 0; i < names.size(); ++i, in.accept("and")) {
      in.name("a name");
      in.expect("=");
      const NodeId definition = of_kind(in, expression(in), false).node;
      model_.nodes[first + i].left = definition;
    }
    for (std::size_t i = end - names.size(); i < end; ++i) bindings_[i].value.is_open = false;
    is_recursing_ = false;
  }

  Value of_kind(Scanner& in, Value value, bool is_set) const {
    if (value.is_set != is_set && !is_skimming_)
      throw in.error(is_set ? "before this, a relation is used as a set"
                            : "before this, a set is used as a relation; write [S]");
    return value;
  }

  Value call(const Binding& function, std::size_t visible, std::span<const Value> arguments, Scanner& body) {
    const std::size_t outer = std::exchange(visible_, visible);
    for (std::size_t i = 0; i < arguments.size(); ++i) bind(function.parameters[i], arguments[i]);
    const Value result = expression(body);
    visible_ = outer;
    return result;
  }

  Value expression(Scanner& in) {
    const Scanner::Level level(in);
    if (!in.accept("let")) return binary(in, 0);
    const std::size_t outer = visible_;
    in.accept("rec") ? recursive_definitions(in) : definitions(in);
    in.expect("in");
    const Value result = expression(in);
    visible_ = outer;
    return result;
  }

  /// From the operator that binds least. As in herd, `&` binds tighter than `\`.
  Value binary(Scanner& in, std::size_t level) {
    constexpr std::array operators{std::pair{"|", ModelOp::Union}, std::pair{";", ModelOp::Sequence},
                                   std::pair{"\\", ModelOp::Difference},
                                   std::pair{"&", ModelOp::Intersection}};
    if (level == operators.size()) return product(in);
    const auto [symbol, op] = operators.at(level);
    Value left = binary(in, level + 1);
    while (in.accept(symbol)) {
      const Value right = binary(in, level + 1);
      if (op == ModelOp::Sequence) of_kind(in, left, false);
      left = combined(in, op, left, of_kind(in, right, left.is_set));
    }
    return left;
  }

  Value combined(Scanner& in, ModelOp op, Value left, Value right) {
    if (op == ModelOp::Difference && right.is_open)
      throw Unsupported("a recursive definition that takes itself away", in.position());
    return apply(op, left, right, left.is_set);
  }

  static bool is_at_operand(Scanner& in) {
    const std::string_view word = in.peek_name();
    const bool is_reserved =
        word == "as" || word == "and" || word == "in" || std::ranges::count(kStatements, word) > 0;
    return (!word.empty() && !is_reserved) || in.is_at("(") || in.is_at("[") || in.is_at("~");
  }

  Value product(Scanner& in) {
    const Value left = unary(in);
    if (!in.accept("*")) return left;
    of_kind(in, left, true);
    return apply(ModelOp::Product, left, of_kind(in, unary(in), true), false);
  }

  static bool accept_star(Scanner& in) {
    const std::size_t start = in.offset();
    if (in.accept("^*") || (in.accept("*") && !is_at_operand(in))) return true;
    in.move_to(start);
    return false;
  }

  Value unary(Scanner& in) {
    if (in.accept("~")) {
      const Scanner::Level level(in);
      const Value inner = unary(in);
      return combined(
          in, ModelOp::Difference,
          inner.is_set ? everything() : apply(ModelOp::Product, everything(), everything(), false), inner);
    }
    for (Value value = primary(in);;) {
      const bool is_star = accept_star(in);
      if (is_star || in.accept("+") || in.accept("^+")) {
        value = apply(ModelOp::Closure, of_kind(in, value, false), false);
        if (is_star) value = apply(ModelOp::Union, value, everything(), false);
      } else if (in.accept("?")) {
        value = apply(ModelOp::Union, of_kind(in, value, false), everything(), false);
      } else if (in.accept("^-1")) {
        value = apply(ModelOp::Inverse, of_kind(in, value, false), false);
      } else {
        return value;
      }
    }
  }

  Value primary(Scanner& in) {
    if (in.accept("(")) return closed(in, ")");
    if (in.accept("[")) {
      const Value set = of_kind(in, closed(in, "]"), true);
      return {set.node, false, set.is_open};
    }
    if (in.accept("0")) return {add({ModelOp::Set}), false};
    if (in.accept("_")) return everything();
    const Position start = in.position();
    const std::string name = in.name("a set or a relation");
    for (std::size_t next = visible_; next > 0; next = bindings_[next - 1].outer) {
      if (bindings_[next - 1].name == name) return use(in, Binding(bindings_[next - 1]));
    }
    if ((name == "domain" || name == "range") && in.accept("(")) {
      const Value relation = of_kind(in, closed(in, ")"), false);
      return apply(ModelOp::Domain, name == "range" ? apply(ModelOp::Inverse, relation, false) : relation,
                   true);
    }
    if (!is_known_set(name) && !is_skimming_)
      throw Unsupported("the name " + detail::in_quotes(name) + ", which neither the memory model " +
                            in.source().name() + " nor hone defines",
                        start);
    return {add({.op = ModelOp::Set, .name = name}), true};
  }

  Value closed(Scanner& in, const char* end) {
    const Value value = expression(in);
    in.expect(end);
    return value;
  }

  Value use(Scanner& in, const Binding& binding) {
    if (!binding.body) return binding.value;
    std::vector<Value> arguments;
    in.expect("(");
    do arguments.push_back(expression(in));
    while (in.accept(","));
    if (arguments.size() != binding.parameters.size())
      throw in.error(
          absl::StrCat(detail::in_quotes(binding.name), " takes ", binding.parameters.size(), " arguments"));
    in.expect(")");
    constexpr std::size_t most_calls = 2000;
    if (++calls_ > most_calls) throw Unsupported("a memory model with over 2,000 calls of its functions");
    Scanner body = *binding.body;
    return call(binding, binding.sees, arguments, body);
  }

  static constexpr auto kStatements = std::to_array<const char*>(
      {"let", "include", "acyclic", "irreflexive", "empty", "flag", "show", "unshow", "with", "procedure",
       "call", "enum", "forall", "if", "instructions", "undefined_unless", "catdep"});

  const FileObserver& observer_;
  std::deque<Source> sources_;
  MemoryModel model_;
  std::vector<std::uint32_t> depths_;
  NodeId identity_ = 0;
  std::vector<Binding> bindings_;
  std::size_t visible_ = 0;  // The last binding that is seen, counting from 1.
  std::size_t calls_ = 0;
  bool is_skimming_ = false;
  bool is_recursing_ = false;
};

}  // namespace

MemoryModel read_cat(const Source& source, const FileObserver& observer) {
  return CatReader(observer).run(source);
}

std::shared_ptr<const MemoryModel> memory_model_named(const std::string& name, const FileObserver& observer) {
  const std::string lower = absl::AsciiStrToLower(name);
  if (lower == "sc") return nullptr;
  const bool is_built_in = lower == "tso" || lower == "rc11";
  if (!is_built_in && observer) observer(name);
  if (std::error_code ignored; !is_built_in && !std::filesystem::exists(name, ignored))
    throw InputError("--memory-model", detail::in_quotes(name) + " is neither sc, tso, rc11 nor a file");
  return std::make_shared<const MemoryModel>(read_cat(
      is_built_in ? Source(lower, lower == "tso" ? kTotalStoreOrder : kRepairedC11) : Source::from_file(name),
      observer));
}

}  // namespace hone
