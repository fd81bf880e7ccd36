#include "analyze/occasion_reader.hpp"

#include <algorithm>

#include "json/cursor.hpp"
#include "json/writer.hpp"
#include "text/strings.hpp"

namespace holdform::analyze {

namespace {

using changes::Moment;

/// A mapped field goes by its new name, which also says whether it can be a cause.
std::vector<std::string> mapped_places(const Job& job) {
  std::vector<std::string> places;
  for (const auto& [name, place] : job.fields) {
    if (name != "request" && !json::same_name(name, place)) places.push_back(place);
  }
  return places;
}

/// It is asked of every field of every record, so it must be quick.
bool is_named_as_version(std::string_view name) {
  return name.ends_with("ersion") || name.ends_with("ERSION") || name.ends_with("elease");
}

/// Whether a table's cell may stand for a number or a boolean.
bool may_be_typed(json::Value value) {
  const std::string_view text = value.string();
  if (text.empty() || text.size() > 5) return false;
  return text::is_digit(text.front()) || text::is_one_of(text::lowered(text), {"true", "false"});
}

}  // namespace

OccasionReader::OccasionReader(const Job& job)
    : time_is_mapped_(job.fields.contains("time")), traits_(mapped_places(job), job.redact) {
  for (const auto& [name, place] : job.fields) {
    if (name != "request" && changes::role_of(name) != changes::Role::barred) {
      mapped_.push_back(name);
    }
  }
}

changes::Occasion OccasionReader::read(const logs::Record& record,
                                       const std::optional<statistics::SchemaVersion>& schema) {
  const std::optional<Moment> time = time_of(record);
  record.list_scopes(scopes_);
  traits_.begin();
  traits_.add("model", record.label("model"));
  for (const std::string& name : mapped_) traits_.add(name, record.label(name));
  if (time) {
    // The mark tells an edited schema from the one that had its name before.
    if (schema &&
        !schema_name_.read(json::quoted(statistics::marked_name(schema->name, schema->mark)))) {
      traits_.add("schema", schema_name_.root());
    }
    add_all(record);
  } else {
    for (const json::Value scope : scopes_) add_versions(scope);
  }
  return {time, traits_.traits()};
}

std::optional<Moment> OccasionReader::time_of(const logs::Record& record) const {
  const auto value = record.field("time");
  if (!value) return std::nullopt;
  const Moment time = changes::read_moment(value->is_number() ? value->digits() : value->string());
  if (time_is_mapped_ || time.kind == Moment::Kind::certain) return time;
  // A table may have the day and the time of day in a column each.
  if (const std::string_view day = record.text("date"); !day.empty() && value->is_string()) {
    const Moment joined =
        changes::read_moment(std::string(day).append(" ").append(value->string()));
    if (joined.kind != Moment::Kind::unreadable) return joined;
  }
  // "time" may also be how long the call took.
  for (const char* name : {"timestamp", "ts", "start_time", "created_at", "created", "date"}) {
    const Moment other = changes::read_moment(record.text(name));
    if (other.kind == Moment::Kind::certain) return other;
  }
  return value->is_number() ? std::nullopt : std::optional(time);
}

void OccasionReader::add_all(const logs::Record& record) {
  for (const json::Value scope : scopes_) {
    for (const json::Member member : scope.members()) {
      const auto is_member = [&](json::Value other) { return other.node() == member.value.node(); };
      if (std::any_of(scopes_.begin(), scopes_.end(), is_member)) continue;
      traits_.add(member.name(),
                  may_be_typed(member.value) ? record.label(member.name()) : member.value);
    }
  }
}

void OccasionReader::add_versions(json::Value scope) {
  for (const json::Member member : scope.members()) {
    if (is_named_as_version(member.name()) || member.name() == "metadata") {
      traits_.add(member.name(), member.value);
    }
  }
}

}  // namespace holdform::analyze
