// From asc-devkit's page on TCubeTiling, and from CATLASS's dispatch_policy.hpp and the assertions of its block_mmad.
#include "models/operators/matmul/vendor_rules.h"

#include <string>
#include <vector>

#include "models/blocks/tiling/trim.h"
#include "models/operators/operator.h"

namespace cubesim {
namespace {

std::vector<std::string> broken_catlass_rules(const MatmulJob& job, const CubeTiling& tiling) {
  const TilingProblem& problem = job.problem;
  const Mnk granule = tile_granule(problem);
  const bool is_plain = !catlass_needs_tla(job);
  const bool preloads = job.schedule.preload != Preload::kOff;
  const bool has_single_l0 = tiling.inputs[Axis::kM].l0_buffers == 1 || tiling.inputs[Axis::kN].l0_buffers == 1;
  const int kernels_needed = static_cast<int>(problem.batch > 1) + static_cast<int>(job.splits_k()) +
                             static_cast<int>(problem.bias.has_value() && is_plain);
  return those_that_hold<std::string>(
      {{tiling.base.m % granule.m != 0 || tiling.base.n % granule.n != 0, "CATLASS's tiles must be multiples of 32 B"},
       {job.unit_flag() && !catlass_allows_unit_flag(job), "CATLASS does not take the unit flag with int8"},
       // With one block for each core, the preload policy has nothing to preload.
       {job.schedule.k_stagger && !preloads && job.blocks.most_blocks() > 1,
        "CATLASS has shuffleK only together with preload"},
       {(preloads || job.schedule.k_stagger) && !catlass_allows_preload(job),
        "CATLASS has preload and shuffleK only for a plain product"},
       {problem.l2_tiling.form != L2Tiling::Form::kOff, "CATLASS has no scheduler for L2 tiling"},
       {kernels_needed > 1, "CATLASS has separate kernels for a batch, for split-K and for a bias"},
       {is_plain && has_single_l0, "on this chip CATLASS has two buffers in L0A and in L0B"},
       {is_plain && problem.c.format == Format::kNz, "on this chip CATLASS writes only ND"},
       {is_plain && problem.bias == DType::kBf16, "on this chip CATLASS takes no bias in bf16"}});
}

}  // namespace

bool catlass_allows_preload(const MatmulJob& job) {
  return job.problem.batch == 1 && !job.splits_k() && job.schedule.epilogue == Epilogue::kNone &&
         (!job.problem.bias || catlass_needs_tla(job));
}

CubeTiling written_tiling(const MatmulSpec& resolved, const MatmulJob& job) {
  CubeTiling tiling = job.tiling;
  tiling.base = resolved.tiling.base.value();  // Clipping may have left it off the template's granule.
  if (job.unit_flag()) tiling.l0c_buffers = 1;
  return trimmed(tiling, job.problem);
}

std::vector<std::string> broken_vendor_rules(const MatmulJob& job, const CubeTiling& written) {
  const TilingProblem& problem = job.problem;
  std::vector<std::string> broken;
  if (problem.staging == Staging::kPairedChunks) broken = broken_catlass_rules(job, written);
  if (problem.staging == Staging::kChunks &&
      !chunk_counts_divide(written.k_steps(), written.inputs[Axis::kM].step_k, written.inputs[Axis::kN].step_k))
    broken.emplace_back("in MDL one input's count of chunks along K must divide the other's");
  const PerBuffer<Bytes> used = footprint(written, problem);
  for (const Buffer buffer : kBuffers) {
    if (used[buffer] > problem.buffer_size[buffer])
      broken.push_back("the tiles must fit " + std::string(name_of(buffer)));
  }
  return broken;
}

}  // namespace cubesim
