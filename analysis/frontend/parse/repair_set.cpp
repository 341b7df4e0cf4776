#include "analysis/frontend/parse/repair_set.h"

#include <map>

#include <clang/Lex/Lexer.h>
#include <llvm/ADT/DenseSet.h>
#include <llvm/Support/JSON.h>
#include <llvm/Support/xxhash.h>

#include "analysis/base/text.h"

namespace cudals {

using namespace clang;

namespace {

namespace json = llvm::json;

/// Gives each token a number that is the same in every parse of the same text.
class TokenIdentities {
 public:
  explicit TokenIdentities(const SourceManager& sources) : sources_(sources) {}

  /// A token that `##` has made is spelled in no file, and counts as spelled where its macro is used.
  [[nodiscard]] SourceLocation spellingOf(SourceLocation token) const {
    if (token.isFileID()) return token;
    const SourceLocation spelling = sources_.getSpellingLoc(token);
    return sources_.isWrittenInScratchSpace(spelling) ? sources_.getExpansionLoc(token) : spelling;
  }

  /// A macro may use its argument twice, so the whole way by which the token has come counts.
  std::uint64_t of(SourceLocation token) {
    if (token.isFileID()) return sources_.isWrittenInScratchSpace(token) ? 0 : inFile(token);
    if (const auto known = known_.find(token); known != known_.end()) return known->second;
    const std::uint64_t identity =
        llvm::xxh3_64bits(compose("{0} {1}", of(sources_.getImmediateSpellingLoc(token)),
                                  of(sources_.getImmediateExpansionRange(token).getBegin())));
    return known_[token] = identity;
  }

 private:
  std::uint64_t inFile(SourceLocation location) {
    const auto [id, offset] = sources_.getDecomposedLoc(location);
    const auto [digest, isNew] = digests_.try_emplace(id);
    if (isNew) digest->second = llvm::xxh3_64bits(sources_.getBufferData(id));
    return digest->second + offset;
  }

  const SourceManager& sources_;
  llvm::DenseMap<FileID, std::uint64_t> digests_;
  llvm::DenseMap<SourceLocation, std::uint64_t> known_;
};

/// The new tokens look like the expansion of a macro at `anchor`, so whatever is found in them shows there.
void appendText(std::vector<Token>& tokens, const std::string& text, std::size_t repair, SourceLocation anchor,
                Preprocessor& preprocessor) {
  if (text.empty()) return;
  SourceManager& sources = preprocessor.getSourceManager();
  const std::string marked = compose("{0}{1}*/{2}", repairMark, repair, text);
  Token token;
  token.startToken();
  preprocessor.CreateString(marked, token);
  const char* start = sources.getCharacterData(token.getLocation());
  const SourceLocation spelling = token.getLocation();
  const SourceLocation expansion = sources.createExpansionLoc(spelling, anchor, anchor, marked.size());
  Lexer lexer(spelling, preprocessor.getLangOpts(), start, start, start + marked.size());
  for (lexer.LexFromRawLexer(token); token.isNot(tok::eof); lexer.LexFromRawLexer(token)) {
    if (token.is(tok::raw_identifier)) preprocessor.LookUpIdentifierInfo(token);
    token.clearFlag(Token::StartOfLine);
    token.setLocation(expansion.getLocWithOffset(
        static_cast<SourceLocation::IntTy>(token.getLocation().getRawEncoding() - spelling.getRawEncoding())));
    tokens.push_back(token);
  }
}

}  // namespace

RepairSet RepairSet::decode(StringRef text) {
  using Row = std::vector<std::string>;
  RepairSet set;
  for (const std::vector<Row>& rows : llvm::expectedToOptional(json::parse<std::vector<std::vector<Row>>>(text))
                                          .value_or(std::vector<std::vector<Row>>())) {
    Entry& entry = set.repairs_.emplace_back();
    for (const Row& row : rows)
      entry.patches.push_back(
          {std::stoull(row[0]), static_cast<std::uint32_t>(std::stoul(row[1])), row[2], row[3], row[4] == "true"});
  }
  return set;
}

std::string RepairSet::encoded() const {
  json::Array all;
  for (const Entry& entry : repairs_) {
    json::Array rows;
    for (const StablePatch& patch : entry.patches)
      rows.push_back(json::Array{std::to_string(patch.token), std::to_string(patch.offset), patch.before, patch.after,
                                 compose("{0}", patch.dropsAnchor)});
    if (!entry.isRejected) all.push_back(std::move(rows));
  }
  return compose("{0}", json::Value(std::move(all)));
}

bool RepairSet::add(const Repair& repair, const SourceManager& sources) {
  TokenIdentities identities(sources);
  Entry entry;
  for (const Patch& patch : repair) {
    if (patch.anchor.isInvalid() || repairThatInserted(patch.anchor, sources)) return false;
    entry.patches.push_back({identities.of(patch.anchor), sources.getFileOffset(identities.spellingOf(patch.anchor)),
                             patch.before, patch.after, patch.dropsAnchor});
  }
  if (repair.empty() || llvm::any_of(repairs_, [&](const Entry& each) { return each.patches == entry.patches; }))
    return false;
  repairs_.push_back(std::move(entry));
  return true;
}

bool RepairSet::reject(unsigned number) {
  return number < repairs_.size() && !std::exchange(repairs_[number].isRejected, true);
}

std::vector<SourceLocation> RepairSet::applyTo(std::vector<Token>& tokens, Preprocessor& preprocessor) const {
  if (empty()) return {};
  const SourceManager& sources = preprocessor.getSourceManager();
  llvm::DenseSet<std::uint32_t> offsets;
  for (const Entry& entry : repairs_) {
    for (const StablePatch& patch : entry.patches) offsets.insert(patch.offset);
  }
  TokenIdentities identities(sources);
  std::multimap<std::uint64_t, std::size_t> indices;
  for (const auto& [index, token] : llvm::enumerate(tokens)) {
    const SourceLocation location = token.getLocation();
    if (!token.isAnnotation() && offsets.contains(sources.getFileOffset(identities.spellingOf(location))))
      indices.emplace(identities.of(location), index);
  }

  std::map<std::size_t, SmallVector<std::pair<std::size_t, const StablePatch*>, 2>> due;
  for (const auto& [number, entry] : llvm::enumerate(repairs_)) {
    const auto isFound = [&](const StablePatch& patch) { return indices.contains(patch.token); };
    if (entry.isRejected || !llvm::all_of(entry.patches, isFound)) continue;
    for (const StablePatch& patch : entry.patches) {
      for (const auto& found : llvm::make_range(indices.equal_range(patch.token)))
        due[found.second].emplace_back(number, &patch);
    }
  }

  std::vector<SourceLocation> places;
  std::vector<Token> patched;
  std::size_t copied = 0;
  for (const auto& [index, patches] : due) {
    const SourceLocation anchor = places.emplace_back(tokens[index].getLocation());
    llvm::append_range(patched, ArrayRef(tokens).slice(copied, index - copied));
    copied = index + 1;
    // Clang judges an expression's parts first, so a later repair goes around an earlier one.
    for (const auto& [number, patch] : llvm::reverse(patches))
      appendText(patched, patch->before, number, anchor, preprocessor);
    if (llvm::none_of(patches, [](const auto& each) { return each.second->dropsAnchor; }))
      patched.push_back(tokens[index]);
    for (const auto& [number, patch] : patches) appendText(patched, patch->after, number, anchor, preprocessor);
  }
  llvm::append_range(patched, ArrayRef(tokens).drop_front(copied));
  tokens = std::move(patched);
  return places;
}

}  // namespace cudals
