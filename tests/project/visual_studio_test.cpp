#include "analysis/project/msbuild/visual_studio.h"

#include <gmock/gmock.h>

#include "analysis/project/msbuild/msbuild_condition.h"
#include "analysis/project/project.h"
#include "tests/support/fixture.h"

namespace cudals {
namespace {

using testing::ElementsAre;

constexpr const char* projectText = R"xml(<?xml version="1.0" encoding="utf-8"?>
<Project xmlns="http://schemas.microsoft.com/developer/msbuild/2003">
  <ItemGroup Label="ProjectConfigurations">
    <ProjectConfiguration Include="Debug|Win32" />
    <ProjectConfiguration Include="Debug|x64" />
    <ProjectConfiguration Include="Release|x64" />
  </ItemGroup>
  <Import Project="$(VCTargetsPath)\Microsoft.Cpp.props" />
  <ImportGroup Label="PropertySheets" Condition="'$(Configuration)|$(Platform)'=='RELEASE|x64'">
    <Import Project="..\sheets\fast.props" Condition="exists('..\sheets\fast.props')" />
  </ImportGroup>
  <ItemDefinitionGroup>
    <ClCompile><PreprocessorDefinitions>HOST;%(PreprocessorDefinitions)</PreprocessorDefinitions></ClCompile>
    <CudaCompile>
      <Defines>LIST=a%3Bb,c;LEVEL=$(Level);%(Defines)</Defines>
      <CodeGeneration>compute_75,sm_75;compute_86,sm_86;</CodeGeneration>
    </CudaCompile>
  </ItemDefinitionGroup>
  <PropertyGroup><Level Condition="'$(Level)' == ''">0</Level></PropertyGroup>
  <ItemGroup>
    <CudaCompile Include="src\a.cu">
      <Defines>%(Defines);OWN</Defines>
      <AdditionalOptions>--extended-lambda -I"$(SolutionDir)third party\include" %(AdditionalOptions)</AdditionalOptions>
    </CudaCompile>
    <CudaCompile Include="old.cu"><ExcludedFromBuild>true</ExcludedFromBuild></CudaCompile>
  </ItemGroup>
</Project>)xml";

TEST(VisualStudioPaths, MayDifferInCaseFromTheDisk) {
  const Scratch folder;
  const std::string source = folder.write("SRC/A.cu", "");
  VisualStudioBuild build;
  readVisualStudio(folder.write("app.vcxproj", projectText), "", build);
  EXPECT_THAT(build.commands, ElementsAre(testing::Key(source)));
}

class VisualStudio : public testing::Test {
 protected:
  Scratch folder;

  void SetUp() override {
    folder.write("app/app.vcxproj", projectText);
    folder.write("sheets/fast.props", R"xml(<Project>
      <PropertyGroup><Level>3</Level></PropertyGroup>
      <ItemDefinitionGroup><CudaCompile>
        <Defines>FAST</Defines>
        <Include>$(MSBuildThisFileDirectory)include</Include>
        <GenerateRelocatableDeviceCode>true</GenerateRelocatableDeviceCode>
      </CudaCompile></ItemDefinitionGroup>
      <Import Project="fast.props" />
    </Project>)xml");
    folder.write("all.sln",
                 "Project(\"{8BC9}\") = \"app\", \"app\\app.vcxproj\", \"{A1}\"\r\nEndProject\r\nGlobal\r\n"
                 "\tGlobalSection(SolutionConfigurationPlatforms) = preSolution\r\n\t\tDebug|x64 = "
                 "Debug|x64\r\n\t\tShip|x64 = Ship|x64\r\n"
                 "\tEndGlobalSection\r\n\t\t{A1}.Debug|x64.ActiveCfg = Debug|x64\r\n\t\t{A1}.Ship|x64.ActiveCfg = "
                 "Release|x64\r\n");
  }

  BuildSettings settingsFrom(const char* file, const char* configuration) {
    VisualStudioBuild build;
    readVisualStudio(folder.path(file), configuration, build);
    EXPECT_THAT(build.problems, testing::IsEmpty());
    EXPECT_EQ(build.commands.size(), 1);
    const std::string unit = folder.path("app/src/a.cu");
    return readCommand(build.commands.at(unit), unit);
  }
};

TEST_F(VisualStudio, LeavesOutWhatOnlyWindowsAndItsToolkitHave) {
  folder.write("old/old.vcxproj", R"xml(<Project><ItemGroup><CudaCompile Include="a.cu">
      <Defines>WIN32;OWN;_WIN64=1</Defines><CodeGeneration>compute_50,sm_50;compute_86,sm_86</CodeGeneration>
    </CudaCompile></ItemGroup></Project>)xml");
  const BuildSettings settings = Project({}).unitFor(folder.write("old/a.cu", ""), {}).value_or(BuildSettings());
  EXPECT_THAT(settings.languageFlags, ElementsAre("-DOWN"));
  EXPECT_THAT(settings.architectures, ElementsAre(Architecture{86}));
}

TEST_F(VisualStudio, TakesTheFirstConfigurationForX64) {
  const BuildSettings settings = settingsFrom("app/app.vcxproj", "");
  EXPECT_THAT(settings.languageFlags, ElementsAre("-DLIST=a;b,c", "-DLEVEL=0", "-DOWN", "-DHOST",
                                                  "-I" + folder.path("app/third party/include")));
  EXPECT_THAT(settings.architectures, ElementsAre(Architecture{75}, Architecture{86}));
  EXPECT_TRUE(settings.extendedLambda);
  EXPECT_FALSE(settings.relocatable);
}

TEST_F(VisualStudio, FollowsTheSolutionsConfigurationIntoAPropertySheet) {
  const BuildSettings settings = settingsFrom("all.sln", "Ship");
  EXPECT_THAT(settings.languageFlags,
              ElementsAre("-I" + folder.path("sheets/include"), "-DLIST=a;b,c", "-DLEVEL=3", "-DFAST", "-DOWN",
                          "-DHOST", "-I" + folder.path("third party/include")));
  EXPECT_TRUE(settings.relocatable);
}

TEST_F(VisualStudio, SaysWhereAProjectIsBroken) {
  VisualStudioBuild build;
  readVisualStudio(folder.write("bad.vcxproj", "<Project>\n<ItemGroup>\n</Project>"), "", build);
  EXPECT_THAT(build.problems, ElementsAre(testing::HasSubstr("bad.vcxproj:3: this is not valid XML")));
}

TEST(MsbuildCondition, FollowsMsbuildsGrammar) {
  const auto expand = [](llvm::StringRef text) { return text == "$(On)" ? "True" : text.str(); };
  const auto exists = [](llvm::StringRef path) { return path == "here"; };
  for (const char* condition : {"", "$(On)", "'a'=='A'", "'a'!='a' Or 'b'=='b' and !Exists('gone')",
                                "('1.10' > '1.9') AND exists('here')", "HasTrailingSlash('a\\')"}) {
    EXPECT_TRUE(conditionHolds(condition, {expand, exists})) << condition;
  }
  for (const std::string& condition :
       std::vector<std::string>{"false", "'a'=='b'", "!('a'=='a')", "'a'==", "('a'=='a'", std::string(100000, '(')}) {
    EXPECT_FALSE(conditionHolds(condition, {expand, exists})) << condition.substr(0, 20);
  }
}

}  // namespace
}  // namespace cudals
