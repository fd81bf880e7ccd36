#include "logs/traces.hpp"

#include <algorithm>
#include <optional>
#include <string>
#include <unordered_map>

#include "json/writer.hpp"
#include "logs/messages.hpp"

namespace holdform::logs {

namespace {

constexpr int deepest_trace = 64;

bool is_step(const Cursor& value) {
  return has_any(value, {"span_id", "trace_id", "run_type", "start_time", "context"}) &&
         has_any(value, {"name", "type", "attributes", "operation_name", "span_data", "outputs"});
}

std::string_view id_of_step(const Cursor& step) {
  return first_of(step, {"span_id", "context.span_id"})
      .otherwise(step["context"]["span_id"])
      .otherwise(step["id"])
      .text();
}

std::string_view id_of_parent(const Cursor& step) {
  return first_of(step, {"parent_span_id", "parent_id", "parent_observation_id", "parent_run_id"})
      .otherwise(step["span_parents"].item(0))
      .text();
}

/// The members of `later` that have a value, and then the others of `earlier`.
Cursor merged(const Cursor& earlier, const Cursor& later, Unpacker& unpacker) {
  std::string text;
  json::Writer out(text);
  out.begin_object();
  for (const json::Member member : later->members()) {
    if (later.with(member.value)) out.key(member.name()).value(member.value);
  }
  for (const json::Member member : earlier->members()) {
    if (!later[member.name()]) out.key(member.name()).value(member.value);
  }
  out.end_object();
  return unpacker.parse(text);
}

class StepLister {
 public:
  StepLister(Unpacker& unpacker, std::vector<Listed>& steps) : unpacker_(unpacker), steps_(steps) {}

  bool list(const Cursor& root) {
    if (list_otlp(root) || list_updates(root) || list_evaluation(root)) return true;
    if (is_step(root) && children_of(root).item(0)) {
      add(root, {}, 0);
      return true;
    }
    // Langfuse repeats the observations inside the trace, without their text.
    if (list_members(root, root["trace"]->is_object() ? root["trace"] : root)) return true;
    const Cursor trace = unpacker_.open(root["trace"]).otherwise(root);
    return list_members(trace["data"], trace["info"].otherwise(root)) ||
           (root["trace"] && list_members(trace, trace));
  }

 private:
  static Cursor children_of(const Cursor& step) {
    const Cursor children = first_of(step, {"child_runs", "children"});
    return is_step(children.item(0)) ? children : Cursor();
  }

  void add(const Cursor& step, const Cursor& shared, int depth) {
    steps_.push_back({step, shared});
    if (depth == deepest_trace) return;
    for (const Cursor& child : children_of(step).items()) add(child, shared, depth + 1);
  }

  bool list_members(const Cursor& owner, const Cursor& shared) {
    const Cursor members = unpacker_.open(first_of(owner, {"spans", "observations"}));
    if (!is_step(unpacker_.open(members.item(0)))) return false;
    for (const Cursor& step : members.items()) add(unpacker_.open(step), shared, 0);
    return true;
  }

  bool list_otlp(const Cursor& root) {
    const Cursor resources = first_of(root, {"resourceSpans", "resourceLogs"});
    for (const Cursor& resource : resources.items()) {
      for (const Cursor& scope : first_of(resource, {"scopeSpans", "scopeLogs"}).items()) {
        for (const Cursor& span : first_of(scope, {"spans", "logRecords"}).items()) {
          steps_.push_back({span, resource["resource"], true});
        }
      }
    }
    return resources->is_array();
  }

  /// The SDKs of LangSmith and Langfuse send a step when it starts, and the rest of it later.
  bool list_updates(const Cursor& root) {
    std::vector<Cursor> updates;
    for (const auto* key : {"post", "patch"}) {
      for (const Cursor& run : root[key].items()) {
        if (run["trace_id"] || run["run_type"]) updates.push_back(run);
      }
    }
    for (const Cursor& event : root["batch"].items()) {
      const std::string_view type = event["type"].text();
      if (!event["body"]["id"] || !(type.ends_with("-create") || type.ends_with("-update")))
        continue;
      const char* kind = type.starts_with("generation-")
                             ? R"({"type":"generation","trace_id":null})"
                             : R"({"type":"span","trace_id":null})";
      updates.push_back(merged(unpacker_.parse(kind), event["body"], unpacker_));
    }
    std::unordered_map<std::string_view, std::size_t> places;
    for (const Cursor& update : updates) {
      const auto [place, is_new] = places.try_emplace(update["id"].text(), steps_.size());
      if (is_new || !update["id"]) {
        steps_.push_back({update});
      } else {
        Cursor& step = steps_[place->second].record;
        step = merged(step, update, unpacker_);
      }
    }
    return !updates.empty();
  }

  /// A log of Inspect, or one of its samples.
  bool list_evaluation(const Cursor& root) {
    const bool is_sample = root["epoch"] && root["events"]->is_array() && root["output"];
    if (!is_sample && !(root["eval"]["task"] && root["samples"]->is_array())) return false;
    for (const Cursor& sample : is_sample ? std::vector{root} : root["samples"].items()) {
      const std::size_t before = steps_.size();
      for (const Cursor& event : sample["events"].items()) {
        if (event["event"].text() != "model") continue;
        steps_.push_back({with_attachments(event, sample["attachments"]), sample});
      }
      if (steps_.size() == before) steps_.push_back({sample, root["eval"]});
    }
    return true;
  }

  /// Inspect moves each long string of an event to its sample, and leaves a link.
  Cursor with_attachments(const Cursor& event, const Cursor& attachments) {
    if (attachments->size() == 0) return event;
    constexpr std::string_view link = "\"attachment://";
    std::string text;
    std::string_view rest = event.written();
    for (auto at = rest.find(link); at != std::string::npos; at = rest.find(link)) {
      const std::size_t start = at + link.size();
      const std::size_t end = rest.find('"', start);
      const auto content = attachments->find(rest.substr(start, end - start));
      text += rest.substr(0, content ? at : start);
      if (content) json::append_quoted(text, content->string());
      rest.remove_prefix(content ? end + 1 : start);
    }
    return unpacker_.parse(text.append(rest)).otherwise(event);
  }

  Unpacker& unpacker_;
  std::vector<Listed>& steps_;
};

}  // namespace

bool list_steps(const Cursor& root, Unpacker& unpacker, std::vector<Listed>& steps) {
  return StepLister(unpacker, steps).list(root);
}

void link_steps(std::vector<Listed>& steps, const std::function<Reading(const Listed&)>& read) {
  const auto has_parent = [](const Listed& step) { return !id_of_parent(step.record).empty(); };
  if (std::ranges::none_of(steps, has_parent)) return;
  const std::size_t none = steps.size();
  std::unordered_map<std::string_view, std::size_t> places;
  for (std::size_t index = 0; index < none; ++index)
    places[id_of_step(steps[index].record)] = index;
  places.erase("");
  std::vector<std::size_t> parents(none, none);
  for (std::size_t index = 0; index < none; ++index) {
    const auto parent = places.find(id_of_parent(steps[index].record));
    if (parent == places.end() || parent->second == index) continue;
    parents[index] = parent->second;
    steps[index].parent = steps[parent->second].record;
  }

  std::vector<std::optional<Reading>> readings(none);
  const auto reading = [&](std::size_t index) {
    if (!readings[index]) readings[index] = read(steps[index]);
    return *readings[index];
  };
  // Only a direct parent can be the same call: one further up may have run a tool that called a
  // model itself.
  std::vector<bool> is_repeat(none);
  for (std::size_t inner = 0; inner < none; ++inner) {
    const std::size_t outer = parents[inner];
    if (outer == none || reading(outer) == Reading::no_call) continue;
    if (reading(inner) == Reading::no_call) continue;
    is_repeat[reading(inner) < reading(outer) ? inner : outer] = true;
  }
  std::size_t kept = 0;
  for (std::size_t index = 0; index < none; ++index) {
    if (!is_repeat[index]) steps[kept++] = steps[index];
  }
  steps.resize(kept);
}

void CountedCalls::clear() {
  by_id_.clear();
  by_parent_.clear();
}

bool CountedCalls::add(const Cursor& step, Reading reading) {
  const std::string id(id_of_step(step));
  const std::string parent(id_of_parent(step));
  Reading counted = Reading::no_call;
  if (const auto inner = by_parent_.find(id); inner != by_parent_.end()) counted = inner->second;
  // A step around several calls has stood for only one of them.
  if (const auto outer = by_id_.extract(parent)) counted = std::max(counted, outer.mapped());
  const Reading best = std::max(counted, reading);
  if (!id.empty()) by_id_[id] = best;
  if (!parent.empty()) by_parent_[parent] = std::max(by_parent_[parent], best);
  return reading > counted;
}

}  // namespace holdform::logs
