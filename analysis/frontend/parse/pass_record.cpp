#include "analysis/frontend/parse/pass_record.h"

#include <clang/Lex/Lexer.h>

#include "analysis/base/text.h"
#include "analysis/frontend/parse/hidden_macros.h"
#include "analysis/frontend/parse/invocation.h"

namespace cudals {

using namespace clang;

namespace {

/// The record is stored as rows of table, boundaries, two offsets and a name in hexadecimal.
enum class Table : std::uint8_t { Sites, Macros, Mentions, Regions };
constexpr llvm::StringLiteral storedName = "__cudals_pass_record";
constexpr Boundaries everywhere = ~Boundaries{0};

Boundaries boundary(std::size_t index) { return Boundaries{1} << std::min<std::size_t>(index, 63); }

}  // namespace

PassRecord::PassRecord(Preprocessor& preprocessor, SourceMap& map, const TrustedCode& trusted, const Job& job)
    : preprocessor_(preprocessor),
      map_(map),
      trusted_(trusted),
      job_(job),
      architecture_(preprocessor.getIdentifierInfo(architectureMacro)),
      condition_(preprocessor) {
  for (const Architecture target : job.settings.architectures) {
    if (values_.back() != target.number * 10) values_.push_back(target.number * 10);
  }
  const std::vector<std::string> onHost = clangArguments({job.settings});
  for (const std::string& argument : clangArguments(job)) {
    StringRef macro = argument;
    if (!llvm::is_contained(onHost, argument) && macro.consume_front("-D"))
      macros_[macro.split('=').first] = betweenSides;
  }
}

void PassRecord::startText() {
  preprocessor_.setPreprocessToken(true);
  preprocessor_.setTokenWatcher([this](const Token& token) {
    if (preprocessor_.isParsingIfOrElifDirective()) addToCondition(token);
  });
}

void PassRecord::endText(ArrayRef<Token> tokens) {
  preprocessor_.setPreprocessToken(false);
  preprocessor_.setTokenWatcher(nullptr);
  // A name that is plain here may be a macro in another pass.
  for (const Token& token : tokens) {
    if (token.is(tok::identifier)) addSite(token.getLocation(), ofMacro(token));
  }
}

Boundaries PassRecord::ofMacro(const Token& name) const { return macros_.lookup(name.getIdentifierInfo()->getName()); }

void PassRecord::addToCondition(const Token& token) {
  condition_.add(token);
  if (token.isNot(tok::identifier)) return;
  if (token.getIdentifierInfo() == architecture_) {
    testsArchitecture_ = true;
  } else {
    ofConditionsMacros_ |= ofMacro(token);
  }
}

void PassRecord::MacroExpands(const Token& name, const MacroDefinition& macro, SourceRange /*range*/,
                              const MacroArgs* /*arguments*/) {
  const bool isArchitecture = name.getIdentifierInfo() == architecture_;
  if (!preprocessor_.isParsingIfOrElifDirective()) {
    addSite(name.getLocation(), isArchitecture ? everywhere : ofMacro(name));
  } else if (isArchitecture) {
    testsArchitecture_ = true;
    condition_.expectArchitecture();
  } else {
    ofConditionsMacros_ |= ofMacro(name);
    if (macro.getMacroInfo()->isFunctionLike() || macro.getMacroInfo()->isBuiltinMacro()) condition_.spoil();
  }
}

void PassRecord::MacroDefined(const Token& name, const MacroDirective* /*macro*/) {
  // Every pass makes a definition that no differing conditional holds, apart from those of nvcc's own.
  const bool isInFile =
      preprocessor_.getCurrentFileLexer() != nullptr && preprocessor_.getCurrentFileLexer()->getFileEntry();
  if (isInFile && name.getIdentifierInfo() != architecture_ &&
      llvm::all_of(open_, [](Boundaries each) { return each == 0; }))
    macros_.erase(name.getIdentifierInfo()->getName());
}

Boundaries PassRecord::takeCondition() {
  Boundaries found = std::exchange(ofConditionsMacros_, 0);
  if (std::exchange(testsArchitecture_, false)) {
    for (std::size_t i = 0; i + 1 < values_.size(); ++i) {
      const std::optional<bool> holds = condition_.holdsFor(values_[i]);
      if (!holds || holds != condition_.holdsFor(values_[i + 1])) found |= boundary(i);
    }
  }
  condition_.clear();
  return found;
}

void PassRecord::If(SourceLocation location, SourceRange /*condition*/, ConditionValueKind /*value*/) {
  open_.emplace_back();
  addBranch(location, takeCondition());
}

void PassRecord::Elif(SourceLocation location, SourceRange /*condition*/, ConditionValueKind /*value*/,
                      SourceLocation /*start*/) {
  addBranch(location, takeCondition());
}

void PassRecord::Ifdef(SourceLocation location, const Token& name, const MacroDefinition& /*macro*/) {
  open_.emplace_back();
  addBranch(location, ofMacro(name));
}

void PassRecord::Ifndef(SourceLocation location, const Token& name, const MacroDefinition& macro) {
  Ifdef(location, name, macro);
}

void PassRecord::Elifdef(SourceLocation location, const Token& name, const MacroDefinition& /*macro*/) {
  addBranch(location, ofMacro(name));
}

void PassRecord::Elifndef(SourceLocation location, const Token& name, const MacroDefinition& macro) {
  Elifdef(location, name, macro);
}

void PassRecord::addBranch(SourceLocation location, Boundaries boundaries) {
  addSite(location, boundaries);
  // A conditional that a precompiled prefix has opened is not among the open ones.
  if (!open_.empty()) open_.back() |= boundaries;
}

void PassRecord::Endif(SourceLocation location, SourceLocation start) {
  if (open_.empty()) return;
  if (open_.back() != 0) readBranches({start, location}, open_.back());
  open_.pop_back();
}

void PassRecord::readBranches(SourceRange conditional, Boundaries boundaries) {
  const SourceManager& sources = preprocessor_.getSourceManager();
  const auto [id, begin] = sources.getDecomposedLoc(conditional.getBegin());
  const std::uint32_t end = sources.getFileOffset(conditional.getEnd());
  const bool isTrusted = trusted_.holds(conditional.getBegin());
  if (const SourceFile* file = isTrusted ? map_.fileOf(id) : nullptr)
    regions_[file->path].push_back({begin, end, boundaries});

  const StringRef text = sources.getBufferData(id);
  Lexer lexer(sources.getLocForStartOfFile(id), preprocessor_.getLangOpts(), text.begin(), text.begin() + begin,
              text.end());
  bool followsHash = false;
  bool namesMacro = false;
  Token token;
  while (!lexer.LexFromRawLexer(token) && lexer.getCurrentBufferOffset() < end) {
    const StringRef word = token.is(tok::raw_identifier) ? token.getRawIdentifier() : "";
    if (namesMacro) macros_[word] |= boundaries;
    if (!isTrusted) mentioned_.insert(word);
    namesMacro = followsHash && (word == "define" || word == "undef");
    followsHash = token.is(tok::hash) && token.isAtStartOfLine();
  }
}

void PassRecord::addSite(SourceLocation location, Boundaries boundaries) {
  if (boundaries == 0 || trusted_.holds(location)) return;
  const SourceManager& sources = preprocessor_.getSourceManager();
  location = sources.getExpansionLoc(location);
  // An edited body belongs to no file until it has been preprocessed.
  const SourceFile* file = map_.fileOf(sources.getFileID(location));
  if (file != nullptr && !file->isOpen) {
    inClosedFiles_[file->path] |= boundaries;
  } else if (inOpenFiles_.empty() || inOpenFiles_.back() != std::pair(location, boundaries)) {
    inOpenFiles_.emplace_back(location, boundaries);
    ++revision_;
  }
}

void PassRecord::addNewName(StringRef name) {
  if (mentioned_.contains(name) && !preprocessor_.getIdentifierInfo(name)->isKeyword(preprocessor_.getLangOpts()))
    ++revision_;
}

Boundaries PassRecord::around(const Decl& function) const {
  Boundaries common = everywhere;
  for (const Decl* declaration : function.redecls()) common &= around(declaration->getLocation());
  return common;
}

Boundaries PassRecord::around(SourceLocation declaration) const {
  const std::optional<Position> position =
      map_.positionOf(preprocessor_.getSourceManager().getExpansionLoc(declaration));
  const auto known = position ? regions_.find(position->file->path) : regions_.end();
  Boundaries found = 0;
  for (const Region& region : known != regions_.end() ? ArrayRef(known->second) : ArrayRef<Region>()) {
    if (position && region.begin <= position->offset && position->offset < region.end) found |= region.boundaries;
  }
  return found;
}

PassDifferences PassRecord::differences(Boundaries more) {
  std::map<std::string, Boundaries> byFile = inClosedFiles_;
  revision_ += std::erase_if(inOpenFiles_, [&](const auto& site) {
    const std::optional<Position> position = map_.positionOf(site.first);
    if (position) byFile[position->file->path] |= site.second;
    return !position;
  });
  PassDifferences differences{.revision = revision_};
  Boundaries all = more;
  for (const auto& [path, boundaries] : byFile) {
    all |= boundaries;
    if ((boundaries & betweenSides) != 0) differences.filesOnHost.push_back(path);
  }
  differences.onHost = (all & betweenSides) != 0;
  const ArrayRef<Architecture> targets = job_.settings.architectures;
  for (const auto& [older, newer] : llvm::zip(targets, targets.drop_front())) {
    const std::size_t index = llvm::find(values_, older.number * 10) - values_.begin();
    // A chip's own instructions exist for no other target, whatever the source tests.
    const bool differs = older.variant != 0 || newer.variant != 0 || (all & boundary(index)) != 0;
    if (differs && newer > job_.pass.device) differences.targets.push_back(newer);
  }
  return differences;
}

void PassRecord::store(Boundaries more) {
  // Other units may start with the same directives, so the sites among those go under no path.
  for (const auto& [location, boundaries] : inOpenFiles_) more |= boundaries;
  if (auto own = inClosedFiles_.extract(map_.unit().path)) more |= own.mapped();
  std::string rows;
  const auto addRow = [&](Table table, StringRef name, Boundaries boundaries, std::uint32_t begin = 0,
                          std::uint32_t end = 0) {
    rows += compose("{0} {1} {2} {3} {4}\n", static_cast<int>(table), boundaries, begin, end, llvm::toHex(name));
  };
  addRow(Table::Sites, "", more);
  for (const auto& [path, boundaries] : inClosedFiles_) addRow(Table::Sites, path, boundaries);
  for (const auto& [name, boundaries] : macros_) addRow(Table::Macros, name, boundaries);
  for (const StringRef name : mentioned_.keys()) addRow(Table::Mentions, name, 0);
  for (const auto& [path, regions] : regions_) {
    for (const Region& each : regions) addRow(Table::Regions, path, each.boundaries, each.begin, each.end);
  }
  storeText(preprocessor_, storedName, rows);
}

void PassRecord::load() {
  for (StringRef row : llvm::split(storedText(preprocessor_, storedName).rtrim('\n'), '\n')) {
    std::array<std::uint64_t, 4> numbers{};
    for (std::uint64_t& number : numbers) {
      row.consumeInteger(10, number);
      row = row.ltrim();
    }
    const auto [table, boundaries, begin, end] = numbers;
    const std::string name = llvm::fromHex(row);
    switch (static_cast<Table>(table)) {
      case Table::Sites:
        inClosedFiles_[name.empty() ? map_.unit().path : name] |= boundaries;
        break;
      case Table::Macros:
        macros_[name] |= boundaries;
        break;
      case Table::Mentions:
        mentioned_.insert(name);
        break;
      case Table::Regions:
        regions_[name].push_back({static_cast<std::uint32_t>(begin), static_cast<std::uint32_t>(end), boundaries});
        break;
    }
  }
}

}  // namespace cudals
