// Each row of the table of leniencies has an example. nvcc must accept it, and a fault behind it must be reported.
#include "analysis/frontend/errors/leniency.h"

#include <clang/Basic/DiagnosticIDs.h>
#include <gmock/gmock.h>

#include "analysis/base/text.h"
#include "analysis/frontend/parse/compilation.h"
#include "tests/support/fixture.h"

namespace cudals {
namespace {

using llvm::StringRef;

/// The example's program, with `planted` on a line of its own at each place for a fault.
std::string programOf(const Example& example, bool isTemplate, StringRef planted) {
  const std::string text =
      compose("{0}\n{1} __global__ void example(T* p) {{\n{2} @ }\nvoid launch() {{ example<<<1, 1>>>((int*)0); }\n",
              example.declarations, isTemplate ? "template <class T>" : "using T = int;", example.statements);
  return llvm::join(llvm::split(text, '@'), compose("\n{0}\n", planted));
}

/// The toolkit is precompiled, unless its own errors are asked for.
bool isNeededBy(const Leniency& leniency, const std::string& program, bool inToolkit = false) {
  const Scratch folder;
  return llvm::any_of(std::array{true, false}, [&](bool isDevicePass) {
    Job job = jobIn(folder, leniency.example.flags, isDevicePass);
    if (inToolkit) job.cacheFolder.clear();
    const std::unique_ptr<Compilation> compilation =
        llvm::cantFail(Compilation::parseUnit(job, textsOf(job, program), {}));
    compilation->instantiatePending();
    return compilation->log().usedLeniencies().contains(&leniency);
  });
}

std::vector<std::string> faultsOf(const Checked& checked) {
  std::vector<std::string> faults = checked.summary();
  std::erase_if(faults, [](StringRef each) { return each.contains(": information"); });
  return faults;
}

class Leniencies : public testing::TestWithParam<std::size_t> {};

TEST_P(Leniencies, AreNvccsAndHideNoFault) {
  const Leniency& leniency = allLeniencies()[GetParam()];
  const Example& example = leniency.example;
  const std::string judged = programOf(example, /*isTemplate=*/true, "");
  const NvccVerdict verdict = askNvcc(judged, example.flags);
  EXPECT_TRUE(verdict.accepts) << judged << verdict.output;
  EXPECT_TRUE(isNeededBy(leniency, judged) || isNeededBy(leniency, programOf(example, /*isTemplate=*/false, "")) ||
              isNeededBy(leniency, judged, /*inToolkit=*/true))
      << judged;

  for (const bool isTemplate : {true, false}) {
    const std::string clean = programOf(example, isTemplate, "");
    const Checked accepted(clean, example.flags);
    EXPECT_THAT(faultsOf(accepted), testing::IsEmpty()) << clean << testing::PrintToString(accepted.findings());
    const bool isUnread =
        llvm::is_contained(llvm::map_range(accepted.findings(), std::mem_fn(&Finding::rule)), notCheckedId);
    EXPECT_EQ(isUnread, example.unread == Example::Unread::Always ||
                            (isTemplate && example.unread == Example::Unread::InTemplate))
        << clean << testing::PrintToString(accepted.findings());

    for (const auto& [planted, rule] :
         {std::pair("(void)rand();", "host-call-in-device-code"), std::pair("unknown = 1;", "undeclared-name")}) {
      const std::string faulty = programOf(example, isTemplate, planted);
      std::vector<std::string> expected;
      for (const auto& [index, line] : llvm::enumerate(llvm::to_vector_of<StringRef>(llvm::split(faulty, '\n')))) {
        if (line == planted) expected.push_back(compose("{0}: error [{1}]", index + 1, rule));
      }
      EXPECT_EQ(faultsOf(Checked(faulty, example.flags)), expected) << faulty;
    }
  }
}

INSTANTIATE_TEST_SUITE_P(All, Leniencies, testing::Range<std::size_t>(0, allLeniencies().size()));

}  // namespace
}  // namespace cudals
