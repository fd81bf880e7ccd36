#include "exchange/item_stream.hpp"

#include <algorithm>
#include <utility>

#include "diagnose/restorer.hpp"
#include "json/compare.hpp"
#include "json/writer.hpp"
#include "schema/program.hpp"

namespace holdform::exchange {

namespace {

/// Whether the schema asks nothing of the whole list but its length and that its items differ.
bool judges_items_apart(const schema::Node& list) {
  if (list.in_place || list.unevaluated || !list.enumerations.empty()) return false;
  if (!list.arrays) return true;
  // A list that holds itself needs its least length there.
  return list.arrays->prefix.empty() && list.arrays->contains.node == nullptr &&
         (list.arrays->count.min <= 1 || !list.shared);
}

void write_without_least_length(json::Writer& out, json::Value value, json::Value list) {
  if (!value.is_object()) {
    out.value(value);
    return;
  }
  out.begin_object();
  for (const json::Member member : value.members()) {
    if (value.node() == list.node() && member.name() == "minItems") continue;
    write_without_least_length(out.key(member.name()), member.value, list);
  }
  out.end_object();
}

Schema for_list_of_one(const Schema& schema) {
  const schema::Node& list = schema.program().root();
  if (!list.arrays || list.arrays->count.min <= 1) return schema;
  return schema.program().rewritten([&](json::Value document) {
    std::string text;
    json::Writer out(text);
    write_without_least_length(out, document, list.source);
    return text;
  });
}

/// What looks like a wrapper around a list of one is an item, or a fault, in a longer list.
bool needs_whole_list(const Finding& finding) {
  return finding.is_warning() || finding.category() == Category::extra_wrapper;
}

}  // namespace

ItemStream::ItemStream(const Task& task, diagnosis::Arbiter* arbiter)
    : task_(task), arbiter_(arbiter) {
  const std::span<const AnswerType> types = task.plan().answer_types();
  const schema::Node& list = types[0].schema.program().root();
  if (types.size() > 1 || list.types != schema::types::array) {
    throw ConfigError(R"(a stream of items needs the schema of a list, with "type": "array")");
  }
  limits_ = list.arrays.get();
  if (task.size() == 1 && task.result().parts == 0 && judges_items_apart(list)) {
    schema_ = for_list_of_one(types[0].schema);
  }
}

const Verdict* ItemStream::next() {
  const std::optional<OpenAnswer> answer = schema_ ? task_.exchange(0).open_answer() : std::nullopt;
  if (!answer) return nullptr;
  if (std::exchange(request_, answer->request) != answer->request) {
    const diagnosis::Restorer* const restorer = answer->options.restorer;
    finder_.emplace(restorer != nullptr ? restorer->written_form({}).wrapper : "",
                    answer->options.strict);
    held_ = 0;
    unjudged_.reset();
  }
  while (finder_) {
    if (!unjudged_) unjudged_ = finder_->next(answer->text);
    if (!unjudged_) break;
    const std::optional<json::Value> item = judge(*unjudged_, answer->options);
    unjudged_.reset();
    const bool is_new = held_ == items_.size();
    if (!item || !(is_new ? has_room_for(*item) : *item == items_[held_].root())) {
      finder_.reset();
      break;
    }
    ++held_;
    if (!is_new) continue;
    const json::Value kept = items_.emplace_back(json::Document::copy_of(*item)).root();
    if (limits_ != nullptr && limits_->unique) by_hash_.emplace(json::hash(kept), kept);
    return &verdict_;
  }
  return nullptr;
}

std::optional<json::Value> ItemStream::judge(const std::string& response,
                                             diagnosis::Options options) {
  if (task_.plan().holds_key(response)) return std::nullopt;
  options.arbiter = arbiter_;
  options.finish = Finish::stop;
  diagnose(schema_.value(), response, options, verdict_);
  const std::optional<json::Value> list = verdict_.value();
  if (!list || list->size() != 1 || std::ranges::any_of(verdict_.findings(), needs_whole_list) ||
      task_.plan().holds_key(verdict_.value_text())) {
    return std::nullopt;
  }
  return *list->items().begin();
}

bool ItemStream::has_room_for(json::Value item) const {
  if (limits_ == nullptr) return true;
  if (items_.size() >= limits_->count.max) return false;
  if (!limits_->unique) return true;
  const auto [first, end] = by_hash_.equal_range(json::hash(item));
  return std::none_of(first, end, [&](const auto& earlier) { return earlier.second == item; });
}

std::optional<std::size_t> ItemStream::retracted() const {
  std::size_t place = 0;
  for (const json::Value item : task_.result().last->verdict.value().value().items()) {
    if (place == items_.size() || !(item == items_[place].root())) break;
    ++place;
  }
  return place < items_.size() ? std::optional(place) : std::nullopt;
}

}  // namespace holdform::exchange
