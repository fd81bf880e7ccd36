#include "gguf/generation_request.hpp"

#include "json/writer.hpp"
#include "text/strings.hpp"

namespace holdform::gguf {

namespace {

[[noreturn]] void refuse_field(json::Member field, const std::string& wanted) {
  throw Failure(Failure::Kind::other, json::quoted(field.name()) + " takes " + wanted);
}

std::int64_t whole_in(json::Member field, std::int64_t least, std::int64_t most) {
  const auto number = field.value.to_integer();
  if (number && *number >= least && *number <= most) return *number;
  refuse_field(field,
               "a whole number from " + std::to_string(least) + " to " + std::to_string(most));
}

double real_in(json::Member field, int most) {
  const auto number = field.value.to_double();
  if (number && *number >= 0 && *number <= most) return *number;
  refuse_field(field, "a number from 0 to " + std::to_string(most));
}

std::vector<Turn> turns_in(json::Value messages) {
  std::vector<Turn> turns;
  for (const json::Value message : messages.items()) {
    const auto text = [&](const char* key) {
      return std::string(message.find(key).value_or(json::Value()).string());
    };
    turns.push_back({text("role"), text("content")});
  }
  return turns;
}

bool take_sampling(json::Member field, GenerationRequest& request) {
  const std::string_view name = field.name();
  if (name == "max_tokens") {
    request.max_tokens = std::size_t(whole_in(field, 1, INT32_MAX));
  } else if (name == "temperature") {
    request.temperature = real_in(field, 100);
  } else if (name == "top_k") {
    request.top_k = int(whole_in(field, 0, INT32_MAX));
  } else if (name == "top_p") {
    request.top_p = real_in(field, 1);
  } else if (name == "min_p") {
    request.min_p = real_in(field, 1);
  } else if (name == "seed") {
    // To libllama, the highest of all means none.
    request.seed = std::uint32_t(whole_in(field, 0, UINT32_MAX - 1));
  } else {
    return false;
  }
  return true;
}

void take_field(json::Member field, GenerationRequest& request) {
  const std::string_view name = field.name();
  if (name == "messages") {
    request.turns = turns_in(field.value);
  } else if (name == "response_format") {
    request.masked = true;
  } else if (name == "enforce_limits") {
    request.enforce_limits = field.value.is_true();
  } else if (name == "stream") {
    request.stream = field.value.is_true();
  } else if (name == "key_order") {
    request.keys_in_schema_order = field.value.string() == "schema";
    if (!request.keys_in_schema_order && field.value.string() != "any") {
      refuse_field(field, R"("any" or "schema")");
    }
  } else if (name == "chat_template") {
    request.chat_template = field.value.string();
    if (request.chat_template.empty()) refuse_field(field, R"(a name such as "chatml")");
  } else if (name == "threads") {
    request.threads = int(whole_in(field, 1, 512));
  } else if (name == "gpu_layers") {
    request.gpu_layers = int(whole_in(field, 0, INT32_MAX));
  } else if (!take_sampling(field, request) &&
             !text::is_one_of(name, {"model", "stream_options", "masks_follow_request"})) {
    throw Failure(Failure::Kind::other,
                  "the extra body has no field " + json::quoted(name) +
                      "; there are seed, top_k, top_p, min_p, key_order, chat_template, threads "
                      "and gpu_layers");
  }
}

}  // namespace

GenerationRequest read_generation_request(std::string_view url, std::string_view body) {
  json::Document document;
  if (const auto error = document.read(body)) {
    throw Failure(Failure::Kind::other, std::string(json::describe(error->fault)));
  }
  GenerationRequest request{.path = std::string(url.substr(provider::in_process_scheme.size()))};
  for (const json::Member field : document.root().members()) take_field(field, request);
  const auto sent = document.root().at("/response_format/json_schema/schema");
  if (sent && document.root().find("masks_follow_request"))
    request.mask_schema = Schema::parse(json::to_string(*sent));
  return request;
}

}  // namespace holdform::gguf
