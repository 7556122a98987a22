#include "models/operators/source/replay/cube_service.h"

#include "models/blocks/buffer_ring.h"
#include "models/operators/matmul/modes/protocol.h"
#include "models/operators/matmul/templates.h"

namespace cubesim::ascendc {
namespace {

// IBShare keeps its operand for as long as blocks name the same `batch`, so here that is the operand's address.
Block block_of(const Product& product) {
  const wire::Address& shared = (product.setup.shares_a != 0 ? product.a : product.b).gm;
  Block block;
  block.batch = (std::int64_t{shared.allocation} << 40) + shared.offset;
  block.extent = {{Extent{0, product.m}, Extent{0, product.n}}};
  block.k = {0, product.k};
  return block;
}

// Whether Iterate and GetTensorC now take turns to the block's end, so that the loop can run through.
bool takes_whole_block(const Product& first, const MatmulJob& job, const Caller& caller) {
  if (first.tile != 0) return false;
  const std::int64_t tiles = TileWalk(job.tiling, block_of(first)).size();
  for (std::int64_t call = 1; call < 2 * tiles; ++call) {
    const Product* next = caller.upcoming(call - 1);
    if (next == nullptr || next->object != first.object || next->tile != call / 2 ||
        next->verb != (call % 2 == 0 ? Verb::kIterate : Verb::kStoreTile))
      return false;
  }
  return true;
}

}  // namespace

Tile tile_of(const Product& product, const MatmulJob& job) {
  TileWalk walk(job.tiling, block_of(product));
  for (std::int64_t skipped = 0; skipped < product.tile % walk.size(); ++skipped) walk.next();
  return walk.next().value();
}

GmRegion result_region(const Product& product, const wire::Matrix& c, const MatmulJob& job, const Block& tile,
                       std::int64_t index) {
  const auto& [rows, columns] = static_cast<const std::array<Extent, 2>&>(tile.extent);
  MatrixLayout layout = layout_of(c, product.setup.c, kFractalRows);
  const bool is_lone_tile = product.verb == Verb::kStoreTile && product.c.gm.allocation < 0;
  if (!stores_tiles_apart(product) && !is_lone_tile) return layout.region(0, rows, columns);
  layout.rows = rows.size;
  layout.cols = columns.size;
  layout.start += layout.bytes(index * job.tiling.base.m * job.tiling.base.n);
  return layout.region(0, {0, rows.size}, {0, columns.size});
}

class CubeService::Loop final : public TileOutput, public InputFeed {
 public:
  Loop(const Products& products, const MatmulJob& job, int aic, InstructionSink& sink)
      : products_(products),
        origin_(job),
        job_(job),
        sink_(sink),
        cube_(job_, aic, sink, resources_, *this, this),
        factors_(sink, resources_, Buffer::kL1, {job.problem.scales_in_l1[Axis::kN] * job.tiling.base.n}, Pipe::kMte2,
                 Pipe::kFix),
        loop_(job.kind->make_loop(job_, cube_)) {
    loop_->start();
  }

  [[nodiscard]] bool is_for(const MatmulJob& job) const { return &job == &origin_; }

  void run(const Product& product, const Block& block, Caller& caller) {
    product_ = &product;
    caller_ = &caller;
    stored_ = 0;
    tiles_ = TileWalk(job_.tiling, block).size();
    if (job_.problem.bias) job_.bias = layout_of(product.bias, {product.setup.bias.type}, 0);
    loop_->run(block, std::nullopt);
  }

  void finish(bool is_last) {
    if (!is_last) cube_.leave_pipes_running();
    factors_.finish();
    loop_->finish();
  }

 private:
  std::optional<GmRegion> source_of(Axis axis, std::int64_t /*batch*/, const Chunk& chunk,
                                    const LocalSpan& /*target*/) override {
    const bool is_a = axis == Axis::kM;
    const MatrixLayout layout = layout_of(is_a ? product_->a : product_->b,
                                          is_a ? product_->setup.a : product_->setup.b, job_.inputs[axis].strip_width);
    return job_.problem.rows_run_along_k(axis) ? layout.region(0, chunk.outer, chunk.k)
                                               : layout.region(0, chunk.k, chunk.outer);
  }

  void before_tile() override {
    if (product_->verb == Verb::kIterate && stored_ > 0) caller_->take();
  }

  LocalSpan fetch_factors(const Extent& columns) {
    const Bytes factor = job_.problem.scales_in_l1[Axis::kN];
    if (factor == 0_B) return {};
    const wire::Address& gm = product_->scales.gm;
    const LocalSpan slot = factors_.claim(factor * columns.size);
    sink_.emit(CopyIn{{gm.allocation, 1, Bytes{gm.offset} + factor * columns.begin, slot.size, slot.size}, slot});
    factors_.publish();
    return slot;
  }

  void store(const Tile& tile, const LocalSpan& l0c, UnitFlag unit_flag) override {
    const Product& call = product_->verb == Verb::kIterate ? caller_->take() : *product_;
    const bool is_one_tile = call.verb == Verb::kStoreTile;
    const GmRegion region =
        result_region(call, products_.handover(call, caller_->aiv()), job_, tile, is_one_tile ? 0 : stored_);
    const LocalSpan factors = fetch_factors(tile.extent[Axis::kN]);
    sink_.emit(Fixpipe{l0c, region, unit_flag, call.is_atomic != 0, factors});
    if (factors.size > 0_B) factors_.release();
    ++stored_;
    if (is_one_tile || (call.verb == Verb::kIterateAsync && (stored_ < kMostAsyncSignals || stored_ == tiles_)))
      caller_->signal(call);
  }

  const Products& products_;
  const MatmulJob& origin_;
  MatmulJob job_;
  InstructionSink& sink_;
  CoreResources resources_;
  CubeCore cube_;
  BufferRing factors_;
  std::unique_ptr<BlockMmad> loop_;

  const Product* product_ = nullptr;
  Caller* caller_ = nullptr;
  std::int64_t stored_ = 0;
  std::int64_t tiles_ = 0;
};

CubeService::CubeService(const Products& products, int aic, InstructionSink& sink)
    : products_(products), aic_(aic), sink_(sink) {}

CubeService::~CubeService() = default;

CubeService::Loop& CubeService::loop_for(const Product& product) {
  const MatmulJob& job = products_.job_of(product);
  if (loop_ && loop_->is_for(job)) return *loop_;
  if (loop_) loop_->finish(false);
  loop_ = std::make_unique<Loop>(products_, job, aic_, sink_);
  return *loop_;
}

void CubeService::serve(const Product& product, Caller& caller) {
  const MatmulJob& job = products_.job_of(product);
  // Start-up is mostly the fetching of cold code, which a second object does not repeat.
  if (!std::exchange(has_started_, true)) sink_.emit(ScalarWork{job.costs.start_up, ScalarPurpose::kStartUp});
  const bool is_request =
      product.verb == Verb::kIterateAll || product.verb == Verb::kIterateAsync || product.verb == Verb::kIterate;
  if (is_request && group_says_ready(job)) sink_.emit(CrossCoreWait{kReadyFlag});
  if (product.verb == Verb::kStoreTile) {
    // Its Iterate was not one of an unbroken run, so the tile is a block of its own.
    loop_for(product).run(product, tile_of(product, job), caller);
  } else if (is_request && product.m > 0 &&
             (product.verb != Verb::kIterate || takes_whole_block(product, job, caller))) {
    loop_for(product).run(product, block_of(product), caller);
  }
  if (product.verb == Verb::kIterateAll && product.signals != 0) caller.signal(product);
}

void CubeService::finish() {
  if (loop_) loop_->finish(true);
  loop_.reset();
}

}  // namespace cubesim::ascendc
