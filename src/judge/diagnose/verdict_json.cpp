// The verdict as `check --json` prints it.
#include <algorithm>

#include "diagnose/verdict_state.hpp"
#include "holdform/verdict.hpp"
#include "json/writer.hpp"
#include "recover/unambiguous_text.hpp"

namespace holdform {
namespace {

/// Larger limits and values are left out, so that many findings do not each repeat them.
constexpr std::size_t most_nodes = 64;
constexpr std::size_t most_bytes = 256;

bool is_small(json::Value value) {
  return value.node()->extent() <= most_nodes && value.string().size() <= most_bytes &&
         value.digits().size() <= most_bytes;
}

void write_category(json::Writer& out, std::optional<Category> category) {
  category ? out.string(name(*category)) : out.null();
}

void write_causes(json::Writer& out, const PatternCauses& causes) {
  out.key("causes").begin_array();
  if (causes.too_long) out.string("too_long");
  if (causes.too_short) out.string("too_short");
  if (causes.bad_character) out.string("bad_character");
  if (causes.other) out.string("other");
  out.end_array();
  if (causes.bad_character) out.key("position").integer(causes.position);
}

void write_finding(json::Writer& out, const Finding& finding) {
  out.begin_object();
  out.key("category").string(name(finding.category()));
  const std::string path = finding.path();
  out.key("path").string(path);
  if (const std::string written = finding.written_path(); written != path) {
    out.key("written_path").string(written);
  }
  if (!finding.keyword().empty()) out.key("keyword").string(finding.keyword());
  if (const auto limit = finding.limit(); limit && is_small(*limit)) out.key("limit").value(*limit);
  const auto instance = finding.instance();
  if (const auto measured = finding.measured()) {
    out.key("actual").integer(*measured);
  } else if (instance && !instance->is_container() && is_small(*instance)) {
    out.key("actual").value(*instance);
  }
  if (const auto causes = finding.pattern_causes()) write_causes(out, *causes);
  out.key("recovered").boolean(finding.recovered());
  if (finding.is_warning()) out.key("warning").boolean(true);
  out.key("hidden").boolean(finding.hidden());
  out.key("message").string(finding.message());
  out.key("span").raw("[" + std::to_string(finding.span().begin) + "," +
                      std::to_string(finding.span().end) + "]");
  out.end_object();
}

void write_evidence(json::Writer& out, const Evidence& found) {
  out.begin_object().key("path").string(found.path);
  out.key("start").integer(found.start).key("end").integer(found.end);
  out.key("text").string(found.text).key("match").string(name(found.match));
  if (found.page > 0) out.key("page").integer(found.page);
  out.end_object();
}

bool is_disputed(const Verdict& verdict) {
  return std::ranges::any_of(verdict.findings(), [](const Finding& finding) {
    return finding.category() == Category::disputed;
  });
}

}  // namespace

std::string Verdict::to_json(int indent, std::optional<json::Value> id) const {
  std::string text;
  json::Writer out(text, indent, recover::would_be_doubted);
  out.begin_object();
  if (id) out.key("id").value(*id);
  out.key("outcome").string(name(outcome()));
  if (const auto answer = value()) out.key("value").value(*answer);
  if (!value() && state_->judged && (state_->source || is_disputed(*this))) {
    out.key("rejected").value(*state_->judged);
  }
  write_category(out.key("primary"), primary());
  write_category(out.key("cause"), cause());
  out.key("findings").begin_array();
  for (const Finding& finding : findings()) write_finding(out, finding);
  out.end_array();
  if (state_->source) {
    out.key("evidence").begin_array();
    for (const Evidence& found : evidence()) write_evidence(out, found);
    out.end_array();
  }
  value() ? out.key("feedback").null() : out.key("feedback").string(feedback());
  out.end_object();
  return text;
}

}  // namespace holdform
