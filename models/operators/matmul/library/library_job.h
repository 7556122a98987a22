// The library's kernel for a product, with all that its programs are generated from.
#pragma once

#include <functional>
#include <optional>

#include "models/blocks/mmad/mmad_plan.h"
#include "models/blocks/reduction.h"
#include "models/input/source_map.h"
#include "models/operators/matmul/library/choice.h"
#include "models/operators/platform.h"

namespace cubesim::library {

struct Job : MmadPlan {
  Choice choice;
  BlockOrder blocks;
  int lanes = 0;  // AIVs at work in each group.
  std::vector<Tensor> tensors;
  PerAxis<MatrixLayout> stored{};  // As given. `inputs` is what the cubes read.
  std::vector<RepackingPlan> repackings;
  ReductionPlan reduction;
  bool has_workspace = false;
  bool lands_in_ub = false;
  bool aivs_meet = false;      // They read what other groups' AICs wrote.
  std::int64_t in_flight = 1;  // Handovers by which an AIC may be ahead of its AIVs.
};

// Makes every choice, and writes it into `spec` in the scenario's own terms. Throws InputError.
Job resolve_job(MatmulSpec& spec, const Platform& chip, Findings& findings);

Workload workload_of(Job job);

// One AIV's part of it is share `share` + its lane, of `sharers`.
struct Handover {
  Block part;
  PartialSums sums;
  std::int64_t share = 0;
  std::int64_t sharers = 1;
};

// What a group does next: the AIC multiplies a block, and may then hand a part of C over to the AIVs.
struct Call {
  std::optional<Block> block;
  std::optional<PartialSums> target;  // C, if there is none.
  bool adds = false;
  std::optional<Handover> handover;
};

void for_each_call(const Job& job, std::int64_t group, const std::function<void(const Call&)>& visit);

}  // namespace cubesim::library
