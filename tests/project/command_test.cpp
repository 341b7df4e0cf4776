#include "analysis/project/command/command.h"

#include <gmock/gmock.h>

#include "analysis/base/text.h"
#include "analysis/project/command/nvcc_options.h"
#include "tests/support/fixture.h"

namespace cudals {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

BuildSettings read(const std::string& line, const std::string& directory = "/p", const std::string& unit = "/p/a.cu") {
  return readCommand({directory, splitCommandLine(line)}, unit);
}

std::vector<std::string> targetsOf(const std::string& flags) {
  std::vector<std::string> names;
  for (const Architecture each : read("nvcc " + flags).architectures) names.push_back(each.name());
  return names;
}

TEST(Command, ReadsListsAndBothSpellings) {
  EXPECT_THAT(
      read(
          "ccache nvcc -Ia,b --define-macro X=1,Y -isystem=ext -UX -Xcompiler -fPIC,-DZ -Xcompiler \"-O2 -Iq\" -c a.cu")
          .languageFlags,
      ElementsAre("-fPIC", "-DZ", "-O2", "-I/p/q", "-I/p/a", "-I/p/b", "-DX=1", "-DY", "-isystem/p/ext", "-UX"));
}

TEST(Command, KeepsQuotedAndEscapedCommasInAMacro) {
  EXPECT_THAT(read(R"(nvcc '-DA="x,y"' '-DB=f(1\,2)')").languageFlags, ElementsAre("-DA=\"x,y\"", "-DB=f(1,2)"));
}

TEST(Command, ReadsTargets) {
  EXPECT_THAT(
      targetsOf("\"--generate-code=arch=compute_86,code=[compute_86,sm_86]\" -gencode arch=compute_75,code=sm_75"),
      ElementsAre("sm_75", "sm_86"));
  EXPECT_THAT(targetsOf("-arch=sm_90a"), ElementsAre("sm_90", "sm_90a"));
  EXPECT_THAT(targetsOf("-arch=compute_90a"), ElementsAre("sm_90", "sm_90a"));
  EXPECT_THAT(targetsOf("-arch compute_90a -code sm_90a"), ElementsAre("sm_90a"));
  EXPECT_TRUE(read("nvcc -arch=native").architectureIsGuess);
}

TEST(Command, ReadsSuppressionsByNumberAndName) {
  const BuildSettings settings =
      read("nvcc -Xcudafe --diag_suppress=177,esa_on_defaulted_function_ignored -diag-error 20054 -Werror -O3");
  EXPECT_THAT(settings.warnings.byNumber,
              ElementsAre(std::pair(177U, WarningAction::Suppress), std::pair(20012U, WarningAction::Suppress),
                          std::pair(20054U, WarningAction::Error)));
  EXPECT_FALSE(settings.warnings.allAreErrors);
}

TEST(Command, PassesOnNothingThatLoadsOrWrites) {
  EXPECT_THAT(
      read("nvcc -Xcompiler -fplugin=evil.so,-Xclang,-load -MF a.d -o a.o --keep -Xptxas -DNOT_A_MACRO").languageFlags,
      IsEmpty());
  EXPECT_THAT(read("clang++ -x cuda -Xclang -load -Xclang evil.so -include-pch a.pch -fmodules").languageFlags,
              IsEmpty());
}

TEST(Command, ReadsAResponseFileThatNamesItself) {
  const Scratch folder;
  folder.write("a.rsp", "\xEF\xBB\xBF-I\"x y\"\r\n--options-file a.rsp -DA");
  EXPECT_THAT(read("nvcc -optf a.rsp", folder.root()).languageFlags, ElementsAre("-I" + folder.path("x y"), "-DA"));
}

TEST(Command, TellsCudaFromHostCode) {
  EXPECT_FALSE(read("nvcc -c a.cpp", "/p", "/p/a.cpp").isCuda);
  EXPECT_TRUE(read("nvcc --x=cu a.cpp", "/p", "/p/a.cpp").isCuda);
  EXPECT_TRUE(read("nvcc_wrapper -c a.cpp", "/p", "/p/a.cpp").isCuda);
}

TEST(Command, KnowsEveryOptionOfNvccThatTakesAValue) {
  const Scratch folder;
  const std::string help = runNvcc(folder, {"--help"}).output;
  int seen = 0;
  for (llvm::StringRef line : llvm::split(help, '\n')) {
    if (!line.consume_front("--") || !line.contains("(-")) continue;
    const auto [name, value] = line.split("(-").first.trim().split(' ');
    if (value.empty()) continue;
    ++seen;
    const auto isIt = [&](const NvccOption& option) {
      return option.longName == name && option.shortName == line.split("(-").second.split(')').first &&
             option.value != OptionValue::None;
    };
    EXPECT_TRUE(llvm::any_of(nvccOptions(), isIt)) << line.str();
  }
  EXPECT_GT(seen, 50);
}

}  // namespace
}  // namespace cudals
