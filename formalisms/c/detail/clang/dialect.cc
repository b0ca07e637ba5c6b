#include "hone/formalisms/c/detail/clang/dialect.h"

#include <clang/Lex/Lexer.h>
#include <llvm/ADT/StringExtras.h>

#include "hone/formalisms/c/detail/clang/linker.h"

namespace hone::c::front {
namespace {

/// Clang's tree shows what these do, or the translation looks for them.
constexpr llvm::StringRef kModelledAttributes =
    "aligned packed mode ms_struct transparent_union vector_size ext_vector_type cleanup constructor "
    "destructor weak "
    "weakref alias gnu_inline noreturn _Noreturn nonnull returns_nonnull pure const section annotate gnu "
    "clang";
/// They speak to the optimiser, the linker or those who read warnings.
constexpr llvm::StringRef kHarmlessAttributes =
    "access alloc_align alloc_size always_inline artificial assume_aligned availability cdecl cold common "
    "counted_by deprecated "
    "designated_init error externally_visible fallthrough fastcall fd_arg* flatten format format_arg hot "
    "leaf long_call malloc "
    "may_alias maybe_unused min_vector_width ms_abi no_icf no_instrument_function no_reorder no_sanitize* "
    "no_split_stack "
    "no_stack_protector noclone nocommon nodebug nodiscard noinline noipa nonstring noplt nothrow "
    "null_terminated_string_arg "
    "regparm retain returns_twice sentinel short_call stdcall sysv_abi target tls_model "
    "unavailable unused "
    "used visibility warn_unused warn_unused_result warning";
/// Those whose contents are loaded like any other, and that nothing runs.
constexpr llvm::StringRef kHarmlessSections =
    ".text* .data* .rodata* .bss* .sdata* .ramfunc .init.text .exit.text .init.data .exit.data .init.rodata "
    ".modinfo .comment .note*";
constexpr llvm::StringRef kKnownPragmas =
    "once pack weak push_macro pop_macro message warning region endregion mark merger function intrinsic "
    "alloc_text unroll nounroll GCC:diagnostic "
    "GCC:system_header GCC:poison GCC:warning GCC:error GCC:visibility GCC:unroll GCC:ivdep GCC:push_options "
    "GCC:pop_options "
    "clang:diagnostic clang:system_header clang:loop clang:deprecated";

}  // namespace

class Dialect::Callbacks : public clang::PPCallbacks {
 public:
  explicit Callbacks(Dialect& dialect) : dialect_(dialect) {}

  void PragmaDirective(clang::SourceLocation location, clang::PragmaIntroducerKind /*introducer*/) override {
    auto* lexer = static_cast<clang::Lexer*>(dialect_.preprocessor_->getCurrentLexer());
    llvm::StringRef rest = lexer == nullptr
                               ? ""
                               : llvm::StringRef(lexer->getBufferLocation(),
                                                 lexer->getBuffer().end() - lexer->getBufferLocation());
    const auto take_word = [&] {
      rest = rest.ltrim(" \t");
      const llvm::StringRef word =
          rest.take_while([](char each) { return llvm::isAlnum(each) || each == '_'; });
      rest = rest.drop_front(word.size());
      return word.str();
    };
    const std::string first = take_word();
    if (first == "CPROVER" &&
        dialect_.pragmas.add(location, rest.take_until([](char each) { return each == '\n'; })))
      return;
    const std::string second = take_word();
    const bool is_empty = first.empty() && (rest.empty() || rest[0] == '\n' || rest[0] == '\r');
    const bool keeps_precision = first == "STDC" && second == "FP_CONTRACT" && take_word() == "OFF";
    if (!is_empty && !keeps_precision && !listed(kKnownPragmas, first) &&
        !listed(kKnownPragmas, first + ":" + second))
      dialect_.refuse(location, "#pragma " + first + (second.empty() ? "" : " " + second));
  }

  void MacroExpands(const clang::Token& name, const clang::MacroDefinition& /*macro*/,
                    clang::SourceRange /*range*/, const clang::MacroArgs* /*arguments*/) override {
    if (name.getIdentifierInfo()->getName() == "assert" &&
        !dialect_.preprocessor_->getSourceManager().isInSystemHeader(name.getLocation())) {
      dialect_.uses_assert = true;
      dialect_.drops_assert = dialect_.drops_assert || dialect_.preprocessor_->isMacroDefined("NDEBUG");
    }
  }

 private:
  Dialect& dialect_;
};

void Dialect::watch(clang::Preprocessor& preprocessor) {
  preprocessor_ = &preprocessor;
  preprocessor.addPPCallbacks(std::make_unique<Callbacks>(*this));
}

void Dialect::refuse(clang::SourceLocation location, const std::string& what) {
  if (!first_unknown)
    first_unknown = failure_at(Failure::Kind::Unsupported, preprocessor_->getSourceManager(), location, what);
}

void Dialect::see_in_attributes(const clang::Token& token) {
  if (token.isOneOf(clang::tok::l_paren, clang::tok::l_square)) {
    ++*depth_;
  } else if (token.isOneOf(clang::tok::r_paren, clang::tok::r_square)) {
    depth_ = *depth_ > 1 ? std::optional(*depth_ - 1) : std::nullopt;
  } else if (token.is(clang::tok::string_literal) && in_section_) {
    const std::string name = llvm::StringRef(preprocessor_->getSpelling(token)).trim('"').str();
    if (!listed(kHarmlessSections, name)) refuse(token.getLocation(), "the section " + name);
    in_section_ = false;
  } else if (*depth_ == 2 && !token.isAnnotation() && token.getIdentifierInfo() != nullptr) {
    llvm::StringRef name = token.getIdentifierInfo()->getName();
    if (name.consume_front("__")) name.consume_back("__");
    in_section_ = name == "section";
    if (!listed(kModelledAttributes, name) && !listed(kHarmlessAttributes, name))
      refuse(token.getLocation(), "the attribute " + name.str());
  }
}

void Dialect::see(const clang::Token& token) {
  if (depth_) {
    see_in_attributes(token);
  } else if (token.is(clang::tok::kw___attribute)) {
    depth_ = 0;
  } else if (token.is(clang::tok::l_square) && previous_ == clang::tok::l_square) {
    depth_ = 2;
  } else if (token.is(clang::tok::kw___declspec)) {
    depth_ = 1;
  }
  previous_ = token.getKind();
}

}  // namespace hone::c::front
