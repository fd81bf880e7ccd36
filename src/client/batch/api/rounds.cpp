#include "batch/api/rounds.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <thread>
#include <tuple>
#include <unordered_set>
#include <utility>

#include "batch/api/job_sender.hpp"
#include "batch/stop_signals.hpp"

namespace holdform::batch::api {

namespace {

constexpr std::chrono::milliseconds default_poll = std::chrono::seconds(30);
constexpr std::chrono::milliseconds longest_sleep{50};

/// The answers that the journal holds of the prompts that are not finished. A replay makes them
/// again, and each must be written only once, whenever a run was killed.
class JournalledAnswers {
 public:
  void note(const std::string& line) {
    const json::Document document = json::Document::parse(line);
    const Cursor fields(document.root(), line);
    keys_.insert(
        key_of(fields["run_id"].text(), fields["model"].text(), count_at(fields["attempt"])));
  }

  /// Leaves those that are new. They are noted if the prompt will be replayed again.
  void sift(Attempts& attempts, bool is_finished) {
    std::erase_if(attempts, [&](const exchange::Attempt& attempt) {
      const std::uint64_t key =
          key_of(attempt.prompt->run_id, attempt.model->target.label(), attempt.number);
      return is_finished ? keys_.erase(key) > 0 : !keys_.insert(key).second;
    });
  }

 private:
  static std::uint64_t key_of(std::string_view run_id, std::string_view model,
                              std::uint64_t attempt) {
    return Digest().add(run_id).add(model).add(std::to_string(attempt)).number();
  }

  std::unordered_set<std::uint64_t> keys_;
};

class Rounds final : private Store {
 public:
  Rounds(const exchange::Plan& plan, const Services& services, const BatchApi::Files& files,
         Supervisor& supervisor, const net::Limits& limits,
         std::optional<std::chrono::milliseconds> poll)
      : batch_(files.batch),
        results_(files.results),
        supervisor_(supervisor),
        state_(files.output, files.results),
        connection_(limits, [this] { attend(); }),
        remote_{plan, services, state_, supervisor, connection_, poll.value_or(default_poll)},
        admission_(remote_),
        watcher_(remote_, admission_, !poll),
        sender_(remote_, admission_, watcher_) {}

  void run() {
    state_.require_same_questions();
    try {
      go_on_to_the_end();
    } catch (const Interrupted&) {
      // The state file knows of any job that the call may have made.
    } catch (const std::runtime_error& fault) {
      supervisor_.stop(fault);
    }
    watcher_.show_progress();
    supervisor_.finish(*this);
    if (const std::size_t count = state_.count_unsettled().elsewhere; count > 0) {
      supervisor_.observer().notice(fmt::format(
          "{} ids that went to the batch API are no longer in the input. {} keeps their answers.",
          count, state_.path().string()));
    }
    if (supervisor_.progress().file_fault.empty()) state_.remove_if_settled();
  }

 private:
  void sync() override {
    results_.sync();
    state_.sync();
  }
  void attend() { supervisor_.attend(*this); }

  /// After a provider's error, the replies that have come are still judged.
  [[nodiscard]] bool is_cut_short() const {
    return StopSignals::noted() || !supervisor_.progress().file_fault.empty();
  }

  [[nodiscard]] bool can_send_more() const {
    return std::ranges::any_of(sender_.held_back(),
                               [&](const std::string& model) { return admission_.allows(model); });
  }

  void go_on_to_the_end() {
    watcher_.show_progress();
    while (!is_cut_short()) {
      attend();
      if (remote_.has_watched_job() && net::Clock::now() >= watcher_.next_look()) watcher_.look();
      if (std::exchange(remote_.has_news, false) || can_send_more()) {
        run_round();
      } else if (remote_.is_stopping() ||
                 (!remote_.has_watched_job() && sender_.held_back().empty())) {
        return;
      } else {
        std::this_thread::sleep_for(std::min(remote_.poll, longest_sleep));
      }
    }
  }

  void run_round() {
    sender_.begin_round();
    while (!is_cut_short()) {
      std::optional<Item> item = batch_.next_item();
      if (!item) break;
      visit(std::move(*item));
      attend();
    }
    sender_.end_round();
    batch_.rewind();
  }

  /// Returns what is known of the id, with any lines that the journal has from another run.
  const PromptState* recall(const std::string& id) {
    const std::vector<std::string> lines = results_.take_earlier_lines(id);
    for (const std::string& line : lines) journalled_.note(line);
    const PromptState* const known = state_.find(id);
    if (known != nullptr && known->has_sent()) return known;
    // The journal will grow, and every replay must begin from the same lines.
    if (!lines.empty()) state_.keep_earlier_lines(id, lines);
    return state_.find(id);
  }

  void visit(Item item) {
    const std::string id = item.id;
    const Digest digest = item.digest;
    const PromptState* const known = recall(id);
    if (known != nullptr && known->in_flight > 0) return;
    if (known == nullptr && !sender_.takes(remote_.plan.models().front().target.label())) return;

    exchange::Prompt prompt = batch_.prompt_for(std::move(item));
    if (known != nullptr) prompt.earlier_lines = state_.read_earlier_lines(*known, digest);
    Replay replay(remote_.plan, std::move(prompt), state_, known);
    exchange::Task& task = replay.task();
    tell_notices(task);
    Attempts attempts = task.take_attempts();
    journalled_.sift(attempts, task.is_finished());
    supervisor_.count(attempts);
    batch_.keep(supervisor_, task, attempts, task.is_finished());
    if (!supervisor_.progress().file_fault.empty()) return;
    for (Replay::Wanted& request : replay.wanted()) sender_.add(id, std::move(request));
    if (!task.is_finished()) return;
    std::ignore = results_.take(id, digest);
    if (const auto& error = task.result().error) {
      state_.forget(id);
      supervisor_.report_failure("id " + task.prompt().id, *error);
    }
  }

  void tell_notices(exchange::Task& task) {
    using Kind = exchange::Notice::Kind;
    for (const exchange::Notice& notice : task.take_notices()) {
      if (notice.kind == Kind::waiting) continue;
      // These concern the whole run, and each prompt meets them on its own. They end in the step
      // that is taken, after a reason whose words may differ from prompt to prompt.
      const bool is_shared = notice.kind == Kind::stepped_down || notice.kind == Kind::fallback;
      if (is_shared &&
          !steps_told_.insert(notice.message.substr(notice.message.rfind(';') + 1)).second) {
        continue;
      }
      supervisor_.observer().notice(notice.message);
    }
  }

  Batch& batch_;
  Results& results_;
  Supervisor& supervisor_;
  StateFile state_;
  Connection connection_;
  Remote remote_;
  Admission admission_;
  JobWatcher watcher_;
  JobSender sender_;
  JournalledAnswers journalled_;
  std::set<std::string> steps_told_;
};

}  // namespace

BatchApi::BatchApi(const exchange::Plan& plan, std::optional<std::chrono::milliseconds> poll)
    : plan_(plan), poll_(poll) {
  if (plan.options().stream) {
    throw exchange::ConfigError("a batch API streams nothing, so --batch-api takes no --stream");
  }
  for (const exchange::Model& model : plan.models()) {
    const std::string label = model.target.label();
    if ((services_[label] = service_for(model.target))) continue;
    throw exchange::ConfigError(fmt::format(
        "--batch-api serves openai, openai-responses, anthropic and gemini, and not {}. Without "
        "it, the prompts are sent directly",
        label));
  }
}

void BatchApi::run(const Files& files, Supervisor& supervisor, const net::Limits& limits) const {
  Rounds(plan_, services_, files, supervisor, limits, poll_).run();
}

}  // namespace holdform::batch::api
