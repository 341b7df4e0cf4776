#include "analysis/frontend/parse/prefix.h"

#include <gmock/gmock.h>
#include <llvm/Support/FileSystem.h>

#include "tests/support/fixture.h"

namespace cudals {
namespace {

using testing::IsEmpty;
using testing::SizeIs;

/// Fills the cache as the server would, and returns what a parse without it finds.
std::vector<Finding> findAndPrecompile(const Job& job, const Texts& texts) {
  Analyzer first(job);
  first.update(texts);
  first.complete([] { return false; });
  const Report report = first.report();
  for (const std::string& prefix : report.wantedPrefixes.value_or(std::vector<std::string>())) precompile(job, prefix);
  Job uncached = job;
  uncached.cacheFolder.clear();
  Analyzer plain(uncached);
  return findingsAfter(plain, texts);
}

TEST(Prefix, ChangesNoFinding) {
  const Scratch folder;
  folder.write("quiet.h",
               "#pragma once\n#pragma nv_diag_suppress 20013\n#pragma nv_exec_check_disable\n"
               "template <class F> __host__ __device__ int call(F f) { return f(); }\n__constant__ char big[60000];\n");
  folder.write(
      "noisy.h",
      "#pragma once\n#include \"quiet.h\"\nint host();\nstruct S { __device__ S() = default; };\n"
      "__host__ __device__ int emitted() { return host(); }\ninline __device__ int lazy() { return host(); }\n");
  const Job job = jobIn(folder);
  const Texts texts = textsOf(job, R"cu(// A licence.
    #define WIDTH 8
    #include "noisy.h"  // a comment
    #include "noisy.h"
    __constant__ char more[WIDTH * 1000];
    constexpr int one() { return 1; }
    struct F { int operator()() const { return 1; } };
    __host__ __device__ int both() { return one() + call(F()); }
    __global__ void k(int* p) { *p = lazy(); }
    void run(int* p) { k<<<1, 1>>>(p); })cu");
  const std::vector<Finding> expected = findAndPrecompile(job, texts);
  ASSERT_THAT(expected, SizeIs(4));

  Analyzer cached(job);
  cached.update(texts);
  cached.complete([] { return false; });
  const Report report = cached.report();
  EXPECT_EQ(report.findings, expected);
  EXPECT_THAT(report.wantedPrefixes, testing::Optional(IsEmpty()));
  EXPECT_THAT(report.inputs, testing::Optional(SizeIs(3)));
}

TEST(Prefix, YieldsToAHeaderThatIsChangedOrOpen) {
  const Scratch folder;
  const std::string header = folder.write("a.h", "__device__ int f() { return 1; }");
  const Job job = jobIn(folder);
  Texts texts = textsOf(job, "#include \"a.h\"\n__global__ void k(int* p) { *p = f(); }");
  ASSERT_THAT(findAndPrecompile(job, texts), IsEmpty());
  Analyzer analyzer(job);
  EXPECT_THAT(findingsAfter(analyzer, texts), IsEmpty());
  texts[header] = std::make_shared<std::string>("int f() { return 1; }");
  EXPECT_THAT(findingsAfter(analyzer, texts), SizeIs(1));
  texts.erase(header);
  EXPECT_THAT(findingsAfter(analyzer, texts), IsEmpty());
  folder.write("a.h", "int f() { return 2; }");
  EXPECT_THAT(findingsAfter(analyzer, texts), SizeIs(1));
}

TEST(Prefix, YieldsToAHeaderThatAppearsBeforeItsOwn) {
  const Scratch folder;
  folder.write("library/a.h", "__device__ int f() { return 1; }");
  const Job job = jobIn(folder, "-I'" + folder.path("library") + "'");
  const Texts texts = textsOf(job, "#include \"a.h\"\n__global__ void k(int* p) { *p = f(); }");
  ASSERT_THAT(findAndPrecompile(job, texts), IsEmpty());
  folder.write("a.h", "int f();");
  Analyzer later(job);
  EXPECT_THAT(findingsAfter(later, texts), SizeIs(1));
}

TEST(Prefix, YieldsToALinkThatIsRetargetedOrReplaced) {
  const Scratch folder;
  const std::string good = "#pragma once\n__device__ int f() { return 1; }";
  const std::string header = folder.path("a.h");
  const auto linkTo = [&](const std::string& target) {
    ASSERT_FALSE(llvm::sys::fs::remove(header));
    ASSERT_FALSE(llvm::sys::fs::create_link(target, header));
  };
  const Job job = jobIn(folder);
  Texts texts = textsOf(job, "#include \"a.h\"\n__global__ void k(int* p) { *p = f(); }");
  const auto findings = [&] {
    Analyzer analyzer(job);
    return findingsAfter(analyzer, texts);
  };
  linkTo(folder.write("good.h", good));
  ASSERT_THAT(findAndPrecompile(job, texts), IsEmpty());
  linkTo(folder.write("bad.h", "int f();"));
  EXPECT_THAT(findings(), SizeIs(1));

  ASSERT_FALSE(llvm::sys::fs::remove(header));
  texts[folder.write("a.h", good)] = std::make_shared<std::string>(good);
  EXPECT_THAT(findings(), IsEmpty());

  texts.erase(header);
  ASSERT_THAT(findAndPrecompile(job, texts), IsEmpty());
  linkTo(folder.path("good.h"));
  texts[folder.path("good.h")] = std::make_shared<std::string>(good);
  EXPECT_THAT(findings(), IsEmpty());
}

TEST(Prefix, IsNotSharedBetweenFoldersWhenItTestsForAFile) {
  const Scratch with;
  const Scratch without;
  with.write("a.h", "");
  const std::string text = "#if __has_include(\"a.h\")\n#define A 1\n#endif\n#include <stddef.h>\nint x = A;";
  ASSERT_THAT(findAndPrecompile(jobIn(with), textsOf(jobIn(with), text)), IsEmpty());
  Analyzer other(jobIn(without));
  EXPECT_THAT(findingsAfter(other, textsOf(jobIn(without), text)), SizeIs(1));
}

TEST(Prefix, EndsInsideAnIncludeGuard) {
  const std::vector<Prefix> prefixes = prefixesOf("#ifndef A\n#define A\n#include <a>\nint a;\n#endif\n");
  ASSERT_THAT(prefixes, SizeIs(2));
  EXPECT_EQ(prefixes.back().openConditional, 1U);
  EXPECT_THAT(prefixesOf("#ifdef A\n#else\n#include <a>\nint a;\n#endif\n"), SizeIs(1));
}

TEST(Prefix, ChangesNoFindingInsideAConditional) {
  const std::string rest = "\n#include \"a.h\"\n__global__ void k() { host(); }\n";
  for (const std::string& text : {"#ifndef A" + rest + "#else\nint x = unknown;\n#endif\n",
                                  "#ifdef A" + rest + "#else\nint x = unknown;\n#endif\n", "#ifndef A" + rest}) {
    const Scratch folder;
    folder.write("a.h", "void host();");
    const Job job = jobIn(folder);
    const Texts texts = textsOf(job, text);
    const std::vector<Finding> expected = findAndPrecompile(job, texts);
    ASSERT_THAT(expected, testing::Not(IsEmpty())) << text;
    Analyzer analyzer(job);
    EXPECT_EQ(findingsAfter(analyzer, texts), expected) << text;
  }
}

TEST(Prefix, DoesNotSwallowAHeadersError) {
  const Scratch folder;
  folder.write("a.h", "int f() { return unknown; }");
  const Job job = jobIn(folder);
  const Texts texts = textsOf(job, "#include \"a.h\"\n");
  const std::vector<Finding> expected = findAndPrecompile(job, texts);
  ASSERT_THAT(expected, SizeIs(1));
  Analyzer analyzer(job);
  EXPECT_EQ(findingsAfter(analyzer, texts), expected);
}

}  // namespace
}  // namespace cudals
