#include "server/workers/pass_runner.h"

#include <set>

#include <boost/asio/post.hpp>

#include "analysis/analyzer.h"
#include "analysis/text.h"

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

PassRunner::PassRunner(boost::asio::io_context& loop, Job job, std::function<void()> onReport)
    : loop_(loop), job_(std::move(job)), onReport_(std::move(onReport)), watchdog_(loop) {}

// NOLINTNEXTLINE(bugprone-exception-escape): only when memory has run out
PassRunner::~PassRunner() { dropQuestions(); }

void PassRunner::update(const Texts& texts, const std::vector<LinkFault>& linkFaults) {
  linkFaults_ = linkFaults;
  texts_ = texts;
  hasReported_ = hasRetried_ = false;
  std::erase_if(report_.findings, [](const Finding& finding) { return finding.rule == notCheckedId; });
  sendTexts();
}

void PassRunner::sendTexts() {
  const bool isNew = worker_ == nullptr;
  if (isNew) {
    const auto onReply = [this](wire::Reply reply) {
      if (auto* reported = std::get_if<wire::Reported>(&reply)) {
        receive(std::move(*reported));
      } else if (auto question = questions_.extract(std::get<wire::Answer>(reply).id)) {
        question.mapped()(std::get<wire::Answer>(std::move(reply)));
      }
    };
    worker_ = std::make_unique<WorkerProcess>(loop_, job_, onReply,
                                              [this] { recover("the C++ parser crashed on it", /*mayRetry=*/true); });
  }
  wire::Update update{++revision_};
  for (const auto& [file, text] : workersTexts_) {
    if (!texts_.contains(file)) update.closed.push_back(file);
  }
  for (const auto& [file, text] : texts_) {
    const auto known = workersTexts_.find(file);
    if (known == workersTexts_.end()) {
      update.splices.push_back({.file = file, .inserted = *text});
    } else if (known->second != text) {
      const wire::Splice& splice = update.splices.emplace_back(wire::spliceBetween(file, *known->second, *text));
      follow(splice, report_.findings);
      if (report_.linkage) follow(splice, *report_.linkage);
      recentSplices_.emplace_back(revision_, splice);
    }
  }
  if (isNew || workersLinkFaults_ != linkFaults_) update.linkFaults = workersLinkFaults_ = linkFaults_;
  workersTexts_ = texts_;
  worker_->send(update);

  watchdog_.expires_after(timeLimit);
  watchdog_.async_wait([this, alive = std::weak_ptr(isAlive_)](boost::system::error_code cancelled) {
    if (cancelled || alive.expired() || isComplete()) return;
    recover(compose("the C++ parser did not finish in {0} seconds", timeLimit.count()), /*mayRetry=*/false);
  });
}

void PassRunner::receive(wire::Reported reported) {
  Report& report = reported.report;
  // These come once for each full parse, whichever text that was of.
  if (report.inputs) report_.inputs = std::move(report.inputs);
  if (!report.wantedPrefixes.empty()) report_.wantedPrefixes = std::move(report.wantedPrefixes);
  if (!report.libraryInputs.empty()) report_.libraryInputs = std::move(report.libraryInputs);
  std::erase_if(recentSplices_, [&](const auto& recent) { return recent.first <= reported.revision; });
  if (report.linkage) {
    for (const auto& [revision, splice] : recentSplices_) follow(splice, *report.linkage);
    report_.linkage = std::move(report.linkage);
    isLinkageNew_ = true;
  }
  if (reported.revision != revision_) return;
  if (!report.complete) {
    std::set<Range> fresh;
    for (const Finding& finding : report.findings) fresh.insert(finding.range);
    for (Finding& earlier : report_.findings) {
      if (!fresh.contains(earlier.range)) report.findings.push_back(std::move(earlier));
    }
  }
  report_.findings = std::move(report.findings);
  report_.furtherArchitectures = std::move(report.furtherArchitectures);
  report_.complete = report.complete;
  hasReported_ = true;
  if (report.complete) watchdog_.cancel();
  onReport_();
}

void PassRunner::recover(const std::string& cause, bool mayRetry) {
  worker_.reset();
  workersTexts_.clear();
  dropQuestions();
  // An idle worker is replaced when it is next needed.
  if (isComplete()) return;
  // The crash may be due to an earlier text, or to nothing in the text at all.
  if (mayRetry && !std::exchange(hasRetried_, true)) {
    sendTexts();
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

void PassRunner::pose(std::uint64_t id, const wire::Order& query, std::function<void(wire::Answer)> then) {
  questions_[id] = std::move(then);
  const bool hasFailed = !report_.findings.empty() && report_.findings.front().rule == notCheckedId;
  if (worker_ == nullptr && hasFailed) {
    dropQuestions();
    return;
  }
  if (worker_ == nullptr) sendTexts();
  worker_->send(query);
}

void PassRunner::ask(wire::HoverQuery query, std::function<void(wire::Answer)> then) {
  query.id = ++lastQuestion_;
  pose(query.id, query, std::move(then));
}

void PassRunner::ask(wire::FixQuery query, std::function<void(wire::Answer)> then) {
  query.id = ++lastQuestion_;
  pose(query.id, query, std::move(then));
}

}  // namespace cudals
