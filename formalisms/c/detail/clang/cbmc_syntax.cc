#include "hone/formalisms/c/detail/clang/cbmc_syntax.h"

#include <clang/Frontend/CompilerInstance.h>
#include <clang/Lex/Preprocessor.h>
#include <clang/Parse/Parser.h>
#include <clang/Sema/Sema.h>

#include "hone/formalisms/c/detail/clang/linker.h"

namespace hone::c::front {
namespace {

namespace tok = clang::tok;
using clang::Token;
using Tokens = std::vector<Token>;
using TokenSpan = llvm::ArrayRef<Token>;

constexpr llvm::StringRef kClauses =
    "__CPROVER_requires __CPROVER_ensures __CPROVER_assigns __CPROVER_frees __CPROVER_loop_invariant "
    "__CPROVER_decreases";
constexpr llvm::StringRef kQuantifiers = "__CPROVER_forall __CPROVER_exists";

llvm::StringRef name_of(const Token& token) {
  return token.is(tok::identifier) ? token.getIdentifierInfo()->getName() : "";
}
bool is_among(llvm::StringRef names, const Token& token) {
  return name_of(token).starts_with("__CPROVER_") && listed(names, name_of(token));
}
bool opens(const Token& token) { return token.isOneOf(tok::l_paren, tok::l_square, tok::l_brace); }
bool closes(const Token& token) { return token.isOneOf(tok::r_paren, tok::r_square, tok::r_brace); }

bool is_implication(const Token& first, const Token& second) {
  return first.is(tok::equalequal) && second.is(tok::greater) && !second.hasLeadingSpace();
}

/// What binds less tightly than an implication.
bool ends_implication(const Token& token) {
  return token.isOneOf(tok::comma, tok::semi, tok::question, tok::colon, tok::kw_return, tok::equal,
                       tok::plusequal, tok::minusequal, tok::starequal, tok::slashequal, tok::percentequal,
                       tok::ampequal, tok::pipeequal, tok::caretequal, tok::lesslessequal,
                       tok::greatergreaterequal);
}

/// The place of the bracket that closes the one at `open`, or the size.
std::size_t closing(TokenSpan tokens, std::size_t open) {
  for (std::size_t depth = 0; open < tokens.size(); ++open) {
    depth += opens(tokens[open]) ? 1 : 0;
    if (closes(tokens[open]) && --depth == 0) break;
  }
  return open;
}

/// Up to the first separator outside brackets and `?:`, which it takes too.
TokenSpan take_until(TokenSpan& tokens, tok::TokenKind separator) {
  std::size_t end = 0;
  for (int questions = 0; end < tokens.size() && (tokens[end].isNot(separator) || questions > 0); ++end) {
    questions +=
        (tokens[end].is(tok::question) ? 1 : 0) - (tokens[end].is(tok::colon) && questions > 0 ? 1 : 0);
    if (opens(tokens[end])) end = std::min(closing(tokens, end), tokens.size() - 1);
  }
  const TokenSpan taken = tokens.take_front(end);
  tokens = tokens.drop_front(std::min(end + 1, tokens.size()));
  return taken;
}

/// Copies the prototypes of these functions to before their first uses.
Tokens with_early_prototypes(TokenSpan in, const std::set<std::string>& names) {
  if (names.empty()) return in.vec();
  std::vector<Tokens> declarations(1);
  llvm::StringMap<std::size_t> first_uses;
  llvm::StringRef declared;
  int depth = 0;
  for (const Token& token : in) {
    declarations.back().push_back(token);
    const bool is_late = names.contains(name_of(token).str());
    if (is_late) first_uses.try_emplace(name_of(token), declarations.size() - 1);
    if (depth == 0 && is_late) declared = name_of(token);
    depth += (opens(token) ? 1 : 0) - (closes(token) ? 1 : 0);
    if (depth != 0 || !token.isOneOf(tok::semi, tok::r_brace)) continue;
    const std::size_t first = first_uses.lookup(declared);
    if (token.is(tok::semi) && !declared.empty() && first + 1 < declarations.size())
      declarations[first].insert(declarations[first].begin(), declarations.back().begin(),
                                 declarations.back().end());
    declared = "";
    declarations.emplace_back();
  }
  Tokens out;
  for (const Tokens& declaration : declarations) llvm::append_range(out, declaration);
  return out;
}

/// How many tokens make the operand that they start with, which is a struct.
template <class Iterator>
std::ptrdiff_t length_of_operand(const Iterator& first, const Iterator& last, bool (*starts)(const Token&),
                                 bool (*ends)(const Token&)) {
  Iterator next = first;
  for (int depth = 0; next != last; ++next) {
    depth += (starts(*next) ? 1 : 0) - (ends(*next) ? 1 : 0);
    if (depth < 0 ||
        (depth == 0 && !ends(*next) && !next->isOneOf(tok::identifier, tok::period, tok::arrow, tok::star)))
      break;
  }
  return next - first;
}

class Rewriter {
 public:
  Rewriter(clang::Preprocessor& preprocessor, const Proof& proof)
      : preprocessor_(preprocessor), proof_(proof) {}

  Tokens with_plain_comparisons(TokenSpan in, const Repairs::Places& places) {
    Tokens out;
    for (std::size_t i = 0; i < in.size(); ++i) {
      at_ = in[i].getLocation();
      if (!in[i].isOneOf(tok::equalequal, tok::exclaimequal) || !places.contains(at_.getRawEncoding())) {
        out.push_back(in[i]);
        continue;
      }
      const Tokens call = spell(in[i].is(tok::equalequal) ? "__CPROVER_equal (" : "! __CPROVER_equal (");
      out.insert(out.end() - length_of_operand(out.rbegin(), out.rend(), closes, opens), call.begin(),
                 call.end());
      const TokenSpan right = in.slice(i + 1, length_of_operand(in.begin() + i + 1, in.end(), opens, closes));
      put(out, ",", right, ")");
      i += right.size();
    }
    return out;
  }

  Tokens with_plain_expressions(TokenSpan in) {
    struct Bracket {
      std::size_t operand;  // Where the left side of an implication would start.
      llvm::StringRef closer;
    };
    Tokens out;
    std::vector<Bracket> open{{0, ""}};
    for (std::size_t i = 0; i < in.size(); ++i) {
      const Token& token = in[i];
      const Token& next = in[std::min(i + 1, in.size() - 1)];
      at_ = token.getLocation();
      if (is_implication(token, next)) {
        const Tokens negation = spell("! (");
        out.insert(out.begin() + static_cast<std::ptrdiff_t>(open.back().operand), negation.begin(),
                   negation.end());
        put(out, ") ||");
        open.back().operand = out.size();
        ++i;
      } else if ((is_among(kQuantifiers, token) && next.is(tok::l_brace)) ||
                 (is_among("__CPROVER_old __CPROVER_loop_entry", token) && next.is(tok::l_paren))) {
        put(out, next.is(tok::l_brace) ? name_of(token).str() + " ( ( {"
                                       : "( " + name_of(token).str() + " ( ) , (");
        open.push_back({out.size(), next.is(tok::l_brace) ? "; } ) )" : ") )"});
        ++i;
      } else if (closes(token) && open.size() > 1) {
        open.back().closer.empty() ? out.push_back(token) : put(out, open.back().closer);
        open.pop_back();
      } else {
        out.push_back(token);
        if (opens(token)) open.push_back({out.size(), ""});
        if (ends_implication(token)) open.back().operand = out.size();
      }
    }
    return out;
  }

  Tokens with_plain_contracts(TokenSpan in) {
    Tokens out;
    Tokens functions;  // They follow the declaration at hand.
    std::size_t declaration = 0;
    int depth = 0;
    for (std::size_t i = 0; i < in.size(); ++i) {
      at_ = in[i].getLocation();
      if (const Tokens clauses = take_clauses(in, i); !clauses.empty()) {
        if (depth == 0) add_functions(TokenSpan(out).drop_front(declaration), clauses, functions);
        if (depth > 0 && proof_.applies_loop_contracts) {
          put(out, "if ( ( {");
          llvm::append_range(out, clauses);
          put(out, "__CPROVER_loop_contract ( ) ; } ) ) ; else");
        }
      }
      out.push_back(in[i]);
      depth += (opens(in[i]) ? 1 : 0) - (closes(in[i]) ? 1 : 0);
      if (depth != 0 || !(in[i].isOneOf(tok::semi, tok::r_brace) || in[i].isAnnotation())) continue;
      llvm::append_range(out, std::exchange(functions, {}));
      declaration = out.size();
    }
    return out;
  }

 private:
  /// Words and punctuators between spaces, as if they stood at the token at hand.
  Tokens spell(llvm::StringRef text) const {
    Tokens tokens;
    for (const llvm::StringRef word : llvm::split(text, ' ')) {
      Token& token = tokens.emplace_back();
      token.startToken();
      token.setLocation(at_);
      for (int kind = 0; kind < tok::NUM_TOKENS; ++kind) {
        const char* spelling = tok::getPunctuatorSpelling(static_cast<tok::TokenKind>(kind));
        if (spelling != nullptr && word == spelling) token.setKind(static_cast<tok::TokenKind>(kind));
      }
      if (token.isNot(tok::unknown)) continue;
      token.setIdentifierInfo(preprocessor_.getIdentifierInfo(word));
      token.setKind(token.getIdentifierInfo()->getTokenID());
    }
    return tokens;
  }

  void put(Tokens& out, llvm::StringRef text) const { llvm::append_range(out, spell(text)); }

  void put(Tokens& out, llvm::StringRef before, TokenSpan middle, llvm::StringRef after) const {
    put(out, before);
    llvm::append_range(out, middle);
    put(out, after);
  }

  /// As statements. It moves `next` past them.
  Tokens take_clauses(TokenSpan in, std::size_t& next) {
    Tokens statements;
    while (is_among(kClauses, in[next]) && in[next + 1].is(tok::l_paren) &&
           closing(in, next + 1) < in.size()) {
      const std::size_t end = closing(in, next + 1);
      const std::string clause = name_of(in[next]).str();
      at_ = in[next].getLocation();
      const TokenSpan inside = in.slice(next + 2, end - next - 2);
      if (listed("__CPROVER_assigns __CPROVER_frees", clause)) {
        add_targets(clause, inside, statements);
      } else {
        put(statements, clause + " (", inside, ") ;");
      }
      next = end + 1;
    }
    return statements;
  }

  /// Groups stand between semicolons, and each may start with a condition and a colon.
  void add_targets(const std::string& clause, TokenSpan groups, Tokens& out) {
    put(out, clause + " ( ) ;");
    while (!groups.empty()) {
      TokenSpan targets = take_until(groups, tok::semi);
      TokenSpan after_colon = targets;
      if (const TokenSpan condition = take_until(after_colon, tok::colon); !after_colon.empty()) {
        put(out, "if (", condition, ")");
        targets = after_colon;
      }
      put(out, "{");
      while (!targets.empty()) {
        TokenSpan target = take_until(targets, tok::comma);
        if (!target.empty() && is_among("__CPROVER_typed_target", target[0])) target = target.drop_front();
        if (!target.empty() && is_among("__CPROVER_object_*", target[0])) {
          put(out, "{", target, "; }");
        } else {
          put(out, clause == "__CPROVER_frees" ? clause + " ( (" : clause + " ( & (", target, ") ) ;");
        }
      }
      put(out, "}");
    }
  }

  /// `head` is the declaration up to its clauses.
  void add_functions(TokenSpan head, TokenSpan clauses, Tokens& out) {
    Tokens plain;
    std::size_t parameters = 0;
    for (std::size_t i = 0; i < head.size(); ++i) {
      if (head[i].isOneOf(tok::kw___attribute, tok::kw_asm)) {
        i = closing(head, i + 1);
      } else if (head[i].is(tok::l_paren)) {
        parameters = plain.size();
        const std::size_t start = std::exchange(i, closing(head, i));
        llvm::append_range(plain, head.take_front(i + 1).drop_front(start));
      } else if (!head[i].isOneOf(tok::kw_static, tok::kw_extern, tok::kw_inline, tok::kw__Noreturn,
                                  tok::kw___extension__)) {
        plain.push_back(head[i]);
      }
    }
    if (parameters == 0) return;
    const std::string name = name_of(plain[parameters - 1]).str();
    if (!proof_.enforced.contains(name) && !proof_.replaced.contains(name)) return;
    const TokenSpan result = TokenSpan(plain).take_front(parameters - 1);
    at_ = plain[parameters - 1].getLocation();
    for (const llvm::StringRef prefix : {kEnforcer, kReplacer}) {
      put(out, "static", result, prefix.str() + name);
      llvm::append_range(out, TokenSpan(plain).drop_front(parameters));
      put(out, "{");
      if (result.size() != 1 || result[0].isNot(tok::kw_void))
        put(out, ";", result, "__CPROVER_return_value ;");
      put(out, name + " ;", clauses, "}");
    }
  }

  clang::Preprocessor& preprocessor_;
  const Proof& proof_;
  clang::SourceLocation at_;
};

}  // namespace

std::string cbmc_preface(const Proof& proof) {
  return std::string(proof.is_for_cbmc ? "#define __CPROVER__ 1\n" : "") +
         "typedef __SIZE_TYPE__ __CPROVER_size_t; typedef __PTRDIFF_TYPE__ __CPROVER_ssize_t; typedef _Bool "
         "__CPROVER_bool;\n"
         "__CPROVER_size_t __CPROVER_POINTER_OBJECT(const void *), __CPROVER_OBJECT_SIZE(const void *);\n"
         "__CPROVER_size_t __CPROVER_POINTER_OFFSET(const void *);\n"
         "void *__CPROVER_allocate(__CPROVER_size_t, __CPROVER_bool);\n"
         "#define __CPROVER_max_malloc_size ((__CPROVER_size_t)1 << (8 * sizeof(void *) - " +
         std::to_string(proof.object_bits.value_or(Proof::kUsualObjectBits) + 1) + "))\n";
}

bool is_cbmc_syntax(const Token& previous, const Token& token) {
  return is_implication(previous, token) || is_among(kClauses, token) || is_among(kQuantifiers, token);
}

void ParseAction::ExecuteAction() {
  constexpr std::size_t most_tokens = 20'000'000;
  if (!rewriting) {
    on_parse();
    SyntaxOnlyAction::ExecuteAction();
    return;
  }
  clang::CompilerInstance& compiler = getCompilerInstance();
  clang::Preprocessor& preprocessor = compiler.getPreprocessor();
  compiler.createSema(getTranslationUnitKind(), nullptr);
  // It comes first, since it brings the handlers of pragmas.
  clang::Parser parser(preprocessor, compiler.getSema(), false);
  preprocessor.EnterMainSourceFile();
  Tokens tokens;
  while (tokens.empty() || tokens.back().isNot(tok::eof)) {
    preprocessor.Lex(tokens.emplace_back());
    if (tokens.size() > most_tokens)
      throw Failure{Failure::Kind::Unsupported, "a file in CBMC's dialect with over 20 million tokens"};
  }
  Rewriter rewriter(preprocessor, *rewriting->proof);
  const Repairs& repairs = rewriting->repairs;
  for (Token& token : tokens) {
    const clang::SourceLocation::UIntTy place = token.getLocation().getRawEncoding();
    if (token.is(tok::identifier) && repairs.overruled.contains(place))
      token.setIdentifierInfo(preprocessor.getIdentifierInfo(ir::kGhost + std::to_string(place)));
  }
  tokens = rewriter.with_plain_comparisons(with_early_prototypes(tokens, repairs.declared_late),
                                           repairs.struct_comparisons);
  tokens = rewriter.with_plain_contracts(rewriter.with_plain_expressions(tokens));
  auto stream =
      std::make_unique<Token[]>(tokens.size());  // NOLINT(modernize-avoid-c-arrays): Clang takes that.
  std::ranges::copy(tokens, stream.get());
  preprocessor.EnterTokenStream(std::move(stream), tokens.size(), true, false);
  on_parse();
  parser.Initialize();
  clang::Parser::DeclGroupPtrTy declarations;
  auto imports = clang::Sema::ModuleImportState::NotACXX20Module;
  for (bool has_ended = parser.ParseFirstTopLevelDecl(declarations, imports); !has_ended;)
    has_ended = parser.ParseTopLevelDecl(declarations, imports);
}

}  // namespace hone::c::front
