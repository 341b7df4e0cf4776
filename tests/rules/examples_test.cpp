#include <gmock/gmock.h>

#include "analysis/rules/rule.h"
#include "tests/support/fixture.h"

namespace cudals {
namespace {

class RuleExamples : public testing::TestWithParam<std::size_t> {};

bool nvccObjects(const NvccVerdict& verdict) {
  return !verdict.accepts || llvm::StringRef(verdict.output).contains("warning #20") ||
         llvm::StringRef(verdict.output).contains("nvlink warning");
}

TEST_P(RuleExamples, AreWhatNvccAndCudalsSay) {
  const Rule& rule = allRules()[GetParam()];
  if (rule.wrong.contains("//--- ")) GTEST_SKIP() << "tests/e2e/test_linking.py links the examples of several files";
  if (rule.passes == Passes::OpenCl) GTEST_SKIP() << "tests/e2e/test_open_cl.py checks these";
  const Checked wrong(rule.wrong, rule.flags);
  const NvccVerdict onWrong = askNvcc(rule.wrong, rule.flags);
  ASSERT_THAT(wrong.findings(), testing::ElementsAre(testing::Field(&Finding::rule, rule.id.str())));
  EXPECT_NE(nvccObjects(onWrong), rule.isHazard);
  EXPECT_EQ(wrong.findings().front().severity, onWrong.accepts ? Severity::Warning : Severity::Error);

  const llvm::StringRef flags = rule.rightFlags.value_or(rule.flags);
  EXPECT_THAT(Checked(rule.right, flags).findings(), testing::IsEmpty());
  const NvccVerdict onRight = askNvcc(rule.right, flags);
  EXPECT_FALSE(nvccObjects(onRight)) << onRight.output;
}

// The rules register themselves while the program starts, so they are counted only when the tests do.
INSTANTIATE_TEST_SUITE_P(All, RuleExamples, testing::Range<std::size_t>(0, allRules().size()),
                         [](const auto& parameter) {
                           std::string name = allRules()[parameter.param].id.str();
                           std::ranges::replace(name, '-', '_');
                           return name;
                         });

}  // namespace
}  // namespace cudals
