#include "tests/models/operators/matmul/data_follower.h"

#include <algorithm>
#include <map>
#include <stdexcept>
#include <unordered_map>
#include <utility>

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

// An element of a workspace or of UB: whose sum it is, and how much of that it has.
struct PartialSum {
  std::int64_t element = 0;
  std::uint64_t sum = 0;
};

// What the AICs left in one element of a workspace, each time that they used it. The AIVs read them in that order.
struct WorkspaceElement {
  std::vector<PartialSum> uses;
  std::size_t reads = 0;
};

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
    starts_.resize(sums_.size());
  }

  void follow() {
    for (const CoreProgram& core : plan_.workload.programs) {
      held_.clear();
      in_ub_.clear();
      fetched_.clear();
      CallbackSink sink([&](const Instruction& op, int /*line*/) { std::visit([&](const auto& o) { run(o); }, op); });
      core.program(sink);
    }
    const std::uint64_t whole = k_signature(0, spec_.shape.k) + (spec_.bias ? kBiasSignature : 0);
    require_of_data(std::ranges::all_of(sums_, [&](std::uint64_t sum) { return sum == whole; }),
                    "an element of C did not get each K slice once");
    require_of_data(std::ranges::all_of(starts_, [](std::uint64_t count) { return count == 1; }),
                    "an element of C was not zeroed or written plainly once, for the other slices to add to");
    for (const auto& [name, counts] : repacked_)
      require_of_data(std::ranges::all_of(counts, [](int count) { return count == 1; }), "repacking missed an element");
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

  [[nodiscard]] StoredMatrix input(const std::string& tensor) const {
    StoredMatrix matrix = tensor.starts_with('a') ? a_ : b_;
    if (tensor.ends_with("_nz")) matrix.operand.format = Format::kNz;
    return matrix;
  }

  [[nodiscard]] static bool is_input(const std::string& tensor) {
    return tensor.size() == 1 ? tensor != "c" : tensor.ends_with("_nz");
  }

  // Row by row.
  template <typename Visit>
  void for_each_element(const GmRegion& region, Visit visit) {
    const std::int64_t size = size_of(plan_.workload.tensors.at(region.tensor).dtype).count;
    for (std::int64_t row = 0; row < region.rows; ++row) {
      const std::int64_t first = (region.offset + region.stride * row).count / size;
      for (std::int64_t col = 0; col < region.row_bytes.count / size; ++col) visit(workspace_[first + col], row, col);
    }
  }

  [[nodiscard]] std::int64_t element_of(const Patch& patch, std::int64_t row, std::int64_t col) const {
    require_of_data(row < patch.rows && col < patch.cols, "partial sums have another shape than their part of C");
    return (patch.batch * c_.rows + patch.row + row) * c_.cols + patch.col + col;
  }

  std::vector<int>& repacked(const std::string& tensor) {
    const StoredMatrix matrix = input(tensor);
    return repacked_.try_emplace(tensor, spec_.batch * matrix.rows * matrix.cols).first->second;
  }

  void store_partial_sums(const Fixpipe& fixpipe, const Held& tile) {
    for_each_element(fixpipe.target, [&](WorkspaceElement& stored, std::int64_t row, std::int64_t col) {
      const std::int64_t element = element_of(tile.patch, row, col);
      if (!fixpipe.atomic_add) stored.uses.push_back({element, 0});
      require_of_data(!stored.uses.empty() && stored.uses.back().element == element, "a slice adds to another's sum");
      stored.uses.back().sum += tile.sum;
    });
  }

  void fetch_partial_sums(const CopyIn& copy) {
    std::vector<PartialSum>& fetched = in_ub_[copy.target.offset.count] = {};
    for_each_element(copy.source, [&](WorkspaceElement& stored, std::int64_t /*row*/, std::int64_t /*col*/) {
      require_of_data(stored.reads < stored.uses.size(), "an AIV reads partial sums that no AIC wrote");
      fetched.push_back(stored.uses[stored.reads++]);
    });
  }

  void write_repacked(const CopyOut& copy) {
    const std::string& tensor = name(copy.target.tensor);
    const StoredMatrix matrix = input(tensor);
    const Patch patch = matrix.patch(copy.target);
    require_of_data(fetched_ == std::vector{patch}, "an AIV repacks another piece than it fetched");
    fetched_.clear();
    std::vector<int>& counts = repacked(tensor);
    for (std::int64_t row = patch.row; row < patch.row + patch.rows; ++row) {
      int* first = counts.data() + (patch.batch * matrix.rows + row) * matrix.cols + patch.col;
      std::for_each(first, first + patch.cols, [](int& count) { ++count; });
    }
  }

  void write_sums(const std::vector<PartialSum>& sums, const Patch& patch) {
    require_of_data(std::ssize(sums) == patch.rows * patch.cols, "an AIV writes more or less than it added up");
    for (std::int64_t index = 0; index < std::ssize(sums); ++index) {
      const auto [element, sum] = sums[index];
      require_of_data(element == element_of(patch, index / patch.cols, index % patch.cols), "a sum goes astray");
      sums_[element] += sum;
    }
  }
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
    if (tensor == "partial_sums") return fetch_partial_sums(copy);
    if (tensor.ends_with("_nz")) repacked(tensor);
    reads_c_ = reads_c_ || tensor == "c";
    const Patch patch = is_input(tensor)   ? input(tensor).patch(copy.source)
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
    require_of_data(data.span == span && name(data.tensor).substr(0, name(data.tensor).find("_nz")) == tensor,
                    "L0 does not hold what the Mmad needs");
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
    if (name(fixpipe.target.tensor) == "partial_sums") return store_partial_sums(fixpipe, tile);
    const bool is_c = name(fixpipe.target.tensor) == "c";
    require_of_data(tile.patch == output_patch(fixpipe.target), "a tile is written to the wrong place");
    require_of_data(is_c || !fixpipe.atomic_add, "each slice has its own copy in the workspace");
    if (is_c && !fixpipe.atomic_add) add_to(starts_, tile.patch, 1);
    add_to(sums_, tile.patch, tile.sum);
    needs_vectors_ = !is_c || spec_.schedule.epilogue != Epilogue::kNone;
  }

  void run(const FixpipeToUb& fixpipe) {
    const Held tile = find(fixpipe.source);
    add_to(sums_, tile.patch, tile.sum);
    needs_vectors_ = true;
  }

  void run(const CopyOut& copy) {
    if (name(copy.target.tensor).ends_with("_nz")) return write_repacked(copy);
    if (name(copy.target.tensor) != "c") return;
    const Patch patch = c_.patch(copy.target);
    require_of_data(copy.target.size() <= copy.source.size, "a copy is larger than its source");
    if (!copy.atomic_add && !std::exchange(reads_c_, false)) add_to(starts_, patch, 1);
    if (holds_zeros_ && fetched_.empty()) return;
    if (const auto sums = in_ub_.find(copy.source.offset.count); sums != in_ub_.end())
      return write_sums(sums->second, patch);
    require_of_data(std::ranges::all_of(fetched_, [&](const Patch& from) { return from == patch; }),
                    "an AIV writes other rows than it fetched");
    fetched_.clear();
    add_to(vector_writes_, patch, 1);
  }

  void run(const VectorOp& op) {
    holds_zeros_ = op.function == vector_function("duplicate");
    if (in_ub_.empty() || op.function != vector_function("add")) return;
    std::vector<PartialSum> sums = in_ub_.at(op.source.offset.count);
    const std::vector<PartialSum>& addends = in_ub_.at(op.second_source.offset.count);
    for (std::size_t index = 0; index < sums.size(); ++index) {
      require_of_data(sums[index].element == addends.at(index).element, "an AIV adds the sums of two elements");
      sums[index].sum += addends[index].sum;
    }
    in_ub_[op.target.offset.count] = std::move(sums);
  }

  template <typename Op>
  void run(const Op& /*op*/) {}

  const Plan& plan_;
  const MatmulSpec& spec_;
  std::int64_t c0_;
  StoredMatrix a_, b_, c_, bias_;
  std::vector<Held> held_;
  std::vector<Patch> fetched_;
  std::vector<std::uint64_t> sums_, vector_writes_, starts_;
  std::unordered_map<std::int64_t, WorkspaceElement> workspace_;
  std::map<std::int64_t, std::vector<PartialSum>> in_ub_;  // By offset.
  std::map<std::string, std::vector<int>> repacked_;
  bool reads_c_ = false;
  bool holds_zeros_ = false;
  bool needs_vectors_ = false;
};

}  // namespace

void check_conservation(const Plan& planned) { DataFollower(planned).follow(); }

}  // namespace cubesim
