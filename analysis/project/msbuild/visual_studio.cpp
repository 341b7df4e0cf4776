#include "analysis/project/msbuild/visual_studio.h"

#include <llvm/Support/Path.h>

#include "analysis/base/files.h"
#include "analysis/base/text.h"
#include "analysis/project/msbuild/msbuild.h"

namespace cudals {
namespace {

using llvm::StringRef;
using msbuild::Values;

StringRef valueOf(const Values& values, const char* name) {
  const auto found = values.find(name);
  return found != values.end() ? StringRef(found->second).trim() : "";
}

/// CUDA has had no other platform than x64 since release 12.
std::string choose(const std::vector<std::string>& offered, StringRef wanted) {
  const auto rank = [&](StringRef each) {
    return std::tuple(!each.equals_insensitive(wanted), !each.split('|').first.equals_insensitive(wanted),
                      !each.ends_with_insensitive("|x64"));
  };
  const auto best = std::ranges::min_element(offered, {}, rank);
  if (best != offered.end()) return *best;
  return wanted.empty() ? "Debug|x64" : wanted.str();
}

/// nvcc would split the value at a comma.
std::string asOneValue(const char* option, StringRef value) {
  return option + llvm::join(llvm::split(value, ','), "\\,");
}

std::vector<std::string> wordsFor(const msbuild::Evaluation& project, const Values& cuda, StringRef folder) {
  const StringRef toolkit = valueOf(project.properties, "cudatoolkitcustomdir");
  std::vector<std::string> words = {toolkit.empty() ? "nvcc" : joinPath(msbuild::pathIn(folder, toolkit), "bin/nvcc"),
                                    "-x", "cu"};
  const auto host = project.definitions.find("clcompile");
  const auto withHost = [&](const char* own, const char* switchName, const char* hosts) {
    const bool usesHost = host != project.definitions.end() && !valueOf(cuda, switchName).equals_insensitive("false");
    return msbuild::itemsOf((valueOf(cuda, own) + ";" + (usesHost ? valueOf(host->second, hosts) : "")).str());
  };
  for (const std::string& path : withHost("include", "usehostinclude", "additionalincludedirectories")) {
    words.push_back(asOneValue("-I", msbuild::pathIn(folder, path)));
  }
  for (const std::string& macro : withHost("defines", "usehostdefines", "preprocessordefinitions"))
    words.push_back(asOneValue("-D", macro));
  for (const std::string& pair : msbuild::itemsOf(valueOf(cuda, "codegeneration"))) {
    words.push_back(
        compose("-gencode=arch={0},code={1}", StringRef(pair).split(',').first, StringRef(pair).split(',').second));
  }
  if (valueOf(cuda, "generaterelocatabledevicecode").equals_insensitive("true")) words.emplace_back("-rdc=true");
  if (valueOf(cuda, "gpudebuginfo").equals_insensitive("true")) words.emplace_back("-G");
  const std::string options = msbuild::unescaped(valueOf(cuda, "additionaloptions"));
  for (const std::string& word : splitCommandLine(options, /*forWindows=*/true)) {
    words.push_back(word.starts_with("-D") ? word
                                           : llvm::sys::path::convert_to_slash(word, llvm::sys::path::Style::windows));
  }
  return words;
}

void readProject(const std::string& file, StringRef wanted, Values globals, VisualStudioBuild& build) {
  if (llvm::is_contained(build.files, file)) return;
  build.files.push_back(file);
  const auto evaluate = [&]() -> std::optional<msbuild::Evaluation> {
    auto evaluated = msbuild::evaluate(file, globals);
    if (evaluated) return std::move(*evaluated);
    build.problems.push_back(llvm::toString(evaluated.takeError()));
    return std::nullopt;
  };
  std::optional<msbuild::Evaluation> project = evaluate();
  if (!project) return;
  std::vector<std::string> offered;
  for (const msbuild::Item& each : project->items["projectconfiguration"])
    offered.push_back(llvm::sys::path::filename(each.path).str());
  const std::string chosen = choose(offered, wanted);
  globals["configuration"] = StringRef(chosen).split('|').first;
  globals["platform"] = StringRef(chosen).split('|').second;
  project = evaluate();
  if (!project) return;

  llvm::append_range(build.files, project->files);
  const StringRef folder = llvm::sys::path::parent_path(file);
  for (const msbuild::Item& item : project->items["cudacompile"]) {
    if (valueOf(item.metadata, "excludedfrombuild").equals_insensitive("true")) continue;
    addCommand(build.commands, item.path,
               Command{.directory = folder.str(),
                       .words = wordsFor(*project, item.metadata, folder),
                       .origin = compose("{0} ({1})", file, chosen),
                       .isVisualStudios = true,
                       .target = file});
  }
}

void readSolution(const std::string& file, StringRef wanted, VisualStudioBuild& build) {
  build.files.push_back(file);
  const std::string text = readFile(file).value_or("");
  const StringRef folder = llvm::sys::path::parent_path(file);
  std::vector<std::string> offered;
  for (const StringRef line : llvm::split(
           StringRef(text).split("(SolutionConfigurationPlatforms)").second.split("EndGlobalSection").first, '\n')) {
    if (line.contains('|')) offered.push_back(line.split('=').first.trim().str());
  }
  const std::string chosen = choose(offered, wanted);
  for (const StringRef line : llvm::split(text, '\n')) {
    // Project("{TYPE}") = "name", "folder\name.vcxproj", "{ID}"
    const llvm::SmallVector<StringRef> parts = llvm::to_vector(llvm::split(line, '"'));
    if (!line.starts_with("Project(") || parts.size() < 8 || !parts[5].ends_with(".vcxproj")) continue;
    const StringRef own =
        StringRef(text).split(compose("{0}.{1}.ActiveCfg", parts[7], chosen)).second.split('\n').first.trim(" =\r");
    readProject(msbuild::pathIn(folder, parts[5]), own.empty() ? StringRef(chosen) : own,
                {{"solutiondir", folder.str() + "/"}}, build);
  }
}

}  // namespace

void readVisualStudio(const std::string& file, const std::string& configuration, VisualStudioBuild& build) {
  if (file.ends_with(".sln")) {
    readSolution(file, configuration, build);
  } else {
    readProject(file, configuration, {}, build);
  }
}

}  // namespace cudals
