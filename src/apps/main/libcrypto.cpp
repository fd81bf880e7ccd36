#include "main/libcrypto.hpp"

#include <dlfcn.h>
#include <openssl/hmac.h>
#include <openssl/sha.h>

#include <array>
#include <stdexcept>

namespace holdform::program {

namespace {

void* require_found(void* address) {
  if (address != nullptr) return address;
  throw std::runtime_error(
      std::string("signing for AWS needs OpenSSL's libcrypto (libssl3 on Debian): ") + ::dlerror());
}

template <typename Function>
Function* load(const char* name) {
  static void* const library = require_found(::dlopen(HOLDFORM_LIBCRYPTO, RTLD_LAZY));
  return reinterpret_cast<Function*>(require_found(::dlsym(library, name)));
}

const unsigned char* unsigned_bytes(std::string_view bytes) {
  return reinterpret_cast<const unsigned char*>(bytes.data());
}

std::string digest_at(const unsigned char* digest) {
  if (digest == nullptr) throw std::runtime_error("OpenSSL cannot compute SHA-256");
  return {digest, digest + SHA256_DIGEST_LENGTH};
}

std::string sha256(std::string_view bytes) {
  static const auto hash = load<decltype(SHA256)>("SHA256");
  std::array<unsigned char, SHA256_DIGEST_LENGTH> digest{};
  return digest_at(hash(unsigned_bytes(bytes), bytes.size(), digest.data()));
}

std::string hmac_sha256(std::string_view key, std::string_view bytes) {
  static const auto hmac = load<decltype(HMAC)>("HMAC");
  static const auto algorithm = load<decltype(EVP_sha256)>("EVP_sha256");
  std::array<unsigned char, SHA256_DIGEST_LENGTH> digest{};
  return digest_at(hmac(algorithm(), key.data(), int(key.size()), unsigned_bytes(bytes),
                        bytes.size(), digest.data(), nullptr));
}

}  // namespace

provider::Hashes hashes_of_libcrypto() {
  return {sha256, hmac_sha256};
}

}  // namespace holdform::program
