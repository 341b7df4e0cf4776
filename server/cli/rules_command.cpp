#include "server/cli/rules_command.h"

#include <llvm/Support/Format.h>

#include "analysis/rules/rule.h"

namespace cudals {
namespace {

void printPage(const Rule& rule, llvm::raw_ostream& out) {
  out << "## " << rule.id << "\n\n" << rule.summary << "\n\n" << rule.explanation << '\n';
  const std::string flags = rule.flags.empty() ? "" : compose(", with `{0}`", rule.flags);
  const char* fence = rule.passes == Passes::OpenCl ? ":\n\n```opencl" : ":\n\n```cuda";
  out << "\nWrong" << flags << fence << rule.wrong << "```\n";
  out << "\nRight" << (rule.rightFlags ? compose(", with `{0}`", *rule.rightFlags) : "") << fence << rule.right
      << "```\n";
}

}  // namespace

void printRuleList(llvm::raw_ostream& out) {
  std::size_t widest = 0;
  for (const Rule& rule : allRules()) widest = std::max(widest, rule.id.size());
  for (const Rule& rule : allRules()) out << llvm::left_justify(rule.id, widest + 2) << rule.summary << '\n';
}

bool printRule(llvm::StringRef id, llvm::raw_ostream& out) {
  const Rule* rule = llvm::find_if(allRules(), [&](const Rule& each) { return each.id == id; });
  if (rule != allRules().end()) printPage(*rule, out);
  return rule != allRules().end();
}

void printRuleReference(llvm::raw_ostream& out) {
  out << "# Rules\n\nThis page is the output of `cudals rules --reference`. A finding has the severity that nvcc gives "
         "it. A hazard, of which\nnvcc says nothing, is a warning. "
         "[Configuration](configuration.md#silencing-a-finding) says how to silence a finding.\n\n| Rule | Fault "
         "|\n|---|---|\n";
  for (const Rule& rule : allRules())
    out << compose("| [{0}](#{0}) | {1}{2} |\n", rule.id, rule.isHazard ? "Hazard: " : "", rule.summary);
  for (const Rule& rule : allRules()) printPage(rule, out << '\n');
}

}  // namespace cudals
