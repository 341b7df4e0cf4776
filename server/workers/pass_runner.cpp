#include "server/workers/pass_runner.h"

#include <set>

#include <boost/asio/post.hpp>

#include "analysis/base/cache.h"
#include "analysis/base/text.h"
#include "analysis/driver/analyzer.h"

namespace cudals {
namespace {

/// Returns false if the splice changes the text in the range.
bool follow(const wire::Splice& splice, Range& range) {
  if (range.file != splice.file || range.end <= splice.offset) return true;
  if (range.begin < splice.offset + splice.removed) return false;
  const std::uint32_t growth = splice.inserted.size() - splice.removed;
  range.begin += growth;
  range.end += growth;
  return true;
}

void follow(const wire::Splice& splice, std::vector<Finding>& findings) {
  std::vector<Finding> kept;
  for (Finding& finding : findings) {
    if (!follow(splice, finding.range) || (finding.entry && !follow(splice, *finding.entry))) continue;
    std::vector<Note> notes = std::exchange(finding.notes, {});
    for (Note& note : notes) {
      if (follow(splice, note.range)) finding.notes.push_back(std::move(note));
    }
    kept.push_back(std::move(finding));
  }
  findings = std::move(kept);
}

void follow(const wire::Splice& splice, Linkage& linkage) {
  for (Definition& definition : linkage.definitions) {
    follow(splice, definition.place);
    if (definition.end && !follow(splice, *definition.end)) definition.end.reset();
  }
}

}  // namespace

PassRunner::PassRunner(boost::asio::io_context& loop, Job job, std::function<void(PassRunner&)> onReport,
                       std::function<void(const Job&)> onFirstStart)
    : loop_(loop),
      job_(std::move(job)),
      onReport_(std::move(onReport)),
      onFirstStart_(std::move(onFirstStart)),
      watchdog_(loop) {}

// NOLINTNEXTLINE(bugprone-exception-escape): only when memory has run out
PassRunner::~PassRunner() { dropQuestions(); }

void PassRunner::update(const Texts& texts, const std::vector<LinkFault>& linkFaults) {
  wire::Update update;
  for (const auto& [file, text] : texts_) {
    if (!texts.contains(file)) update.closed.push_back(file);
  }
  for (const auto& [file, text] : texts) {
    const auto known = texts_.find(file);
    if (known == texts_.end() && worker_ != nullptr) {
      update.splices.push_back({.file = file, .inserted = *text});
    } else if (known != texts_.end() && known->second != text) {
      const wire::Splice& splice = update.splices.emplace_back(wire::spliceBetween(file, *known->second, *text));
      follow(splice, report_.findings);
      if (report_.linkage) follow(splice, *report_.linkage);
      if (worker_ != nullptr) recentSplices_.emplace_back(revision_ + 1, splice);
    }
  }
  if (linkFaults != linkFaults_) update.linkFaults = linkFaults_ = linkFaults;
  texts_ = texts;
  hasReported_ = hasRetried_ = false;
  std::erase_if(report_.findings, givesUpUnit);
  if (isAwake_) send(std::move(update));
}

void PassRunner::wake() {
  if (std::exchange(isAwake_, true)) return;
  hasReported_ = false;
  send();
}

void PassRunner::sleep() {
  release();
  if (worker_ != nullptr) return;
  isAwake_ = false;
  report_.findings.clear();
}

void PassRunner::release() {
  if (questions_.empty()) worker_.reset();
}

void PassRunner::send(wire::Update update) {
  if (worker_ == nullptr) {
    Job job = job_;
    // The cache may be what the last worker has died of.
    if (hasRetried_) job.cacheFolder.clear();
    worker_ = std::make_unique<WorkerProcess>(loop_, job, std::bind_front(&PassRunner::dispatch, this),
                                              [this] { recover("the C++ parser crashed on it", /*mayRetry=*/true); });
    silentSeconds_ = busySeconds_ = 0;
    revisionInWork_ = revision_ + 1;
    update = {.linkFaults = linkFaults_};
    for (const auto& [file, text] : texts_) update.splices.push_back({.file = file, .inserted = *text});
  }
  update.revision = ++revision_;
  worker_->send(update);
  if (onFirstStart_) std::exchange(onFirstStart_, nullptr)(job_);
  watch();
}

void PassRunner::watch() {
  if (std::exchange(isWatching_, true)) return;
  watchdog_.expires_after(std::chrono::seconds(1));
  watchdog_.async_wait([this, alive = std::weak_ptr(isAlive_)](boost::system::error_code) {
    if (alive.expired()) return;
    isWatching_ = false;
    if (worker_ != nullptr && (!isComplete() || !questions_.empty())) look();
  });
}

void PassRunner::look() {
  constexpr unsigned mostSilentSeconds = 5;
  static const unsigned mostSeconds = numberFromEnvironment("CUDALS_PARSE_SECONDS", 180);
  if (++silentSeconds_ > mostSilentSeconds) {
    recover("the C++ parser does not answer", /*mayRetry=*/true);
  } else if (++busySeconds_ > std::min(patienceSeconds_, mostSeconds) && revisionInWork_ != revision_) {
    // The edit may have removed what it hangs on. If the unit is just slow, the next worker gets more time.
    patienceSeconds_ *= 2;
    worker_.reset();
    dropQuestions();
    send();
  } else if (busySeconds_ > mostSeconds) {
    recover(compose("the C++ parser did not finish in {0} seconds", mostSeconds), /*mayRetry=*/false);
  } else {
    worker_->send(wire::Pulse());
    watch();
  }
}

void PassRunner::dispatch(wire::Reply reply) {
  silentSeconds_ = 0;
  if (const auto* pulse = std::get_if<wire::Pulse>(&reply)) {
    if (std::exchange(revisionInWork_, pulse->revision) != pulse->revision) busySeconds_ = 0;
    return;
  }
  busySeconds_ = 0;
  if (auto* reported = std::get_if<wire::Reported>(&reply)) {
    receive(std::move(*reported));
  } else if (const auto* failure = std::get_if<wire::GaveUp>(&reply)) {
    recover(failure->cause, /*mayRetry=*/freshRevision_ != 0 || revisionInWork_ != revision_);
  } else if (auto question = questions_.extract(std::get<wire::Answer>(reply).id)) {
    question.mapped()(std::get<wire::Answer>(std::move(reply)));
  }
}

void PassRunner::receive(wire::Reported reported) {
  Report& report = reported.report;
  // These come once for each full parse, whichever text that was of.
  if (report.inputs) {
    report_.inputs = std::move(report.inputs);
    freshRevision_ = reported.revision;
  }
  if (report.wantedPrefixes) report_.wantedPrefixes = std::move(report.wantedPrefixes);
  if (!report.libraryInputs.empty()) report_.libraryInputs = std::move(report.libraryInputs);
  std::erase_if(recentSplices_, [&](const auto& recent) { return recent.first <= reported.revision; });
  if (report.linkage) {
    for (const auto& [revision, splice] : recentSplices_) follow(splice, *report.linkage);
    report_.linkage = std::move(report.linkage);
    isLinkageNew_ = true;
  }
  report_.callsForOtherPasses |= report.callsForOtherPasses;
  if (reported.memoryBytes != 0) memoryBytes_ = reported.memoryBytes;
  if (reported.revision != revision_) return;
  if (!report.complete) {
    std::set<Range> fresh;
    for (const Finding& finding : report.findings) fresh.insert(finding.range);
    for (Finding& earlier : report_.findings) {
      if (!fresh.contains(earlier.range)) report.findings.push_back(std::move(earlier));
    }
  }
  report_.findings = std::move(report.findings);
  if (report.complete) {
    report_.furtherArchitectures = std::move(report.furtherArchitectures);
    report_.passesAreAlike = report.passesAreAlike;
  }
  report_.complete = report.complete;
  hasReported_ = true;

  onReport_(*this);
}

void PassRunner::recover(const std::string& cause, bool mayRetry) {
  worker_.reset();
  dropQuestions();
  // An idle worker is replaced when it is next needed.
  if (isComplete()) return;
  // The crash may be due to an earlier text, or to nothing in the text at all.
  if (mayRetry && !std::exchange(hasRetried_, true)) {
    send();
    return;
  }
  Finding failure{notCheckedId.str(), Severity::Warning, {job_.settings.unit}, "this file is not checked: " + cause};
  receive({revision_, {.findings = {std::move(failure)}, .complete = true, .linkage = Linkage{.isPartial = true}}});
}

void PassRunner::dropQuestions() {
  for (auto& [id, then] : std::exchange(questions_, {})) {
    boost::asio::post(loop_, [then = std::move(then)] { then({}); });
  }
}

void PassRunner::ask(wire::Query query, std::function<void(wire::Answer)> then) {
  query.id = ++lastQuestion_;
  questions_[query.id] = std::move(then);
  const bool hasFailed = llvm::any_of(report_.findings, givesUpUnit);
  if (worker_ == nullptr && hasFailed) {
    dropQuestions();
    return;
  }
  wake();
  if (worker_ == nullptr) send();
  worker_->send(query);
  watch();
}

}  // namespace cudals
