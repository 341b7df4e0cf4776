#include "analysis/project/msbuild/msbuild_condition.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/VersionTuple.h>

namespace cudals {
namespace {

using llvm::StringRef;

constexpr int deepestNesting = 64;

class Parser {
 public:
  Parser(StringRef text, const ConditionContext& context) : rest_(text), context_(context) {}

  bool whole() {
    const bool value = either(0);
    return value && isValid_ && rest_.trim().empty();
  }

 private:
  bool take(StringRef token) {
    rest_ = rest_.ltrim();
    return rest_.consume_front_insensitive(token);
  }

  void expect(StringRef token) { isValid_ &= take(token); }

  bool either(int depth) {
    bool value = both(depth);
    while (take("or")) value |= both(depth);
    return value;
  }

  bool both(int depth) {
    bool value = factor(depth);
    while (take("and")) value &= factor(depth);
    return value;
  }

  bool factor(int depth) {
    isValid_ &= depth < deepestNesting;
    if (!isValid_) return false;
    if (take("!")) return !factor(depth + 1);
    if (take("(")) {
      const bool value = either(depth + 1);
      expect(")");
      return value;
    }
    if (take("exists")) return context_.exists(argument());
    if (take("HasTrailingSlash")) {
      const std::string path = argument();
      return path.ends_with('/') || path.ends_with('\\');
    }
    return comparison();
  }

  bool comparison() {
    const std::string left = operand();
    for (const StringRef operation : {"==", "!=", "<=", ">=", "<", ">"}) {
      if (!take(operation)) continue;
      const std::string right = operand();
      if (operation == "==" || operation == "!=")
        return StringRef(left).equals_insensitive(right) == (operation == "==");
      llvm::VersionTuple a;
      llvm::VersionTuple b;
      if (a.tryParse(left) || b.tryParse(right)) return false;
      return a == b ? operation.ends_with("=") : (a < b) == operation.starts_with("<");
    }
    return StringRef(left).equals_insensitive("true");
  }

  std::string argument() {
    expect("(");
    std::string value = operand();
    expect(")");
    return value;
  }

  std::string operand() {
    StringRef text;
    if (take("'")) {
      text = rest_.take_until([](char c) { return c == '\''; });
      rest_ = rest_.drop_front(text.size());
      expect("'");
    } else {
      text = rest_.starts_with("$(")
                 ? rest_.take_front(rest_.find(')') + 1)
                 : rest_.take_while([](char c) { return llvm::isAlnum(c) || c == '.' || c == '_'; });
      rest_ = rest_.drop_front(text.size());
      isValid_ &= !text.empty();
    }
    return context_.expand(text);
  }

  StringRef rest_;
  const ConditionContext& context_;
  bool isValid_ = true;
};

}  // namespace

bool conditionHolds(StringRef condition, const ConditionContext& context) {
  return condition.trim().empty() || Parser(condition, context).whole();
}

}  // namespace cudals
