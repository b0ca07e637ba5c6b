// `printf` and `scanf` with a literal format. Clang splits it, and each directive becomes one call into the
// library, so that no loop over the format is left for a proof to get through.

#include <bitset>

#include <clang/AST/Attr.h>
#include <clang/AST/FormatString.h>
#include <llvm/ADT/StringExtras.h>

#include "hone/formalisms/c/detail/clang/body.h"

namespace hone::c::front {
namespace {

namespace format = clang::analyze_format_string;
using Conversion = format::ConversionSpecifier;

/// As in the library.
enum Flag : std::uint8_t { Left = 1, Plus = 2, Space = 4, Alternative = 8, Zeros = 16 };

/// What both directions share: the place in the format, the arguments, and the faults.
class Directives : public format::FormatStringHandler {
 public:
  Directives(llvm::StringRef text, std::span<const Body::Argument> arguments)
      : rest_(text), arguments_(arguments) {}

  /// The first directive that hone cannot follow.
  std::optional<std::string> strange;

  void HandleIncompleteSpecifier(const char* start, unsigned length) override {
    strange.emplace(start, length);
  }
  void HandleInvalidPosition(const char* start, unsigned length, format::PositionContext /*where*/) override {
    strange.emplace(start, length);
  }
  void HandleZeroPosition(const char* start, unsigned length) override { strange.emplace(start, length); }
  void HandleIncompleteScanList(const char* start, const char* end) override { strange.emplace(start, end); }
  bool HandleInvalidPrintfConversionSpecifier(const clang::analyze_printf::PrintfSpecifier& /*directive*/,
                                              const char* start, unsigned length) override {
    return refuse(start, length);
  }
  bool HandleInvalidScanfConversionSpecifier(const clang::analyze_scanf::ScanfSpecifier& /*directive*/,
                                             const char* start, unsigned length) override {
    return refuse(start, length);
  }

 protected:
  bool refuse(const char* start, unsigned length) {
    strange.emplace(start, length);
    return false;
  }
  /// The plain text before a directive, which is passed over too.
  llvm::StringRef take_text(const char* start, unsigned length) {
    const llvm::StringRef text = rest_.take_front(start - rest_.begin());
    rest_ = rest_.drop_front(text.size() + length);
    return text;
  }
  llvm::StringRef take_rest() { return std::exchange(rest_, {}); }
  const Body::Argument* argument(unsigned index) const {
    return index < arguments_.size() ? &arguments_[index] : nullptr;
  }

 private:
  llvm::StringRef rest_;
  std::span<const Body::Argument> arguments_;
};

unsigned integer_bits(const format::LengthModifier& length, const clang::ASTContext& file) {
  using Length = format::LengthModifier;
  switch (length.getKind()) {
    case Length::AsChar: return 8;
    case Length::AsShort: return 16;
    case Length::None: return kInt.bits;
    case Length::AsLong: return file.getTypeSize(file.LongTy);
    case Length::AsSizeT:
    case Length::AsPtrDiff: return file.getTypeSize(file.getSizeType());
    default: return 64;
  }
}

int flags_of(const clang::analyze_printf::PrintfSpecifier& directive) {
  return (directive.isLeftJustified() ? Left : 0) | (directive.hasPlusPrefix() ? Plus : 0) |
         (directive.hasSpacePrefix() ? Space : 0) | (directive.hasAlternativeForm() ? Alternative : 0) |
         (directive.hasLeadingZeros() ? Zeros : 0);
}

}  // namespace

class Body::Printing : public Directives {
 public:
  /// Without a `sink`, the arguments are only checked.
  Printing(Body& body, llvm::StringRef name, llvm::StringRef text, std::span<const Argument> arguments,
           Value sink)
      : Directives(text, arguments), body_(body), name_(name), sink_(std::move(sink)) {}

  void finish() { put(take_rest()); }

  bool HandlePrintfSpecifier(const clang::analyze_printf::PrintfSpecifier& directive, const char* start,
                             unsigned length, const clang::TargetInfo& /*target*/) override {
    put(take_text(start, length));
    const Conversion& conversion = directive.getConversionSpecifier();
    const char letter = *conversion.getStart();
    if (letter == '%') {
      put("%");
      return true;
    }
    const bool is_plain = directive.getLengthModifier().getKind() == format::LengthModifier::None;
    const bool is_whole = llvm::StringRef("diouxX").contains(letter);
    if ((!is_whole && !conversion.isDoubleArg() && !(is_plain && llvm::StringRef("csp").contains(letter))) ||
        directive.hasThousandsGrouping().isSet())
      return refuse(start, length);
    text_ = std::string(start, length);
    const Value flags = integer(flags_of(directive), kInt);
    const Value width = amount(directive.getFieldWidth(), 0);
    const Value precision = amount(directive.getPrecision(), -1);
    const auto call = [&](const char* helper, const Value& value) {
      if (sink_)
        body_.call_library(helper, {sink_, flags, width, precision, integer(letter, kInt), value}, name_);
    };
    if (letter == 'c') {
      call("__hone_put_character", take(directive.getArgIndex(), kInt));
    } else if (is_whole) {
      const bool is_signed = llvm::StringRef("di").contains(letter);
      call(is_signed ? "__hone_put_signed" : "__hone_put_unsigned", take_whole(directive, is_signed));
    } else if (conversion.isDoubleArg()) {
      const bool is_long = directive.getLengthModifier().getKind() == format::LengthModifier::AsLongDouble;
      take(directive.getArgIndex(),
           body_.layout_.held_as(is_long ? body_.file_->LongDoubleTy : body_.file_->DoubleTy));
      call("__hone_put_float", integer(is_long ? 1 : 0, kInt));
    } else {
      const Value pointer = take(directive.getArgIndex(), body_.pointer_type());
      if (letter == 's') require_characters(directive.getArgIndex());
      call(letter == 's' ? "__hone_put_string" : "__hone_put_pointer", pointer);
      if (!sink_ && letter == 's' && !body_.is_literal(pointer))
        body_.call_library("__hone_printed_length", {pointer, precision}, name_);
    }
    return true;
  }

 private:
  void put(llvm::StringRef text) {
    for (const char each : sink_ ? text : "")
      body_.call_library("__hone_put", {sink_, integer(each, kInt)}, name_);
  }

  void require_characters(unsigned index) {
    const Argument* given = argument(index);
    const QualType target =
        given != nullptr && !given->passed_as.isNull() ? given->passed_as->getPointeeType() : QualType();
    if (target.isNull() || target->isVoidType() || body_.file_->getBaseElementType(target)->isCharType())
      return;
    body_.defined_if(integer(0, kBool), ir::Fault::Library,
                     text_ + " has no argument of its type in " + name_.str());
  }

  Value take_whole(const clang::analyze_printf::PrintfSpecifier& directive, bool is_signed) {
    const unsigned bits = integer_bits(directive.getLengthModifier(), *body_.file_);
    return convert(take(directive.getArgIndex(), {Type::Kind::Signed, std::max(bits, kInt.bits)}),
                   {is_signed ? Type::Kind::Signed : Type::Kind::Unsigned, bits});
  }

  Value amount(const format::OptionalAmount& given, int otherwise) {
    if (given.getHowSpecified() == format::OptionalAmount::Arg) return take(given.getArgIndex(), kInt);
    return integer(given.getHowSpecified() == format::OptionalAmount::Constant
                       ? static_cast<int>(given.getConstantAmount())
                       : otherwise,
                   kInt);
  }

  /// The sign of an integer does not have to match.
  Value take(unsigned index, Type type) {
    const Argument* given = argument(index);
    const Type own = given ? given->value->type : Type();
    if (given && !given->type->isRecordType() && own.bits == type.bits &&
        (own.kind == type.kind || (is_integer(own) && is_integer(type))))
      return convert(given->value, type);
    body_.defined_if(integer(0, kBool), ir::Fault::Library,
                     text_ + " has no argument of its type in " + name_.str());
    return body_.produce({.kind = Kind::Input, .text = "system"}, type);
  }

  Body& body_;
  llvm::StringRef name_;
  Value sink_;
  std::string text_;  // Of the directive at hand.
};

class Body::Scanning : public Directives {
 public:
  Scanning(Body& body, llvm::StringRef name, llvm::StringRef text, std::span<const Argument> arguments,
           Value source)
      : Directives(text, arguments), body_(body), name_(name), source_(std::move(source)) {}

  void finish() { match(take_rest()); }

  bool HandleScanfSpecifier(const clang::analyze_scanf::ScanfSpecifier& directive, const char* start,
                            unsigned length) override {
    const Conversion& conversion = directive.getConversionSpecifier();
    // Clang stops before the closing bracket.
    if (conversion.getKind() == Conversion::ScanListArg && start[length] == ']') ++length;
    match(take_text(start, length));
    const llvm::StringRef text(start, length);
    const char letter = conversion.getKind() == Conversion::ScanListArg ? '[' : *conversion.getStart();
    const auto modifier = directive.getLengthModifier().getKind();
    const bool assigns = directive.consumesDataArgument();
    const Argument* target = assigns ? argument(directive.getArgIndex()) : nullptr;
    if (assigns && (target == nullptr || !target->type->isPointerType())) {
      body_.defined_if(integer(0, kBool), ir::Fault::Library,
                       text.str() + " has no pointer in " + name_.str());
      return refuse(start, length);
    }
    const bool has_width = directive.getFieldWidth().getHowSpecified() == format::OptionalAmount::Constant;
    const Value width = integer(has_width ? directive.getFieldWidth().getConstantAmount() : 0, kInt);
    const Value counts = integer(assigns ? 1 : 0, kInt);
    const Value pointer = target ? target->value : integer(0, body_.pointer_type());
    if (letter == '%') {
      match(" %");
    } else if (llvm::StringRef("diouxXn").contains(letter)) {
      const Value matched = call("__hone_scan_integer", {width, counts, integer(letter, kInt)});
      assign(matched, target, {Type::Kind::Signed, integer_bits(directive.getLengthModifier(), *body_.file_)},
             "__hone_scanned_integer");
    } else if (conversion.isDoubleArg() && modifier != format::LengthModifier::AsLongDouble) {
      const Value matched = call("__hone_scan_float", {width, counts});
      assign(matched, target, {Type::Kind::Float, modifier == format::LengthModifier::AsLong ? 64U : 32U},
             "__hone_scanned_float");
    } else if (llvm::StringRef("cs[").contains(letter) && modifier == format::LengthModifier::None) {
      std::vector<Value> operands{width, counts, integer(letter, kInt), pointer};
      const std::bitset<256> set =
          letter == '[' ? members(text.substr(text.find('[') + 1).drop_back()) : std::bitset<256>();
      for (unsigned word = 0; word < 4; ++word)
        operands.push_back(integer(
            llvm::APSInt::getUnsigned(((set >> (64 * word)) & std::bitset<256>(UINT64_MAX)).to_ullong()),
            {Type::Kind::Unsigned, 64}));
      call("__hone_scan_characters", std::move(operands));
    } else {
      return refuse(start, length);
    }
    return true;
  }

 private:
  static std::bitset<256> members(llvm::StringRef list) {
    const bool is_negated = list.consume_front("^");
    const llvm::ArrayRef<std::uint8_t> bytes = llvm::arrayRefFromStringRef(list);
    std::bitset<256> set;
    for (std::size_t i = 0; i < bytes.size(); ++i) {
      const bool is_range = bytes[i] == '-' && i > 0 && i + 1 < bytes.size() && bytes[i - 1] <= bytes[i + 1];
      for (unsigned each = bytes[is_range ? i - 1 : i]; each <= bytes[is_range ? i + 1 : i]; ++each)
        set.set(each);
    }
    return is_negated ? ~set : set;
  }

  Value call(const char* helper, std::vector<Value> operands) {
    operands.insert(operands.begin(), source_);
    return body_.call_library(helper, std::move(operands), name_);
  }

  void match(llvm::StringRef text) {
    for (const char each : text)
      call(llvm::isSpace(each) ? "__hone_scan_space" : "__hone_scan_literal",
           {integer(static_cast<unsigned char>(each), kInt)});
  }

  void assign(const Value& matched, const Argument* target, Type type, const char* helper) {
    if (target == nullptr) return;
    const auto own = body_.layout_.scalar(target->type->getPointeeType());
    if (own && own->bits == type.bits && is_integer(*own) && is_integer(type)) type = *own;
    if (own && *own != type && type.bits > kByte.bits)
      body_.defined_if(negation(truth(matched)), ir::Fault::Library,
                       "a pointer to another type than its directive has in " + name_.str());
    body_.when(truth(matched), [&] {
      const Value value = body_.pin(convert(call(helper, {}), type));
      body_.store(
          make(Op::Writable, body_.pointer_type(), {target->value, integer(type.bytes(), body_.size_type())}),
          value);
    });
  }

  Body& body_;
  llvm::StringRef name_;
  Value source_;
};

bool Body::is_literal(const Value& pointer) const {
  return pointer->op == Op::Address && linker_.unit.objects[pointer->number].is_literal;
}

std::size_t Body::check_printed(const clang::FunctionDecl& callee, const Call& call) {
  const auto* attribute = callee.getAttr<clang::FormatAttr>();
  const std::size_t first =
      attribute && attribute->getType()->getName() == "printf" ? attribute->getFormatIdx() : 0;
  if (first == 0 || first > call.arguments.size() || is_zero(call.arguments[first - 1].value))
    return first == 0 ? call.arguments.size() : first - 1;
  const auto* literal = dyn_cast<clang::StringLiteral>(call.arguments[first - 1].source->IgnoreParenCasts());
  if (literal == nullptr || attribute->getFirstArg() == 0) {
    unsupported("this format of " + callee.getNameAsString());
    return 0;
  }
  const llvm::StringRef text = literal->getString();
  Printing printing(*this, callee.getName(), text, std::span(call.arguments).subspan(first), nullptr);
  format::ParsePrintfString(printing, text.begin(), text.end(), file_->getLangOpts(), file_->getTargetInfo(),
                            false);
  if (printing.strange) unsupported(*printing.strange + " in a format");
  return first - 1;
}

Value Body::start_format(llvm::StringRef name, const Call& held) {
  const bool scans = name.ends_with("scanf");
  const bool is_in_memory = listed("sprintf snprintf sscanf", name);
  Value state;
  const clang::FunctionDecl& start =
      *linker_.library_function(scans ? "__hone_start_scanning" : "__hone_start_printing");
  state = scratch(start.getParamDecl(0)->getType()->getPointeeType());
  const Value room =
      name == "snprintf" ? held.arguments[1].value : integer(is_in_memory ? -1 : 0, size_type());
  call_function(start, {state, is_in_memory ? held.arguments[0].value : integer(0, pointer_type()), room},
                name);
  return state;
}

Value Body::format_model(llvm::StringRef name, const Call& call) {
  // What comes before the format: a stream, a descriptor, a buffer, or a buffer and its size.
  const auto before = llvm::StringSwitch<const char*>(name)
                          .Cases("printf", "scanf", "")
                          .Cases("fprintf", "fscanf", "sprintf", "sscanf", "p")
                          .Case("dprintf", "i")
                          .Case("snprintf", "pi")
                          .Default(nullptr);
  const std::size_t first = before ? std::strlen(before) : 0;
  if (before == nullptr || call.arguments.size() <= first) return nullptr;
  Call held = call;
  held.arguments.resize(first);
  const auto* literal = dyn_cast<clang::StringLiteral>(call.arguments[first].source->IgnoreParenCasts());
  if (!takes(held, before) || literal == nullptr || literal->getCharByteWidth() != 1) return nullptr;
  held = call;
  for (Argument& argument : held.arguments) argument.value = pin(argument.value);
  const llvm::StringRef text = literal->getString().split('\0').first;
  const auto rest = std::span<const Argument>(held.arguments).subspan(first + 1);
  const bool scans = name.ends_with("scanf");
  const bool is_in_memory = listed("sprintf snprintf sscanf", name);
  if (name.starts_with("f")) call_library("__hone_use_stream", {held.arguments[0].value}, name);
  Value state;
  if (scans || is_in_memory || call.used || linker_.reads_errno) {
    state = start_format(name, held);
  }
  std::optional<std::string> strange;
  if (scans) {
    Scanning scanning(*this, name, text, rest, state);
    format::ParseScanfString(scanning, text.begin(), text.end(), file_->getLangOpts(),
                             file_->getTargetInfo());
    if (strange = scanning.strange; !strange) scanning.finish();
  } else {
    Printing printing(*this, name, text, rest, state);
    format::ParsePrintfString(printing, text.begin(), text.end(), file_->getLangOpts(),
                              file_->getTargetInfo(), false);
    if (strange = printing.strange; !strange) printing.finish();
  }
  if (strange) return unsupported(*strange + " in a format");
  if (!state) return nothing();
  return call_library(scans          ? "__hone_end_scanning"
                      : is_in_memory ? "__hone_end_printing"
                                     : "__hone_end_output",
                      {state}, name);
}

}  // namespace hone::c::front
