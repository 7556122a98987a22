// Seeded draws for scenarios written as text.
#pragma once

#include <fmt/format.h>

#include <cstdint>
#include <random>
#include <string>

namespace cubesim {

class Drawing {
 public:
  explicit Drawing(unsigned seed) : random_(seed) {}

  std::int64_t up_to(std::int64_t most) { return 1 + static_cast<std::int64_t>(random_() % most); }
  bool one_in(std::int64_t chances) { return up_to(chances) == 1; }
  template <typename Value>
  Value one_of(std::initializer_list<Value> values) {
    return values.begin()[up_to(std::ssize(values)) - 1];
  }
  // The key with that value, or half the time nothing.
  template <typename Value>
  std::string maybe(const std::string& key, std::initializer_list<Value> values) {
    return one_in(2) ? "" : fmt::format(", {}: {}", key, one_of(values));
  }

 private:
  std::mt19937 random_;
};

}  // namespace cubesim
