#include "analysis/project/descriptions/project_file.h"

#include <llvm/ADT/StringSwitch.h>
#include <llvm/Support/GlobPattern.h>
#include <llvm/Support/JSON.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/SourceMgr.h>
#include <llvm/Support/YAMLParser.h>

#include "analysis/base/files.h"
#include "analysis/base/text.h"
#include "analysis/project/command/command.h"
#include "analysis/project/toolkit/toolkit.h"

namespace cudals {
namespace {

namespace yaml = llvm::yaml;
using llvm::StringRef;

/// LLVM's YAML parser recurses, and a project file needs two levels.
constexpr std::size_t largestFileBytes = 16384;

Finding mistake(Range range, std::string message) {
  return {"project-file", Severity::Error, std::move(range), std::move(message)};
}

class Reader {
 public:
  Reader(ProjectFile& file, StringRef text, llvm::ArrayRef<std::string> ruleIds)
      : file_(file), text_(text), ruleIds_(ruleIds) {}

  void read() {
    llvm::SourceMgr sources;
    sources.setDiagHandler(
        [](const llvm::SMDiagnostic& diagnostic, void* reader) {
          static_cast<Reader*>(reader)->complain(diagnostic.getLoc(),
                                                 "this is not valid YAML: " + diagnostic.getMessage().str());
        },
        this);
    yaml::Stream stream(text_, sources, /*ShowColors=*/false);
    eachEntry(stream.begin()->getRoot(), [&](const std::string& key, yaml::Node& keyNode, yaml::Node* value) {
      readSetting(key, keyNode, value);
    });
    llvm::sort(file_.architectures);
  }

 private:
  void readSetting(const std::string& key, yaml::Node& keyNode, yaml::Node* value) {
    if (key == "flags") {
      eachWord(value,
               [&](const std::string& line, yaml::Node&) { llvm::append_range(file_.flags, splitCommandLine(line)); });
    } else if (key == "architectures") {
      eachWord(value, [&](const std::string& name, yaml::Node& node) { addArchitecture(name, node); });
    } else if (key == "toolkit") {
      eachWord(value, [&](const std::string& folder, yaml::Node& node) { setToolkit(folder, node); });
    } else if (key == "exclude") {
      eachWord(value, [&](const std::string& pattern, yaml::Node& node) { addExclusion(pattern, node); });
    } else if (key == "configuration") {
      eachWord(value, [&](const std::string& name, yaml::Node&) { file_.configuration = name; });
    } else if (key == "rules") {
      eachEntry(value,
                [&](const std::string& id, yaml::Node& idNode, yaml::Node* level) { setLevel(id, idNode, level); });
    } else {
      complain(
          keyNode,
          compose(
              "there is no setting '{0}'; there are flags, architectures, toolkit, exclude, rules and configuration",
              key));
    }
  }

  void addArchitecture(const std::string& name, yaml::Node& node) {
    if (const auto architecture = Architecture::parse(name)) {
      file_.architectures.push_back(*architecture);
    } else {
      complain(node, compose("'{0}' is not an architecture, as sm_80 and sm_90a are", name));
    }
  }

  void setToolkit(const std::string& folder, yaml::Node& node) {
    // Links stay unresolved, so that they can be watched.
    std::string root = llvm::sys::path::is_absolute(folder) ? folder : joinPath(file_.folder(), folder);
    if (toolkitAt(root)) {
      file_.toolkit = std::move(root);
    } else {
      complain(node, compose("'{0}' holds no CUDA headers", folder));
    }
  }

  void addExclusion(const std::string& written, yaml::Node& node) {
    const StringRef pattern = llvm::sys::path::remove_leading_dotslash(StringRef(written).rtrim('/'));
    if (llvm::Error failure = llvm::GlobPattern::create(pattern).takeError()) {
      complain(node, compose("'{0}' is not a valid pattern: {1}", written, llvm::toString(std::move(failure))));
    } else {
      file_.excluded.push_back(pattern.str());
    }
  }

  void setLevel(const std::string& id, yaml::Node& idNode, yaml::Node* value) {
    if (!llvm::is_contained(ruleIds_, id)) {
      complain(idNode, compose("there is no rule '{0}'; 'cudals rules' lists them", id));
      return;
    }
    eachWord(value, [&](const std::string& word, yaml::Node& node) {
      const auto level = llvm::StringSwitch<std::optional<RuleLevel>>(word)
                             .Case("error", RuleLevel::Error)
                             .Case("warning", RuleLevel::Warning)
                             .Case("information", RuleLevel::Information)
                             .Case("off", RuleLevel::Off)
                             .Default(std::nullopt);
      if (level) {
        file_.ruleLevels[id] = *level;
      } else {
        complain(node, compose("'{0}' is not a level; there are error, warning, information and off", word));
      }
    });
  }

  static std::string textOf(yaml::ScalarNode& scalar) {
    llvm::SmallString<64> storage;
    return scalar.getValue(storage).str();
  }

  void eachEntry(yaml::Node* node, llvm::function_ref<void(const std::string&, yaml::Node&, yaml::Node*)> visit) {
    auto* mapping = llvm::dyn_cast_or_null<yaml::MappingNode>(node);
    if (mapping == nullptr) {
      if (node != nullptr && !llvm::isa<yaml::NullNode>(node))
        complain(*node, "expected lines of the form 'name: value'");
      return;
    }
    for (yaml::KeyValueNode& entry : *mapping) {
      if (auto* key = llvm::dyn_cast_or_null<yaml::ScalarNode>(entry.getKey()))
        visit(textOf(*key), *key, entry.getValue());
    }
  }

  /// A single value counts as a list of one.
  void eachWord(yaml::Node* node, llvm::function_ref<void(const std::string&, yaml::Node&)> visit) {
    if (node == nullptr || llvm::isa<yaml::NullNode>(node)) return;
    if (auto* scalar = llvm::dyn_cast<yaml::ScalarNode>(node)) {
      visit(textOf(*scalar), *node);
    } else if (auto* block = llvm::dyn_cast<yaml::BlockScalarNode>(node)) {
      visit(block->getValue().str(), *node);
    } else if (auto* list = llvm::dyn_cast<yaml::SequenceNode>(node)) {
      for (yaml::Node& item : *list) eachWord(&item, visit);
    } else {
      complain(*node, "expected a value or a list of values");
    }
  }

  void complain(yaml::Node& node, std::string message) { complain(node.getSourceRange().Start, std::move(message)); }

  void complain(llvm::SMLoc place, std::string message) {
    const std::size_t begin =
        place.isValid() ? std::min<std::size_t>(place.getPointer() - text_.begin(), text_.size()) : 0;
    const std::size_t end = std::min(text_.find_first_of(":,]\r\n", begin), text_.size());
    file_.mistakes.push_back(
        mistake({file_.path, static_cast<std::uint32_t>(begin), static_cast<std::uint32_t>(end)}, std::move(message)));
  }

  ProjectFile& file_;
  StringRef text_;
  llvm::ArrayRef<std::string> ruleIds_;
};

}  // namespace

std::string ProjectFile::folder() const { return llvm::sys::path::parent_path(path).str(); }

bool ProjectFile::excludes(StringRef file) const {
  if (excluded.empty()) return false;
  const std::string relative = llvm::sys::path::convert_to_slash(file.substr(folder().size()).ltrim("/\\"));
  return llvm::any_of(excluded, [&](const std::string& text) {
    const std::optional<llvm::GlobPattern> pattern = llvm::expectedToOptional(llvm::GlobPattern::create(text));
    if (!pattern) return false;
    // A folder that matches takes all below it along.
    StringRef part = relative;
    while (!part.empty() && !pattern->match(part)) part = llvm::sys::path::parent_path(part);
    return !part.empty();
  });
}

ProjectFile readProjectFile(const std::string& path, llvm::ArrayRef<std::string> ruleIds) {
  ProjectFile file{.path = path};
  const std::optional<std::string> text = readFile(path);
  if (!text || text->size() > largestFileBytes || text->find('\0') != std::string::npos || !llvm::json::isUTF8(*text)) {
    file.mistakes.push_back(mistake({path}, "a project file must be readable UTF-8 text of at most 16 KiB"));
  } else {
    Reader(file, *text, ruleIds).read();
  }
  return file;
}

}  // namespace cudals
