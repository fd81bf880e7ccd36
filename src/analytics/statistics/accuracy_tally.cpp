#include "statistics/accuracy_tally.hpp"

#include <algorithm>
#include <array>
#include <iterator>
#include <span>
#include <tuple>

#include "advice/archive.hpp"
#include "json/pointer.hpp"
#include "statistics/examples.hpp"
#include "statistics/random.hpp"
#include "text/strings.hpp"

namespace holdform::statistics {

namespace {

constexpr std::size_t ids_named = 5;
constexpr std::size_t mistakes_shown = 3;
constexpr std::size_t mistakes_kept = 12;
constexpr std::size_t quoted_characters = 240;

std::uint64_t fingerprint_or_zero(std::string_view text) {
  return text.empty() ? 0 : fingerprint(text);
}

std::uint8_t merit_of(const Summary& summary) {
  return std::uint8_t(int(summary.has_value()) + int(summary.outcome == Outcome::valid));
}

void keep_first_ids(std::set<std::string>& ids) {
  while (ids.size() > ids_named) ids.erase(std::prev(ids.end()));
}

IdSample sample_of(const auto& ids, std::uint64_t count) {
  IdSample sample{count};
  std::copy_n(ids.begin(), std::min({ids.size(), ids_named, std::size_t(count)}),
              std::back_inserter(sample.ids));
  return sample;
}

/// Finds the paths of a card's mistakes, and indexes neither value before it must.
class MistakeQuoter {
 public:
  explicit MistakeQuoter(const Scorecard& card) : card_(card) {}

  void quote(const Scorecard::Scored& scalar, Mistake& mistake) {
    const bool is_missed = scalar.score == Score::missed;
    std::optional<json::Locator>& locator = is_missed ? in_expected_ : in_got_;
    if (!locator) locator.emplace(is_missed ? card_.expected : card_.got);
    mistake.path = shortened(locator->pointer(is_missed ? scalar.expected : scalar.got));
    mistake.got = shortened(json::to_string(scalar.got));
    mistake.expected = shortened(json::to_string(scalar.expected));
  }

 private:
  static std::string shortened(const std::string& text) {
    return text::clipped(text, quoted_characters, "…");
  }

  const Scorecard& card_;
  std::optional<json::Locator> in_got_;
  std::optional<json::Locator> in_expected_;
};

/// Small groups and fields are often alike.
class KnownIntervals {
 public:
  Rate of(const auto& ratios) {
    std::vector<Clusters> kinds;
    kinds.reserve(ratios.size());
    for (const auto& [ratio, times] : ratios) kinds.push_back({ratio.first, ratio.second, times});
    const auto [place, is_new] = known_.try_emplace(std::move(kinds));
    if (is_new) place->second = cluster_bootstrap(place->first);
    return place->second;
  }

 private:
  std::map<std::vector<Clusters>, Rate> known_;
};

/// Calls `visit` with each run of neighbours that have the same `member`.
void for_each_run(auto entries, auto member, auto visit) {
  while (!entries.empty()) {
    std::size_t size = 1;
    while (size < entries.size() && entries[size].*member == entries[0].*member) ++size;
    visit(entries.first(size));
    entries = entries.subspan(size);
  }
}

}  // namespace

void AccuracyTally::Sum::add_cluster(const Sum& cluster) {
  values.add(cluster.values);
  records += cluster.records;
  perfect += cluster.perfect;
  if (cluster.values.all() > 0) ++right_values[{cluster.values.right, cluster.values.all()}];
  if (cluster.records > 0) ++perfect_records[{cluster.perfect, cluster.records}];
}

void AccuracyTally::Sum::merge(const Sum& other) {
  values.add(other.values);
  records += other.records;
  perfect += other.perfect;
  for (const auto& [ratio, times] : other.right_values) right_values[ratio] += times;
  for (const auto& [ratio, times] : other.perfect_records) perfect_records[ratio] += times;
}

void AccuracyTally::Sums::add_cluster(const Sums& cluster) {
  total.add_cluster(cluster.total);
  for (const auto& [key, sum] : cluster.groups) groups[key].add_cluster(sum);
  for (const auto& [place, sum] : cluster.fields) fields[place].add_cluster(sum);
  unanswered += cluster.unanswered;
}

void AccuracyTally::expect(const AnswerIds& ids) {
  is_used_ = true;
  given_.insert(ids.all.begin(), ids.all.end());
  repeated_.insert(ids.repeated.begin(), ids.repeated.end());
}

void AccuracyTally::add(const GroupKey& key, const Attempt& attempt) {
  if (attempt.grade == nullptr) return;
  const Grade& grade = *attempt.grade;
  const Scorecard* const card = grade.card;
  if (grade.is_joined) joined_.insert(grade.id);
  if (card == nullptr && !grade.id.empty()) {
    unanswered_.insert(grade.id);
    keep_first_ids(unanswered_);
  }
  if (card != nullptr) doubts_[key].add(grade.doubts);

  Waiting entry;
  if (grade.chain || (card != nullptr && !attempt.question.empty())) {
    entry = {grade.chain.value_or(0),
             grade.chain ? attempt.number.value_or(0) : std::uint16_t{0},
             merit_of(attempt.summary),
             fingerprint_or_zero(grade.id),
             fingerprint_or_zero(attempt.question),
             card != nullptr ? file_sheet(key, attempt) : 0};
    if (grade.chain) {
      waiting_.push_back(entry);
    } else {
      ++unchained_[{entry.question, entry.sheet}];
    }
  } else if (card == nullptr) {
    ++sums_.unanswered;
  } else {
    const Sum alone{card->values, 1, std::uint64_t(card->is_perfect())};
    sums_.total.add_cluster(alone);
    sums_.groups[key].add_cluster(alone);
    Place place{attempt.schema_name, ""};
    for (const auto& [name, field] : card->fields) {
      place.second = name;
      sums_.fields[place].add_cluster({field.values});
    }
  }
  if (card != nullptr && card->values.mistakes() > 0) offer_examples(attempt, entry);
}

std::uint64_t AccuracyTally::file_sheet(const GroupKey& key, const Attempt& attempt) {
  const Scorecard& card = *attempt.grade->card;
  advice::Saver counts;
  counts(card.is_perfect());
  std::uint64_t outline = fingerprint(attempt.schema_name);
  for (const std::string& value : key) outline = fingerprint(value, outline);
  for (const auto& [name, field] : card.fields) {
    outline = fingerprint(name, outline);
    counts(field.values);
  }
  if (const auto [place, is_new] = outlines_.try_emplace(outline); is_new) {
    place->second = {key, std::string(attempt.schema_name)};
    for (const auto& [name, field] : card.fields) place->second.fields.push_back(name);
  }
  Sheet sheet{outline, counts.take()};
  const std::uint64_t name = fingerprint(sheet.counts, outline);
  sheets_.try_emplace(name, std::move(sheet));
  return name;
}

void AccuracyTally::offer_examples(const Attempt& attempt, const Waiting& entry) {
  constexpr std::array kinds{"right", "wrong", "missed", "invented"};
  const Scorecard& card = *attempt.grade->card;
  // An answer with a value says more, and is less likely to have been retried.
  const std::uint64_t rank = std::uint64_t(!card.has_value) << 63U |
                             fingerprint(attempt.response, fingerprint(attempt.grade->id)) >> 1U;
  MistakeQuoter quoter(card);
  Place place{attempt.schema_name, ""};
  for (const auto& [name, field] : card.fields) {
    if (!field.first_mistake) continue;
    place.second = name;
    Candidates& candidates = examples_[place];
    if (candidates.size() == mistakes_kept && candidates.rbegin()->first < rank) continue;
    Mistake mistake{json::to_string(attempt.id.value_or(json::Value())), std::string(attempt.file),
                    attempt.line, kinds.at(std::size_t(field.first_mistake->score)), name};
    if (!redact_) {
      quoter.quote(*field.first_mistake, mistake);
      mistake.prompt = quoted_prompt(attempt);
    }
    keep(candidates, rank, {std::move(mistake), entry});
  }
}

void AccuracyTally::keep(Candidates& candidates, std::uint64_t rank, const Candidate& candidate) {
  const auto order = [](const Candidate& one) {
    return std::tuple(-one.entry.number, std::string_view(one.mistake.file), one.mistake.line,
                      one.entry);
  };
  const auto [place, is_new] = candidates.try_emplace(rank, candidate);
  if (!is_new && order(candidate) < order(place->second)) place->second = candidate;
  if (candidates.size() > mistakes_kept) candidates.erase(std::prev(candidates.end()));
}

void AccuracyTally::merge(const AccuracyTally& other) {
  is_used_ = is_used_ || other.is_used_;
  sums_.total.merge(other.sums_.total);
  for (const auto& [key, sum] : other.sums_.groups) sums_.groups[key].merge(sum);
  for (const auto& [place, sum] : other.sums_.fields) sums_.fields[place].merge(sum);
  sums_.unanswered += other.sums_.unanswered;
  outlines_.insert(other.outlines_.begin(), other.outlines_.end());
  sheets_.insert(other.sheets_.begin(), other.sheets_.end());
  waiting_.insert(waiting_.end(), other.waiting_.begin(), other.waiting_.end());
  for (const auto& [alike, times] : other.unchained_) unchained_[alike] += times;
  for (const auto& [place, candidates] : other.examples_) {
    for (const auto& [rank, candidate] : candidates) keep(examples_[place], rank, candidate);
  }
  for (const auto& [key, effect] : other.doubts_) doubts_[key].add(effect);
  for (const auto ids : {&AccuracyTally::given_, &AccuracyTally::joined_, &AccuracyTally::repeated_,
                         &AccuracyTally::unanswered_}) {
    (this->*ids).insert((other.*ids).begin(), (other.*ids).end());
  }
  keep_first_ids(unanswered_);
}

// Repeated samples of a question share a chain's key, so chains are told apart by counting: of five
// attempts numbered 1 and two numbered 2, two were retried. Those are the ones whose id comes
// again, and after them the likeliest.
std::vector<AccuracyTally::Waiting> AccuracyTally::last_attempts() {
  std::sort(waiting_.rbegin(), waiting_.rend());
  std::vector<Waiting> last;
  for_each_run(std::span(waiting_), &Waiting::chain, [&](std::span<Waiting> chain) {
    std::size_t retried = 0;
    std::set<std::uint64_t> later_ids;
    for_each_run(chain, &Waiting::number, [&](std::span<Waiting> alike) {
      if (retried > 0) {
        std::stable_partition(alike.begin(), alike.end(),
                              [&](const Waiting& entry) { return !later_ids.contains(entry.id); });
      }
      last.insert(last.end(), alike.begin(),
                  alike.end() - std::ptrdiff_t(std::min(retried, alike.size())));
      retried = std::max(retried, alike.size());
      if (alike.size() == chain.size()) return;
      for (const Waiting& entry : alike) later_ids.insert(entry.id);
    });
  });
  std::sort(last.begin(), last.end());
  return last;
}

AccuracyTally::Sums AccuracyTally::with_waiting(const std::vector<Waiting>& last) const {
  struct Alike {
    std::uint64_t question;
    std::uint64_t sheet;
    std::uint64_t times;
  };
  std::vector<Alike> entries;
  entries.reserve(last.size() + unchained_.size());
  for (const Waiting& entry : last) entries.push_back({entry.question, entry.sheet, 1});
  for (const auto& [key, times] : unchained_) entries.push_back({key.first, key.second, times});

  Sums sums = sums_;
  const auto add_cluster = [&](std::span<const Alike> members) {
    Sums cluster;
    for (const Alike& entry : members) {
      if (entry.sheet == 0) {
        ++cluster.unanswered;
        continue;
      }
      const Sheet& sheet = sheets_.at(entry.sheet);
      const Outline& outline = outlines_.at(sheet.outline);
      for (std::uint64_t time = 0; time < entry.times; ++time) {
        advice::Loader counts(sheet.counts);
        Sum record{.records = 1};
        counts(record.perfect);
        for (const std::string& field : outline.fields) {
          Scores values;
          counts(values);
          record.values.add(values);
          cluster.fields[{outline.schema, field}].values.add(values);
        }
        cluster.total.merge(record);
        cluster.groups[outline.key].merge(record);
      }
    }
    sums.add_cluster(cluster);
  };
  std::ranges::sort(entries, {}, &Alike::question);
  for_each_run(std::span(entries), &Alike::question, [&](std::span<const Alike> members) {
    if (members[0].question != 0) return add_cluster(members);
    for (const Alike& alone : members) add_cluster({&alone, 1});
  });
  return sums;
}

std::optional<Scoring> AccuracyTally::finish(Group& total, std::vector<Group>& groups) {
  if (!is_used_) return std::nullopt;
  const std::vector<Waiting> last = last_attempts();
  Sums sums = with_waiting(last);
  KnownIntervals intervals;
  const auto accuracy_of = [&](const Sum& sum, const DoubtEffect& doubts) {
    return Accuracy{sum.values,
                    sum.records,
                    sum.perfect,
                    intervals.of(sum.right_values),
                    intervals.of(sum.perfect_records),
                    doubts.checked > 0 ? std::optional(doubts) : std::nullopt};
  };
  DoubtEffect all_doubts;
  for (Group& group : groups) {
    const auto doubts = doubts_.find(group.key);
    const DoubtEffect effect = doubts == doubts_.end() ? DoubtEffect() : doubts->second;
    group.accuracy = accuracy_of(sums.groups[group.key], effect);
    all_doubts.add(effect);
  }
  total.accuracy = accuracy_of(sums.total, all_doubts);

  std::vector<std::string> unused;
  std::ranges::set_difference(given_, joined_, std::back_inserter(unused));
  Scoring scoring{.without_answer = sample_of(unanswered_, sums.unanswered),
                  .without_record = sample_of(unused, unused.size()),
                  .repeated = sample_of(repeated_, repeated_.size())};
  for (const auto& [place, sum] : sums.fields) {
    FieldAccuracy& row = scoring.fields.emplace_back(
        FieldAccuracy{place.first, place.second, sum.values, intervals.of(sum.right_values)});
    for (const auto& [rank, candidate] : examples_[place]) {
      const bool counts =
          candidate.entry.chain == 0 || std::ranges::binary_search(last, candidate.entry);
      if (counts && row.examples.size() < mistakes_shown) row.examples.push_back(candidate.mistake);
    }
  }
  std::ranges::stable_sort(scoring.fields, std::greater(),
                           [](const FieldAccuracy& row) { return row.values.mistakes(); });
  return scoring;
}

}  // namespace holdform::statistics
