#include "analysis/project/project.h"

#include <gmock/gmock.h>

#include "analysis/base/text.h"
#include "tests/support/fixture.h"

namespace cudals {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class ProjectTest : public testing::Test {
 protected:
  Scratch folder;
  Project project{{.folders = {folder.root()}, .ruleIds = {"overload"}}};

  void describe(const std::string& flags, const std::string& database = "compile_commands.json") {
    folder.write(database, R"([{"directory": ")" + folder.root() + R"(", "file": "src/a.cu", "command": "nvcc )" +
                               flags + R"( -c src/a.cu"}])");
  }
  BuildSettings unitFor(const char* file) { return project.unitFor(folder.path(file), {}).value_or(BuildSettings()); }
};

TEST_F(ProjectTest, FindsTheDatabaseInABuildFolderAndNoticesChanges) {
  folder.write("src/a.cu", "");
  EXPECT_FALSE(unitFor("src/a.cu").described);
  describe("-DA", "build/release/compile_commands.json");
  EXPECT_TRUE(project.forgetIfChanged());
  EXPECT_THAT(unitFor("src/a.cu").languageFlags, ElementsAre("-DA"));
  EXPECT_FALSE(project.forgetIfChanged());
}

TEST_F(ProjectTest, ChecksAHeaderInAUnitThatIncludesIt) {
  describe("-Iinclude");
  folder.write("src/a.cu", "#include <outer.h>\n");
  folder.write("include/outer.h", "  #  include \"inner.h\"\n#include \"outer.h\"\n");
  folder.write("include/inner.h", "");
  folder.write("include/other.h", "");
  EXPECT_EQ(unitFor("include/inner.h").unit, folder.path("src/a.cu"));
  EXPECT_EQ(project.unitFor(folder.path("include/other.h"), {}), std::nullopt);
}

TEST_F(ProjectTest, LendsANeighboursFlagsToAnUnlistedUnit) {
  describe("-DA");
  const BuildSettings settings = unitFor("src/new.cu");
  EXPECT_THAT(settings.languageFlags, ElementsAre("-DA"));
  EXPECT_FALSE(settings.described);
}

TEST_F(ProjectTest, SaysWhatIsWrongWithADatabase) {
  folder.write("compile_commands.json", R"([{"directory": "/", "command": "nvcc"}])");
  EXPECT_FALSE(unitFor("a.cu").described);
  EXPECT_THAT(project.descriptions().takeProblems(), ElementsAre(HasSubstr("entries[0].file")));
}

TEST_F(ProjectTest, InfersIncludeFoldersWithoutShadowingTheSystems) {
  folder.write("src/a.cu", "#include <lib/outer.h>\n#include <unistd.h>\n#include <vector>\n");
  folder.write("include/lib/outer.h", "#include \"inner.h\"\n");
  folder.write("include/detail/inner.h", "");
  folder.write("far/inner.h", "");
  folder.write("windows/unistd.h", "");
  folder.write("stl/vector", "");
  EXPECT_THAT(unitFor("src/a.cu").languageFlags,
              ElementsAre("-I" + folder.path("include"), "-iquote" + folder.path("include/detail")));
}

TEST_F(ProjectTest, TakesHintsFromAMakefile) {
  folder.write(
      "Makefile",
      "FLAGS = --expt-relaxed-constexpr -std=c++20 -Ilib -DREAL=float -DSIZE=4 -DLEVELS=2 -DUNUSED=1 # -DOLD=1\n");
  folder.write("lib/a.h", "#ifndef SIZE\n#define SIZE 8\n#endif\n#ifndef LEVELS\n  #error no levels\n#endif\n");
  const std::string unit = folder.write("src/a.cu", "#include <span>\n#include \"a.h\"\nREAL cells[SIZE + OLD];\n");
  const BuildSettings settings = Project({.folders = {folder.root()}}).unitFor(unit, {}).value_or(BuildSettings());
  EXPECT_TRUE(settings.relaxedConstexpr);
  EXPECT_EQ(settings.standard, "c++20");
  EXPECT_THAT(settings.languageFlags,
              testing::ElementsAre("-iquote" + folder.path("lib"), "-DREAL=float", "-DLEVELS=2"));
}

TEST_F(ProjectTest, DescribesASourceOutsideTheWorkspace) {
  const std::string unit = folder.write("outside/a.cu", "");
  folder.write("inside/compile_commands.json",
               R"([{"directory": ".", "file": "../outside/a.cu", "command": "nvcc -DA"}])");
  EXPECT_THAT(Project({.folders = {folder.path("inside")}}).commandFor(unit).words, testing::Contains("-DA"));
}

TEST_F(ProjectTest, ReadsCompileFlags) {
  folder.write("compile_flags.txt", "-xcuda\r\n--cuda-gpu-arch=sm_86\r\n-I\r\nmy headers\r\n");
  const BuildSettings settings = unitFor("src/a.cu");
  EXPECT_THAT(settings.languageFlags, ElementsAre("-I" + folder.path("my headers")));
  EXPECT_THAT(settings.architectures, ElementsAre(Architecture{86}));
  EXPECT_EQ(project.unitFor(folder.path("src/a.cpp"), {}), std::nullopt);
}

TEST_F(ProjectTest, ReadsTheProjectFile) {
  describe("-DA -arch=sm_75");
  folder.write("cudals.yaml",
               "\xEF\xBB\xBF"
               "flags: -Iextra -DB\r\narchitectures: [sm_90a, sm_80]\r\nexclude:\r\n  - third*/\r\nrules:\r\n  "
               "overload: off\r\n");
  const BuildSettings settings = unitFor("src/a.cu");
  EXPECT_THAT(project.descriptions().mistakes(), testing::IsEmpty());
  EXPECT_THAT(settings.languageFlags, ElementsAre("-DA", "-I" + folder.path("extra"), "-DB"));
  EXPECT_THAT(settings.architectures, ElementsAre(Architecture{80}, Architecture{90, 'a'}));
  EXPECT_THAT(settings.ruleLevels, ElementsAre(std::pair("overload", RuleLevel::Off)));
  EXPECT_TRUE(project.isExcluded(folder.path("third_party/lib/b.cu")));
  EXPECT_FALSE(project.isExcluded(folder.path("src/third.cu")));
}

TEST_F(ProjectTest, PointsAtEachMistakeInTheProjectFileAndKeepsTheRest) {
  const std::string text =
      "flag: -DA\narchitectures: [80]\ntoolkit: nowhere\nrules:\n  overlord: off\n  overload: loud\nflags: "
      "-DB\nexclude: [a\n";
  folder.write("cudals.yaml", text);
  EXPECT_THAT(unitFor("a.cu").languageFlags, ElementsAre("-DB"));
  std::vector<std::string> marked;
  for (const Finding& each : project.descriptions().mistakes())
    marked.push_back(text.substr(each.range.begin, each.range.end - each.range.begin));
  EXPECT_THAT(marked, ElementsAre("flag", "80", "nowhere", "overlord", "loud", testing::_));
}

TEST_F(ProjectTest, FindsTheStandardLibraryOfTheHostCompiler) {
  folder.write("gcc/bin/x86_64-linux-gnu-g++-11", "");
  folder.write("gcc/lib/gcc/x86_64-linux-gnu/11/include/c++/vector", "");
  folder.write("gcc/lib/gcc/x86_64-linux-gnu/13/include/c++/vector", "");
  describe("-ccbin gcc/bin/x86_64-linux-gnu-g++-11");
  EXPECT_THAT(unitFor("src/a.cu").libraryFlags,
              ElementsAre("--gcc-install-dir=" + folder.path("gcc/lib/gcc/x86_64-linux-gnu/11")));
}

TEST_F(ProjectTest, TakesTheNearestDatabaseThatListsTheFile) {
  folder.write("lib/compile_commands.json", R"([{"directory": ".", "file": "sub/a.cu", "command": "nvcc -DA"}])");
  folder.write("lib/sub/compile_commands.json", R"([{"directory": ".", "file": "b.cu", "command": "nvcc -DB"}])");
  EXPECT_THAT(unitFor("lib/sub/a.cu").languageFlags, ElementsAre("-DA"));
}

TEST_F(ProjectTest, LeavesOutSourcesThatOthersInclude) {
  folder.write("a.cu", "#include \"part.cu\"\n");
  folder.write("part.cu", "");
  EXPECT_THAT(project.unitsBelow(folder.root()), ElementsAre(folder.path("a.cu")));
}

}  // namespace
}  // namespace cudals
