// std::bit_cast for doubles, which GCC 10 lacks.
#pragma once

#include <cstdint>
#include <cstring>

namespace cubesim {

inline std::uint64_t bits_of(double value) {
  std::uint64_t bits = 0;
  std::memcpy(&bits, &value, sizeof bits);
  return bits;
}

inline double double_with_bits(std::uint64_t bits) {
  double value = 0;
  std::memcpy(&value, &bits, sizeof value);
  return value;
}

}  // namespace cubesim
