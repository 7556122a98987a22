// What a family knows of the kernels in its search space, besides their programs.
#pragma once

#include <string>
#include <vector>

#include "models/operators/search_space.h"

namespace cubesim {

struct KernelReview {
  std::string design;                     // Kernels that share it are one idea with other details.
  std::vector<std::string> broken_rules;  // The vendor's. Such a kernel can be simulated, but not built as it is.
};

class ReviewingSpace : public SearchSpace {
 public:
  [[nodiscard]] virtual KernelReview review(const Candidate& candidate) const = 0;
};

}  // namespace cubesim
