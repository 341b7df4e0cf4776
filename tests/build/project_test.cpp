#include "analysis/build/project.h"

#include <gmock/gmock.h>

#include "analysis/text.h"
#include "tests/support/fixture.h"

namespace cudals {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class ProjectTest : public testing::Test {
 protected:
  Scratch folder;
  Project project{{.folders = {folder.root()}}};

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
  EXPECT_THAT(project.takeProblems(), ElementsAre(HasSubstr("entries[0].file")));
}

TEST_F(ProjectTest, LeavesOutSourcesThatOthersInclude) {
  folder.write("a.cu", "#include \"part.cu\"\n");
  folder.write("part.cu", "");
  EXPECT_THAT(project.unitsBelow(folder.root()), ElementsAre(folder.path("a.cu")));
}

}  // namespace
}  // namespace cudals
