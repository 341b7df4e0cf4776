#include "analysis/frontend/dialect/dialect.h"

#include <array>

#include <clang/Basic/SourceManager.h>

#include "analysis/frontend/dialect/brace_repair.h"
#include "analysis/frontend/dialect/pragmas.h"
#include "analysis/frontend/dialect/shared_storage.h"

namespace cudals {

using namespace clang;

namespace {

using Tokens = ArrayRef<Token>;

bool is(Tokens tokens, std::size_t index, tok::TokenKind kind) {
  return index < tokens.size() && tokens[index].is(kind);
}

int nesting(const Token& token) {
  if (token.isOneOf(tok::l_paren, tok::l_square, tok::l_brace)) return 1;
  return token.isOneOf(tok::r_paren, tok::r_square, tok::r_brace) ? -1 : 0;
}

/// The index after the bracket that closes the one at `open`, or 0.
std::size_t afterGroup(Tokens tokens, std::size_t open) {
  int depth = 0;
  for (std::size_t i = open; i < tokens.size(); ++i) {
    depth += nesting(tokens[i]);
    if (depth <= 0) return i + 1;
  }
  return 0;
}

unsigned closingAngles(const Token& token) {
  if (token.is(tok::greater)) return 1;
  return token.is(tok::greatergreater) ? 2 : 0;
}

std::size_t afterTemplateParameters(Tokens tokens, std::size_t open) {
  int depth = 0;
  for (std::size_t i = open; i < tokens.size() && tokens[i].isNot(tok::semi); ++i) {
    depth += static_cast<int>(tokens[i].is(tok::less)) - static_cast<int>(closingAngles(tokens[i]));
    if (depth <= 0) return i + 1;
  }
  return 0;
}

/// The length of `<<<` at the start, however it is spaced, or 0.
std::size_t launchOpening(Tokens tokens) { return is(tokens, 0, tok::lessless) && is(tokens, 1, tok::less) ? 2 : 0; }

bool isTypeTransformation(const Token& token) {
  switch (token.getKind()) {
#define TRANSFORM_TYPE_TRAIT_DEF(_, name) case tok::kw___##name:
#include <clang/Basic/TransformTypeTraits.def>
    return token.getIdentifierInfo()->getTokenID() != tok::identifier;
    default:
      return false;
  }
}

/// OpenCL is read in its newest version, but code for 1.2 may use as names what has since become keywords.
void freeNewerKeywords(Tokens tokens) {
  for (; tokens.size() > 1; tokens = tokens.drop_front()) {
    const bool isName = tokens[0].isOneOf(tok::kw_pipe, tok::kw___generic) &&
                        tokens[1].isOneOf(tok::equal, tok::semi, tok::comma, tok::r_paren, tok::l_square, tok::l_paren);
    // The parser takes each word's kind from here again.
    if (isName && tokens[0].getIdentifierInfo()->getTokenID() != tok::identifier)
      tokens[0].getIdentifierInfo()->revertTokenIDToIdentifier();
  }
}

}  // namespace

Dialect::Dialect(Preprocessor& preprocessor, const Job& job)
    : preprocessor_(preprocessor),
      isDevicePass_(job.pass.isDevice()),
      isCuda_(job.settings.isCuda),
      annotate_(preprocessor.getIdentifierInfo("annotate")),
      noinline_(preprocessor.getIdentifierInfo("__noinline__")),
      uncheckedMarker_(preprocessor.getIdentifierInfo("__cudals_unchecked")) {
  for (const StringRef name : {"host", "device", "global", "shared", "constant", "managed", "grid_constant",
                               "launch_bounds", "maxnreg", "cluster_dims"}) {
    specifiers_.insert(preprocessor.getIdentifierInfo(name));
  }
  addNvccPragmas(preprocessor, *uncheckedMarker_);
}

std::vector<Token> Dialect::preprocess() {
  std::vector<Token> tokens;
  Token token;
  for (preprocessor_.Lex(token); token.isNot(tok::eof); preprocessor_.Lex(token)) {
    // libstdc++ has classes such as __make_unsigned. From there on, __has_builtin must not offer Clang's.
    if (isTypeTransformation(token) && !tokens.empty() && tokens.back().is(tok::kw_struct)) {
      token.getIdentifierInfo()->revertTokenIDToIdentifier();
      token.setKind(tok::identifier);
    }
    tokens.push_back(token);
  }
  return tokens;
}

std::vector<Token> Dialect::translate(std::vector<Token> tokens) {
  if (preprocessor_.getLangOpts().OpenCL) freeNewerKeywords(tokens);
  if (!isCuda_) return tokens;
  if (preprocessor_.getLangOpts().DeclSpecKeyword) tokens = withoutDeclspecs(tokens);
  repairBraces(tokens, preprocessor_);
  nextFunctionIsUnchecked_ = false;
  spaceSpecifiers_.clear();
  out_.reserve(tokens.size() + tokens.size() / 4);
  rewrite(tokens);
  return std::exchange(out_, {});
}

// For MSVC the toolkit spells __declspec(__device__), which becomes __attribute__((device)).
std::vector<Token> Dialect::withoutDeclspecs(Tokens in) {
  for (std::size_t i = 0; i < in.size(); ++i) {
    const bool names = in[i].is(tok::kw___declspec) && is(in, i + 1, tok::l_paren) && is(in, i + 2, tok::identifier);
    IdentifierInfo* name =
        names ? preprocessor_.getIdentifierInfo(in[i + 2].getIdentifierInfo()->getName().trim('_')) : nullptr;
    const std::size_t end = specifiers_.contains(name) ? afterGroup(in, i + 1) : 0;
    if (end == 0) {
      out_.push_back(in[i]);
      continue;
    }
    for (const tok::TokenKind kind : {tok::kw___attribute, tok::l_paren, tok::l_paren}) emit(kind, in[i].getLocation());
    out_.emplace_back(in[i + 2]).setIdentifierInfo(name);
    llvm::append_range(out_, in.slice(i + 3, end - i - 3));
    i = end - 1;
    emit(tok::r_paren, in[i].getLocation());
  }
  return std::exchange(out_, {});
}

void Dialect::rewrite(Tokens in) {
  while (!in.empty()) {
    const std::size_t taken = rewriteAt(in);
    if (taken == 0) out_.push_back(in.front());
    in = in.drop_front(std::max<std::size_t>(taken, 1));
  }
}

std::size_t Dialect::rewriteAt(Tokens in) {
  const bool followsOperator = !out_.empty() && out_.back().is(tok::kw_operator);
  switch (in.front().getKind()) {
    case tok::kw___attribute:
      return rewriteAttribute(in);
    case tok::r_square:
      return out_.size() >= 2 && out_[out_.size() - 2].is(tok::kw_operator) ? 0 : rewriteLambdaSpecifiers(in);
    case tok::lessless:
      return followsOperator ? 0 : rewriteLaunch(in);
    case tok::kw_asm:
      return rewriteAsm(in);
    case tok::hash:
      return dropExpandedPragma(in);
    case tok::annot_pragma_loop_hint:
      // nvcc only warns of a hint that no loop follows, and its host pass does not read hints at all.
      return isDevicePass_ && in.size() > 1 && in[1].isOneOf(tok::kw_for, tok::kw_while, tok::kw_do) ? 0 : 1;
    case tok::kw_restrict:
      // nvcc passes over it where a template's parameter turns out to be no pointer.
      return !out_.empty() && out_.back().is(tok::identifier) ? 1 : 0;
    case tok::kw_class:
    case tok::kw_struct:
      // In `= class T::Name`, nvcc lets the name be an alias. For Clang that would silently rule the template out.
      if (out_.empty() || out_.back().isNot(tok::equal) || !is(in, 2, tok::coloncolon)) return 0;
      emit(tok::kw_typename, in.front().getLocation());
      return 1;
    case tok::kw_extern:
      // nvcc lets `static` win over a language linkage.
      return is(in, 1, tok::string_literal) && is(in, 2, tok::kw_static) ? 2 : 0;
    case tok::semi:
      nextFunctionIsUnchecked_ = false;
      return 0;
    case tok::identifier:
      return rewriteName(in);
    default:
      return 0;
  }
}

std::size_t Dialect::rewriteName(Tokens in) {
  const Token& name = in.front();
  const IdentifierInfo* identifier = name.getIdentifierInfo();
  const bool precedesType = identifier == uncheckedMarker_ && in.size() > 1 &&
                            (in[1].isOneOf(tok::identifier, tok::kw_static, tok::kw_inline) ||
                             in[1].isSimpleTypeSpecifier(preprocessor_.getLangOpts()));
  if (precedesType) {
    // A host function may have no specifier for the mark to join.
    for (const tok::TokenKind kind : {tok::kw___attribute, tok::l_paren, tok::l_paren}) emit(kind, name.getLocation());
    emitAnnotation("unchecked", name.getLocation());
    for (const tok::TokenKind kind : {tok::r_paren, tok::r_paren}) emit(kind, name.getLocation());
    return 1;
  }
  nextFunctionIsUnchecked_ |= identifier == uncheckedMarker_;
  if (identifier == uncheckedMarker_ ||
      (identifier == noinline_ && (out_.empty() || out_.back().isNot(tok::coloncolon))))
    return 1;
  // <mma.h> is written in terms of some hundred built-ins, as in __hmma_m16n16k16_ld_a.
  StringRef text = identifier->getName();
  if (!text.consume_front("__") || !text.ltrim("hibd").starts_with("mma_") ||
      !preprocessor_.getSourceManager().isInSystemHeader(name.getLocation())) {
    return 0;
  }
  out_.emplace_back(name).setIdentifierInfo(preprocessor_.getIdentifierInfo("__cudals_matrix_builtin"));
  return 1;
}

void Dialect::emit(tok::TokenKind kind, SourceLocation location) {
  Token& token = out_.emplace_back();
  token.startToken();
  token.setKind(kind);
  token.setLocation(location);
  token.setLength(1);
  if (const char* keyword = tok::getKeywordSpelling(kind)) {
    token.setIdentifierInfo(preprocessor_.getIdentifierInfo(keyword));
  }
}

void Dialect::emitAnnotation(StringRef name, SourceLocation location, Tokens arguments) {
  const auto [literal, isNew] = literals_.try_emplace(name);
  if (isNew) {
    literal->second.startToken();
    literal->second.setKind(tok::string_literal);
    preprocessor_.CreateString(("\"" + name + "\"").str(), literal->second);
  }
  emit(tok::identifier, location);
  out_.back().setIdentifierInfo(annotate_);
  emit(tok::l_paren, location);
  out_.push_back(literal->second);
  if (!arguments.empty()) emit(tok::comma, location);
  llvm::append_range(out_, arguments);
  emit(tok::r_paren, location);
}

// __attribute__((device))  becomes  __attribute__((annotate("device")))
std::size_t Dialect::rewriteAttribute(Tokens in) {
  const std::size_t end = is(in, 1, tok::l_paren) && is(in, 2, tok::l_paren) ? afterGroup(in, 1) : 0;
  if (end == 0) return 0;
  if (!out_.empty() && out_.back().is(tok::coloncolon)) {
    out_.push_back(in[3]);  // as in [[gnu::__noinline__]]
    return end;
  }
  llvm::append_range(out_, in.take_front(3));
  for (std::size_t i = 3; i < end;) {
    const std::size_t next = is(in, i + 1, tok::l_paren) && i + 1 < end ? afterGroup(in, i + 1) : i + 1;
    if (in[i].is(tok::identifier) && specifiers_.contains(in[i].getIdentifierInfo())) {
      if (std::exchange(nextFunctionIsUnchecked_, false)) {
        emitAnnotation("unchecked", in[i].getLocation());
        emit(tok::comma, in[i].getLocation());
      }
      const Tokens arguments = next > i + 1 ? in.slice(i + 2, next - i - 3) : Tokens();
      const StringRef name = in[i].getIdentifierInfo()->getName();
      emitAnnotation(name, in[i].getLocation(), arguments);
      if (name == "host" || name == "device") spaceSpecifiers_.push_back(in[i]);
      if (name == "shared") {
        emit(tok::comma, in[i].getLocation());
        out_.emplace_back(in[i]).setIdentifierInfo(preprocessor_.getIdentifierInfo(sharedStorageAttribute));
      }
    } else if (in[i].isNot(tok::kw___attribute)) {
      // CUDA 12 defines __noinline__ as an attribute, which the standard library then writes inside another.
      llvm::append_range(out_, in.slice(i, next - i));
    }
    i = next;
  }
  return end;
}

// [=] __device__ (int i)  becomes  [=] (int i) __device__, where C++ allows attributes
std::size_t Dialect::rewriteLambdaSpecifiers(Tokens in) {
  const auto afterSpecifiers = [&](std::size_t i) {
    while (i != 0 && i < in.size()) {
      if (in[i].is(tok::kw___attribute) && is(in, i + 1, tok::l_paren)) {
        i = afterGroup(in, i + 1);
      } else if (in[i].is(tok::identifier) && in[i].getIdentifierInfo() == noinline_) {
        ++i;
      } else {
        break;
      }
    }
    return i;
  };
  const std::size_t parameters = afterSpecifiers(1);
  if (parameters <= 1) return 0;
  const std::size_t open = is(in, parameters, tok::less) ? afterTemplateParameters(in, parameters) : parameters;
  const std::size_t end = open != 0 && is(in, open, tok::l_paren) ? afterGroup(in, open) : 0;
  if (end == 0) return 0;
  out_.push_back(in.front());
  rewrite(in.slice(parameters, end - parameters));
  rewrite(in.slice(1, parameters - 1));
  return end;
}

// Outside its CUDA mode Clang's lexer has no launch brackets, though its parser knows them.
std::size_t Dialect::rewriteLaunch(Tokens in) {
  const std::size_t start = launchOpening(in);
  if (start == 0) return 0;
  // The brackets close at the last run of three or more '>' that the arguments follow.
  std::size_t close = 0;
  std::size_t end = 0;
  unsigned angles = 0;
  int depth = 0;
  for (std::size_t i = start; i < in.size() && depth >= 0; ++i) {
    if (depth == 0 && (in[i].is(tok::semi) || launchOpening(in.drop_front(i)) != 0)) break;
    depth += nesting(in[i]);
    if (depth != 0 || closingAngles(in[i]) == 0) continue;
    const std::size_t first = i;
    unsigned count = closingAngles(in[i]);
    while (i + 1 < in.size() && closingAngles(in[i + 1]) != 0) count += closingAngles(in[++i]);
    if (count >= 3 && (close == 0 || is(in, i + 1, tok::l_paren)))
      std::tie(close, end, angles) = std::tuple(first, i + 1, count);
  }
  emit(tok::lesslessless, in.front().getLocation());
  if (close == 0) return start;
  // Clang takes no braced list here without its type.
  constexpr std::array types = {"dim3", "dim3", "size_t", "cudaStream_t"};
  std::size_t from = start;
  std::size_t argument = 0;
  for (std::size_t i = start; i < close; i = std::max(afterGroup(in, i), i + 1)) {
    argument += in[i].is(tok::comma) ? 1 : 0;
    if (in[i].isNot(tok::l_brace) || (i != start && in[i - 1].isNot(tok::comma))) continue;
    rewrite(in.slice(from, i - from));
    emit(tok::identifier, in[i].getLocation());
    out_.back().setIdentifierInfo(preprocessor_.getIdentifierInfo(
        is(in, i + 1, tok::r_brace) && argument < types.size() ? types.at(argument) : types.front()));
    from = i;
  }
  rewrite(in.slice(from, close - from));
  for (; angles > 3; --angles) emit(tok::greater, in[close].getLocation());
  emit(tok::greatergreatergreater, in[end - 1].getLocation());
  return end;
}

// Clang would hold PTX and its constraints against the host's processor. The operands are kept as plain statements:
//   asm("code" : "=r"(a) : "l"(b))  becomes  do { nullptr; "code"; "=r"; (a); "l"; (b); } while (false)
std::size_t Dialect::rewriteAsm(Tokens in) {
  std::size_t open = 1;
  while (open < in.size() && in[open].isOneOf(tok::kw_volatile, tok::kw_inline, tok::kw_goto)) ++open;
  const std::size_t end =
      is(in, open, tok::l_paren) && is(in, open + 1, tok::string_literal) ? afterGroup(in, open) : 0;
  if (end == 0) return 0;
  const auto afterStrings = [&](std::size_t i) {
    while (is(in, i, tok::string_literal)) ++i;
    return i;
  };
  std::size_t i = afterStrings(open + 1);
  if (!is(in, i, tok::colon) && !is(in, i, tok::coloncolon)) return 0;

  const SourceLocation keyword = in.front().getLocation();
  const auto emitStatement = [&](std::size_t from, std::size_t to) {
    rewrite(in.slice(from, to - from));
    emit(tok::semi, in[to - 1].getLocation());
  };
  for (const tok::TokenKind kind : {tok::kw_do, tok::l_brace, tok::kw_nullptr, tok::semi}) emit(kind, keyword);
  emitStatement(open + 1, i);
  while (i + 1 < end) {
    const std::size_t operand = afterStrings(i);
    if (operand == i || !is(in, operand, tok::l_paren)) {
      i = std::max(operand, i + 1);
      continue;
    }
    emitStatement(i, operand);
    i = afterGroup(in, operand);
    emitStatement(operand, i);
  }
  for (const tok::TokenKind kind : {tok::r_brace, tok::kw_while, tok::l_paren, tok::kw_false, tok::r_paren}) {
    emit(kind, in[end - 1].getLocation());
  }
  return end;
}

// nvcc parses the preprocessor's output as text, so `#define UNROLL #pragma unroll` works there.
std::size_t Dialect::dropExpandedPragma(Tokens in) {
  if (!is(in, 1, tok::identifier) || !in[1].getIdentifierInfo()->isStr("pragma")) return 0;
  const SourceManager& sources = preprocessor_.getSourceManager();
  const auto lineOf = [&](const Token& token) {
    const SourceLocation location = sources.getExpansionLoc(token.getLocation());
    return std::pair(sources.getFileID(location), sources.getExpansionLineNumber(location));
  };
  nextFunctionIsUnchecked_ |= is(in, 2, tok::identifier) && disablesCallChecks(in[2].getIdentifierInfo()->getName());
  return in.take_while([&](const Token& token) { return lineOf(token) == lineOf(in.front()); }).size();
}

}  // namespace cudals
