#include "prefix/seen_members.hpp"

#include <utility>
#include <vector>

#include "recover/reader.hpp"
#include "recover/text.hpp"

namespace holdform::prefix {
namespace {

std::unique_ptr<json::Document> read_alone(std::string_view written) {
  if (written.find('\\') != recover::npos) return nullptr;
  auto document = std::make_unique<json::Document>();
  json::Builder builder(*document);
  std::vector<recover::Deviation> deviations;
  const bool is_whole =
      recover::Reader().read(written, 0, builder, deviations).state == recover::State::whole;
  return is_whole ? std::move(document) : nullptr;
}

}  // namespace

bool SeenMembers::has_key_from(std::string_view start, std::size_t added) {
  const std::size_t known = start.size() - added;
  if (known > 0 && recover::has_at(likely_, known, start.substr(known))) return true;
  const auto next = members_.lower_bound(start);
  if (next == members_.end() || !next->first.starts_with(start)) return false;
  likely_ = next->first;
  return true;
}

bool SeenMembers::add(const std::string& key, std::string_view text, Span written) {
  const auto [member, is_new] = members_.try_emplace(key, First{written});
  if (is_new) return true;
  First& first = member->second;
  if (!std::exchange(first.was_read, true)) {
    first.value = read_alone(recover::slice(text, first.written));
  }
  const auto again = read_alone(recover::slice(text, written));
  return !first.value || !again || first.value->root() == again->root();
}

}  // namespace holdform::prefix
