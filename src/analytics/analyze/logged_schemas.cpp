#include "analyze/logged_schemas.hpp"

#include <utility>

#include "files/standard_form.hpp"
#include "statistics/schema_version.hpp"

namespace holdform::analyze {

namespace {

/// Of the schemas' text. Compiled, they take some tens of times as much.
constexpr std::size_t bytes_a_generation = std::size_t{512} << 10;
constexpr std::size_t bytes_beside_text = 1024;

}  // namespace

std::string_view schema_name_of(const logs::Record& record, const logs::Request& request) {
  if (const std::string_view own = record.text("schema"); !own.empty()) return own;
  if (!request.schema) return "";
  return request.name.empty() ? "unnamed" : request.name;
}

advice::Enforcement enforcement_of(const logs::Record& record) {
  using advice::Enforcement;
  if (record.is_journal()) {
    const std::string_view mode = record.text("mode");
    if (mode.empty()) return Enforcement::unknown;
    if (mode == "prompt") return Enforcement::none;
    const bool is_strict =
        mode == "native" || (mode == "tool" && record.text("dialect").ends_with("-strict"));
    return is_strict ? Enforcement::strict : Enforcement::loose;
  }
  const logs::Request request = record.request();
  switch (request.mode) {
    case logs::Request::Mode::none:
      return request.is_logged ? Enforcement::none : Enforcement::unknown;
    case logs::Request::Mode::strict:
    case logs::Request::Mode::strict_tool: return Enforcement::strict;
    default: return Enforcement::loose;
  }
}

LoggedSchemas::LoggedSchemas(SchemaOptions options, bool is_strict)
    : options_(std::move(options)), is_strict_(is_strict) {}

std::shared_ptr<const LoggedSchemas::Compiled> LoggedSchemas::find(const logs::Request& request) {
  std::shared_ptr<Compiled> entry = entry_for(request.schema_text);
  std::call_once(entry->once, [&] { compile(request.schema.value(), *entry); });
  return entry;
}

std::shared_ptr<LoggedSchemas::Compiled> LoggedSchemas::entry_for(std::string_view text) {
  const std::lock_guard lock(mutex_);
  if (const auto known = recent_.find(text); known != recent_.end()) return known->second;
  const auto earlier = earlier_.find(text);
  auto entry = earlier != earlier_.end() ? earlier->second : std::make_shared<Compiled>();
  if (recent_bytes_ > bytes_a_generation) {
    earlier_ = std::exchange(recent_, {});
    recent_bytes_ = 0;
  }
  recent_bytes_ += text.size() + bytes_beside_text;
  return recent_.emplace(text, std::move(entry)).first->second;
}

void LoggedSchemas::compile(json::Value schema, Compiled& compiled) const {
  compiled.mark = statistics::mark_of(schema);
  try {
    Schema loaded =
        Schema::parse(json::to_string(files::in_standard_form(schema).root()), options_);
    if (!is_strict_) loaded.require_constraints();
    compiled.text = json::to_string(loaded.source());
    compiled.schema = std::move(loaded);
  } catch (const SchemaError& error) {
    compiled.problem = "the schema in the request does not load: " + error.problem() +
                       (error.pointer().empty() ? "" : " (at " + error.pointer() + ")");
  }
}

}  // namespace holdform::analyze
