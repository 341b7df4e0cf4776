// The result after any edit has to equal that of a fresh parse.
//
// To try other code and longer runs, set CUDALS_EDIT_FILE (a unit), CUDALS_EDIT_SEED and CUDALS_EDIT_COUNT.
#include <array>
#include <random>

#include <gmock/gmock.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Process.h>

#include "analysis/base/files.h"
#include "analysis/base/text.h"
#include "analysis/project/project.h"
#include "tests/support/fixture.h"

namespace cudals {
namespace {

using testing::IsEmpty;
using testing::SizeIs;

constexpr auto statements = std::to_array<const char*>({
    "(void)onHost(1);",
    "hostGlobal = 1;",
    "deviceGlobal = 1;",
    "(void)forward(2);",
    "(void)forward();",
    "(void)laterFunction(1);",
    "(void)laterEnumerator;",
    "(void)LATER_MACRO;",
    "(void)LOCAL;",
    "(void)(SCALE * 2);",
    "(void)sizeof(Late);",
    "(void)unused();",
    "(void)shapes::unused();",
    "(void)defaulted();",
    "(void)both(1.5);",
    "(void)three();",
    "(void)twice(1.0);",
    "(void)twice('c');",
    "(void)twice(\"a\");",
    "(void)Box<char>(1).get();",
    "Box<int*>(nullptr).as<float>();",
    "Checked<double>();",
    "Checked<short>();",
    "Checked<int>();",
    "(void)value.size();",
    "(void)x.size();",
    "{ extern __shared__ float staging[]; }",
    "{ __shared__ int tile[4]; }",
    "{ extern int hostGlobal; }",
    "{ struct Local { Local() { onHost(1); } } local; }",
    "[&] { return onHost(i); }();",
    "[](auto y) { return y.size(); }(1);",
    "throw 1;",
    "{ static int once = i; }",
    "plain(nullptr, nullptr);",
    "unknown();",
    "each<<<1, 1>>>((double*)0, [] __device__(double y) { return onHost(y); });",
    R"(asm("mov.b32 %0, 1;" : "=l"(i));)",
    "\n#ifdef __CUDA_ARCH__\n onHost(2);\n#else\n forward(2);\n#endif\n",
    "\n#define LATER_MACRO 2\n",
    "goto nowhere;",
    "return 1;",
    "(void)rand();",
    "(void)atan2(1, 2);",
    "__syncthreads();",
    "static_assert(__LINE__ > 3);",
    "// note\n",
    "\n\n",
    "(void)0;",
    "Holder<Late>();",
    "(void)sizeof(Holder<Late>);",
    "(void)Indirect<short>::size;",
    "(void)isComplete<Late>;",
    "(void)__COUNTER__;",
    "static_assert(__COUNTER__ == 0);",
    "report(__LINE__);",
    "{ char line[__LINE__ % 2 == 0 ? 1 : -1]; }",
    "{ static Cell cell; }",
    "{ int* row = nullptr; auto first = firstOf(&row); onHost(first); }",
    "{ const float half = .5f; constexpr float whole = 2 * half; }",
    "(void)Box<decltype(i)>(1).at<1>(2);",
    "(void)((int)&i > 0);",
    "{ const decltype(value)** rows = (decltype(value)**)nullptr; (void)(&value > 0); }",
    "(void)fromLibrary(1);",
    "(void)brokenInLibrary();",
});

constexpr llvm::StringLiteral keys = "(){};<>,\"'#/*= x1.:[]\n";

class Typist {
 public:
  Typist(std::string text, unsigned seed) : original_(text), text_(std::move(text)), random_(seed) {}

  const std::string& next() {
    const unsigned choice = random_() % 100;
    // Without going back, faults would pile up until nothing parses.
    if (choice < 8 || history_.size() > 6) {
      history_.clear();
      return text_ = original_;
    }
    if (!history_.empty() && (choice < 25 || (isBroken_ && choice < 70))) {
      isBroken_ = false;
      text_ = std::move(history_.back());
      history_.pop_back();
      return text_;
    }
    history_.push_back(text_);
    isBroken_ = choice >= 75;
    if (choice >= 70 && choice < 75) {
      fillOrEmptySpecialMember();
    } else if (choice >= 88) {
      text_.insert(statementStart() + random_() % 8, 1, keys[random_() % keys.size()]);
    } else if (choice >= 75) {
      text_.erase(statementStart() + random_() % 8, 1 + random_() % 6);
    } else {
      for (unsigned count = choice % 5 == 0 ? 2 : 1; count != 0; --count)
        text_.insert(statementStart(), statements.at(random_() % statements.size()));
    }
    return text_;
  }

 private:
  void fillOrEmptySpecialMember() {
    const llvm::StringRef head = random_() % 2 == 0 ? " Cell() {" : " ~Cell() {";
    const std::size_t start = text_.find(head);
    if (start == std::string::npos) return;
    const std::size_t body = start + head.size();
    const std::size_t length = text_.find('}', body) - body;
    text_.replace(body, length, length == 0 ? "x = 0;" : "");
  }

  /// Mostly inside a body.
  std::size_t statementStart() {
    for (;;) {
      const std::size_t at = text_.find(") {", random_() % text_.size());
      if (at == std::string::npos || at + 12 > text_.size()) continue;
      const std::size_t end = text_.find_first_of(";{}", at + 3);
      return random_() % 2 == 0 && end + 9 < text_.size() && text_[end] == ';' ? end + 1 : at + 3;
    }
  }

  std::string original_;
  std::string text_;
  std::vector<std::string> history_;
  std::mt19937 random_;
  bool isBroken_ = false;
};

unsigned setting(const char* name, unsigned otherwise) {
  const std::optional<std::string> value = llvm::sys::Process::GetEnv(name);
  return value ? std::stoul(*value) : otherwise;
}

/// The outline, and the hover at each of a few of its names, as text.
std::vector<std::string> answersOf(Analyzer& analyzer, const std::string& file, unsigned step) {
  const Outline outline = analyzer.outline(file, std::nullopt).value_or(Outline());
  std::vector<std::string> answers;
  for (const auto& [index, each] : llvm::enumerate(outline.occurrences)) {
    const Named& named = outline.named[each.named];
    std::string& answer = answers.emplace_back(compose("{0}-{1} {2} {3} at {4}, in {5}-{6}", each.begin, each.end,
                                                       static_cast<int>(each.role), named.name, named.place.begin,
                                                       each.extentBegin, each.extentEnd));
    if (const std::optional<Hover> hover = (index + step) % 16 == 0 ? analyzer.hover(file, each.begin) : std::nullopt)
      answer += hover->declaration + llvm::join(hover->paragraphs, " ");
  }
  for (const Hint& hint : outline.hints) answers.push_back(compose("{0} {1}", hint.offset, hint.label));
  llvm::sort(answers);
  return answers;
}

/// Edits `file`, which is the unit or one of its headers.
void expectEditsToEqualFreshParses(const Job& job, const std::string& file, Texts texts, unsigned seed) {
  const unsigned count = setting("CUDALS_EDIT_COUNT", 400);
  Analyzer edited(job);
  edited.update(texts);
  edited.complete([] { return false; });
  for (const std::string& prefix : edited.report().wantedPrefixes.value_or(std::vector<std::string>()))
    precompile(job, prefix);
  Typist typist(*texts.at(file), seed);
  for (unsigned step = 0; step < count; ++step) {
    const std::shared_ptr<const std::string> before = texts.at(file);
    texts[file] = std::make_shared<std::string>(typist.next());
    // A completion must leave no trace.
    const std::size_t at = commonHead(*before, *texts.at(file));
    if (step % 2 == 0) {
      const auto place = static_cast<std::uint32_t>(std::min(at + step % 23, texts.at(file)->size()));
      std::ignore = edited.completion(texts, {file, place, step % 4 == 0});
    }
    if (step % 7 == 3) {
      // The next edit arrives before the templates are done.
      edited.update(texts);
      std::ignore = edited.report();
      continue;
    }
    Analyzer fresh(job);
    ASSERT_EQ(findingsAfter(edited, texts), findingsAfter(fresh, texts))
        << "seed " << seed << ", step " << step << ", at " << at << ": " << lineAt(*before, at).str()
        << "\nnow: " << lineAt(*texts.at(file), at).str() << "\n----\n"
        << texts.at(file)->substr(0, 7000);
    const std::vector<std::string> live = answersOf(edited, file, step);
    const std::vector<std::string> expected = answersOf(fresh, file, step);
    std::vector<std::string> differing;
    std::ranges::set_symmetric_difference(live, expected, std::back_inserter(differing));
    ASSERT_THAT(differing, IsEmpty()) << "seed " << seed << ", step " << step << ", at " << at << "\n----\n"
                                      << texts.at(file)->substr(0, 7000);
  }
  std::cout << edited.fullParses() - 1 << " of " << count << " edits needed a full parse\n";
  EXPECT_LT(edited.fullParses(), count * 3 / 4);
}

class RandomEdits : public testing::TestWithParam<bool> {
 protected:
  Scratch folder;
  Job job = jobForSample(folder, /*devicePass=*/GetParam());
  std::string sample = readFile(CUDALS_TESTS_FOLDER "/frontend/edited.cu").value_or("");
  unsigned seed = setting("CUDALS_EDIT_SEED", 1) * 4 + static_cast<unsigned>(GetParam());
};

TEST_P(RandomEdits, InTheUnitEqualAFreshParse) {
  if (const auto other = llvm::sys::Process::GetEnv("CUDALS_EDIT_FILE")) {
    job.settings = Project({}).unitFor(realPath(*other), {}).value_or(job.settings);
    if (GetParam()) job.pass.device = job.settings.architectures.front();
    sample = readFile(*other).value_or("");
  }
  expectEditsToEqualFreshParses(job, job.settings.unit, textsOf(job, sample), seed);
}

TEST_P(RandomEdits, InAHeaderEqualAFreshParse) {
  const std::string header = folder.write("edited.cuh", "");
  Texts texts = textsOf(
      job, "#include \"edited.cuh\"\n__device__ int unknown(int);\n__global__ void k(long* p) { *p = twice(*p); }\n");
  texts[header] = std::make_shared<std::string>(sample);
  expectEditsToEqualFreshParses(job, header, texts, seed + 2);
}

INSTANTIATE_TEST_SUITE_P(BothPasses, RandomEdits, testing::Bool());

TEST(Edit, InAnyKindOfBodyCostsOnlyThatBody) {
  const Scratch folder;
  const Job job = jobForSample(folder, /*devicePass=*/true);
  const std::string sample = readFile(CUDALS_TESTS_FOLDER "/frontend/edited.cu").value_or("");
  Analyzer analyzer(job);
  ASSERT_THAT(findingsAfter(analyzer, textsOf(job, sample)), IsEmpty());
  for (std::size_t at = sample.find(" int i = "); at != std::string::npos; at = sample.find(" int i = ", at + 1)) {
    const std::string edited = std::string(sample).insert(at, " unknown();");
    EXPECT_THAT(findingsAfter(analyzer, textsOf(job, edited)), SizeIs(1)) << lineAt(edited, at).str();
    ASSERT_EQ(analyzer.fullParses(), 1) << lineAt(edited, at).str();
  }
}

}  // namespace
}  // namespace cudals
