#include "analysis/link/source_scans.h"

#include <set>

#include <llvm/ADT/Sequence.h>
#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/xxhash.h>

#include "analysis/base/files.h"
#include "analysis/base/links.h"
#include "analysis/base/text.h"

namespace cudals {
namespace {

using llvm::StringRef;

std::uint32_t hashOf(StringRef word) { return static_cast<std::uint32_t>(llvm::xxh3_64bits(word)); }

std::vector<std::uint32_t> wordsIn(StringRef text) {
  auto words = llvm::map_to_vector(wordsOf(text), hashOf);
  // LLVM's sort would use qsort, which takes twice as long.
  std::ranges::sort(words);
  return {words.begin(), llvm::unique(words)};
}

/// Include guards and the compiler's own macros do not count.
bool testsMacros(StringRef text) {
  return llvm::any_of(llvm::split(text, '\n'), [&](const StringRef line) {
    if (!line.ltrim().starts_with("#")) return false;
    const std::vector<StringRef> words = wordsOf(line);
    if (words.size() < 2 || !words[0].starts_with("if") || words.back().starts_with("__") || words.back() == "0")
      return false;
    const StringRef next = text.substr(line.end() - text.begin()).ltrim().split('\n').first;
    return wordsOf(next) != std::vector<StringRef>{"define", words.back()};
  });
}

SourceScans::Main findMain(StringRef text) {
  using enum SourceScans::Main;
  SourceScans::Main found = None;
  int conditions = 0;
  bool isInComment = false;
  for (StringRef line : llvm::split(text, '\n')) {
    line = line.ltrim(" \t\xEF\xBB\xBF").split("//").first;
    const std::size_t name = findWord(line, "main");
    if (name != StringRef::npos && !isInComment && line.substr(name + 4).ltrim().starts_with("(")) {
      const bool isPlain = llvm::is_contained({"int", "auto", ""}, line.take_front(name).rtrim());
      if (isPlain && conditions == 0 && !line.split(')').second.ltrim().starts_with(";")) return Surely;
      found = Perhaps;
    }
    // npos + 1 is 0.
    if (line.contains("/*") || line.contains("*/")) isInComment = line.rfind("/*") + 1 > line.rfind("*/") + 1;
    conditions += conditionalDepthChange(line);
  }
  return found;
}

}  // namespace

void SourceScans::lookAgain(Texts unsaved) {
  unsaved_ = std::move(unsaved);
  ++look_;
  watchStamps_.clear();
  realPaths_.clear();
}

std::uint64_t SourceScans::watchStampOf(StringRef path) {
  const auto [known, isNew] = watchStamps_.try_emplace(path);
  if (isNew) known->second = llvm::xxh3_64bits(watchStamp(path.str()));
  return known->second;
}

bool SourceScans::isRealPath(StringRef file) {
  if (file.empty()) return true;
  if (const auto known = realPaths_.find(file); known != realPaths_.end()) return known->second;
  const bool isReal = !isLink(file.str()) && isRealPath(llvm::sys::path::parent_path(file));
  realPaths_[file] = isReal;
  return isReal;
}

SourceScans::File& SourceScans::look(StringRef file) {
  File& known = files_[file];
  if (std::exchange(known.lookedAt, look_) == look_) return known;
  const auto open = unsaved_.find(file);
  std::shared_ptr<const std::string> text = open != unsaved_.end() ? open->second : nullptr;
  const std::string written = fileStamp(file.str());
  const std::uint64_t stamp = written.empty() ? 0 : llvm::xxh3_64bits(written);
  if (stamp != known.stamp || text != known.unsaved) {
    known.digest.reset();
    known.isScanned = false;
  }
  known.stamp = stamp;
  known.unsaved = std::move(text);
  return known;
}

std::uint64_t SourceScans::digestOf(StringRef file) {
  File& known = look(file);
  if (!known.digest) {
    const bool exists = known.stamp != 0 || known.unsaved != nullptr;
    known.digest = exists ? llvm::xxh3_64bits(*currentText(unsaved_, file.str())) : 0;
  }
  return *known.digest;
}

SourceScans::File& SourceScans::scanned(StringRef file) {
  File& known = look(file);
  if (std::exchange(known.isScanned, true)) return known;
  const std::string text = *currentText(unsaved_, file.str());
  const std::vector<std::uint32_t> before = std::exchange(known.words, wordsIn(text));
  const StringRef lastingName = files_.find(file)->first();
  for (const std::uint32_t word : known.words) {
    if (!std::ranges::binary_search(before, word)) mentions_[word].push_back(lastingName);
  }
  known.main = std::ranges::binary_search(known.words, hashOf("main")) ? findMain(text) : Main::None;
  known.outerWords = wordsIn(withoutBodies(text));
  known.pastesTokens = StringRef(text).contains("##");
  known.testsMacros = cudals::testsMacros(text);
  return known;
}

bool SourceScans::mentions(StringRef file, StringRef word) {
  return std::ranges::binary_search(scanned(file).words, hashOf(word));
}

bool SourceScans::mayPaste(llvm::ArrayRef<std::string> files, StringRef word) {
  const auto isThere = [&](StringRef piece) {
    return llvm::any_of(files, [&](const std::string& file) { return mentions(file, piece); });
  };
  const auto lengths = llvm::seq<std::size_t>(1, word.size());
  return llvm::any_of(files, [&](const std::string& file) { return scanned(file).pastesTokens; }) &&
         llvm::any_of(lengths, [&](std::size_t length) { return isThere(word.take_front(length)); }) &&
         llvm::any_of(lengths, [&](std::size_t length) { return isThere(word.take_back(length)); });
}

bool SourceScans::mayDefine(StringRef file, StringRef word) {
  return std::ranges::binary_search(scanned(file).outerWords, hashOf(word));
}

std::vector<std::string> SourceScans::filesMentioning(StringRef word) {
  std::set<std::string> files;
  for (const StringRef file : mentions_.lookup(hashOf(word))) {
    if (mentions(file, word)) files.insert(file.str());
  }
  return {files.begin(), files.end()};
}

}  // namespace cudals
