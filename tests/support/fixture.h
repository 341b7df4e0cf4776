#pragma once

#include <ostream>
#include <string>
#include <vector>

#include <llvm/ADT/StringRef.h>

#include "analysis/driver/analyzer.h"

namespace cudals {

// NOLINTNEXTLINE(readability-identifier-naming): GoogleTest looks for this name
void PrintTo(const Finding& finding, std::ostream* out);

/// A folder that goes with the object.
class Scratch {
 public:
  Scratch();
  ~Scratch();
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;

  [[nodiscard]] const std::string& root() const { return root_; }
  [[nodiscard]] std::string path(llvm::StringRef name) const;
  /// Returns the file's path.
  std::string write(llvm::StringRef name, llvm::StringRef text) const;  // NOLINT(modernize-use-nodiscard)

 private:
  std::string root_;
};

/// A job for `main.cu` in the folder. All jobs share a cache, which holds the precompiled toolkit.
Job jobIn(const Scratch& folder, llvm::StringRef flags = "", bool devicePass = true);

/// The same for frontend/edited.cu, with the library that it includes.
Job jobForSample(const Scratch& folder, bool devicePass);

Texts textsOf(const Job& job, llvm::StringRef source);

/// Brings the analyzer up to date, and returns all that it finds.
std::vector<Finding> findingsAfter(Analyzer& analyzer, const Texts& texts);

/// Both passes over one source text.
class Checked {
 public:
  explicit Checked(llvm::StringRef source, llvm::StringRef flags = "", const Scratch* folder = nullptr);

  /// Each as in "3: error [rule-id]", in source order.
  [[nodiscard]] std::vector<std::string> summary() const;
  [[nodiscard]] const std::vector<Finding>& findings() const { return findings_; }
  /// Of the first finding.
  std::vector<Fix> fixes();
  /// The source after the first finding's preferred fix, or "no fix".
  std::string fixed();
  /// The declaration and paragraphs at the last occurrence of `word`, one to a line.
  std::string hover(llvm::StringRef word);

 private:
  Scratch ownFolder_;
  std::string source_;
  std::string unit_;
  Analyzer device_;
  Analyzer host_;
  std::vector<Finding> findings_;
};

struct NvccVerdict {
  bool accepts = false;
  std::string output;
};

/// Compiles the source, and links it if it has a `main`.
NvccVerdict askNvcc(llvm::StringRef source, llvm::StringRef flags = "");
NvccVerdict runNvcc(const Scratch& folder, const std::vector<std::string>& arguments);

}  // namespace cudals
