#include "statistics/timeline_report.hpp"

#include "json/writer.hpp"
#include "statistics/report.hpp"
#include "text/wording.hpp"

namespace holdform::statistics {

namespace {

using changes::Change;
using changes::Count;
using changes::Explanation;
using changes::How;

std::string_view how_name(How how) {
  constexpr std::string_view names[] = {"appeared", "grew",   "worsened",
                                        "vanished", "shrank", "improved"};
  return names[std::size_t(how)];
}

std::string from_to(double before, double after) {
  return "from " + percent_text(before) + " to " + percent_text(after);
}

std::string reason(const Change& change, const Explanation& why) {
  const std::string subject = why.field + " " + key_text(why.value);
  switch (why.how) {
    case How::appeared:
      return ", when " + subject +
             (why.replaced.empty() ? " appeared" : " replaced " + key_text(why.replaced));
    case How::vanished: return ", when " + subject + " went out of use";
    case How::grew:
    case How::shrank:
      return ", when " + subject + " " + std::string(how_name(why.how)) + " " +
             from_to(double(why.before.attempts) / double(change.before.attempts),
                     double(why.after.attempts) / double(change.after.attempts)) +
             " of the calls";
    default:
      return ", because those of " + subject + (change.is_rise() ? " rose " : " fell ") +
             from_to(why.before.rate(), why.after.rate());
  }
}

void write_count(json::Writer& out, Count count) {
  out.key("attempts").integer(count.attempts).key("residual").integer(count.lost);
}

void write_explanation(json::Writer& out, const Explanation& why) {
  out.key("how").string(how_name(why.how));
  if (!why.replaced.empty()) out.key("replaced").raw(why.replaced);
  if (why.alike.empty()) return;
  out.key("alike").begin_array();
  for (const std::string& field : why.alike) out.string(field);
  out.end_array();
}

void write_change(json::Writer& out, const Change& change) {
  out.begin_object().key("at").string(changes::iso_text(change.at));
  if (change.until) out.key("until").string(changes::iso_text(*change.until));
  write_rate(out.key("before"), rate_of(change.before));
  write_rate(out.key("after"), rate_of(change.after));
  if (const auto& why = change.explained_by) {
    out.key("explained_by").begin_object().key("field").string(why->field);
    write_explanation(out.key("value").raw(why->value).end_object(), *why);
  } else {
    out.key("explained_by").null();
  }
  out.key("summary").string(sentence(change)).end_object();
}

}  // namespace

Rate rate_of(Count count) {
  return wilson(count.lost, count.attempts);
}

std::string sentence(const Change& change) {
  const std::string start = changes::minute_text(change.at);
  const std::string what =
      std::string("Responses without a value ") + (change.is_rise() ? "rose " : "fell ") +
      from_to(change.before.rate(), change.after.rate()) +
      (change.until ? " between " + start + " and " + changes::minute_text(*change.until)
                    : " at " + start);
  const auto& why = change.explained_by;
  if (!why) return what + ", and no field of the log explains it.";
  return what + reason(change, *why) +
         (why->alike.empty() ? "" : " (" + text::listing(why->alike) + " changed with it)") + ".";
}

void write_timeline(json::Writer& out, const changes::Timeline& timeline) {
  // Without one readable time, an empty list would claim that nothing changed.
  if (!timeline.points.empty()) {
    out.key("changes").begin_array();
    for (const Change& change : timeline.changes) write_change(out, change);
    out.end_array();
  }
  out.key("timeline").begin_object().key("step_seconds").integer(timeline.step);
  out.key("points").begin_array();
  for (const changes::Point& point : timeline.points) {
    write_count(out.begin_object().key("start").string(changes::iso_text(point.start)),
                point.count);
    write_rate(out.key("residual_rate"), rate_of(point.count));
    out.end_object();
  }
  out.end_array().key("notes").begin_array();
  for (const std::string& note : timeline.notes) out.string(note);
  out.end_array().end_object();
}

}  // namespace holdform::statistics
