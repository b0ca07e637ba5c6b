#include "hone/formalisms/c/detail/clang/predicates.h"

#include <algorithm>
#include <stdexcept>

#include "hone/formalisms/c/detail/clang/exact.h"

namespace hone::c::front {
namespace {

using llvm::dyn_cast;
using llvm::isa;
using Node = ir::Predicate::Node;

constexpr std::size_t kMostOperations = 20'000;
constexpr std::size_t kDeepestExpansion = 64;

const clang::FieldDecl* field_named(const clang::RecordDecl& record, llvm::StringRef name) {
  const auto found =
      llvm::find_if(record.fields(), [&](const clang::FieldDecl* field) { return field->getName() == name; });
  return found == record.field_end() ? nullptr : *found;
}

}  // namespace

/// Turns one refinement into an expression. Inside it, a fault is a `std::invalid_argument` until it is given
/// its place.
class Predicates::Translation {
 public:
  Translation(Predicates& all, const Refinement& refinement, const Surroundings& where, bool with_facts)
      : all_(all),
        notes_(all.annotations_),
        refinement_(refinement),
        where_(where),
        with_facts_(with_facts) {}

  Meaning run() {
    const ir::Predicate& predicate = notes_.contracts.predicates[refinement_.predicate];
    result_.claim.predicate = refinement_.predicate;
    const Frame frame{predicate, refinement_.predicate};
    const Value holds = placed(frame, predicate.nodes.back(), [&] {
                          return Operand{truth(scalar(frame, predicate.nodes.size() - 1))};
                        }).value;
    result_.holds = both(negation(recurses_), holds);
    result_.recurses = recurses_;
    result_.assumed.condition = either(recurses_, holds);
    return std::move(result_);
  }

 private:
  /// The text of the refinement, of an alias or of a macro.
  struct Frame {
    const ir::Predicate& text;
    std::uint32_t written_in;  // For a macro, the predicate that uses it.
    std::map<std::string, Operand> arguments = {};
    const Frame* user = nullptr;  // Of a macro.
    std::string macro = {};
  };

  Operand placed(const Frame& frame, const Node& node, llvm::function_ref<Operand()> translate) {
    try {
      return translate();
    } catch (const std::invalid_argument& error) {
      if (frame.user != nullptr) throw;
      throw notes_.fault(frame.written_in, node.word_at, error.what());
    }
  }

  Operand operand(const Frame& frame, std::uint32_t index) {
    const Node& node = frame.text.nodes[index];
    return placed(frame, node, [&] {
      const std::size_t before = operations_++;
      Operand result = dispatch(frame, node);
      if (node.kind == Node::Kind::Name) operations_ += result.size;
      if (operations_ > kMostOperations)
        throw std::invalid_argument("this expands to more than " + std::to_string(kMostOperations) +
                                    " operations");
      result.size = operations_ - before;
      return result;
    });
  }

  Value scalar(const Frame& frame, std::uint32_t index) {
    const Operand result = operand(frame, index);
    if (!result.type.isNull() && !all_.linker_.layout.scalar(result.type) && !result.type->isArrayType())
      throw std::invalid_argument("a value of type '" + result.type.getAsString() + "' is no number");
    return result.value;
  }

  /// An operand that is evaluated only if `condition` holds.
  Value guarded(const Frame& frame, std::uint32_t index, const Value& condition) {
    const Value earlier = std::exchange(recurses_, integer(0, kBool));
    Value value = scalar(frame, index);
    recurses_ = is_zero(recurses_) ? earlier : either(earlier, both(condition, recurses_));
    return value;
  }

  /// It is evaluated only where it is used.
  Operand argument(const Frame& frame, std::uint32_t index) {
    const Value earlier = std::exchange(recurses_, integer(0, kBool));
    Operand result = operand(frame, index);
    result.recurses = std::exchange(recurses_, earlier);
    return result;
  }

  Operand dispatch(const Frame& frame, const Node& node) {
    const auto child = [&](std::size_t i) { return scalar(frame, node.children[i]); };
    switch (node.kind) {
      case Node::Kind::Name: return name(frame, node.word);
      case Node::Kind::Number:
      case Node::Kind::Quoted:
        return node.word.starts_with('"') ? string(frame, node) : Operand{exact::literal(node.word)};
      case Node::Kind::Call: return call(frame, node);
      case Node::Kind::Group: return operand(frame, node.children[0]);
      case Node::Kind::Prefix:
        return node.word == "*" ? element(operand(frame, node.children[0]), integer(0, kInt))
                                : Operand{exact::prefix(node.word, child(0))};
      case Node::Kind::Binary: {
        const Value left = child(0);
        if (node.word != "&&" && node.word != "||") return {exact::infix(node.word, left, child(1))};
        const Value goes_on = node.word == "&&" ? truth(left) : negation(truth(left));
        return {exact::infix(node.word, left, guarded(frame, node.children[1], goes_on))};
      }
      case Node::Kind::Choice: {
        const Value condition = child(0);
        const Value then = guarded(frame, node.children[1], truth(condition));
        return {exact::conditional(condition, then,
                                   guarded(frame, node.children[2], negation(truth(condition))))};
      }
      case Node::Kind::Member: return member(operand(frame, node.children[0]), node.word);
      case Node::Kind::Index: return element(operand(frame, node.children[0]), child(1));
    }
    return {};
  }

  Operand string(const Frame& frame, const Node& node) {
    const clang::ASTContext& tree = notes_.tree_of(frame.written_in);
    const std::string bytes = exact::unquoted(node.word);
    const QualType type = tree.getStringLiteralArrayType(tree.CharTy, bytes.size());
    const auto* literal = clang::StringLiteral::Create(tree, bytes, clang::StringLiteralKind::Ordinary, false,
                                                       type, clang::SourceLocation());
    return {address(all_.linker_.string(*literal, {})), type};
  }

  Value address(ObjectId object) const {
    return make(Op::Address, {Type::Kind::Pointer, all_.linker_.unit.pointer_bits}, {}, object);
  }

  std::optional<Operand> nearby(const std::string& word) {
    const clang::NamedDecl& on = *refinement_.on;
    if (word == "_" || (isa<clang::VarDecl, clang::FieldDecl>(on) && word == on.getName()))
      return where_.self.value ? std::optional(where_.self) : std::nullopt;
    const auto* field = dyn_cast<clang::FieldDecl>(&on);
    if (const clang::FieldDecl* sibling = field ? field_named(*field->getParent(), word) : nullptr) {
      result_.footprint.siblings.insert(sibling);
      return field_of(where_.record, *sibling, where_.prefix);
    }
    return where_.names ? where_.names(refinement_, word) : std::nullopt;
  }

  Operand name(const Frame& frame, const std::string& word) {
    const Frame* outermost = &frame;
    for (; outermost->user != nullptr && !outermost->arguments.contains(word); outermost = outermost->user) {
    }
    if (const auto given = outermost->arguments.find(word); given != outermost->arguments.end()) {
      recurses_ = either(recurses_, given->second.recurses);
      return given->second;
    }
    if (const auto found = outermost->written_in == refinement_.predicate ? nearby(word) : std::nullopt) {
      result_.claim.names[word] = found->phrase;
      result_.names.push_back(*found);
      if (found->variable != nullptr) result_.footprint.variables.insert(found->variable);
      return *found;
    }
    const Annotations::Macro macro =
        word == frame.macro ? Annotations::Macro() : notes_.macro(frame.written_in, word);
    if (macro.value) return {macro.value};
    if (macro.text && !macro.takes_arguments)
      return expand({*macro.text, frame.written_in, {}, &frame, word});
    const clang::NamedDecl* decl = notes_.lookup(frame.written_in, word);
    if (const auto* enumerator = llvm::dyn_cast_or_null<clang::EnumConstantDecl>(decl))
      return {exact::number(enumerator->getInitVal())};
    if (const auto* variable = llvm::dyn_cast_or_null<clang::VarDecl>(decl)) return global(*variable);
    if (word == "true" || word == "false" || word == "NULL") return {integer(word == "true" ? 1 : 0, kInt)};
    throw std::invalid_argument("unknown name '" + word + "'");
  }

  Operand global(const clang::VarDecl& variable) {
    const auto object = all_.linker_.global(variable);
    if (!object)
      throw std::invalid_argument("the definition of '" + variable.getNameAsString() + "' is unknown");
    Operand found = all_.at(address(*object), variable.getType(), variable.getNameAsString());
    if (variable.getType().isConstant(variable.getASTContext())) {
      const clang::Expr* initialiser = all_.linker_.resolve(variable).getInit();
      const Value value =
          initialiser ? constant_value(*initialiser, variable.getASTContext(), all_.linker_.layout) : nullptr;
      return value ? Operand{value, variable.getType()} : found;
    }
    result_.footprint.variables.insert(&all_.linker_.resolve(variable));
    add_facts(variable, {found}, integer(1, kBool));
    return found;
  }

  void add_facts(const clang::ValueDecl& decl, const Surroundings& where, const Value& is_there) {
    if (!with_facts_ || decl.getType()->isArrayType()) return;
    for (const Refinement& each : Annotations::joined(notes_.of(decl.getType()), notes_.of(decl))) {
      if (!all_.is_stable(each)) continue;
      Assumption& fact = result_.facts.emplace_back(all_.meaning(each, where, false).assumed);
      fact.condition = either(negation(is_there), fact.condition);
    }
  }

  Operand field_of(const Value& record, const clang::FieldDecl& field, const std::string& prefix) {
    if (field.getParent()->isUnion())
      throw std::invalid_argument("a predicate cannot read a member of a union");
    Operand found = all_.at(offset(record, bit_offset(field) / 8), field.getType(),
                            prefix + field.getNameAsString(), &field);
    add_facts(field, {found, nullptr, record, prefix}, truth(record));
    return found;
  }

  Operand member(const Operand& base, llvm::StringRef word) {
    const bool follows = word.consume_front("->");
    word.consume_front(".");
    const QualType type = follows && !base.type.isNull() ? base.type->getPointeeType() : base.type;
    const clang::RecordDecl* record = type.isNull() ? nullptr : type->getAsRecordDecl();
    if (record == nullptr)
      throw std::invalid_argument(follows ? "'->' needs a pointer to a struct" : "'.' needs a struct");
    const clang::FieldDecl* field = field_named(*record, word);
    if (field == nullptr)
      throw std::invalid_argument("'" + type.getAsString() + "' has no member '" + word.str() + "'");
    Operand found = field_of(base.value, *field, "");
    found.is_behind_pointer = follows || base.is_behind_pointer;
    (found.is_behind_pointer ? result_.footprint.fields_behind_pointers : result_.footprint.fields)
        .insert(field);
    result_.footprint.has_parts = true;
    return found;
  }

  Operand element(const Operand& base, const Value& index) {
    const clang::ArrayType* array = base.type.isNull() ? nullptr : base.type->getAsArrayTypeUnsafe();
    QualType type = base.type.isNull() ? QualType() : base.type->getPointeeType();
    if (array != nullptr) type = array->getElementType();
    const auto size = type.isNull() ? std::nullopt : all_.linker_.layout.size(type);
    if (!size || !is_integer(index->type))
      throw std::invalid_argument("this needs an array or a pointer, and an integer");
    Operand found = all_.at(
        offset(base.value, convert(index, {Type::Kind::Signed, 64}), static_cast<std::int64_t>(*size)), type,
        "");
    found.is_behind_pointer = array == nullptr || base.is_behind_pointer;
    if (const auto scalar = all_.linker_.layout.scalar(type); scalar && found.is_behind_pointer)
      result_.footprint.pointees.insert(*scalar);
    result_.footprint.has_parts = true;
    return found;
  }

  /// How many elements there are from a pointer to the end of what it leads into.
  Operand extent(const Frame& frame, const Node& call) {
    if (call.children.size() != 1) throw std::invalid_argument(wrong_arity(call, 1));
    const Operand pointer = operand(frame, call.children[0]);
    if (pointer.type.isNull() || !pointer.type->isPointerType())
      throw std::invalid_argument("'extent' needs a pointer");
    const auto each =
        static_cast<std::int64_t>(all_.linker_.layout.size(pointer.type->getPointeeType()).value_or(1));
    const Type wide{Type::Kind::Signed, 64};
    result_.footprint.has_extent = true;
    // `free` writes no field or variable, so what these say must outlast it.
    const bool counts_dead = !isa<clang::ParmVarDecl, clang::FunctionDecl>(refinement_.on);
    return {binary(Op::Divide, make(Op::Extent, wide, {pointer.value}, counts_dead ? 1 : 0),
                   integer(std::max<std::int64_t>(each, 1), wide))};
  }

  Operand size_of(const Frame& frame, const Node& call) {
    if (call.children.size() != 1) throw std::invalid_argument(wrong_arity(call, 1));
    const std::string& word = frame.text.nodes[call.children[0]].word;
    const clang::ASTContext& tree = notes_.tree_of(frame.written_in);
    std::map<std::string, QualType> types{
        {"char", tree.CharTy}, {"short", tree.ShortTy}, {"int", tree.IntTy},      {"unsigned", tree.IntTy},
        {"long", tree.LongTy}, {"float", tree.FloatTy}, {"double", tree.DoubleTy}};
    if (const auto* named =
            llvm::dyn_cast_or_null<clang::TypedefNameDecl>(notes_.lookup(frame.written_in, word)))
      types[word] = named->getUnderlyingType();
    const Meaning before = result_;
    const QualType type = types.contains(word) ? types[word] : operand(frame, call.children[0]).type;
    result_.footprint = before.footprint;
    result_.facts = before.facts;
    const auto size = type.isNull() ? std::nullopt : all_.linker_.layout.size(type);
    if (!size) throw std::invalid_argument("this has no fixed size");
    return {exact::number(llvm::APSInt::getUnsigned(*size))};
  }

  Operand call(const Frame& frame, const Node& node) {
    if (node.word == "sizeof") return size_of(frame, node);
    const ir::Contracts& contracts = notes_.contracts;
    const auto alias = contracts.aliases.find({contracts.predicates[frame.written_in].scope, node.word});
    const bool is_recursive = alias != contracts.aliases.end() && expanding_.contains(alias->second);
    const bool is_alias = alias != contracts.aliases.end() && !is_recursive;
    const Annotations::Macro macro =
        is_alias ? Annotations::Macro() : notes_.macro(frame.written_in, node.word);
    if (!is_alias && !macro.text && node.word == "extent") return extent(frame, node);
    if (is_recursive && !macro.takes_arguments) return unexpanded(frame, node);
    if (!is_alias && (!macro.text || !macro.takes_arguments))
      throw std::invalid_argument("unknown alias '" + node.word + "'");
    Frame inner = is_alias ? Frame{contracts.predicates[alias->second], alias->second}
                           : Frame{*macro.text, frame.written_in, {}, &frame, node.word};
    if (inner.text.parameters.size() != node.children.size())
      throw std::invalid_argument(wrong_arity(node, inner.text.parameters.size()));
    for (std::size_t i = 0; i < node.children.size(); ++i)
      inner.arguments[inner.text.parameters[i]] = argument(frame, node.children[i]);
    if (!is_alias) return expand(inner);
    expanding_.insert(alias->second);
    Operand result = expand(inner);
    expanding_.erase(alias->second);
    return result;
  }

  /// Its value is never used. What its arguments read still belongs to the footprint.
  Operand unexpanded(const Frame& frame, const Node& call) {
    for (const std::uint32_t child : call.children) operand(frame, child);
    recurses_ = integer(1, kBool);
    result_.assumed.unexpanded = call.word;
    return {integer(0, kInt)};
  }

  Operand expand(const Frame& frame) {
    if (frame.text.fault)
      throw std::invalid_argument("the macro '" + frame.macro +
                                  "' is no constant, and no expression that a predicate can have");
    if (++depth_ > kDeepestExpansion)
      throw std::invalid_argument("aliases and macros nest at most " + std::to_string(kDeepestExpansion) +
                                  " deep");
    Operand result = operand(frame, frame.text.nodes.size() - 1);
    --depth_;
    return result;
  }

  Predicates& all_;
  Annotations& notes_;
  const Refinement& refinement_;
  const Surroundings& where_;
  bool with_facts_;
  Meaning result_;
  Value recurses_ = integer(0, kBool);  // In the operand that is being translated.
  std::set<std::uint32_t> expanding_;
  std::size_t operations_ = 0;
  std::size_t depth_ = 0;
};

Meaning Predicates::meaning(const Refinement& refinement, const Surroundings& where, bool with_facts) {
  return Translation(*this, refinement, where, with_facts).run();
}

}  // namespace hone::c::front
