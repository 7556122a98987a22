// How the kernels of a search stand against each other, in words that the terminal and the report share.
#pragma once

#include <string>
#include <vector>

#include "models/reports/tuning.h"

namespace cubesim {

struct RankingRow {
  std::string rank;  // "=1" ties with the first.
  std::string time;
  std::string gain;  // Over the kernel that was given.
  std::string bound;
  std::string kernel;
};

// The best, then the given kernel, what silicon took for it, and the vendor's library.
std::vector<RankingRow> ranking_rows(const Tuning& tuning);

// The first against the given kernel and the library. A difference inside the noise is a tie.
std::string standing_sentences(const Tuning& tuning);

}  // namespace cubesim
