// A tally, with what was left out of it, for a log whose requests may bring their own schemas.
//
// Only at the end is it known whether a name stood for one schema, for a few versions that must be
// told apart, or for a new schema on every line. So each attempt is counted twice, under the plain
// name and under that of its version, and the report takes one of the two counts for each name.
// The second is dropped as soon as a name has too many versions, which bounds the memory.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "statistics/schema_version.hpp"
#include "statistics/selection.hpp"
#include "statistics/tally.hpp"

namespace holdform::statistics {

/// `Counts` is Tally or ComparisonTally, and this merges as exactly as they do.
template <typename Counts>
class LogTally {
 public:
  explicit LogTally(TallyOptions options, std::vector<Condition> where = {})
      : plain_(std::move(options)), selection_{std::move(where)} {}

  /// `others` are the further arguments of Counts::add.
  void add(const GroupKey& key, const Attempt& attempt, const auto&... others) {
    if (!attempt.version) return plain_.add(key, attempt, others...);
    const SchemaVersion& version = *attempt.version;
    Name& name = name_for(version.name);
    name.together.add(key_with(key, version.name), attempt, others...);
    if (name.apart && note_version(name, version)) {
      const std::string marked = marked_name(version.name, version.mark);
      Attempt renamed = attempt;
      renamed.schema_name = marked;
      name.apart->add(key_with(key, marked), renamed, others...);
    }
    trim_names();
  }
  void skip(std::string_view kind) { plain_.skip(kind); }
  void expect(const AnswerIds& ids) { plain_.expect(ids); }
  [[nodiscard]] Selection& selection() { return selection_; }

  void merge(const LogTally& other);
  [[nodiscard]] decltype(std::declval<Counts>().report()) report();

  /// Bytes that Counts saved load too.
  [[nodiscard]] std::string save() const;
  [[nodiscard]] static LogTally load(std::string_view bytes);

 private:
  struct Name {
    Counts together;
    /// Nothing once there are too many versions.
    std::optional<Counts> apart;
    /// The text of each version, by its mark.
    std::map<std::string, std::string> versions;
  };

  [[nodiscard]] Name& name_for(std::string_view name);
  [[nodiscard]] GroupKey key_with(GroupKey key, std::string_view schema_name) const;
  /// Returns whether the versions are still told apart.
  bool note_version(Name& name, const SchemaVersion& version);
  void trim_names();

  Counts plain_;
  Selection selection_;
  std::map<std::string, Name, std::less<>> names_;
};

extern template class LogTally<Tally>;
extern template class LogTally<ComparisonTally>;

}  // namespace holdform::statistics
