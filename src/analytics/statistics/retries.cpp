#include "statistics/retries.hpp"

#include <algorithm>
#include <array>
#include <string>

#include "json/pointer.hpp"
#include "text/ascii.hpp"

namespace holdform::statistics {

namespace {

bool has_word(std::string_view text, std::string_view word) {
  for (auto at = text.find(word); at != std::string_view::npos; at = text.find(word, at + 1)) {
    const std::size_t end = at + word.size();
    if ((at == 0 || !text::is_word(text[at - 1])) &&
        (end == text.size() || !text::is_word(text[end]))) {
      return true;
    }
  }
  return false;
}

/// The last step of a folded path that is not an index, as the pointer spells it.
std::string_view last_key(std::string_view field) {
  while (field.ends_with("/*")) field.remove_suffix(2);
  return field.substr(field.rfind('/') + 1);
}

bool is_named(const Finding& finding, std::string_view feedback) {
  const auto names = [&](std::string_view field) {
    const std::string_view key = last_key(field);
    return !key.empty() &&
           (has_word(feedback, key) || has_word(feedback, json::unescape_token(key)));
  };
  const std::string field = finding.field();
  if (finding.category() != Category::rule_violation)
    return last_key(field).empty() || names(field);
  const auto rule = finding.limit();
  const std::string message =
      rule ? std::string(rule->find("message").value_or(json::Value()).string())
           : finding.message();
  const auto read = finding.rule_fields();
  return (!message.empty() && feedback.find(message) != std::string_view::npos) || names(field) ||
         std::any_of(read.begin(), read.end(), names);
}

/// What the audit asks of an attempt. Its bits sort by number, and then the attempts that were
/// likeliest to be retried come first.
struct Link {
  std::uint16_t number;
  bool without_feedback;
  bool has_value;
  /// Valid as sent, so that recovery has no part in it.
  bool valid;
  bool recoverable;
  bool incomplete;
  Label cause;

  [[nodiscard]] std::uint32_t bits() const {
    std::uint32_t all = number;
    for (const bool flag : {valid, without_feedback, has_value, recoverable, incomplete}) {
      all = all << 1U | std::uint32_t(flag);
    }
    return all << 8U | std::uint32_t(cause);
  }

  [[nodiscard]] static Link from(std::uint32_t bits) {
    const auto flag = [&](unsigned place) { return (bits >> place & 1U) != 0; };
    return {std::uint16_t(bits >> 13U), flag(11), flag(10), flag(12), flag(9), flag(8),
            Label(bits & 0xFFU)};
  }
};

using Links = std::span<const Ledger::Entry>;

/// The attempts at the start of `links` that share a number.
Links first_round(Links links) {
  const auto later = std::find_if(links.begin(), links.end(), [&](const Ledger::Entry& entry) {
    return Link::from(entry.kind).number != Link::from(links[0].kind).number;
  });
  return {links.begin(), later};
}

std::uint64_t attempts_in(Links links) {
  std::uint64_t count = 0;
  for (const Ledger::Entry& entry : links) count += entry.count;
  return count;
}

class Auditor {
 public:
  void follow(Links links) {
    std::uint64_t needless = 0;  // Chains that recovery would have ended before this round.
    while (!links.empty()) {
      const Links round = first_round(links);
      links = links.subspan(round.size());
      const std::uint64_t going_on = std::min(attempts_in(round), attempts_in(first_round(links)));
      needless = std::max(std::min(needless, going_on), settle(round, going_on));
      audit_.calls_saved += needless;
    }
  }

  [[nodiscard]] RetryAudit finish() {
    audit_.chains = audit_.completed + audit_.exhausted;
    audit_.attempts = audit_.chains + audit_.retried;
    std::vector<Named> causes;
    for (std::size_t label = 1; label < label_count; ++label) {
      causes.push_back({std::string(name(Label(label))), died_of_[label]});
    }
    audit_.died_of = most_frequent_first(std::move(causes));
    return audit_;
  }

 private:
  /// Returns how many of the retried attempts recovery would have accepted.
  std::uint64_t settle(Links round, std::uint64_t going_on) {
    std::uint64_t recoverable = 0;
    for (const Ledger::Entry& entry : round) {
      const Link link = Link::from(entry.kind);
      const std::uint64_t retried = std::min<std::uint64_t>(entry.count, going_on);
      const std::uint64_t ended = entry.count - retried;
      going_on -= retried;
      audit_.retried += retried;
      if (link.recoverable) recoverable += retried;
      if (!link.without_feedback) audit_.messages += retried;
      if (link.incomplete) {
        (link.without_feedback ? audit_.estimated_incomplete : audit_.messages_incomplete) +=
            retried;
      }
      (link.has_value ? audit_.completed : audit_.exhausted) += ended;
      if (!link.has_value) died_of_.at(std::size_t(link.cause)) += ended;
    }
    return recoverable;
  }

  RetryAudit audit_;
  std::array<std::uint64_t, label_count> died_of_{};
};

}  // namespace

bool leaves_out_a_violation(std::string_view feedback, const Verdict& verdict) {
  const auto findings = verdict.findings();
  return std::any_of(findings.begin(), findings.end(), [&](const Finding& finding) {
    return finding.withholds_value() && !is_named(finding, feedback);
  });
}

void Chains::add(const Attempt& attempt) {
  if (!attempt.number) return;
  const Verdict& verdict = *attempt.verdict;
  const auto is_hidden_fault = [](const Finding& one) {
    return one.hidden() && one.withholds_value();
  };
  // Of a result's feedback, it is known only that holdform wrote it.
  const Link link{
      .number = *attempt.number,
      .without_feedback = attempt.feedback.empty(),
      .has_value = attempt.summary.has_value(),
      .valid = attempt.summary.outcome == Outcome::valid,
      .recoverable = verdict.outcome() == Outcome::recovered,
      .incomplete =
          attempt.feedback.empty()
              ? std::any_of(verdict.findings().begin(), verdict.findings().end(), is_hidden_fault)
              : !attempt.is_result && leaves_out_a_violation(attempt.feedback, verdict),
      .cause = attempt.summary.cause};
  attempts_.add({attempt.chain, link.bits(), 1});
}

std::optional<RetryAudit> Chains::finish() {
  if (attempts_.empty()) return std::nullopt;
  Auditor auditor;
  attempts_.for_each_owner([&](Links links) { auditor.follow(links); });
  return auditor.finish();
}

}  // namespace holdform::statistics
