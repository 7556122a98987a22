// Every combination of the choices that a Matmul leaves open. A region is one split.
#include <fmt/format.h>

#include <algorithm>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "models/blocks/tiling/estimate.h"
#include "models/blocks/tiling/trim.h"
#include "models/operators/kernel_review.h"
#include "models/operators/matmul/choices.h"
#include "models/operators/matmul/operator.h"
#include "models/operators/matmul/vendor_rules.h"

namespace cubesim {
namespace {

// Equal for two jobs only if their programs are, and their base tiles as written.
std::string kernel_identity(const MatmulJob& job, const Mnk& base) {
  MatmulSpec acting{.shape = job.problem.shape, .tiling = as_keys(job.tiling), .schedule = job.schedule};
  acting.tiling.base = base;
  const bool has_one_row = job.tiling.tiles_along(Axis::kM) == 1 || job.tiling.tiles_along(Axis::kN) == 1;
  if (has_one_row && job.problem.staging != Staging::kBaseTiles) acting.tiling.iterate_order = Axis::kM;
  if (const std::optional<GridPoint> l2_block = job.blocks.l2_block()) {
    acting.schedule.l2_tiling = {L2Tiling::Form::kBlock,
                                 std::min(l2_block->m, ceil_div(acting.shape.m, job.tiling.block.m)),
                                 std::min(l2_block->n, ceil_div(acting.shape.n, job.tiling.block.n))};
  }
  std::string identity = MatmulOperator(acting).label();
  for (const InputTiling& input : job.tiling.inputs)
    identity += fmt::format(" {} {} {}", input.step, input.depth, input.l0_buffers);
  const Schedule& schedule = job.schedule;
  return identity + fmt::format(" {} {} {} {} {} {}", job.tiling.cores, job.lanes, static_cast<int>(schedule.ibshare),
                                static_cast<int>(schedule.iterate), schedule.async, static_cast<int>(schedule.preload));
}

// From the block and the base tile alone, so it holds for any steps, order and toggles: the cube's work and the scalar
// unit's on the busiest core.
Cycles split_lower_bound(const MatmulJob& job, const Chip& chip) {
  const TilingProblem& problem = job.problem;
  const CubeTiling& tiling = job.tiling;
  const auto time_for = [&](const Mnk& size, double times) {
    const Mnk& base = tiling.base;
    const double steps = static_cast<double>(ceil_div(size.m, base.m) * ceil_div(size.n, base.n)) *
                         static_cast<double>(ceil_div(size.k, base.k));
    const Cycles cube = mmad_cycles(chip, problem.dtype(), size.m, size.n, size.k);
    return std::max(cube, job.costs.per_step * steps) * times;
  };
  // Some core has at least an even share of all the work, and of the first round's blocks that are not cut short.
  const Mnk round = problem.round_shape();
  const Mnk& block = tiling.block;
  const std::int64_t full_blocks = problem.batch * (round.m / block.m) * (round.n / block.n) * (round.k / block.k);
  return job.costs.start_up +
         std::max(time_for(problem.shape, static_cast<double>(problem.batch) / static_cast<double>(tiling.cores)),
                  time_for(block, static_cast<double>(ceil_div(full_blocks, tiling.cores))));
}

// Resolves `spec` to the values that are printed and saved, so that those are the ones that are simulated.
std::optional<MatmulJob> written_job(MatmulSpec& spec, const Platform& chip) {
  std::optional<MatmulJob> job = accepted_job(spec, chip);
  if (!job) return job;
  const Tiling written = as_keys(written_tiling(spec, *job));
  return std::exchange(spec.tiling, written) == written ? job : accepted_job(spec, chip);
}

class MatmulSpace final : public ReviewingSpace {
 public:
  MatmulSpace(OperatorPtr given, const Platform& chip, const SourceMap& source)
      : family_(std::dynamic_pointer_cast<const MatmulOperator>(std::move(given))),
        given_(family_->spec()),
        chip_(chip),
        choices_(open_choices(given_, chip, source)) {}

  [[nodiscard]] std::vector<std::size_t> dimensions() const override {
    std::vector<std::size_t> sizes(choices_.size());
    std::ranges::transform(choices_, sizes.begin(), &Choices::size);
    return sizes;
  }

  [[nodiscard]] std::size_t region_size() const override { return candidates_from(kSplitDimensions); }

  [[nodiscard]] std::optional<Outlook> outlook(std::size_t region) const override {
    MatmulSpec spec = with_choices(region * region_size(), kSplitDimensions);
    const std::optional<MatmulJob> job = accepted_job(spec, chip_);
    if (!job) return std::nullopt;
    const CubeTiling& tiling = job->tiling;
    const Cycles round =
        estimated_time(job->problem, {tiling.block, tiling.base}, tiling.cores * job->problem.callers_per_aic);
    return Outlook{round * static_cast<double>(job->blocks.rounds()),
                   spec.groups.empty() ? split_lower_bound(*job, chip_) : Cycles{}};
  }

  [[nodiscard]] std::optional<Candidate> candidate(std::size_t number) const override {
    MatmulSpec spec = with_choices(number, choices_.size());
    const std::optional<MatmulJob> job = written_job(spec, chip_);
    if (!job) return std::nullopt;
    // A block that is smaller than a given base would take that choice away.
    if (const std::optional<Mnk>& base = given_.tiling.base;
        base && spec.tiling.base != trimmed_base(job->problem, *base, given_.tiling.single_core.value_or(spec.shape)))
      return std::nullopt;
    // The search does not recommend a toggle that does nothing.
    if (!given_.schedule.k_stagger) spec.schedule.k_stagger = job->schedule.k_stagger;
    if (given_.schedule.preload == Preload::kOff) spec.schedule.preload = job->schedule.preload;
    return Candidate{family_->with(spec), kernel_identity(*job, spec.tiling.base.value())};
  }

  [[nodiscard]] std::optional<Candidate> candidate_for(const Operator& other) const override {
    MatmulSpec spec = dynamic_cast<const MatmulOperator&>(other).spec();
    const std::optional<MatmulJob> job = written_job(spec, chip_);
    if (!job) return std::nullopt;
    return Candidate{family_->with(spec), kernel_identity(*job, spec.tiling.base.value())};
  }

  // A design is the code, the blocks and the tiles of C. Steps, orders and toggles are its details.
  [[nodiscard]] KernelReview review(const Candidate& candidate) const override {
    MatmulSpec spec = dynamic_cast<const MatmulOperator&>(*candidate.resolved).spec();
    const MatmulJob job = accepted_job(spec, chip_).value();
    const CubeTiling tiling = written_tiling(spec, job);
    const Schedule& schedule = job.schedule;
    return {fmt::format("{} {} {} {} {} {} {} {}", schedule.template_name.value(), static_cast<int>(schedule.mode),
                        schedule.constant_tiling, tiling.block.m, tiling.block.n, tiling.block.k, tiling.base.m,
                        tiling.base.n),
            broken_vendor_rules(job, tiling)};
  }

 private:
  [[nodiscard]] std::size_t candidates_from(std::size_t dimension) const {
    return dimension == choices_.size() ? 1 : choices_[dimension].size() * candidates_from(dimension + 1);
  }

  // With a candidate's values in the first dimensions, and the rest left to be chosen.
  [[nodiscard]] MatmulSpec with_choices(std::size_t number, std::size_t dimensions) const {
    MatmulSpec spec = given_;
    for (std::size_t dimension = 0; dimension < dimensions; ++dimension)
      choices_[dimension][number / candidates_from(dimension + 1) % choices_[dimension].size()](spec);
    return spec;
  }

  std::shared_ptr<const MatmulOperator> family_;
  MatmulSpec given_;
  const Platform& chip_;
  std::vector<Choices> choices_;
};

}  // namespace

std::unique_ptr<SearchSpace> MatmulOperator::search_space(const Platform& chip, const SourceMap& source) const {
  return std::make_unique<MatmulSpace>(with(without_library(spec())), chip, source);
}

}  // namespace cubesim
