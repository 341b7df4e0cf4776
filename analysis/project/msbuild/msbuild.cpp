#include "analysis/project/msbuild/msbuild.h"

#include <deque>

#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Process.h>
#include <pugixml.hpp>

#include "analysis/base/files.h"
#include "analysis/base/text.h"
#include "analysis/project/file_tree.h"
#include "analysis/project/msbuild/msbuild_condition.h"

namespace cudals::msbuild {
namespace {

namespace paths = llvm::sys::path;
using llvm::StringRef;

/// A property that doubles itself would otherwise fill the memory.
constexpr std::size_t longestValue = std::size_t{1} << 20U;
constexpr int deepestNesting = 64;

class Evaluator {
 public:
  Evaluator(const std::string& project, const Values& globals)
      : folder_(paths::parent_path(project)), globals_(globals) {
    result_.properties = globals;
    result_.properties.insert({{"msbuildprojectdirectory", folder_},
                               {"msbuildprojectname", paths::stem(project).str()},
                               {"projectdir", folder_ + "/"},
                               {"projectname", paths::stem(project).str()},
                               {"solutiondir", folder_ + "/"}});
  }

  llvm::Expected<Evaluation> run(const std::string& project) {
    if (llvm::Error failure = import(project, 0)) return failure;
    for (const Group& group : definitionGroups_) {
      file_ = group.file;
      if (!holds(group.node)) continue;
      for (const pugi::xml_node type : group.node.children()) {
        if (holds(type)) setMetadata(type, result_.definitions[StringRef(type.name()).lower()]);
      }
    }
    for (const Group& group : itemGroups_) {
      file_ = group.file;
      if (!holds(group.node)) continue;
      for (const pugi::xml_node item : group.node.children()) addItems(item);
    }
    return std::move(result_);
  }

 private:
  struct Group {
    pugi::xml_node node;
    std::string file;
  };

  llvm::Error import(const std::string& file, int depth) {
    if (llvm::is_contained(result_.files, file)) return llvm::Error::success();
    result_.files.push_back(file);
    const std::optional<std::string> bytes = readFile(file);
    if (!bytes) return llvm::Error::success();
    pugi::xml_document& document = documents_.emplace_back();
    if (const pugi::xml_parse_result parsed = document.load_buffer(bytes->data(), bytes->size()); !parsed) {
      return llvm::createStringError(compose("{0}:{1}: this is not valid XML: {2}", file,
                                             StringRef(*bytes).take_front(parsed.offset).count('\n') + 1,
                                             parsed.description()));
    }
    const std::string outer = std::exchange(file_, file);
    llvm::Error failure = readChildren(document.child("Project"), depth);
    file_ = outer;
    return failure;
  }

  llvm::Error readChildren(pugi::xml_node parent, int depth) {
    if (depth > deepestNesting)
      return llvm::createStringError(compose("{0}: imports and choices are nested more than 64 deep", file_));
    for (const pugi::xml_node node : parent.children()) {
      const StringRef name = node.name();
      if (name == "ItemDefinitionGroup" || name == "ItemGroup") {
        (name == "ItemGroup" ? itemGroups_ : definitionGroups_).push_back({node, file_});
      } else if (!holds(node)) {
        continue;
      } else if (name == "PropertyGroup") {
        setProperties(node);
      } else if (name == "Import") {
        const std::string file =
            pathIn(paths::parent_path(file_), unescaped(expand(node.attribute("Project").value())));
        if (llvm::Error failure = import(file, depth + 1)) return failure;
      } else if (name == "ImportGroup" || name == "Choose" || name == "When" || name == "Otherwise") {
        if (llvm::Error failure = readChildren(node, depth + 1)) return failure;
        if (name == "When") break;
      }
    }
    return llvm::Error::success();
  }

  void setProperties(pugi::xml_node group) {
    for (const pugi::xml_node property : group.children()) {
      const std::string name = StringRef(property.name()).lower();
      if (!globals_.contains(name) && holds(property)) result_.properties[name] = expand(property.text().get());
    }
  }

  void setMetadata(pugi::xml_node item, Values& metadata) {
    for (const pugi::xml_node each : item.children()) {
      if (holds(each, &metadata)) metadata[StringRef(each.name()).lower()] = expand(each.text().get(), &metadata);
    }
  }

  void addItems(pugi::xml_node node) {
    if (!holds(node)) return;
    const std::string type = StringRef(node.name()).lower();
    for (const std::string& name : itemsOf(expand(node.attribute("Include").value()))) {
      Item& item = result_.items[type].emplace_back(pathIn(folder_, name), result_.definitions[type]);
      setMetadata(node, item.metadata);
    }
  }

  bool holds(pugi::xml_node node, const Values* metadata = nullptr) {
    const auto expandOperand = [&](StringRef text) { return unescaped(expand(text, metadata)); };
    // In a condition of an import, a path starts at the importing file. In any other it starts at the project.
    const StringRef base =
        StringRef(node.name()).starts_with("Import") ? paths::parent_path(file_) : StringRef(folder_);
    const auto exists = [&](StringRef path) {
      return !path.trim().empty() && llvm::sys::fs::exists(pathIn(base, path));
    };
    return node.type() == pugi::node_element &&
           conditionHolds(node.attribute("Condition").value(), {expandOperand, exists});
  }

  [[nodiscard]] std::string property(StringRef name) const {
    if (name.equals_insensitive("MSBuildThisFileDirectory")) return paths::parent_path(file_).str() + "/";
    const auto known = result_.properties.find(name.lower());
    return known != result_.properties.end() ? known->second : llvm::sys::Process::GetEnv(name).value_or("");
  }

  std::string expand(StringRef text, const Values* metadata = nullptr) const {
    std::string result;
    while (!text.empty() && result.size() < longestValue) {
      const bool isMetadata = metadata != nullptr && text.starts_with("%(");
      if (!isMetadata && !text.starts_with("$(")) {
        result += text.front();
        text = text.drop_front();
        continue;
      }
      std::size_t end = 2;
      for (int depth = 1; depth > 0 && end < text.size(); ++end)
        depth += static_cast<int>(text[end] == '(') - static_cast<int>(text[end] == ')');
      const StringRef name = text.slice(2, end - 1).trim();
      if (!isMetadata) {
        result += property(name);
      } else if (const auto known = metadata->find(name.substr(name.rfind('.') + 1).lower());
                 known != metadata->end()) {
        result += known->second;
      }
      text = text.substr(end);
    }
    return result;
  }

  std::string folder_;
  const Values& globals_;
  std::string file_;
  std::deque<pugi::xml_document> documents_;
  std::vector<Group> definitionGroups_;
  std::vector<Group> itemGroups_;
  Evaluation result_;
};

}  // namespace

llvm::Expected<Evaluation> evaluate(const std::string& project, const Values& globalProperties) {
  return Evaluator(project, globalProperties).run(project);
}

std::vector<std::string> itemsOf(StringRef list) {
  std::vector<std::string> items;
  for (const StringRef item : llvm::split(list, ';')) {
    if (!item.trim().empty()) items.push_back(unescaped(item.trim()));
  }
  return items;
}

std::string unescaped(StringRef text) {
  std::string result;
  for (std::size_t i = 0; i < text.size(); ++i) {
    std::uint8_t byte = text[i];
    if (byte == '%' && i + 2 < text.size() && llvm::tryGetHexFromNibbles(text[i + 1], text[i + 2], byte)) i += 2;
    result += static_cast<char>(byte);
  }
  return result;
}

std::string pathIn(StringRef folder, StringRef path) {
  return inCaseOfDisk(realPath(paths::convert_to_slash(path.trim().trim('"'), paths::Style::windows), folder));
}

}  // namespace cudals::msbuild
