// The numbers by which nvcc's flags and pragmas name the warnings that cudals reproduces.
#pragma once

#include <optional>
#include <vector>

#include <llvm/ADT/StringRef.h>
#include <llvm/ADT/StringSwitch.h>

namespace cudals::warning {

/// Those of ptxas have no numbers.
constexpr unsigned ofAssembler = 0;
constexpr unsigned unusedVariable = 177;
constexpr unsigned setButUnused = 550;
constexpr unsigned deprecated = 1215;
constexpr unsigned deprecatedWithMessage = 1444;
constexpr unsigned attributeDoesNotApply = 1835;
constexpr unsigned attributeWithoutEntity = 1866;
constexpr unsigned narrowing = 2361;
constexpr unsigned hostCall = 20011;
constexpr unsigned annotationOnDefaulted = 20012;
constexpr unsigned constexprHostCall = 20013;
constexpr unsigned deviceRedeclaredHost = 20035;
constexpr unsigned deviceRedeclaredHostDevice = 20036;
constexpr unsigned deviceRedeclaredBare = 20037;
constexpr unsigned hostRedeclaredDevice = 20039;
constexpr unsigned hostRedeclaredHostDevice = 20040;
constexpr unsigned externTreatedAsStatic = 20044;
constexpr unsigned inlineKernel = 20050;
constexpr unsigned sharedConstructor = 20054;
constexpr unsigned deviceVariableRead = 20091;
constexpr unsigned deviceVariableWritten = 20092;
constexpr unsigned sharedAddressOnHost = 20093;
constexpr unsigned hostVariableRead = 20094;
constexpr unsigned hostVariableWritten = 20095;
constexpr unsigned hostVariableAddress = 20096;
constexpr unsigned lambdaCapturesThis = 20178;
constexpr unsigned defaultStreamLaunch = 20198;
constexpr unsigned longDouble = 20208;
constexpr unsigned missingLaunchBounds = 20238;
constexpr unsigned undefinedKernelTemplate = 20280;

/// The warnings that one of the words after `-Werror` or `-W` stands for.
inline std::vector<unsigned> ofKind(llvm::StringRef kind) {
  if (kind == "cross-execution-space-call") return {hostCall, constexprHostCall};
  if (kind == "deprecated-declarations") return {deprecated, deprecatedWithMessage};
  if (kind == "default-stream-launch") return {defaultStreamLaunch};
  if (kind == "missing-launch-bounds") return {missingLaunchBounds};
  if (kind == "ext-lambda-captures-this") return {lambdaCapturesThis};
  return {};
}

/// Reads a number, or the front end's name for one.
inline std::optional<unsigned> parse(llvm::StringRef word) {
  unsigned number = 0;
  if (!word.getAsInteger(10, number)) return number;
  return llvm::StringSwitch<std::optional<unsigned>>(word)
      .Case("declared_but_not_referenced", unusedVariable)
      .Case("set_but_not_used", setButUnused)
      .Case("deprecated_entity", deprecated)
      .Case("deprecated_entity_with_custom_message", deprecatedWithMessage)
      .Case("esa_on_defaulted_function_ignored", annotationOnDefaulted)
      .Case("wrong_entity_for_attribute", attributeDoesNotApply)
      .Case("unattached_attribute", attributeWithoutEntity)
      .Case("narrowing_conversion", narrowing)
      .Case("device_function_redeclared_with_host", deviceRedeclaredHost)
      .Case("device_function_redeclared_with_host_device", deviceRedeclaredHostDevice)
      .Case("device_function_redeclared_without_device", deviceRedeclaredBare)
      .Case("host_function_redeclared_with_device", hostRedeclaredDevice)
      .Case("host_function_redeclared_with_host_device", hostRedeclaredHostDevice)
      .Case("extern_entity_treated_as_static", externTreatedAsStatic)
      .Case("static_var_with_dynamic_init", sharedConstructor)
      .Case("device_var_read_in_host", deviceVariableRead)
      .Case("device_var_written_in_host", deviceVariableWritten)
      .Case("device_var_address_taken_in_host", sharedAddressOnHost)
      .Case("host_var_read_in_device", hostVariableRead)
      .Case("host_var_written_in_device", hostVariableWritten)
      .Case("host_var_address_taken_in_device", hostVariableAddress)
      .Default(std::nullopt);
}

}  // namespace cudals::warning
