// A rule is one file in this folder: its documentation, its check and its fixes.
#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/DenseSet.h>

#include "analysis/base/text.h"
#include "analysis/facts/scene.h"
#include "analysis/fixes/editing.h"
#include "analysis/project/warning_numbers.h"

namespace cudals {

class Findings;

enum class Passes : std::uint8_t {
  Host,
  Device,
  Both,
  /// The one pass over a file that nvcc hands to the host compiler.
  Cpp,
  All,
  /// None of nvcc's.
  OpenCl,
};

/// Rules that put a C++ error into CUDA's terms go before those that report it as it is.
enum class Turn : std::uint8_t { First, Second, Last };

struct Rule {
  llvm::StringRef id;
  llvm::StringRef summary;
  llvm::StringRef explanation;
  /// The nvcc flags for both examples.
  llvm::StringRef flags;
  /// A line `//--- NAME` starts another file.
  llvm::StringRef wrong;
  llvm::StringRef right;
  /// Where it is the flags that have to change.
  std::optional<llvm::StringRef> rightFlags;
  Passes passes = Passes::Device;
  Turn turn = Turn::First;
  /// Without a toolkit much of the code does not parse, so most rules would misjudge it.
  bool needsToolkit = true;
  /// nvcc says nothing, and the program goes wrong when it runs.
  bool isHazard = false;
  /// Whether it holds for OpenCL C too.
  bool coversOpenCl = false;
  void (*check)(const Scene&, Findings&) = nullptr;
};

/// A rule registers itself by being defined as one of these.
class RegisteredRule {
 public:
  explicit RegisteredRule(const Rule& rule) noexcept;
};

/// Sorted by id.
llvm::ArrayRef<Rule> allRules();

std::vector<std::string> allRuleIds();

struct Site {
  /// Invalid for a fault of the whole function, which is then reported where the function is used.
  Spot spot;
  std::optional<FunctionId> within;
};

/// A finding before it has been given a place in the user's text.
struct Draft {
  const Rule* rule = nullptr;
  Severity severity = Severity::Error;
  /// For a warning that the build's flags and pragmas can silence or promote.
  std::optional<unsigned> warningNumber;
  bool onlyIfPromoted = false;
  /// Unless it is an error, it is not reported in a header that is closed.
  bool needsOpenFile = false;
  Site site;
  std::string message;
  std::vector<SpotNote> notes;
  std::vector<Note> notesInOtherUnits;
  std::vector<SpotNote> instantiations;
  /// Run only when fixes are asked for. The first is the preferred one.
  std::function<Fixes(const Scene&)> fixes;

  Draft& note(Spot spot, std::string text) {
    notes.push_back({spot, std::move(text)});
    return *this;
  }
  Draft& fix(std::function<Fixes(const Scene&)> makeFixes) {
    fixes = std::move(makeFixes);
    return *this;
  }
};

class Findings {
 public:
  /// Runs the rules of the scene's pass.
  explicit Findings(const Scene& scene);

  Draft& error(Site site, std::string message) { return add(Severity::Error, site, std::move(message)); }
  Draft& warning(std::optional<unsigned> number, Site site, std::string message);
  Draft& information(Site site, std::string message) { return add(Severity::Information, site, std::move(message)); }

  /// Visits the C++ errors that no rule has reported yet.
  void eachCompilerError(llvm::function_ref<void(const CompilerError&)> visit) const;
  Draft& report(const CompilerError& error, std::string message);

  void dismiss(const CompilerError& error) { reported_.insert(&error); }
  Draft& report(const LinkFault& fault, Site site);

  [[nodiscard]] std::deque<Draft> take() { return std::move(drafts_); }

 private:
  Draft& add(Severity severity, Site site, std::string message);

  const Scene& scene_;
  const Rule* rule_ = nullptr;
  std::deque<Draft> drafts_;
  llvm::DenseSet<const CompilerError*> reported_;
};

/// What a rule says of one kind of construct. `{0}` stands for the construct's name.
struct Complaint {
  ConstructKind kind;
  llvm::StringLiteral message;
};

/// The message for the construct, if `complaints` has one.
std::optional<std::string> complaintAbout(const Construct& construct, llvm::ArrayRef<Complaint> complaints);

}  // namespace cudals
