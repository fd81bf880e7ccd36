#include <optional>
#include <set>

#include "provider/assembler.hpp"

namespace holdform::provider {

namespace {

/// The last event holds the whole reply, so the deltas serve only those who watch.
class ResponsesAssembler final : public Assembler {
 public:
  bool add(std::string_view type, const Cursor& event) override {
    const std::int64_t index = index_of(event["output_index"]);
    if (type == "response.output_item.added") {
      const Cursor item = event["item"];
      if (item["phase"].text() == "commentary") commentary_.insert(index);
      has_signed_reasoning |= item["type"].text() == "reasoning";
      if (tool.empty() && item["type"].text() == "function_call") tool = item["name"].text();
    } else if (type == "response.output_text.delta") {
      if (!commentary_.contains(index)) text += event["delta"].text();
    } else if (type == "response.function_call_arguments.delta") {
      if (!first_call_) first_call_ = index;
      if (first_call_ == index) arguments += event["delta"].text();
    } else if (type == "response.output_item.done") {
      items_[index] = json::to_string(event["item"].value());
    } else if (type == "response.completed" || type == "response.incomplete" ||
               type == "response.failed") {
      return end_with(event["response"]);
    }
    return true;
  }

  [[nodiscard]] bool is_whole() const override { return is_over; }
  [[nodiscard]] std::string body() const override { return response_.to_json(); }

 private:
  bool end_with(const Cursor& response) {
    is_over = true;
    response_.merge(response);
    // Some gateways do not repeat the items that they have sent.
    if (response["output"]->size() == 0) {
      for (const auto& [index, item] : items_) response_.append_item("output", item);
    }
    return response->is_object();
  }

  Patchwork response_;
  std::map<std::int64_t, std::string> items_;
  std::set<std::int64_t> commentary_;
  std::optional<std::int64_t> first_call_;
};

}  // namespace

std::unique_ptr<Assembler> assemble_openai_responses() {
  return std::make_unique<ResponsesAssembler>();
}

}  // namespace holdform::provider
