#include "provider/known_secrets.hpp"

#include <utility>

#include "provider/secrets.hpp"

namespace holdform::provider {

namespace {

/// Removing a shorter key would garble the words of a message.
constexpr std::size_t shortest_secret = 4;

/// A copy, since another thread may be reading `lists`.
std::shared_ptr<const KnownSecrets::Lists> with_secrets(KnownSecrets::Lists lists,
                                                        std::span<const std::string> secrets) {
  for (const std::string& secret : secrets) {
    if (secret.size() >= shortest_secret) lists.all.push_back(secret);
    if (!is_placeholder_key(secret)) lists.real_keys.push_back(secret);
  }
  return std::make_shared<const KnownSecrets::Lists>(std::move(lists));
}

}  // namespace

void KnownSecrets::note(std::span<const std::string> secrets) {
  lists_ = with_secrets(*lists_, secrets);
}

void KnownSecrets::note(const Target& target) {
  note(target.secrets);
  if (target.credentials) followed_.push_back({target.credentials});
}

std::shared_ptr<const KnownSecrets::Lists> KnownSecrets::lists() const {
  if (followed_.empty()) return lists_;
  const std::scoped_lock lock(*mutex_);
  for (auto& [credentials, noted] : followed_) {
    const auto secrets = credentials->secrets();
    if (secrets->size() == noted) continue;
    lists_ = with_secrets(*lists_, std::span(*secrets).subspan(noted));
    noted = secrets->size();
  }
  return lists_;
}

}  // namespace holdform::provider
