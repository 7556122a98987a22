// Telling two kernels for one product apart.
#pragma once

#include <string>
#include <vector>

#include "models/scenario/scenario.h"

namespace cubesim {

// A resolved Matmul's tiling and toggles in one line.
std::string kernel_label(const MatmulSpec& spec);

struct KernelChange {
  std::string description;  // Keys and values as a scenario spells them.
  MatmulSpec spec;          // With this change and all before it.
};

// The way from one resolved Matmul to another, in steps that each give a kernel that the chip accepts.
std::vector<KernelChange> changes_between(const MatmulSpec& from, const MatmulSpec& to, const Chip& chip);

}  // namespace cubesim
