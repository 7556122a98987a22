#include "tests/models/operators/matmul/data_follower.h"

#include <algorithm>
#include <stdexcept>

#include "tests/support/operators.h"

namespace cubesim {
namespace {

void require_of_data(bool holds, const char* what) {
  if (!holds) throw std::runtime_error(what);
}

// A rectangle of one matrix of a batch, as stored.
struct Patch {
  std::int64_t batch = 0, row = 0, col = 0, rows = 0, cols = 0;

  bool operator==(const Patch&) const = default;
};

struct StoredMatrix {
  std::int64_t rows = 0, cols = 0;
  Operand operand;
  std::int64_t strip = 0;  // Columns of an NZ strip.

  [[nodiscard]] Patch patch(const GmRegion& region) const {
    const std::int64_t size = size_of(operand.dtype).count;
    const std::int64_t first = region.offset.count / size;
    const std::int64_t run = region.row_bytes.count / size;
    if (operand.format == Format::kNd) {
      require_of_data(region.stride.count == cols * size && first % cols + run <= cols, "a region is no rectangle");
      return {first / cols / rows, first / cols % rows, first % cols, region.rows, run};
    }
    const std::int64_t height = round_up(rows, 16);
    const std::int64_t strips = ceil_div(cols, strip);
    require_of_data(region.stride.count == height * strip * size && first % strip == 0, "a region is not whole strips");
    const std::int64_t col = first / (height * strip) % strips * strip;
    return {first / (height * strip) / strips, first / strip % height, col, run / strip,
            std::min(region.rows * strip, cols - col)};
  }
};

// Sums of these over disjoint runs of K equal the sum over all of K only if the runs tile it.
std::uint64_t k_signature(std::int64_t begin, std::int64_t end) {
  const auto mix = [](std::int64_t k) {
    const std::uint64_t x = static_cast<std::uint64_t>(k) * 0x9E3779B97F4A7C15U;
    return (x ^ (x >> 29U)) * 0xBF58476D1CE4E5B9U;
  };
  return mix(end) - mix(begin);
}
constexpr std::uint64_t kBiasSignature = 0x5851F42D4C957F2DU;

class DataFollower {
 public:
  explicit DataFollower(const Plan& planned)
      : plan_(planned), spec_(matmul_spec(planned.scenario.workload)), c0_(c0_of(spec_.a.dtype)) {
    const auto [m, n, k] = spec_.shape;
    a_ = spec_.a.transpose ? StoredMatrix{k, m, spec_.a, c0_} : StoredMatrix{m, k, spec_.a, c0_};
    b_ = spec_.b.transpose ? StoredMatrix{n, k, spec_.b, c0_} : StoredMatrix{k, n, spec_.b, c0_};
    c_ = {m, n, spec_.c, 16};
    bias_ = {1, n, {spec_.bias.value_or(DType::kFp32)}};
    sums_.resize(static_cast<std::size_t>(spec_.batch * m * n));
    vector_writes_.resize(sums_.size());
  }

  void follow() {
    for (const CoreProgram& core : plan_.workload.programs) {
      held_.clear();
      CallbackSink sink([&](const Instruction& op, int /*line*/) { std::visit([&](const auto& o) { run(o); }, op); });
      core.program(sink);
    }
    const std::uint64_t whole = k_signature(0, spec_.shape.k) + (spec_.bias ? kBiasSignature : 0);
    require_of_data(std::ranges::all_of(sums_, [&](std::uint64_t sum) { return sum == whole; }),
                    "an element of C did not get each K slice once");
    const auto writes = static_cast<std::uint64_t>(needs_vectors_ ? slices() : 0);
    require_of_data(std::ranges::all_of(vector_writes_, [&](std::uint64_t count) { return count == writes; }),
                    "the AIVs did not write each element of C once");
  }

 private:
  // In L0 the patch reaches to the end of its chunk: the Mmad says how much of it counts.
  struct Held {
    LocalSpan span;
    TensorId tensor = 0;
    Patch patch;
    std::uint64_t sum = 0;
  };

  [[nodiscard]] std::int64_t slices() const { return ceil_div(spec_.shape.k, spec_.tiling.single_core.value().k); }
  [[nodiscard]] const std::string& name(TensorId tensor) const { return plan_.workload.tensors.at(tensor).name; }

  void hold(const Held& data) {
    const LocalSpan& span = data.span;
    require_of_data(span.offset + span.size <= plan_.scenario.chip.buffer_size[span.buffer], "a buffer overflows");
    std::erase_if(held_, [&](const Held& old) {
      return old.span.buffer == span.buffer && old.span.offset < span.offset + span.size &&
             span.offset < old.span.offset + old.span.size;
    });
    held_.push_back(data);
  }

  [[nodiscard]] Held find(const LocalSpan& span) const {
    const auto found = std::ranges::find_if(held_, [&](const Held& data) {
      return data.span.buffer == span.buffer && data.span.offset <= span.offset &&
             span.offset + span.size <= data.span.offset + data.span.size;
    });
    require_of_data(found != held_.end(), "a buffer is read where it holds nothing");
    return *found;
  }

  void add_to(std::vector<std::uint64_t>& totals, const Patch& patch, std::uint64_t amount) const {
    require_of_data(patch.batch < spec_.batch && patch.row + patch.rows <= c_.rows && patch.col + patch.cols <= c_.cols,
                    "a tile lies outside C");
    for (std::int64_t row = patch.row; row < patch.row + patch.rows; ++row) {
      std::uint64_t* first = totals.data() + (patch.batch * c_.rows + row) * c_.cols + patch.col;
      std::for_each(first, first + patch.cols, [&](std::uint64_t& total) { total += amount; });
    }
  }

  [[nodiscard]] Patch output_patch(const GmRegion& region) const {
    Patch patch = c_.patch(region);
    if (name(region.tensor) == "workspace") patch.batch %= spec_.batch;
    return patch;
  }

  void run(const CopyIn& copy) {
    const std::string& tensor = name(copy.source.tensor);
    const Patch patch = tensor == "a"      ? a_.patch(copy.source)
                        : tensor == "b"    ? b_.patch(copy.source)
                        : tensor == "bias" ? bias_.patch(copy.source)
                                           : output_patch(copy.source);
    require_of_data(copy.source.size() <= copy.target.size, "a copy is larger than its target");
    hold({copy.target, copy.source.tensor, patch});
    if (copy.target.buffer == Buffer::kUb) fetched_.push_back(patch);
  }

  void run(const LoadData& load) {
    Held data = find(load.source);
    if (load.target.buffer != Buffer::kBiasTable) {
      const std::int64_t offset = (load.source.offset - data.span.offset).count;
      const std::int64_t strip = round_up(data.patch.rows, 16) * 32;
      const std::int64_t row = offset % strip / 32;
      const std::int64_t col = offset / strip * c0_ + offset % 32 * c0_ / 32;
      const Patch& chunk = data.patch;
      data.patch = {chunk.batch, chunk.row + row, chunk.col + col, chunk.rows - row, chunk.cols - col};
    }
    data.span = load.target;
    const Held& last = held_.back();
    const bool continues = last.span.buffer == load.target.buffer && last.patch == data.patch &&
                           last.span.offset + last.span.size == load.target.offset;
    if (continues) data.span = {last.span.buffer, last.span.offset, last.span.size + load.target.size};
    hold(data);
  }

  // The tile of an input in L0, as rows along M or N and columns along K.
  [[nodiscard]] Patch input_tile(const LocalSpan& span, const char* tensor, bool rows_are_k) const {
    const Held data = find(span);
    require_of_data(data.span == span && name(data.tensor) == tensor, "L0 does not hold what the Mmad needs");
    const Patch& p = data.patch;
    return rows_are_k ? Patch{p.batch, p.col, p.row, p.cols, p.rows} : p;
  }

  void run(const Mmad& mmad) {
    const Bytes fractal_row = kFractalBytes * ceil_div(mmad.k, c0_);
    const Patch a =
        input_tile({Buffer::kL0A, mmad.a_offset, fractal_row * ceil_div(mmad.m, 16)}, "a", spec_.a.transpose);
    const Patch b =
        input_tile({Buffer::kL0B, mmad.b_offset, fractal_row * ceil_div(mmad.n, 16)}, "b", !spec_.b.transpose);
    require_of_data(a.batch == b.batch && a.col == b.col, "A and B are from different K slices");
    require_of_data(mmad.m <= a.rows && mmad.n <= b.rows && mmad.k <= std::min(a.cols, b.cols),
                    "an Mmad reads padding");
    Held tile{{Buffer::kL0C, mmad.c_offset, 4_B * round_up(mmad.m, 16) * round_up(mmad.n, 16)},
              0,
              {a.batch, a.row, b.row, mmad.m, mmad.n},
              k_signature(a.col, a.col + mmad.k)};
    if (mmad.accumulate) {
      const Held earlier = find(tile.span);
      require_of_data(earlier.patch == tile.patch, "an Mmad adds to another tile");
      tile.sum += earlier.sum;
    } else if (mmad.bias_offset) {
      const Patch bias = find({Buffer::kBiasTable, *mmad.bias_offset, 4_B * mmad.n}).patch;
      require_of_data(bias.col == b.row && bias.cols == mmad.n, "the bias is another tile's");
      tile.sum += kBiasSignature;
    }
    hold(tile);
  }

  void run(const Fixpipe& fixpipe) {
    const Held tile = find(fixpipe.source);
    const bool is_c = name(fixpipe.target.tensor) == "c";
    require_of_data(tile.patch == output_patch(fixpipe.target), "a tile is written to the wrong place");
    require_of_data(fixpipe.atomic_add == (is_c && slices() > 1), "slices of K must add up, and nothing else");
    add_to(sums_, tile.patch, tile.sum);
    needs_vectors_ = !is_c || spec_.schedule.epilogue != Epilogue::kNone;
  }

  void run(const FixpipeToUb& fixpipe) {
    const Held tile = find(fixpipe.source);
    add_to(sums_, tile.patch, tile.sum);
    needs_vectors_ = true;
  }

  void run(const CopyOut& copy) {
    if (name(copy.target.tensor) != "c") return;
    const Patch patch = c_.patch(copy.target);
    require_of_data(copy.target.size() <= copy.source.size, "a copy is larger than its source");
    require_of_data(copy.atomic_add == (slices() > 1), "slices of K must add up, and nothing else");
    require_of_data(std::ranges::all_of(fetched_, [&](const Patch& from) { return from == patch; }),
                    "an AIV writes other rows than it fetched");
    fetched_.clear();
    add_to(vector_writes_, patch, 1);
  }

  template <typename Op>
  void run(const Op& /*op*/) {}

  const Plan& plan_;
  const MatmulSpec& spec_;
  std::int64_t c0_;
  StoredMatrix a_, b_, c_, bias_;
  std::vector<Held> held_;
  std::vector<Patch> fetched_;
  std::vector<std::uint64_t> sums_, vector_writes_;
  bool needs_vectors_ = false;
};

}  // namespace

void check_conservation(const Plan& planned) { DataFollower(planned).follow(); }

}  // namespace cubesim
