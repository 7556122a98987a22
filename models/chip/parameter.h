// The named figures of a chip file, each with where it comes from.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace cubesim {

// kAssumed: nothing published gives it and no measurement pins it down. kUser: set by a what-if chip or a chip file.
enum class Origin : std::uint8_t { kDocumented, kDerived, kAssumed, kFitted, kUser };

struct Range {
  double low = 0;
  double high = 0;
};

inline constexpr std::array<std::string_view, 5> kOriginNames{"documented", "derived", "assumed", "fitted", "user"};
constexpr std::string_view name_of(Origin origin) { return kOriginNames[static_cast<std::size_t>(origin)]; }

// What a key of a chip file means. The key ends in its unit.
struct ParameterSpec {
  std::string key;
  std::string meaning;
  Range valid;  // Inclusive. Any chip inside these ranges, and free of contradictions, runs.
  bool whole = false;
};

struct Parameter {
  std::string key;
  double value = 0;
  Origin origin = Origin::kUser;
  std::string source;
  std::optional<Range> fit_range;  // The physical bounds inside which `calibrate` may move it.
  const ParameterSpec* spec = nullptr;

  void set(double by_user) {
    if (by_user != value) *this = {key, by_user, Origin::kUser, "", fit_range, spec};
  }
};
using Parameters = std::vector<Parameter>;

template <typename List>
auto& parameter_in(List& parameters, std::string_view key) {
  const auto found = std::ranges::find(parameters, key, &Parameter::key);
  if (found == parameters.end()) throw std::out_of_range("no chip parameter " + std::string(key));
  return *found;
}

}  // namespace cubesim
