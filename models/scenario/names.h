// The keys of a scenario and the names of its values. Each list of names is in the order of its enumeration.
#pragma once

#include <array>
#include <string_view>
#include <vector>

namespace cubesim::scenario_names {

template <std::size_t Size>
using List = std::array<std::string_view, Size>;

inline constexpr List<2> kFormats{"nd", "nz"};
inline constexpr List<2> kAxes{"m", "n"};
inline constexpr List<2> kL2Policies{"normal", "bypass"};
inline constexpr List<2> kL2States{"cold", "warm"};
inline constexpr List<3> kModes{"cube_only", "kfc", "dual_master"};
inline constexpr List<4> kIbShares{"none", "a", "b", "ab"};
inline constexpr List<2> kIterates{"all", "tile"};
inline constexpr List<4> kPreloads{"false", "m", "n", "true"};
inline constexpr List<4> kEpilogues{"none", "gelu", "leaky_relu", "add"};
inline constexpr List<2> kUnits{"aic", "aiv"};
inline constexpr List<3> kSharings{"partitioned", "same_order", "rotated"};
inline constexpr List<3> kConfidences{"high", "medium", "low"};

template <std::size_t Size, typename Enum>
constexpr std::string_view name_in(const List<Size>& names, Enum value) {
  return names[static_cast<std::size_t>(value)];
}

// The keys of the map at a dotted path, where "" is the top level. Empty for a path that holds no map.
std::vector<std::string_view> keys_at(std::string_view path);

}  // namespace cubesim::scenario_names
