#include <gmock/gmock.h>

#include "analysis/base/files.h"
#include "analysis/base/text.h"
#include "tests/support/fixture.h"

namespace cudals {
namespace {

using testing::AllOf;
using testing::Contains;
using testing::ElementsAre;
using testing::IsEmpty;
using testing::IsSupersetOf;
using testing::Not;

std::vector<std::string> namesOf(const Completion& completion) {
  std::vector<std::string> names;
  names.reserve(completion.candidates.size());
  for (const Candidate& each : completion.candidates) names.push_back(each.name);
  for (const Signature& each : completion.signatures)
    names.push_back(compose("{0} at {1}", each.label, each.parameterFor(completion.argument)));
  return names;
}

class Completions : public testing::Test {
 protected:
  /// Types `line` into a function of a checked file. A `^` marks the cursor, which is else at the end.
  std::vector<std::string> after(llvm::StringRef line, bool wantsSignatures = false) {
    const std::string above = R"cu(
#define CHECK(call) check((call), #call)
#define LOG(format, ...) check(0, format)
void check(int code, const char* text);
struct Pair { int first, second; };
template <class T> __global__ void fill(T* out, T value) {}
template <class T> struct Broken { typename T::missing member; };
Broken<int>* broken;
float (*scaler)(float factor, int times);
void run(Pair pair, float* data) {
)cu";
    const std::string below = "\n}\nint pairLater;\n#define check(later)\n";
    EXPECT_THAT(findingsAfter(analyzer, textsOf(job, above + below)), IsEmpty());
    const auto [left, right] = line.split('^');
    texts = textsOf(job, above + left.str() + right.str() + below);
    return namesOf(analyzer.completion(
        texts, {job.settings.unit, static_cast<std::uint32_t>(above.size() + left.size()), wantsSignatures}));
  }
  std::vector<std::string> signaturesAfter(llvm::StringRef line) { return after(line, /*wantsSignatures=*/true); }

  Scratch folder;
  Job job = jobIn(folder);
  Analyzer analyzer{job};
  Texts texts;
};

TEST_F(Completions, InABodySeeWhatIsDeclaredAboveAndKeepTheUnit) {
  EXPECT_THAT(after("int pairs; pai"), ElementsAre("pair", "pairs", "Pair"));
  EXPECT_THAT(after("CHECK(pair.se^);"), ElementsAre("second"));
  EXPECT_THAT(after("if (pair.^) {}"), IsSupersetOf({"first", "second"}));
  EXPECT_THAT(after("[&](int inner) { check(inn"), Contains("inner"));
  EXPECT_THAT(after("cudaMallocMan"), ElementsAre("cudaMallocManaged"));
  EXPECT_THAT(after("check(1, 2); "), IsSupersetOf({"check", "scaler", "data"}));
  EXPECT_THAT(after("struct cudaDevicePr"), ElementsAre("cudaDeviceProp"));
  EXPECT_THAT(after("using namespace st"), ElementsAre("std"));
  EXPECT_THAT(after("// pai"), IsEmpty());
  EXPECT_EQ(analyzer.fullParses(), 1);
}

TEST_F(Completions, DoNotUseUpAnErrorThatClangReportsOnce) {
  std::ignore = after("broken->^member;");
  Analyzer fresh(job);
  EXPECT_THAT(findingsAfter(analyzer, texts), AllOf(Not(IsEmpty()), findingsAfter(fresh, texts)));
}

TEST_F(Completions, GiveTheSignaturesOfAllThatTakesArguments) {
  EXPECT_THAT(signaturesAfter("check(1, "), ElementsAre("void check(int code, const char *text) at 1"));
  EXPECT_THAT(signaturesAfter("CHECK(check(^));"), ElementsAre("void check(int code, const char *text) at 0"));
  EXPECT_THAT(signaturesAfter("CHECK("), ElementsAre("CHECK(call) at 0"));
  EXPECT_THAT(signaturesAfter(R"(LOG("(,", 1, 2, )"), ElementsAre("LOG(format, ...) at 1"));
  EXPECT_THAT(signaturesAfter("scaler(1, "), ElementsAre("float (*)(float factor, int times) at 1"));
  EXPECT_THAT(signaturesAfter("fill<<<1, 1>>>(data, "), ElementsAre("void fill(float *out, float value) at 1"));
  EXPECT_THAT(signaturesAfter(R"(CHECK(check(')', "\\" ^));)"), ElementsAre(testing::StartsWith("void check")));
  EXPECT_THAT(signaturesAfter("fill<<<size<1, 2>(), // a, b\n"), ElementsAre(testing::EndsWith(">>> at 1")));
  EXPECT_THAT(signaturesAfter("fill<<<dim3(1, 2), "), ElementsAre(testing::EndsWith(">>> at 1")));
}

TEST_F(Completions, NameHeaders) {
  folder.write("kernels.cuh", "");
  folder.write("kernels.txt", "");
  folder.write("kernel parts/a.h", "");
  EXPECT_THAT(after("#include \"kernel"), ElementsAre("kernel parts/", "kernels.cuh"));
  EXPECT_THAT(after("# include \"kernel parts/^\""), ElementsAre("a.h"));
  EXPECT_THAT(after("#include <kernels"), IsEmpty());
  EXPECT_THAT(after("#include <cuda_fp1"), Contains("cuda_fp16.h"));
  EXPECT_THAT(after("#include <vecto"), Contains("vector"));
}

/// Completes at the `^`, and then types a line at the `$`.
TEST(Completion, LeavesNothingBehind) {
  const Scratch folder;
  const Job job = jobIn(folder);
  for (const auto& [marked, line] : std::to_array<std::pair<llvm::StringRef, const char*>>({
           {"void f() { struct L { int m; int get() { return this->^m + 1 + 2; } }; }\nvoid g() { $ }", "f();"},
           {"#define N 1\nvoid f() {\n#ifndef N^\n#define N 2\n#endif\n}\nvoid g() { $ }", "static_assert(N == 1);"},
           {"struct M { __device__ M() {} };\ntemplate <class T> struct C { M m; T q; __device__ C() : ^m() { q = 1; } "
            "};\n"
            "__global__ void g() { $ }",
            "__shared__ C<int> c; c.q = 2;"},
           {R"cu(void f(int a) { _Pragma("pack(push, 1)") a^; _Pragma("pack(pop)") } void g() { $ })cu",
            "struct L { char c; int i; }; static_assert(sizeof(L) == 8);"},
           {"#pragma pack(push, 1)\nvoid f() { ^ $ }\n#pragma pack(pop)\n",
            "struct L { char c; int i; }; static_assert(sizeof(L) == 5);"},
       })) {
    std::string source = marked.str();
    std::erase(source, '^');
    const auto with = [&](const char* typed) {
      return textsOf(job, std::string(source).replace(source.find('$'), 1, typed));
    };
    Analyzer live(job);
    ASSERT_THAT(findingsAfter(live, with("")), IsEmpty()) << source;
    std::ignore = live.completion(with(""), {job.settings.unit, static_cast<std::uint32_t>(marked.find('^'))});
    Analyzer fresh(job);
    EXPECT_EQ(findingsAfter(live, with(line)), findingsAfter(fresh, with(line))) << source;
  }
}

TEST(Completion, LeavesEachMacroItsPlace) {
  const Scratch folder;
  const Job job = jobIn(folder);
  const std::string source =
      "void f() { }\n#define TILE 32\nvoid g() { }\n#undef TILE\n#define TILE 64\nint h = TILE;\n";
  Analyzer analyzer(job);
  ASSERT_THAT(findingsAfter(analyzer, textsOf(job, source)), IsEmpty());
  for (const std::size_t brace : {source.find('}'), source.rfind('}')}) {
    std::ignore = analyzer.completion(textsOf(job, source), {job.settings.unit, static_cast<std::uint32_t>(brace)});
    EXPECT_THAT(analyzer.hover(job.settings.unit, source.rfind("TILE")),
                testing::Optional(testing::Field(&Hover::declaration, "#define TILE 64")));
  }
}

/// An edit outside the bodies leaves the live unit out of it.
TEST(Completion, InABodyEqualsThatOfAParseOfTheUnit) {
  const Scratch folder;
  const Job job = jobForSample(folder, /*devicePass=*/true);
  const std::string sample = readFile(CUDALS_TESTS_FOLDER "/frontend/edited.cu").value_or("");
  Analyzer analyzer(job);
  ASSERT_THAT(findingsAfter(analyzer, textsOf(job, sample)), IsEmpty());
  unsigned answers = 0;
  for (std::uint32_t at = 3; at < sample.size(); at += 7) {
    const llvm::StringRef before = llvm::StringRef(sample).take_front(at);
    // With less, the answer is cut to what Clang happens to have loaded.
    const Cursor cursor{job.settings.unit, at, lastWordOf(before).size() < 3};
    std::vector<std::string> live = namesOf(analyzer.completion(textsOf(job, sample), cursor));
    EXPECT_THAT(live,
                testing::UnorderedElementsAreArray(namesOf(analyzer.completion(textsOf(job, sample + ";"), cursor))))
        << lineAt(before, at).str();
    answers += live.empty() ? 0 : 1;
  }
  EXPECT_GT(answers, 100);
}

}  // namespace
}  // namespace cudals
