#include "server/workers/wire.h"

#include <nlohmann/json.hpp>

#include "analysis/base/text.h"

template <typename Value>
struct nlohmann::adl_serializer<std::optional<Value>> {
  // NOLINTBEGIN(readability-identifier-naming): the library's names
  static void to_json(json& encoded, const std::optional<Value>& value) {
    if (value) encoded = *value;
  }
  static void from_json(const json& encoded, std::optional<Value>& value) {
    if (!encoded.is_null()) value = encoded.get<Value>();
  }
  // NOLINTEND(readability-identifier-naming)
};

/// A file has thousands, and both ends are the same program.
template <>
struct nlohmann::adl_serializer<std::vector<cudals::Occurrence>> {
  // NOLINTBEGIN(readability-identifier-naming): the library's names
  static void to_json(json& encoded, const std::vector<cudals::Occurrence>& value) {
    encoded = std::string(reinterpret_cast<const char*>(value.data()), value.size() * sizeof(cudals::Occurrence));
  }
  static void from_json(const json& encoded, std::vector<cudals::Occurrence>& value) {
    const auto& bytes = encoded.get_ref<const std::string&>();
    value.resize(bytes.size() / sizeof(cudals::Occurrence));
    bytes.copy(reinterpret_cast<char*>(value.data()), value.size() * sizeof(cudals::Occurrence));
  }
  // NOLINTEND(readability-identifier-naming)
};

namespace cudals {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Architecture, number, variant)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Toolkit, includeFolders, major, minor, origin)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(WarningSettings, byNumber, allOff, allAreErrors)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(BuildSettings, unit, described, isCuda, isOpenCl, suppliedNames, compiler,
                                   hostCompiler, toolkit, languageFlags, preIncludes, standard, architectures,
                                   architectureIsGuess, relocatable, extendedLambda, relaxedConstexpr, deviceDebug,
                                   staticTemplateStubs, stopsAtPtx, assemblesPartly, chips, isStrict, warnings,
                                   libraryFlags, ruleLevels)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Pass, device)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Job, settings, pass, workspaceFolders, cacheFolder, urgency)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Range, file, begin, end)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Note, range, message)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Finding, rule, severity, range, message, notes, entry)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Edit, range, text)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Fix, title, safety, edits)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Hover, range, declaration, paragraphs)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Named, key, name, scope, kind, side, place, isDefined)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Hint, offset, label, isArgument)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Outline, named, occurrences, hints)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Candidate, name, kind, detail, side, isUsable)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Signature, label, parameters, side, isUsable)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Completion, candidates, signatures, wordStart, isCut, argument)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Symbol, key, name, word, declaration, kind, isExternC, isInstantiation)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Definition, symbol, binding, onHost, onDevice, place, end)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Need, symbol, onDevice, isOutOfReach, declaredIn)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(TypeLayout, type, bytes, offsets)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(KernelLayout, declaration, name, isInstantiation, onDevice, parameters)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Linkage, definitions, needs, layouts, isPartial)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(LinkFault, kind, key, onDevice, severity, message, notes, fixes)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Report, findings, complete, inputs, libraryInputs, linkage, furtherArchitectures,
                                   passesAreAlike, callsForOtherPasses, wantedPrefixes)

namespace wire {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Splice, file, offset, removed, inserted)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Update, revision, splices, closed, linkFaults)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Record, findings, linkage, inputs, libraryInputs, fingerprint)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Query, topic, range, rule, id)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Precompile, prefix)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Pulse, revision)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(GaveUp, cause)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Reported, revision, report, memoryBytes)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Answer, id, hover, fixes, outline, completion)

namespace {

using Json = nlohmann::json;

template <typename Variant>
std::string encodeVariant(const Variant& message) {
  std::string bytes;
  Json::to_cbor(std::visit([&](const auto& value) { return Json::array({message.index(), value}); }, message), bytes);
  return bytes;
}

template <typename... Alternatives>
void decodeVariant(std::string_view bytes, std::optional<std::variant<Alternatives...>>& message) {
  try {
    const Json pair = Json::from_cbor(bytes);
    std::size_t index = 0;
    ((pair.at(0) == index++ ? void(message = pair.at(1).get<Alternatives>()) : void()), ...);
  } catch (const Json::exception&) {
    message.reset();
  }
}

}  // namespace

Splice spliceBetween(const std::string& file, std::string_view before, std::string_view after) {
  const std::size_t head = commonHead(before, after);
  const std::size_t tail = commonTail(before.substr(head), after.substr(head));
  return {file, static_cast<std::uint32_t>(head), static_cast<std::uint32_t>(before.size() - head - tail),
          std::string(after.substr(head, after.size() - head - tail))};
}

std::string encode(const Stored& stored) { return encodeVariant(stored); }
std::string encode(const Order& order) { return encodeVariant(order); }
std::string encode(const Reply& reply) { return encodeVariant(reply); }

std::optional<Order> decodeOrder(std::string_view bytes) {
  std::optional<Order> order;
  decodeVariant(bytes, order);
  return order;
}

std::optional<Reply> decodeReply(std::string_view bytes) {
  std::optional<Reply> reply;
  decodeVariant(bytes, reply);
  return reply;
}

std::optional<Stored> decodeStored(std::string_view bytes) {
  std::optional<Stored> stored;
  decodeVariant(bytes, stored);
  return stored;
}

}  // namespace wire
}  // namespace cudals
