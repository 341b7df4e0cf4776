#include "analysis/fixes/source_text.h"

#include <llvm/ADT/STLExtras.h>

#include "analysis/base/raw_text.h"
#include "analysis/base/text.h"

namespace cudals {
namespace {

using llvm::ArrayRef;
using llvm::StringRef;

/// Such a word before a parenthesis starts an attribute or a macro's arguments, and no function.
bool isAttributeLike(StringRef word) {
  return word == "alignas" || word.starts_with("__") || llvm::none_of(word, llvm::isLower);
}

/// Follows the brackets of the code, to tell declarations from bodies.
class Structure {
 public:
  [[nodiscard]] bool isInBraces() const { return bodyDepth_ > 0 || !scopes_.empty(); }

  void take(llvm::MutableArrayRef<SourceToken> tokens, std::uint32_t index) {
    SourceToken& token = tokens[index];
    const StringRef text = token.text;
    const StringRef previous = index > 0 ? tokens[index - 1].text : "";
    const StringRef next = index + 1 < tokens.size() ? tokens[index + 1].text : "";
    token.head = head_.start;
    token.isInBody = bodyDepth_ > 0;
    if (token.isInBody) {
      bodyDepth_ += static_cast<int>(text == "{") - static_cast<int>(text == "}");
      // A constructor's initialisers go on behind their braces.
      if (bodyDepth_ == 0 && head_.parentheses == 0 && next != "," && next != "{") head_ = {index + 1};
    } else if (text == "{") {
      open(previous, index);
      token.isInBody = bodyDepth_ > 0;
    } else if (text == "}" || text == ";") {
      if (text == "}" && !scopes_.empty()) scopes_.pop_back();
      head_ = {index + 1};
    } else if (text == "(" || text == ")") {
      head_.hasParameters |= text == "(" && head_.parentheses == 0 && !isAttributeLike(previous);
      head_.parentheses = std::max(0, head_.parentheses + (text == "(" ? 1 : -1));
    } else if (head_.parentheses == 0) {
      token.owner = previous == "::" ? qualifierBefore(tokens.take_front(index - 1)) : ownerOfDeclaration();
      token.isDeclared = takeInHead(previous, text, next);
    }
  }

 private:
  /// What has been seen of the current declaration.
  struct Head {
    std::uint32_t start = 0;
    int parentheses = 0;
    int templateBrackets = 0;
    StringRef className;
    bool isNamespace = false;
    bool isClass = false;
    bool isClassNamed = false;
    bool isFriend = false;
    bool hasParameters = false;
    bool hasInitializer = false;
  };

  static StringRef qualifierBefore(ArrayRef<SourceToken> tokens) {
    for (int depth = 0; !tokens.empty(); tokens = tokens.drop_back()) {
      const StringRef text = tokens.back().text;
      if (text == ";" || text == "{" || (depth == 0 && !text.starts_with(">"))) return text;
      depth += static_cast<int>(text.count('>')) - static_cast<int>(text == "<");
    }
    return "";
  }

  [[nodiscard]] StringRef ownerOfDeclaration() const { return scopes_.empty() || head_.isFriend ? "" : scopes_.back(); }

  void open(StringRef previous, std::uint32_t index) {
    const bool isClass = head_.isClass && !head_.hasParameters && !head_.hasInitializer && previous != ")";
    if (head_.parentheses == 0 && (isClass || head_.isNamespace || previous.starts_with("\""))) {
      scopes_.push_back(isClass ? head_.className : "");
      head_ = {index + 1};
    } else {
      bodyDepth_ = 1;
    }
  }

  /// Returns whether the token is a declared name.
  bool takeInHead(StringRef previous, StringRef text, StringRef next) {
    if (head_.templateBrackets > 0 || (previous == "template" && text == "<")) {
      head_.templateBrackets += static_cast<int>(text == "<") - static_cast<int>(text.count('>'));
      return false;
    }
    head_.isNamespace |= text == "namespace";
    head_.isFriend |= text == "friend";
    head_.isClassNamed |= head_.isClass && (text == ":" || text == "<" || text == "final");
    if (head_.isClass && !head_.isClassNamed && isIdentifier(text)) head_.className = text;
    head_.isClass |= previous != "enum" && llvm::is_contained({"class", "struct", "union"}, text);
    head_.hasInitializer |= text == "=" && previous != "operator";
    return !head_.hasInitializer && !head_.hasParameters && isIdentifier(text) &&
           (text == "operator" || llvm::is_contained({"(", ";", "=", "[", "{"}, next));
  }

  /// The names of the open classes, and an empty one for each namespace or `extern "C"`.
  std::vector<StringRef> scopes_;
  int bodyDepth_ = 0;
  Head head_;
};

/// Whether the first two directives are an include guard around all of the text.
bool hasGuard(ArrayRef<SourceDirective> directives, std::size_t tokenCount) {
  if (directives.size() < 3 || directives[1].position != 0 || directives[1].words.empty()) return false;
  const SourceDirective& test = directives.front();
  std::vector<StringRef> words = test.words;
  std::erase_if(words, [](StringRef word) { return word == "(" || word == ")"; });
  const StringRef macro = directives[1].words.front();
  const bool isTest = test.name == "ifndef"
                          ? words == std::vector{macro}
                          : test.name == "if" && words == std::vector<StringRef>{"!", "defined", macro};
  if (!isTest || directives[1].name != "define") return false;
  int depth = 0;
  for (const SourceDirective& each : directives) {
    depth += static_cast<int>(each.name.starts_with("if")) - static_cast<int>(each.name == "endif");
    if (depth == 1 && each.name.starts_with("el")) return false;
    if (depth == 0) return each.position == tokenCount && (tokenCount > 0 || &each != &directives[2]);
  }
  return false;
}

/// Follows the conditionals, and has each branch start from the brackets that were open at its `#if`.
class Walk {
 public:
  void take(SourceDirective& directive, bool isGuard) {
    if (directive.name.starts_with("if")) open_.push_back({condition_, !Condition(), branch_, structure_, isGuard});
    if (!open_.empty() && (directive.name.starts_with("if") || directive.name.starts_with("el"))) {
      Conditional& conditional = open_.back();
      const Condition own = isGuard ? Condition() : conditionOf(directive.name, directive.words);
      condition_ = conditional.outer && !conditional.isTaken && own;
      conditional.isTaken = conditional.isTaken || own;
      structure_ = conditional.structure;
      branch_ = ++branches_;
    } else if (!open_.empty() && directive.name == "endif") {
      condition_ = open_.back().outer;
      branch_ = open_.back().outerBranch;
      open_.pop_back();
    }
    directive.condition = condition_;
    directive.isInConditional = !open_.empty() && !open_.back().isGuard;
    directive.isInBraces = structure_.isInBraces();
  }

  void take(llvm::MutableArrayRef<SourceToken> tokens, std::uint32_t index) {
    tokens[index].condition = condition_;
    tokens[index].branch = branch_;
    structure_.take(tokens, index);
  }

 private:
  struct Conditional {
    Condition outer;
    /// Who has taken one of its earlier branches.
    Condition isTaken;
    std::uint32_t outerBranch;
    Structure structure;
    bool isGuard;
  };

  std::vector<Conditional> open_;
  Condition condition_;
  Structure structure_;
  std::uint32_t branch_ = 0;
  std::uint32_t branches_ = 0;
};

}  // namespace

bool isIdentifier(StringRef token) {
  return !token.empty() && !llvm::isDigit(token.front()) && lastWordOf(token).size() == token.size();
}

SourceText::SourceText(std::string text) : text_(std::move(text)) {
  const std::vector<StringRef> all = tokensOf(text_);
  auto next = all.begin();
  for (const Directive& directive : directivesOf(text_, /*leadingOnly=*/false)) {
    for (; next != all.end() && next->begin() < directive.text.begin(); ++next) tokens_.push_back({*next});
    SourceDirective& added = directives_.emplace_back(directive.name);
    added.text = directive.text;
    added.position = tokens_.size();
    for (; next != all.end() && next->begin() < directive.text.end(); ++next) {
      if (next->begin() > directive.name.begin()) added.words.push_back(*next);
    }
  }
  for (; next != all.end(); ++next) tokens_.push_back({*next});

  const std::size_t guard = !directives_.empty() && directives_.front().name == "pragma" ? 1 : 0;
  const bool isGuarded = hasGuard(llvm::ArrayRef(directives_).drop_front(guard), tokens_.size());
  if (isGuarded) directives_[guard + 1].definesGuard = true;
  Walk walk;
  std::uint32_t index = 0;
  for (SourceDirective& directive : directives_) {
    for (; index < directive.position; ++index) walk.take(tokens_, index);
    walk.take(directive, isGuarded && &directive == &directives_[guard]);
  }
  for (; index < tokens_.size(); ++index) walk.take(tokens_, index);
}

ArrayRef<SourceToken> SourceText::tokensFrom(std::uint32_t offset) const {
  const auto first =
      llvm::partition_point(tokens_, [&](const SourceToken& each) { return offsetOf(each.text) < offset; });
  return tokens().drop_front(first - tokens_.begin());
}

Condition SourceText::conditionAt(std::uint32_t offset) const {
  const ArrayRef<SourceToken> rest = tokensFrom(offset);
  return rest.empty() ? Condition() : rest.front().condition;
}

std::vector<StringRef> SourceText::headOf(const SourceToken& token) const {
  std::vector<StringRef> words;
  for (const SourceToken& each : tokens().drop_front(token.head)) {
    if (each.isInBody || each.head != token.head) break;
    words.push_back(each.text);
  }
  return words;
}

std::string SourceText::nameAt(const SourceToken& token) const {
  const bool goesOn = token.text == "operator" && &token != &tokens_.back();
  return (token.text + (goesOn ? std::next(&token)->text : "")).str();
}

}  // namespace cudals
