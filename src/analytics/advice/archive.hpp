// Saves partial results as bytes and loads them again, so that they can cross processes.
// A type lists its members once, for both directions:
//
//   void archive(auto& each) { each(count, names); }
//
// Integers, enums, strings, pairs, optionals, arrays, vectors, sets and maps need nothing.
//
// Users store these bytes in pickles, so every later release must load them. Enumerators are saved
// as numbers: add new ones at the end. For a new member, raise `archive_version` and list the
// member with `since`. tests/python/test_stored_pickles.py holds this to account.
#pragma once

#include <cstddef>
#include <cstdint>
#include <stdexcept>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>

namespace holdform::advice {

inline constexpr unsigned archive_version = 3;

class Saver {
 public:
  template <typename... Values>
  void operator()(const Values&... values) {
    (save(values), ...);
  }

  /// For members that `version` added. An older archive leaves them empty.
  void since(unsigned /*version*/, const auto&... values) { (*this)(values...); }

  /// For an array with an element for each enumerator, which a later release may make longer.
  void by_enumerator(const auto& array, std::size_t /*size_in_version_1*/) {
    (*this)(array.size(), array);
  }

  [[nodiscard]] std::string take() { return std::move(bytes_); }

 private:
  void save_number(std::uint64_t number) {
    for (; number >= 0x80; number >>= 7U) bytes_ += char(number | 0x80U);
    bytes_ += char(number);
  }

  template <typename Value>
  void save(const Value& value) {
    if constexpr (std::is_integral_v<Value> || std::is_enum_v<Value>) {
      save_number(std::uint64_t(value));
    } else if constexpr (requires(Value & own) { own.archive(*this); }) {
      const_cast<Value&>(value).archive(*this);  // It only hands its members to this saver.
    } else if constexpr (std::is_same_v<Value, std::string>) {
      save_number(value.size());
      bytes_ += value;
    } else if constexpr (requires { value.second; }) {
      (*this)(value.first, value.second);
    } else if constexpr (requires { value.has_value(); }) {
      save(value.has_value());
      if (value) save(*value);
    } else {
      if constexpr (requires(Value & own) { own.clear(); }) save_number(value.size());
      for (const auto& element : value) save(element);
    }
  }

  std::string bytes_;
};

/// Fills empty values. Throws std::invalid_argument if the bytes end too soon.
class Loader {
 public:
  explicit Loader(std::string_view bytes, unsigned version = archive_version)
      : bytes_(bytes), version_(version) {}

  template <typename... Values>
  void operator()(Values&... values) {
    (load(values), ...);
  }

  void since(unsigned version, auto&... values) {
    if (version_ >= version) (*this)(values...);
  }

  void by_enumerator(auto& array, std::size_t size_in_version_1) {
    const std::size_t size = version_ == 1 ? size_in_version_1 : next<std::size_t>();
    if (size > array.size()) throw std::invalid_argument("a later holdform saved this analysis");
    for (std::size_t index = 0; index < size; ++index) load(array[index]);
  }

  [[nodiscard]] bool done() const { return bytes_.empty(); }

 private:
  std::string_view take(std::uint64_t count) {
    if (count > bytes_.size()) throw std::invalid_argument("the saved analysis is cut short");
    const std::string_view taken = bytes_.substr(0, count);
    bytes_.remove_prefix(count);
    return taken;
  }

  std::uint64_t load_number() {
    std::uint64_t number = 0;
    for (unsigned shift = 0; shift < 64; shift += 7) {
      const auto byte = static_cast<unsigned char>(take(1)[0]);
      number |= std::uint64_t(byte & 0x7FU) << shift;
      if (byte < 0x80) break;
    }
    return number;
  }

  template <typename Value>
  Value next() {
    Value value{};
    load(value);
    return value;
  }

  template <typename Value>
  void load(Value& value) {
    if constexpr (std::is_integral_v<Value> || std::is_enum_v<Value>) {
      value = Value(load_number());
    } else if constexpr (requires { value.archive(*this); }) {
      value.archive(*this);
    } else if constexpr (std::is_same_v<Value, std::string>) {
      value = take(load_number());
    } else if constexpr (requires { value.second; }) {
      (*this)(value.first, value.second);
    } else if constexpr (requires { value.has_value(); }) {
      if (next<bool>()) load(value.emplace());
    } else if constexpr (requires { typename Value::mapped_type; }) {
      for (auto left = load_number(); left > 0; --left) {
        load(value[next<typename Value::key_type>()]);
      }
    } else if constexpr (requires { value.clear(); }) {
      for (auto left = load_number(); left > 0; --left) {
        value.insert(value.end(), next<typename Value::value_type>());
      }
    } else {
      for (auto& element : value) load(element);
    }
  }

  std::string_view bytes_;
  unsigned version_;
};

}  // namespace holdform::advice
