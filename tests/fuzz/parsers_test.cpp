// Feeds damaged input to the parsers that cudals has of its own. CUDALS_FUZZ_ROUNDS sets how much.
#include <random>

#include <gmock/gmock.h>

#include "analysis/base/cache.h"
#include "analysis/explain/build_log.h"
#include "analysis/project/project.h"
#include "protocol/json_rpc.h"
#include "tests/support/fixture.h"

namespace cudals {
namespace {

void forMutantsOf(const std::string& sample, llvm::function_ref<void(const std::string&)> check) {
  std::mt19937 random(sample.size());
  const auto below = [&](std::size_t limit) { return random() % (limit + 1); };
  const llvm::StringRef special("\"'\\,=$(){}[]<>%@*&:;-#\r\n\t\0\xFF\x1B", 28);
  for (std::uint32_t round = numberFromEnvironment("CUDALS_FUZZ_ROUNDS", 300); round > 0; --round) {
    std::string text = sample;
    for (std::size_t changes = 1 + below(5); changes > 0; --changes) {
      const std::size_t at = below(text.size());
      const std::string piece = sample.substr(below(sample.size()), below(24));
      const std::size_t how = below(3);
      if (how == 0) text.erase(at, below(24));
      if (how == 1) text.insert(at, piece);
      if (how == 2) text.insert(at, 1 + below(1) * below(300), special[below(special.size() - 1)]);
      if (how == 3) text.replace(at, 1, 1, static_cast<char>(random()));
    }
    SCOPED_TRACE(text);
    check(text);
  }
}

/// Whatever a description holds, Clang gets nothing that loads or writes a file.
void expectHarmlessSettingsFrom(const char* name, const std::string& sample) {
  const Scratch folder;
  const std::string unit = folder.write("a.cu", "");
  folder.write("flags.rsp", "-DB -optf flags.rsp");
  forMutantsOf(sample, [&](const std::string& text) {
    folder.write(name, text);
    Project project({.folders = {folder.root()}, .ruleIds = {"overload"}});
    const Texts none;
    IncludeGraph graph(none);
    const BuildSettings settings = project.settingsFor(unit, graph);
    if (project.isExcluded(unit)) EXPECT_EQ(project.unitFor(unit, {}), std::nullopt);
    EXPECT_FALSE(settings.architectures.empty());
    EXPECT_THAT(settings.languageFlags, testing::Each(testing::ContainsRegex(
                                            "^-(D|U|I|isystem|iquote|pthread|f(un|signed|no-|short|char8|template))")));
    for (const Finding& mistake : project.descriptions().mistakes()) EXPECT_LE(mistake.range.end, text.size());
  });
}

TEST(Fuzz, Commands) {
  expectHarmlessSettingsFrom("compile_commands.json", R"([{"directory": ".", "file": "a.cu", "command":
    "ccache nvcc -DA=\"x\\,y\",B -I inc -isystem=sys -gencode=arch=compute_80,code=[sm_80] -Xcompiler -fplugin=p.so,-DC -std=c++20 -Xcudafe --diag_suppress=177,550 --options-file flags.rsp -ccbin g++ -Werror all-warnings -x cu -c a.cu -o t.dir/a.o"}])");
}

TEST(Fuzz, ProjectFiles) {
  expectHarmlessSettingsFrom("cudals.yaml",
                             "flags: [-DA, \"-I inc\"]\narchitectures:\n  - sm_80\nexclude: [\"*.gen.cu\", &a b, "
                             "*a]\nconfiguration: Release|x64\nrules:\n  overload: off # why\n");
}

/// Each short pattern is either refused or can be matched, and one without special characters takes just its own path.
TEST(Fuzz, ExcludePatterns) {
  const Scratch folder;
  std::vector<std::string> patterns = {""};
  for (std::size_t next = 0; patterns[next].size() < 4; ++next) {
    for (const char c : llvm::StringRef("a/\\[]*.!-")) patterns.push_back(patterns[next] + c);
  }
  for (const std::string& pattern : patterns) {
    const ProjectFile file = readProjectFile(folder.write("cudals.yaml", "exclude: '" + pattern + "'"), {});
    ASSERT_EQ(file.excluded.size() + file.mistakes.size(), 1U) << pattern;
    const bool excludes = file.excludes(folder.path("a/b.cu"));
    if (llvm::StringRef(pattern).find_first_not_of("a/") == std::string::npos)
      EXPECT_EQ(excludes, llvm::StringRef(pattern).rtrim('/') == "a") << pattern;
  }
}

TEST(Fuzz, VisualStudioProjects) {
  expectHarmlessSettingsFrom("a.vcxproj",
                             R"xml(<Project><ItemGroup><ProjectConfiguration Include="Debug|x64"/></ItemGroup>
    <PropertyGroup Condition="'$(Configuration)' == 'Debug' and (!exists('x') or 1 &lt; 2)"><A>$(A)$(A)%3B$([X]::Y(1))</A></PropertyGroup>
    <Import Project="a.vcxproj"/><ItemGroup><CudaCompile Include="a.cu"><Defines>$(A);%(Defines)</Defines>
    <CodeGeneration>compute_80,sm_80</CodeGeneration><AdditionalOptions>-I"a b"</AdditionalOptions></CudaCompile></ItemGroup></Project>)xml");
}

TEST(Fuzz, BuildLogs) {
  forMutantsOf(
      "1>a.cu(2): error : calling a __host__ function(\"atan2<int, int> \") from a\r\n1> __global__ function(\"k\") is "
      "not allowed\n"
      "\x1B[1mptxas fatal : Unresolved extern function '_ZN1a5scaleIfEEvT_'\nb.obj : error LNK2019: unresolved "
      "external symbol ?f@@YAMM@Z\nmake: *** [all] Error 1",
      [](const std::string& text) {
        for (const LogFault& fault : readBuildLog(text).faults)
          EXPECT_FALSE(fault.message.empty() || fault.cause.empty());
      });
}

TEST(Fuzz, Messages) {
  const std::string request =
      protocol::framed(R"({"jsonrpc": "2.0", "id": 1, "method": "m", "params": {"a": [1, "\u00e9"]}})");
  forMutantsOf(request + request, [](const std::string& text) {
    const auto expectJson = [](std::string_view reply) { EXPECT_TRUE(protocol::Json::accept(reply)); };
    protocol::Connection connection(
        expectJson, {[](const std::string&, protocol::Json& params, const protocol::Json&) { params.at("b"); },
                     [](const std::string&, protocol::Json&) {}});
    protocol::FrameReader reader;
    reader.feed(text);
    while (const std::optional<protocol::Frame> frame = reader.next()) connection.receive(*frame);
  });
}

}  // namespace
}  // namespace cudals
