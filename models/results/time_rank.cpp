#include "models/results/time_rank.h"

#include <algorithm>
#include <vector>

#include "models/base/bits.h"

namespace cubesim {

// Doubles that are not negative sort as their bits do. So each scan that finds too many candidates settles the next
// digit of the answer's bits.
RankedTime time_of_rank(const TimeScan& scan, std::int64_t rank, std::int64_t room) {
  constexpr int kDigitBits = 8;
  constexpr std::uint64_t kDigits = 1 << kDigitBits;
  std::uint64_t settled = 0;
  std::int64_t earlier = 0;
  for (int shift = 64 - kDigitBits; shift >= 0; shift -= kDigitBits) {
    std::vector<std::int64_t> counts(kDigits);
    std::vector<Cycles> held;
    scan([&](Cycles time) {
      const std::uint64_t leading = bits_of(time.count) >> shift;
      if (leading / kDigits != settled) return;
      ++counts[leading % kDigits];
      if (std::ssize(held) < room) held.push_back(time);
    });
    if (std::ssize(held) < room) {
      const auto found = held.begin() + (rank - earlier);
      std::nth_element(held.begin(), found, held.end());
      return {*found, earlier + std::count_if(held.begin(), found, [&](Cycles time) { return time < *found; })};
    }
    std::uint64_t digit = 0;
    while (earlier + counts[digit] <= rank) earlier += counts[digit++];
    settled = settled * kDigits + digit;
  }
  return {{double_with_bits(settled)}, earlier};
}

}  // namespace cubesim
