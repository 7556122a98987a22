// L2's bandwidth: banks that each serve first come, first served, and the hash that deals lines to them.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>
#include <vector>

#include "models/base/units.h"

namespace cubesim {

inline constexpr int kL2Banks = 16;
using BankShares = std::array<float, kL2Banks>;  // How some work is dealt to the banks. They add up to one.

// The remainder of the line's number by x^4 + x + 1, which spreads every stride about evenly (B. R. Rau,
// "Pseudo-randomly interleaved memory", 1991). Only the number's low bits take part, so rows that are a large power of
// two apart reach only some of the banks.
class BankHash {
 public:
  explicit BankHash(int bits) : banks_(std::size_t{1} << bits) {
    for (std::size_t line = 1; line < banks_.size(); ++line) {
      const std::size_t shifted = banks_[line / 2] * 2 + line % 2;
      banks_[line] = static_cast<std::uint8_t>(shifted < kL2Banks ? shifted : shifted ^ 0b10011);
    }
  }

  [[nodiscard]] int operator()(std::int64_t line) const { return banks_[line & (banks_.size() - 1)]; }

 private:
  std::vector<std::uint8_t> banks_;
};

class L2Banks {
 public:
  explicit L2Banks(BytesPerCycle rate) : bank_rate_(rate / kL2Banks) {}

  struct Service {
    Cycles wait;       // For the work that its banks already have, on average.
    Cycles done;       // Until all of its banks have done its own work too.
    Cycles even_wait;  // If all the banks had the same backlog.
  };

  Service serve(Cycles now, Bytes size, const BankShares& shares) {
    const auto elapsed = static_cast<float>(std::max(Cycles{}, now - updated_).count);
    updated_ = std::max(updated_, now);
    const auto work = static_cast<float>((size / bank_rate_).count);
    Lanes wait{}, done{}, total{};
    for (std::size_t part = 0; part < backlog_.size(); ++part) {
      Lanes share;
      std::memcpy(&share, &shares[part * kLanes], sizeof share);
      const Lanes backlog = larger(backlog_[part] - elapsed, Lanes{});
      backlog_[part] = backlog + work * share;
      total += backlog;
      wait += backlog * share;
      done = larger(done, share > 0 ? backlog_[part] : Lanes{});
    }
    return {{sum_of(wait)}, {std::max({done[0], done[1], done[2], done[3]})}, {sum_of(total) / kL2Banks}};
  }

  void restart() {
    backlog_ = {};
    updated_ = {};
  }

 private:
  // Four banks at a time, as this is the simulator's innermost loop.
  static constexpr int kLanes = 4;
  using Lanes = float __attribute__((vector_size(kLanes * sizeof(float))));
  static Lanes larger(Lanes a, Lanes b) { return a > b ? a : b; }
  static float sum_of(Lanes lanes) { return (lanes[0] + lanes[1]) + (lanes[2] + lanes[3]); }

  BytesPerCycle bank_rate_;
  std::array<Lanes, kL2Banks / kLanes> backlog_{};
  Cycles updated_;
};

}  // namespace cubesim
