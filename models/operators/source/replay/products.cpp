#include "models/operators/source/replay/products.h"

#include <algorithm>
#include <map>
#include <tuple>

#include "models/blocks/tiling/check.h"
#include "models/blocks/tiling/complete.h"
#include "models/operators/matmul/modes/protocol.h"
#include "models/operators/matmul/rules.h"
#include "models/operators/matmul/software.h"
#include "models/operators/matmul/templates.h"
#include "models/operators/source/build/diagnostics.h"
#include "models/operators/source/record/decoding.h"

namespace cubesim::ascendc {
namespace {

constexpr Bytes kFactorBytes = 8_B;
constexpr int kMostMatmulObjects = 4;

std::optional<std::int64_t> if_given(wire::Int value) {
  return value > 0 ? std::optional<std::int64_t>(std::min(value, 1 << 20)) : std::nullopt;
}

Schedule schedule_of(const wire::MatmulSetup& setup) {
  const bool is_mdl = setup.is_mdl != 0;
  const int shared = (setup.shares_a != 0 ? 1 : 0) + (setup.shares_b != 0 ? 2 : 0);
  return {.template_name = is_mdl ? "mdl" : "norm",
          .mode = static_cast<Mode>(setup.mode),
          .ibshare = setup.mode == MatmulMode::kCubeOnly ? IbShare::kNone : static_cast<IbShare>(shared),
          .k_stagger = is_mdl && setup.staggers_k != 0,
          .unit_flag = setup.uses_unit_flag != 0,
          .constant_tiling = setup.is_constant != 0,
          .preload = is_mdl && (setup.preload == 1 || setup.preload == 2) ? static_cast<Preload>(setup.preload)
                                                                          : Preload::kOff};
}

// Calls with one key can share a loop.
auto key_of(const Product& product, const Chip& chip) {
  return std::tuple(std::string(reinterpret_cast<const char*>(&product.setup), sizeof product.setup), product.m > 0,
                    product.bias.gm.allocation >= 0, product.scales.gm.allocation >= 0,
                    product.a.pitch > chip.nd_to_nz_longest_stride, product.b.pitch > chip.nd_to_nz_longest_stride);
}

MatmulJob job_without_tiling(const Product& product, const Platform& chip, int lanes, bool has_ssbuffer) {
  MatmulJob job;
  job.schedule = schedule_of(product.setup);
  job.schedule.message_buffer = has_ssbuffer && chip.has_message_buffer && lanes == 2;
  job.kind = &*std::ranges::find(templates(), job.schedule.template_name.value(), &Template::name);
  job.lanes = lanes;
  job.has_tile_loads = chip.has_tile_loads;
  job.longest_stride = chip.nd_to_nz_longest_stride;
  job.has_message_buffer = chip.has_message_buffer;
  job.staggers_k = job.schedule.k_stagger;
  job.uses_unit_flag = job.unit_flag();
  price_software(job, chip);
  return job;
}

// MDL has two slots if the depth holds two chunks, and otherwise one.
void round_depth(std::optional<std::int64_t>& depth, std::int64_t step, const std::optional<std::int64_t>& step_k) {
  if (depth && step_k) depth = step * *step_k * std::clamp<std::int64_t>(*depth / (step * *step_k), 1, 2);
}

void add_tiling(MatmulJob& job, const Product& product, const Mnk& largest, const Platform& chip,
                const Location& where) {
  MatmulSpec spec = spec_of(product);
  if (spec.a.dtype != spec.b.dtype && width_of(spec.a.dtype) != width_of(spec.b.dtype))
    throw InputError(where, "", "a Matmul whose A and B differ in width is not modelled", kNotModelledRemedy);
  spec.shape = largest;
  TilingProblem& problem = job.problem = problem_of(spec, product.scales.gm.allocation >= 0, chip);
  problem.staging = job.kind->staging;
  const IbShare shared = job.schedule.ibshare;
  if (product.setup.keeps_shared != 0 && (shared == IbShare::kA || shared == IbShare::kB))
    problem.shared_input = shared == IbShare::kA ? Axis::kM : Axis::kN;

  Tiling& given = spec.tiling;
  const Mnk granule = problem.base_granule();
  const Mnk base = given.base.value();
  given.single_core = largest;
  given.base = {round_up(base.m, granule.m), round_up(base.n, granule.n), round_up(base.k, granule.k)};
  if (problem.staging == Staging::kChunks) {
    round_depth(given.depth_a1, given.step_m.value_or(1), given.step_ka);
    round_depth(given.depth_b1, given.step_n.value_or(1), given.step_kb);
  }
  const CubeTiling stated = complete_tiling(problem, given);
  check_tiling(problem, stated, {.document = where, .prefix = "the Matmul's "});
  job.tiling = clipped(stated, problem);

  const std::optional<Axis> preloaded = preloaded_axis(job.schedule.preload);
  if (preloaded && job.tiling.is_k_full(Axis::kM) && job.tiling.is_k_full(Axis::kN) &&
      job.tiling.inputs[*preloaded].slots() == 2)
    job.preload = job.schedule.preload;
  job.inputs = {{layout_of(product.a, product.setup.a, c0_of(spec.a.dtype)),
                 layout_of(product.b, product.setup.b, c0_of(spec.b.dtype))}};
  if (spec.bias) job.bias = layout_of(product.bias, {product.setup.bias.type}, 0);
}

std::int64_t tiles_in(const Product& product, const MatmulJob& job) {
  return ceil_div(product.m, job.tiling.base.m) * ceil_div(product.n, job.tiling.base.n);
}

}  // namespace

Operand operand_of(const wire::Form& form) {
  return {dtype_of(form.type), form.is_nz != 0 ? Format::kNz : Format::kNd, form.is_transposed != 0};
}

MatmulSpec spec_of(const Product& product) {
  const wire::MatmulSetup& setup = product.setup;
  const wire::Tiling& t = setup.tiling;
  const auto buffers = [](wire::Int count) { return if_given(std::min(count, 2)); };
  return {.shape = {product.m, product.n, product.k},
          .a = operand_of(setup.a),
          .b = operand_of(setup.b),
          .c = operand_of(setup.c),
          .bias = product.bias.gm.allocation >= 0 ? std::optional(dtype_of(setup.bias.type)) : std::nullopt,
          .tiling = {1, Mnk{t.block_m, t.block_n, std::max(t.block_k, product.k)}, Mnk{t.base_m, t.base_n, t.base_k},
                     if_given(t.step_m), if_given(t.step_n), if_given(t.step_ka), if_given(t.step_kb),
                     if_given(t.depth_a1), if_given(t.depth_b1), buffers(t.db_l0a), buffers(t.db_l0b),
                     buffers(t.db_l0c), t.order == 2 ? Axis::kN : Axis::kM},
          .schedule = schedule_of(setup)};
}

TilingProblem problem_of(const MatmulSpec& spec, bool has_scales, const Chip& chip) {
  TilingProblem problem = tiling_problem(spec, chip);
  if (has_scales) problem.scales_in_l1[Axis::kN] = kFactorBytes;
  return problem;
}

MatrixLayout layout_of(const wire::Matrix& matrix, const wire::Form& form, std::int64_t strip_width) {
  const DType dtype = dtype_of(form.type);
  return {.id = matrix.gm.allocation,
          .rows = matrix.pitch,
          .cols = matrix.pitch,
          .element = size_of(dtype),
          .strip_width = form.is_nz != 0 ? strip_width : 0,
          .is_packed = is_packed(dtype),
          .start = {matrix.gm.offset}};
}

Products::Products(const Launch& launch, const SourceText& source, const Platform& chip, bool has_ssbuffer,
                   std::vector<Tensor>& tensors) {
  const int lanes = launch.kind == wire::Kind::kMixed ? 2 : 1;
  std::map<decltype(key_of({}, chip)), std::vector<const Call*>> alike;
  for (const Call& call : launch.calls) {
    if (call.product() != nullptr) alike[key_of(*call.product(), chip)].push_back(&call);
  }
  for (const auto& [key, calls] : alike) {
    const Product& first = *calls.front()->product();
    const Location where = source.place_of(calls.front()->line);
    MatmulJob& job = jobs_.emplace_back(job_without_tiling(first, chip, lanes, has_ssbuffer));
    job.rings = static_cast<TensorId>(tensors.size());
    if (job.schedule.mode == Mode::kKfc) kfc_job_ = jobs_.size() - 1;
    Mnk largest;
    for (const Call* call : calls) {
      const Product& product = *call->product();
      if (product.object >= kMostMatmulObjects && job.schedule.mode != Mode::kCubeOnly)
        throw InputError(where, "", "a mixed kernel has flags for only four Matmul objects",
                         "Use one object for several products");
      largest = {std::max<std::int64_t>(largest.m, product.m), std::max<std::int64_t>(largest.n, product.n),
                 std::max<std::int64_t>(largest.k, product.k)};
      job_of_[&product] = jobs_.size() - 1;
    }
    if (first.m == 0) continue;
    add_tiling(job, first, largest, chip, where);
    for (const Call* call : calls) {
      const Product& product = *call->product();
      if (product.c.gm.allocation >= 0 || product.verb == Verb::kIterate) continue;
      const std::int64_t tiles = product.verb == Verb::kStoreTile ? 1 : tiles_in(product, job);
      handover_size_ =
          std::max(handover_size_, size_of(job.problem.c.dtype) * (tiles * job.tiling.base.m * job.tiling.base.n));
    }
  }
  if (!use_kfc()) return;
  tensors.push_back({"kfc_rings", chip.aics, MessageRing::group_bytes(lanes).count, DType::kInt8});
  handover_ = static_cast<TensorId>(tensors.size());
  if (handover_size_ > 0_B) tensors.push_back({"matmul_workspace", chip.aivs, handover_size_.count, DType::kInt8});
}

wire::Matrix Products::handover(const Product& product, int aiv) const {
  if (product.c.gm.allocation >= 0) return product.c;
  return {{(handover_size_ * aiv).count, handover_}, product.setup.c.is_nz != 0 ? product.m : product.n};
}

std::int64_t Products::estimated_instructions(const Product& product) const {
  constexpr double kForEachStep = 14;
  if (product.m == 0 || product.verb == Verb::kIterate || product.verb == Verb::kTakeTile) return 2;
  const MatmulJob& job = job_of(product);
  const auto tiles = static_cast<double>(product.verb == Verb::kStoreTile ? 1 : tiles_in(product, job));
  return static_cast<std::int64_t>(
      std::min(1e11, tiles * kForEachStep * static_cast<double>(1 + ceil_div(product.k, job.tiling.base.k))));
}

}  // namespace cubesim::ascendc
