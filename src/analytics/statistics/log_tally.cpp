#include "statistics/log_tally.hpp"

#include <stdexcept>

#include "advice/archive.hpp"
#include "json/writer.hpp"

namespace holdform::statistics {

namespace {

constexpr std::size_t most_versions = 8;
/// The least names have their versions told apart, whatever order they came in.
constexpr std::size_t most_versioned_names = 500;
/// It is followed by one digit, the version of the archive.
constexpr std::string_view log_tally_tag = "holdform log ";

struct SavedName {
  std::string together;
  std::optional<std::string> apart;
  std::map<std::string, std::string> versions;

  void archive(auto& each) { each(together, apart, versions); }
};

/// Requests may order the keys of one version differently.
void keep_least(std::map<std::string, std::string>& versions, std::string_view mark,
                std::string_view text) {
  std::string& kept = versions[std::string(mark)];
  if (kept.empty() || text < kept) kept = text;
}

bool limit_versions(auto& name) {
  if (name.versions.size() > most_versions) name.apart.reset();
  if (!name.apart) name.versions.clear();
  return name.apart.has_value();
}

}  // namespace

template <typename Counts>
auto LogTally<Counts>::name_for(std::string_view name) -> Name& {
  if (const auto known = names_.find(name); known != names_.end()) return known->second;
  return names_.emplace(name, Name{Counts(plain_.options()), Counts(plain_.options())})
      .first->second;
}

template <typename Counts>
GroupKey LogTally<Counts>::key_with(GroupKey key, std::string_view schema_name) const {
  for (std::size_t index = 0; index < key.size(); ++index) {
    if (plain_.options().by[index] == "schema") key[index] = json::quoted(schema_name);
  }
  return key;
}

template <typename Counts>
bool LogTally<Counts>::note_version(Name& name, const SchemaVersion& version) {
  keep_least(name.versions, version.mark, version.text);
  return limit_versions(name);
}

template <typename Counts>
void LogTally<Counts>::trim_names() {
  while (names_.size() > most_versioned_names) {
    const auto last = std::prev(names_.end());
    plain_.merge(last->second.together);
    names_.erase(last);
  }
}

template <typename Counts>
void LogTally<Counts>::merge(const LogTally& other) {
  plain_.merge(other.plain_);
  selection_.merge(other.selection_);
  for (const auto& [word, theirs] : other.names_) {
    Name& own = name_for(word);
    own.together.merge(theirs.together);
    if (!theirs.apart) own.apart.reset();
    for (const auto& [mark, text] : theirs.versions) keep_least(own.versions, mark, text);
    if (limit_versions(own) && own.apart && theirs.apart) own.apart->merge(*theirs.apart);
  }
  trim_names();
}

template <typename Counts>
decltype(std::declval<Counts>().report()) LogTally<Counts>::report() {
  std::optional<Counts> whole;
  std::map<std::string, std::string> schemas;
  for (const auto& [word, name] : names_) {
    if (!whole) whole.emplace(plain_.options()).merge(plain_);
    const bool is_split = name.apart && name.versions.size() > 1;
    whole->merge(is_split ? *name.apart : name.together);
    for (const auto& [mark, text] : name.versions) {
      schemas[is_split ? marked_name(word, mark) : word] = text;
    }
  }
  auto found = (whole ? *whole : plain_).report();
  found.selection = selection_;
  if constexpr (requires { found.logged_schemas; }) found.logged_schemas = std::move(schemas);
  return found;
}

template <typename Counts>
std::string LogTally<Counts>::save() const {
  std::map<std::string, SavedName> names;
  for (const auto& [word, name] : names_) {
    names[word] = {name.together.save(),
                   name.apart ? std::optional(name.apart->save()) : std::nullopt, name.versions};
  }
  advice::Saver saver;
  saver(plain_.save(), selection_, names);
  return std::string(log_tally_tag) + std::to_string(advice::archive_version) + saver.take();
}

template <typename Counts>
LogTally<Counts> LogTally<Counts>::load(std::string_view bytes) {
  LogTally tally({});
  if (!bytes.starts_with(log_tally_tag) || bytes == log_tally_tag) {
    tally.plain_ = Counts::load(bytes);
    return tally;
  }
  const auto version = unsigned(bytes[log_tally_tag.size()] - '0');
  if (version > advice::archive_version) {
    throw std::invalid_argument("not an analysis that this or an earlier holdform saved");
  }
  advice::Loader loader(bytes.substr(log_tally_tag.size() + 1), version);
  std::string plain;
  std::map<std::string, SavedName> names;
  loader(plain, tally.selection_, names);
  if (!loader.done()) throw std::invalid_argument("bytes follow the saved analysis");
  tally.plain_ = Counts::load(plain);
  for (auto& [word, name] : names) {
    tally.names_.emplace(word,
                         Name{Counts::load(name.together),
                              name.apart ? std::optional(Counts::load(*name.apart)) : std::nullopt,
                              std::move(name.versions)});
  }
  return tally;
}

template class LogTally<Tally>;
template class LogTally<ComparisonTally>;

}  // namespace holdform::statistics
