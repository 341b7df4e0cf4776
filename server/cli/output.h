#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include <llvm/ADT/ArrayRef.h>
#include <llvm/Support/raw_ostream.h>

#include "analysis/model/report.h"

namespace cudals {

enum class OutputFormat : std::uint8_t { Text, Json, Sarif, MsBuild };

void printFindings(llvm::ArrayRef<Finding> findings, OutputFormat format, llvm::raw_ostream& out);

/// Keeps a file's text from driving the terminal.
std::string printable(std::string_view text);

/// Relative to the current folder, if it lies there.
std::string displayed(const std::string& file);

}  // namespace cudals
