#include "exchange/policy.hpp"

#include <algorithm>
#include <bit>

namespace holdform::exchange {

namespace {

constexpr Duration first_back_off{500};
constexpr Duration longest_back_off = std::chrono::seconds(30);
constexpr std::uint64_t highest_cap = 64'000;
/// Twice the least that Ollama takes by itself.
constexpr std::uint64_t least_context = 8192;

bool is_tool(const provider::Route& route, bool must_call) {
  return route.mode == provider::Mode::tool && route.must_call == must_call;
}

}  // namespace

Duration Jitter::up_to(Duration most) {
  std::uint64_t bits = state_ += 0x9e3779b97f4a7c15;
  bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
  return Duration((bits ^ (bits >> 31)) % (std::uint64_t(most.count()) + 1));
}

Duration back_off(unsigned retry, Jitter& jitter) {
  const Duration full =
      std::min(first_back_off * (1 << std::min(retry - 1, 10U)), longest_back_off);
  return full - jitter.up_to(full / 4);
}

std::optional<std::size_t> next_stage(const Model& model, std::size_t current,
                                      const provider::Failure& failure) {
  const provider::Route& refused = model.stages[current].route;
  const bool forcing_refused =
      is_tool(refused, false) || (is_tool(refused, true) && failure.blames_forcing);
  for (std::size_t index = current + 1; index < model.stages.size(); ++index) {
    const provider::Route& route = model.stages[index].route;
    const provider::Route& before = model.stages[index - 1].route;
    const bool only_unforces = is_tool(route, false) && is_tool(before, true);
    if (forcing_refused ? is_tool(route, true) : only_unforces) continue;
    const bool same_schema =
        route.dialect == refused.dialect && route.dialect != provider::shown_dialect;
    if (failure.kind == provider::FailureKind::mode_rejected || !same_schema) return index;
  }
  return std::nullopt;
}

std::string describe(const provider::Route& route) {
  return std::string(route.must_call ? "" : "unforced ") + (route.strict ? "strict " : "") +
         std::string(name(route.mode)) + " mode";
}

bool may_ask_again(std::span<const Forced> places) {
  return std::ranges::all_of(places, [](const Forced& place) {
    return place.limit == "max_tokens" || place.limit == "maxLength";
  });
}

std::optional<std::uint64_t> raised_cap(std::optional<std::uint64_t> cap, std::uint64_t written) {
  const std::uint64_t reached = std::max(cap.value_or(provider::default_max_tokens), written);
  return reached < highest_cap ? std::optional(std::min(2 * reached, highest_cap)) : std::nullopt;
}

std::uint64_t context_after_cut(const provider::Usage& usage) {
  constexpr std::uint64_t beyond_any_model = std::uint64_t{1} << 30;
  const std::uint64_t used = std::min(usage.input_tokens + usage.output_tokens, beyond_any_model);
  return std::bit_ceil(std::max(used + used / 2, least_context));
}

std::optional<std::uint64_t> context_after_overflow(std::uint64_t context, std::size_t body_bytes,
                                                    std::span<const provider::Message> messages) {
  constexpr std::uint64_t most_for_an_image = 16'384;
  constexpr std::uint64_t bytes_of_a_usual_token = 4;
  constexpr std::uint64_t room_for_the_answer = 2048;
  // No token is shorter than a byte.
  std::uint64_t most_tokens = body_bytes;
  for (const provider::Message& message : messages) {
    for (const provider::Part& part : message.parts) {
      if (part.kind == provider::Part::Kind::text) continue;
      most_tokens = most_tokens - part.data.size() + most_for_an_image;
    }
  }
  if (context >= most_tokens) return std::nullopt;
  const std::uint64_t guess = most_tokens / bytes_of_a_usual_token + room_for_the_answer;
  return std::bit_ceil(std::max({guess, 2 * context, least_context}));
}

std::string usable_reasoning(std::string_view text, Finish finish) {
  return std::string(finish == Finish::length || finish == Finish::aborted ? "" : text);
}

}  // namespace holdform::exchange
