// What the code that a pass does not see may have to do with a function: that of other units and configurations.
#pragma once

#include <string>
#include <vector>

#include "analysis/fixes/surroundings.h"

namespace cudals {

class UnseenCode {
 public:
  UnseenCode(Surroundings& surroundings, FunctionId id);

  [[nodiscard]] const FunctionForm& form() const { return form_; }
  [[nodiscard]] bool isInHeader() const { return isInHeader_; }
  /// The places outside device code that name the function, or another of its name.
  [[nodiscard]] const std::vector<Range>& hostMentions() const { return hostMentions_; }
  [[nodiscard]] bool isDefinedAround(const Range& place) const;

  /// Whether host code may call the function in a way that `hostMentions` does not show.
  [[nodiscard]] bool mayHaveHiddenCallers() const;
  /// Whether the body holds code that this pass has not read, and that may not compile for the side.
  [[nodiscard]] bool mayNotSuit(Reader side) const;
  /// Whether a declaration, override or specialisation that a fix cannot change has to agree with the function.
  [[nodiscard]] bool hasOtherDeclarations() const;
  /// Whether host code may instantiate the function's template with arguments that this pass has not seen.
  [[nodiscard]] bool mayHaveOtherInstantiations() const;
  /// Whether the device can have the function only with a flag of this unit, which another unit that reads it lacks.
  [[nodiscard]] bool needsFlagThatOthersLack() const;
  /// Whether the function is defined in a C or C++ file, so that its one definition may have no device side.
  [[nodiscard]] bool isDefinedInHostUnit() const;

 private:
  void findMentions(const std::string& file, llvm::StringRef word);
  [[nodiscard]] bool isDeviceOnly(const std::string& file, const SourceToken& token) const;
  [[nodiscard]] bool mayBePasted() const;
  [[nodiscard]] bool isHiddenByNdebug(llvm::StringRef word) const;

  Surroundings& surroundings_;
  const Scene& scene_;
  FunctionId id_;
  FunctionForm form_;
  /// As `SourceText::nameAt` gives it.
  std::string word_;
  bool isInHeader_ = false;
  /// The files that some unit reads together with a declaration.
  std::set<std::string> companions_;
  /// The files whose code could call the function.
  std::set<std::string> scope_;
  std::vector<Range> hostMentions_;
  bool hasUnreadMention_ = false;
  bool isDeclaredElsewhere_ = false;
};

/// Whether the host pass leaves out the code at a spot, or expands its macro differently.
bool isForDeviceOnly(Surroundings& surroundings, Spot spot);

}  // namespace cudals
