#include "models/operators/kernel/expand/folding.h"

#include <algorithm>

namespace cubesim::kernel {

std::int64_t Folder::instructions(const std::vector<Piece>& pieces) const {
  std::int64_t count = 0;
  for (const Piece piece : pieces) count += piece < 0 ? instructions_[static_cast<std::size_t>(-piece - 1)] : 1;
  return count;
}

Piece Folder::piece_of(Repeat repeat) {
  const auto [entry, is_new] = pieces_.try_emplace(repeat, -static_cast<Piece>(repeats_.size()) - 1);
  if (is_new) {
    instructions_.push_back(repeat.rounds * instructions(repeat.body));
    repeats_.push_back(std::move(repeat));
  }
  return entry->second;
}

// A body that repeats covers a multiple of its period, so only those places are probed.
bool Folder::fold_period(std::vector<Piece>& pieces, std::size_t period) {
  constexpr std::int64_t kLinesOfALoop = 2;
  const auto at = [&](std::size_t index) { return pieces.begin() + static_cast<std::ptrdiff_t>(index); };
  std::vector<Piece> folded;
  std::size_t done = 0;
  for (std::size_t probe = 0; probe + period < pieces.size(); probe += period) {
    if (probe < done || pieces[probe] != pieces[probe + period]) continue;
    std::size_t first = probe;
    while (first > done && pieces[first - 1] == pieces[first - 1 + period]) --first;
    const auto end = static_cast<std::size_t>(std::mismatch(at(probe + period), pieces.end(), at(probe)).first - at(0));
    const std::size_t rounds = (end - first) / period;
    if (rounds < 2) continue;
    Repeat repeat{static_cast<std::int64_t>(rounds), {at(first), at(first + period)}};
    if ((repeat.rounds - 1) * instructions(repeat.body) <= kLinesOfALoop) continue;
    folded.insert(folded.end(), at(done), at(first));
    folded.push_back(piece_of(std::move(repeat)));
    done = first + rounds * period;
  }
  if (done == 0) return false;
  folded.insert(folded.end(), at(done), pieces.end());
  pieces = std::move(folded);
  return true;
}

std::vector<Piece> Folder::fold(std::vector<Piece> pieces) {
  for (std::size_t period = 1; 2 * period <= pieces.size();) period = fold_period(pieces, period) ? 1 : period + 1;
  return pieces;
}

}  // namespace cubesim::kernel
