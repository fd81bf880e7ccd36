// How plans share a value that only ever rises, such as the end of a pause.
#pragma once

#include <algorithm>
#include <cstddef>
#include <memory>
#include <mutex>
#include <string>
#include <unordered_map>
#include <utility>

namespace holdform::host {

/// The highest value that any thread has offered.
template <typename Value>
class SharedMaximum {
 public:
  explicit SharedMaximum(Value least) : value_(least) {}

  /// Returns the highest so far, `value` included.
  Value offer(Value value) {
    const std::scoped_lock lock(mutex_);
    return value_ = std::max(value_, value);
  }

 private:
  std::mutex mutex_;
  Value value_;
};

/// One maximum for each key. Once there are `most`, those that nobody holds are forgotten.
template <typename Value>
class SharedMaxima {
 public:
  SharedMaxima(Value least, std::size_t most) : least_(least), most_(most) {}

  [[nodiscard]] std::shared_ptr<SharedMaximum<Value>> at(std::string key) {
    const std::scoped_lock lock(mutex_);
    if (const auto known = maxima_.find(key); known != maxima_.end()) return known->second;
    if (maxima_.size() >= most_) {
      std::erase_if(maxima_, [](const auto& entry) { return entry.second.use_count() == 1; });
    }
    return maxima_[std::move(key)] = std::make_shared<SharedMaximum<Value>>(least_);
  }

 private:
  const Value least_;
  const std::size_t most_;
  std::mutex mutex_;
  std::unordered_map<std::string, std::shared_ptr<SharedMaximum<Value>>> maxima_;
};

}  // namespace holdform::host
