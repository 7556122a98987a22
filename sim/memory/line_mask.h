// Sets of the 64 lines of a stripe, one bit each.
#pragma once

#include <array>
#include <bit>
#include <cstdint>

namespace cubesim {

using LineMask = std::uint64_t;
inline constexpr int kStripeLines = 64;
inline constexpr int kLineSectors = 4;
using SectorMasks = std::array<LineMask, kLineSectors>;  // For each sector, the lines in which it is meant.

inline int lowest_line(LineMask lines) { return std::countr_zero(lines); }
inline int highest_line(LineMask lines) { return kStripeLines - 1 - std::countl_zero(lines); }
inline LineMask lines_up_to(int last) { return ~LineMask{0} >> (kStripeLines - 1 - last); }
inline LineMask lines_of(const SectorMasks& sectors) { return sectors[0] | sectors[1] | sectors[2] | sectors[3]; }

// The baseline x86-64 has no instruction for this, and std::popcount is then a call.
inline int count_lines(LineMask lines) {
  lines -= lines >> 1 & 0x5555555555555555;
  lines = (lines & 0x3333333333333333) + (lines >> 2 & 0x3333333333333333);
  return static_cast<int>(((lines + (lines >> 4)) & 0x0F0F0F0F0F0F0F0F) * 0x0101010101010101 >> 56);
}

// The lowest `count` of `lines`, which has at least so many.
inline LineMask first_lines(LineMask lines, int count) {
  int last = lowest_line(lines) + count - 1;
  for (int missing = 0; (missing = count - count_lines(lines & lines_up_to(last))) > 0;) last += missing;
  return lines & lines_up_to(last);
}

inline int count_sectors(const SectorMasks& sectors) {
  return count_lines(sectors[0]) + count_lines(sectors[1]) + count_lines(sectors[2]) + count_lines(sectors[3]);
}

// The first of `lines`, as far as they fare alike when those in `slow` take longer. Replies come in order, so a quick
// line between two slow ones is slow too.
inline LineMask alike_prefix(LineMask lines, LineMask slow) {
  slow &= lines;
  if (slow == 0) return lines;
  const bool starts_slow = (lines & -lines & slow) != 0;
  return lines & (starts_slow ? lines_up_to(highest_line(slow)) : (slow & -slow) - 1);
}

}  // namespace cubesim
