#include "hone/formalisms/c/detail/clang/limits.h"

#include <clang/Lex/Preprocessor.h>
#include <clang/Sema/Scope.h>
#include <clang/Sema/Sema.h>

#include "hone/formalisms/c/detail/clang/linker.h"

namespace hone::c::front {
namespace {

namespace tok = clang::tok;

constexpr unsigned kMaxOperatorsInARow = 50'000;
/// Each `if` opens two. Clang looks each name up through all of them.
constexpr unsigned kMaxScopes = 21'000;
/// Clang keeps a slot for each element up to the last designated one.
constexpr std::uint64_t kMaxDesignator = 1U << 24U;
constexpr unsigned kMaxRecordDepth = 256;
constexpr std::uint64_t kMaxMembers = 1'000'000;

class RecordSizes {
 public:
  bool fits(const clang::RecordDecl& record, unsigned depth = 1) {
    if (depth > kMaxRecordDepth) return false;
    if (sizes_.contains(&record)) return true;
    Size size;
    for (const clang::FieldDecl* field : record.fields()) {
      ++size.members;
      const clang::RecordDecl* inner = field->getType()->getBaseElementTypeUnsafe()->getAsRecordDecl();
      if (inner == nullptr) continue;
      if (!fits(*inner, depth + 1)) return false;
      size.members += sizes_[inner].members;
      size.depth = std::max(size.depth, sizes_[inner].depth + 1);
    }
    sizes_[&record] = size;
    return size.members <= kMaxMembers && size.depth <= kMaxRecordDepth;
  }

 private:
  struct Size {
    std::uint64_t members = 0;
    unsigned depth = 1;
  };

  llvm::DenseMap<const clang::RecordDecl*, Size> sizes_;
};

}  // namespace

TokenLimits::TokenLimits(clang::CompilerInstance& compiler)
    : compiler_(compiler), stack_base_(static_cast<const char*>(__builtin_frame_address(0))) {}

bool TokenLimits::is_far_designator(const clang::Token& token) const {
  if (!at_designator_ || token.isNot(tok::numeric_constant)) return false;
  const std::string spelling = compiler_.getPreprocessor().getSpelling(token);
  std::uint64_t index = 0;
  return !llvm::StringRef(spelling).consumeInteger(0, index) && index > kMaxDesignator;
}

const char* TokenLimits::broken_by(const clang::Token& token) {
  if (is_far_designator(token)) return "a designator past element 16777216";
  at_designator_ = in_initialiser_ &&
                   (token.is(tok::ellipsis) ||
                    (token.is(tok::l_square) && (previous_ == tok::l_brace || previous_ == tok::comma)));
  if (token.isOneOf(tok::semi, tok::l_brace)) in_a_row_ = 0;
  if (tok::getPunctuatorSpelling(token.getKind()) != nullptr && token.isNot(tok::comma)) ++in_a_row_;
  // A list of initialisers is flat, however long.
  if (token.is(tok::l_brace)) in_initialiser_ = previous_ == tok::equal || in_initialiser_;
  if (token.is(tok::semi)) in_initialiser_ = false;
  if (token.is(tok::comma)) in_a_row_ = in_initialiser_ ? 0 : in_a_row_ + 1;
  previous_ = token.getKind();

  const std::size_t stack = std::abs(stack_base_ - static_cast<const char*>(__builtin_frame_address(0)));
  const clang::Scope* scope = compiler_.hasSema() ? compiler_.getSema().getCurScope() : nullptr;
  const bool is_too_deep = stack > kStackBytes || in_a_row_ > kMaxOperatorsInARow ||
                           (scope != nullptr && scope->getDepth() > kMaxScopes);
  return is_too_deep ? "code nested too deep to parse" : nullptr;
}

std::optional<Failure> oversized_record(const clang::ASTContext& tree) {
  RecordSizes sizes;
  for (const clang::Type* type : tree.getTypes()) {
    const auto* record = llvm::dyn_cast<clang::RecordType>(type);
    if (record != nullptr && !sizes.fits(*record->getDecl())) {
      return failure_at(Failure::Kind::Unsupported, tree.getSourceManager(), record->getDecl()->getLocation(),
                        "a struct that nests over 256 deep, or has over a million members in all");
    }
  }
  return std::nullopt;
}

}  // namespace hone::c::front
