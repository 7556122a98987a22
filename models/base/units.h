// Quantities with their own types, so that adding bytes to cycles does not compile.
#pragma once

#include <compare>
#include <cstdint>

namespace cubesim {

template <typename Number, typename Tag>
struct Quantity {
  Number count = 0;

  constexpr auto operator<=>(const Quantity&) const = default;
  // The three-way comparison of two doubles is slow, and these two are in the machine's inner loops.
  constexpr bool operator<(Quantity other) const { return count < other.count; }
  constexpr bool operator>(Quantity other) const { return count > other.count; }
  constexpr Quantity& operator+=(Quantity more) {
    count += more.count;
    return *this;
  }
  constexpr Quantity& operator-=(Quantity less) {
    count -= less.count;
    return *this;
  }
  friend constexpr Quantity operator+(Quantity a, Quantity b) { return {a.count + b.count}; }
  friend constexpr Quantity operator-(Quantity a, Quantity b) { return {a.count - b.count}; }
  friend constexpr Quantity operator*(Quantity a, Number times) { return {a.count * times}; }
  friend constexpr Quantity operator*(Number times, Quantity a) { return {a.count * times}; }
  friend constexpr Quantity operator/(Quantity a, Number parts) { return {a.count / parts}; }
};

using Bytes = Quantity<std::int64_t, struct BytesTag>;
using Cycles = Quantity<double, struct CyclesTag>;  // Of the core clock.
using BytesPerCycle = Quantity<double, struct BytesPerCycleTag>;
using Microseconds = Quantity<double, struct MicrosecondsTag>;
using Gigahertz = Quantity<double, struct GigahertzTag>;

constexpr Bytes operator""_B(unsigned long long n) { return {static_cast<std::int64_t>(n)}; }
constexpr Bytes operator""_KiB(unsigned long long n) { return {static_cast<std::int64_t>(n) << 10}; }
constexpr Bytes operator""_MiB(unsigned long long n) { return {static_cast<std::int64_t>(n) << 20}; }

constexpr Cycles operator/(Bytes size, BytesPerCycle rate) { return {static_cast<double>(size.count) / rate.count}; }
constexpr Microseconds operator/(Cycles time, Gigahertz clock) { return {time.count / (clock.count * 1e3)}; }
constexpr Cycles operator*(Microseconds time, Gigahertz clock) { return {time.count * clock.count * 1e3}; }

// The share that `part` is of `whole`; zero when there is no whole.
template <typename Number, typename Tag>
constexpr double ratio(Quantity<Number, Tag> part, Quantity<Number, Tag> whole) {
  return whole.count == 0 ? 0.0 : static_cast<double>(part.count) / static_cast<double>(whole.count);
}

constexpr std::int64_t ceil_div(std::int64_t a, std::int64_t b) { return (a + b - 1) / b; }
constexpr std::int64_t round_up(std::int64_t a, std::int64_t multiple) { return ceil_div(a, multiple) * multiple; }

}  // namespace cubesim
