// The order in which each kernel works through a product.
#include <algorithm>
#include <utility>

#include "models/operators/matmul/library/library_job.h"

namespace cubesim::library {
namespace {

using CallVisitor = std::function<void(const Call&)>;

GridPoint corner_of(const Block& block) { return {block.extent[Axis::kM].begin, block.extent[Axis::kN].begin}; }

// The `index`-th part of C, counted along M first.
Block part_of_c(const Mnk& shape, const Mnk& size, std::int64_t index) {
  const std::int64_t down = ceil_div(shape.m, size.m);
  return {0, {{Extent{0, shape.m}.piece(index % down, size.m), Extent{0, shape.n}.piece(index / down, size.n)}}};
}

// Each slice of K adds to what the one before wrote.
void sum_slices(const Job& job, Call call, Block part, Extent slices, const CallVisitor& visit) {
  const std::optional<Handover> handover = std::exchange(call.handover, std::nullopt);
  for (std::int64_t slice = 0; slice < slices.size; ++slice) {
    part.k = Extent{0, job.problem.shape.k}.piece(slices.begin + slice, job.tiling.block.k);
    call.block = part;
    call.adds = slice > 0;
    if (slice + 1 == slices.size) call.handover = handover;
    visit(call);
  }
}

// The core sums all of K, in C itself if that has the accumulator's type.
void sum_alone(const Job& job, const Block& part, const CallVisitor& visit) {
  Call call;
  if (job.has_workspace) call = {.target = PartialSums{}, .handover = Handover{part, {}, 0, job.lanes}};
  sum_slices(job, call, part, {0, ceil_div(job.problem.shape.k, job.tiling.block.k)}, visit);
}

void walk_strips(const Job& job, std::int64_t group, const CallVisitor& visit) {
  const Mnk& shape = job.problem.shape;
  const std::int64_t width = job.tiling.base.n;
  const Extent tiles = even_share(ceil_div(shape.n, width), group, job.tiling.cores);
  const Extent columns{tiles.begin * width, std::min(tiles.size * width, shape.n - tiles.begin * width)};
  sum_alone(job, {0, {{Extent{0, shape.m}, columns}}}, visit);
}

void walk_own_panels(const Job& job, std::int64_t group, const CallVisitor& visit) {
  const Axis held = job.tiling.order;
  const std::int64_t size = along(job.tiling.block, held);
  const Block share = part_of_c(job.problem.shape, job.choice.core_share, group);
  for (std::int64_t panel = 0; panel * size < share.extent[held].size; ++panel) {
    Block part = share;
    part.extent[held] = share.extent[held].piece(panel, size);
    sum_alone(job, part, visit);
  }
}

// Every core covers all of C for its own run of K, in two copies of a band by turns.
void walk_shared_panels(const Job& job, std::int64_t group, const CallVisitor& visit) {
  const CubeTiling& tiling = job.tiling;
  const Extent slices = even_share(ceil_div(job.problem.shape.k, tiling.block.k), group, tiling.cores);
  for (std::int64_t band = 0; band < tile_count(job.problem, tiling.block.m, tiling.block.n); ++band) {
    const Block part = part_of_c(job.problem.shape, tiling.block, band);
    const PartialSums own{.first = 2 * group + band % 2, .origin = corner_of(part)};
    const PartialSums all{band % 2, tiling.cores, 2, corner_of(part)};
    sum_slices(job, {.target = own, .handover = Handover{part, all, group * job.lanes, tiling.cores * job.lanes}}, part,
               slices, visit);
  }
}

// The last round's slices run before the last whole round, so that the AIVs add them up meanwhile.
void walk_stream_k(const Job& job, std::int64_t group, const CallVisitor& visit) {
  const std::int64_t cores = job.tiling.cores;
  const Extent k{0, job.problem.shape.k};
  const std::int64_t tiles = tile_count(job.problem, job.tiling.block.m, job.tiling.block.n);
  const std::int64_t rounds = tiles / cores;
  const std::int64_t slices = ceil_div(k.size, job.choice.k_slice);
  const auto whole = [&](std::int64_t round) { visit({job.blocks.block_at(0, round * cores + group)}); };
  for (std::int64_t round = 0; round + 1 < rounds; ++round) whole(round);

  Call call{.handover = Handover{}};  // A core without a slice still meets the others.
  if (const std::int64_t tile = rounds * cores + group / slices; tile < tiles) {
    Block part = job.blocks.block_at(0, tile).value();
    part.k = k.piece(group % slices, job.choice.k_slice);
    const PartialSums all{group - group % slices, slices, 1, corner_of(part)};
    call = {part, PartialSums{.first = group, .origin = all.origin}, false,
            Handover{part, all, group % slices * job.lanes, slices * job.lanes}};
  }
  visit(call);
  if (rounds > 0) whole(rounds - 1);
}

void walk_tiles(const Job& job, std::int64_t group, const CallVisitor& visit) {
  BlockOrder::Cursor blocks = job.blocks.blocks_of(group);
  for (std::int64_t count = 0; const std::optional<Block> block = blocks.next(); ++count) {
    if (job.choice.kernel == LibraryKernel::kUnalignedOutput) {
      const PartialSums slot{.first = (job.lands_in_ub ? 0 : 2 * group) + count % job.in_flight,
                             .origin = corner_of(*block)};
      visit({block, slot, false, Handover{*block, slot, 0, job.lanes}});
    } else {
      visit({block});
    }
  }
}

}  // namespace

void for_each_call(const Job& job, std::int64_t group, const std::function<void(const Call&)>& visit) {
  switch (job.choice.kernel) {
    case LibraryKernel::kAInStrips:
      return walk_strips(job, group, visit);
    case LibraryKernel::kSingleCoreSplitK:
      return walk_own_panels(job, group, visit);
    case LibraryKernel::kDeterministicSplitK:
      return walk_shared_panels(job, group, visit);
    case LibraryKernel::kStreamK:
      return walk_stream_k(job, group, visit);
    default:
      return walk_tiles(job, group, visit);
  }
}

}  // namespace cubesim::library
