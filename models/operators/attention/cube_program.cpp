// An AIC's part of attention: Q K^T for each block, and some blocks later P V.
#include <array>

#include "models/operators/attention/addresses.h"

namespace cubesim::attention {
namespace {

// A product whose A lies in L1, and whose B is fetched tile by tile.
struct Product {
  std::int64_t m = 0, n = 0;
  std::int64_t n_tile = 0;
  std::span<const Extent> k_chunks;
};

// How its result reaches the AIVs: through a workspace, or through slots of their UBs.
struct Route {
  HeadRows workspace;
  Bytes ub_begin;
  RingSize slots;
  CrossFlag free_flag = kScoresFree;
};

class CubeProgram {
 public:
  CubeProgram(const Job& job, std::int64_t core, InstructionSink& sink) : job_(job), core_(core), sink_(sink) {
    const std::int64_t widest = kWidestCopy.count / element_.count;
    add_chunks(dim_chunks_, {0, job.spec.head_dim}, widest);
    add_chunks(dim_chunks_, {job.spec.head_dim, job.spec.rope_dim}, widest);
  }

  void run() {
    sink_.emit(ScalarWork{job_.start_up, ScalarPurpose::kStartUp});
    if (job_.terms > 1) sink_.emit(CrossCoreWait{kQueriesSplit});
    job_.walk(
        core_, [&](const KeyBlock& block) { score(block); }, [&](const KeyBlock& block) { weigh_values(block); });
    for (BufferRing* ring : {&weights_, &queries_, &keys_, &l0_, &l0c_}) ring->finish();
    if (!job_.on_chip) return;
    for (const auto& [flag, ring] : {std::pair{kScoresFree, job_.vector.scores}, {kOutputFree, job_.vector.outputs}}) {
      for (std::int64_t slot = 0; slot < std::min(blocks_, ring.slots); ++slot) sink_.emit(CrossCoreWait{flag});
    }
  }

 private:
  static void add_chunks(std::vector<Extent>& chunks, Extent all, std::int64_t length) {
    for (std::int64_t next = 0; next * length < all.size; ++next) chunks.push_back(all.piece(next, length));
  }

  [[nodiscard]] bool keeps_queries() const { return job_.cube.weights.slot > 0_B; }
  [[nodiscard]] Bytes tile_bytes(std::int64_t rows, std::int64_t columns) const {
    return in_ub_blocks(element_ * columns) * round_up(rows, kFractalRows);
  }

  void copy_in(const GmRegion& source, const LocalSpan& target) {
    if (source.stride.count / element_.count <= job_.longest_stride) return sink_.emit(CopyIn{source, target, true});
    sink_.emit_rows({source, target, true}, source.row_bytes);
  }

  void fetch_keys(const KeyBlock& block, const HeadRows& stored, Extent keys, Extent columns, const LocalSpan& slot) {
    for_key_rows(job_, *block.task, stored, keys, columns, slot, [&](const GmRegion& source, const LocalSpan& target) {
      if (job_.spec.page_size) sink_.emit(ScalarWork{job_.per_page});
      copy_in(source, target);
    });
  }

  void fetch_queries(const Task& task) {
    const Extent rows{task.first_row * job_.terms, task.rows() * job_.terms};
    held_queries_ = queries_.claim(element_ * rows.size * job_.qk_dim());
    if (job_.terms > 1) {
      copy_in(HeadRows{job_.tensors.q_terms, job_.kv_dtype, job_.qk_dim()}.region(rows, {0, job_.qk_dim()}),
              held_queries_);
    } else {
      for_whole_queries(job_, task, {0, task.rows()}, held_queries_,
                        [&](const GmRegion& source, const LocalSpan& target) { copy_in(source, target); });
    }
    queries_.publish();
  }

  void score(const KeyBlock& block) {
    const AttentionSpec& spec = job_.spec;
    blocks_ = block.number + 1;
    if (block.is_first) sink_.emit(ScalarWork{job_.per_task});
    if (block.is_first || !keeps_queries()) fetch_queries(*block.task);
    const auto fetch = [&](Extent keys, Extent dims, const LocalSpan& slot) {
      keys.begin += block.keys.begin;
      if (dims.begin < spec.head_dim)
        return fetch_keys(block, {job_.tensors.k, job_.kv_dtype, spec.head_dim}, keys, dims, slot);
      fetch_keys(block, {job_.tensors.k_rope, job_.kv_dtype, spec.rope_dim}, keys,
                 {dims.begin - spec.head_dim, dims.size}, slot);
    };
    const Route route{{job_.tensors.scores, DType::kFp32, job_.block_keys}, 0_B, job_.vector.scores, kScoresFree};
    multiply({block.task->rows() * job_.terms, block.keys.size, kTile, dim_chunks_}, block, route, fetch,
             [&] { return held_queries_; });
    if (block.is_last || !keeps_queries()) queries_.release();
    sink_.emit(CrossCoreSet{Pipe::kFix, kScoresReady});
  }

  LocalSpan await_weights(const KeyBlock& block, BufferRing& ring) {
    const std::int64_t rows = block.task->rows() * job_.terms;
    const Bytes size = element_ * rows * block.keys.size;
    sink_.emit(CrossCoreWait{kWeightsReady});
    if (job_.on_chip) return {Buffer::kL1, job_.cube.weights.slot * (block.number % job_.stages), size};
    const LocalSpan slot = ring.claim(size);
    copy_in(HeadRows{job_.tensors.weights, job_.kv_dtype, job_.block_keys}.region({job_.slot_row(core_, block), rows},
                                                                                  {0, block.keys.size}),
            slot);
    ring.publish();
    return slot;
  }

  void weigh_values(const KeyBlock& block) {
    const HeadRows values{job_.tensors.v, job_.kv_dtype, job_.spec.shared_kv ? job_.spec.head_dim : job_.v_dim};
    BufferRing& ring = keeps_queries() ? weights_ : queries_;
    key_chunks_.clear();
    add_chunks(key_chunks_, block.keys, kTile);
    const Route route{
        {job_.tensors.outputs, DType::kFp32, job_.v_dim}, job_.vector.scores.total(), job_.vector.outputs, kOutputFree};
    multiply(
        {block.task->rows() * job_.terms, job_.v_dim, job_.v_tile(), key_chunks_}, block, route,
        [&](Extent dims, Extent keys, const LocalSpan& slot) { fetch_keys(block, values, keys, dims, slot); },
        [&] { return await_weights(block, ring); });
    if (!job_.on_chip) ring.release();
    sink_.emit(CrossCoreSet{Pipe::kFix, kOutputReady});
  }

  // The first tile of B is on its way before `await_a` is called.
  template <typename Fetch, typename AwaitA>
  void multiply(const Product& product, const KeyBlock& block, const Route& route, Fetch fetch, AwaitA await_a) {
    const Extent all_rows{0, product.m};
    const std::int64_t row_tiles = ceil_div(product.m, kTile);
    LocalSpan a;
    for (std::int64_t column = 0; column * product.n_tile < product.n; ++column) {
      const Extent n = Extent{0, product.n}.piece(column, product.n_tile);
      const std::int64_t longest = round_up(std::max(std::min(product.m, kTile), n.size), kFractalRows);
      const std::int64_t k_step = kL0Slot.count / longest / kUbBlock.count * c0_of(job_.kv_dtype);
      std::array<LocalSpan, kMostRows / kTile> sums;
      for (const Extent& chunk : product.k_chunks) {
        const LocalSpan b = keys_.claim(element_ * n.size * chunk.size);
        fetch(n, chunk, b);
        keys_.publish();
        if (a.size == 0_B) a = await_a();
        for (std::int64_t step = 0; step * k_step < chunk.size; ++step) {
          const bool accumulates = step > 0 || &chunk != product.k_chunks.data();
          for (std::int64_t tile = 0; tile < row_tiles; ++tile) {
            const std::int64_t m = all_rows.piece(tile, kTile).size;
            if (!accumulates)
              sums.at(tile) = l0c_.claim(kFloat * round_up(m, kFractalRows) * round_up(n.size, kFractalRows));
            mmad(a, b, {m, n.size, chunk.piece(step, k_step).size}, sums.at(tile), accumulates);
          }
        }
        keys_.release();
      }
      for (std::int64_t tile = 0; tile < row_tiles; ++tile)
        store(block, route, sums.at(tile), all_rows.piece(tile, kTile), n);
    }
  }

  void mmad(const LocalSpan& a, const LocalSpan& b, const Mnk& size, const LocalSpan& sum, bool accumulates) {
    sink_.emit(ScalarWork{job_.per_step});
    const LocalSpan l0a = l0_.claim(tile_bytes(size.m, size.k));
    sink_.emit(LoadData{a, l0a});
    sink_.emit(LoadData{b, {Buffer::kL0B, l0a.offset, tile_bytes(size.n, size.k)}});
    l0_.publish();
    sink_.emit(Mmad{static_cast<std::int32_t>(size.m), static_cast<std::int32_t>(size.n),
                    static_cast<std::int32_t>(size.k), job_.kv_dtype, UnitFlag::kOff, accumulates, l0a.offset,
                    l0a.offset, sum.offset});
    l0_.release();
  }

  void store(const KeyBlock& block, const Route& route, const LocalSpan& sum, Extent rows, Extent columns) {
    l0c_.publish();
    if (job_.on_chip) {
      if (columns.begin == 0 && block.number >= route.slots.slots) sink_.emit(CrossCoreWait{route.free_flag});
      const Bytes column = kFloat * job_.share_of(rows.size);
      const Bytes slot = route.ub_begin + route.slots.slot * (block.number % route.slots.slots);
      sink_.emit(FixpipeToUb{sum, {Buffer::kUb, slot + column * columns.begin, column * columns.size}});
    } else {
      sink_.emit(Fixpipe{sum, route.workspace.region({job_.slot_row(core_, block) + rows.begin, rows.size}, columns)});
    }
    l0c_.release();
  }

  const Job& job_;
  std::int64_t core_;
  InstructionSink& sink_;
  Bytes element_ = size_of(job_.kv_dtype);
  CoreResources resources_;
  // On chip, the AIVs write P to the start of L1.
  BufferRing weights_{sink_,       resources_,
                      Buffer::kL1, job_.on_chip ? RingSize{job_.cube.weights.total()} : job_.cube.weights,
                      Pipe::kMte2, Pipe::kMte1};
  BufferRing queries_{sink_, resources_, Buffer::kL1, job_.cube.queries, Pipe::kMte2, Pipe::kMte1};
  BufferRing keys_{sink_, resources_, Buffer::kL1, job_.cube.keys, Pipe::kMte2, Pipe::kMte1};
  BufferRing l0_{sink_, resources_, Buffer::kL0A, {kL0Slot, 2}, Pipe::kMte1, Pipe::kM};  // L0B's slots go with L0A's.
  BufferRing l0c_{sink_, resources_, Buffer::kL0C, {kL0cSlot, job_.cube.l0c_slots}, Pipe::kM, Pipe::kFix};
  std::vector<Extent> dim_chunks_, key_chunks_;
  LocalSpan held_queries_;
  std::int64_t blocks_ = 0;
};

}  // namespace

void run_cube(const Job& job, std::int64_t core, InstructionSink& sink) { CubeProgram(job, core, sink).run(); }

}  // namespace cubesim::attention
