// A Matmul object's state between its calls, and the host tiler's question.
#include "cubesim/matmul.h"

#include <utility>

#include "cubesim/host_tiler.h"
#include "runtime.h"

namespace cubesim::recorder {
namespace {

using Mode = wire::MatmulSetup::Mode;
using Verb = wire::Product::Verb;

void refuse_what_is_not_modelled(const Site& at, const MatmulConfig& config) {
  for (const auto& [is_on, name] : {std::pair{config.doSpecialMDL, "the SpecialMDL template"},
                                    {config.doBasicBlock || config.doSpecialBasicBlock, "the BasicBlock template"},
                                    {config.scheduleType != ScheduleType::INNER_PRODUCT, "ScheduleType::OUTER_PRODUCT"},
                                    {config.isPartialOutput, "isPartialOutput"},
                                    {config.isA2B2Shared, "isA2B2Shared"},
                                    {config.isCO1Shared, "isCO1Shared"},
                                    {config.isEnableChannelSplit, "isEnableChannelSplit"},
                                    {config.intraBlockPartSum, "intraBlockPartSum"}}) {
    if (is_on) refuse(at, name);
  }
}

// What is fixed at compile time comes first.
TCubeTiling merged(const MatmulApiStaticTiling& fixed, const TCubeTiling* given) {
  TCubeTiling tiling = given != nullptr ? *given : TCubeTiling{};
#define CUBESIM_FIELD(name) tiling.name = fixed.name != -1 ? fixed.name : tiling.name;
  CUBESIM_CUBE_TILING_FIELDS(CUBESIM_FIELD)
#undef CUBESIM_FIELD
  return tiling;
}

wire::Matrix matrix_of(const Site& at, const Global& global, Long pitch) {
  return global.pointer != nullptr ? wire::Matrix{address_of(at, global), pitch} : wire::Matrix{};
}

// NZ has its strips along the stored columns.
Long pitch_of(const wire::Form& form, Long rows, Long columns) {
  return (form.is_nz != 0) == (form.is_transposed != 0) ? columns : rows;
}

}  // namespace

bool MatmulRecorder::set_up(const Site& at, const wire::MatmulSetup& setup, const MatmulApiStaticTiling& fixed,
                            const TCubeTiling* tiling) {
  const MatmulConfig& config = fixed.cfg;
  refuse_what_is_not_modelled(at, config);
  const TCubeTiling t = merged(fixed, tiling);
  setup_ = setup;
  if (config.enableMixDualMaster && setup.mode == Mode::kCubeOnly)
    warn(at, "enableMixDualMaster has no effect in cube-only mode");
  if (config.enableMixDualMaster && setup.mode == Mode::kKfc) setup_.mode = Mode::kDualMaster;
  setup_.is_mdl = config.doMultiDataLoad;
  setup_.keeps_shared = config.doIBShareNorm;
  setup_.uses_unit_flag = config.enUnitFlag;
  setup_.preload = static_cast<wire::Int>(config.doMTE2Preload);
  setup_.staggers_k = config.enableKdimReorderLoad;
  setup_.is_constant = fixed.singleCoreK != -1;
  setup_.tiling = {0,
                   t.singleCoreM,
                   t.singleCoreN,
                   t.singleCoreK,
                   t.baseM,
                   t.baseN,
                   t.baseK,
                   t.stepM,
                   t.stepN,
                   t.stepKa,
                   t.stepKb,
                   t.depthA1,
                   t.depthB1,
                   t.dbL0A,
                   t.dbL0B,
                   t.dbL0C,
                   t.iterateOrder == 1 ? 2 : 1};
  whole_m_ = t.M, whole_n_ = t.N, whole_ka_ = t.Ka, whole_kb_ = t.Kb, c_pitch_ = 0;
  m_ = t.singleCoreM, n_ = t.singleCoreN, k_ = t.singleCoreK;
  if (object_ >= 0) {
    notify(at);
    return false;
  }
  object_ = core.matmul_objects++;
  if (setup_.mode != Mode::kCubeOnly) {
    if (core.kind == wire::Kind::kCube || core.kind == wire::Kind::kVector)
      fault(
          at,
          "deadlock: this Matmul needs both kinds of core. Make the kernel __mix__(1, 2), or define ASCENDC_CUBE_ONLY");
    declare_kind(wire::Kind::kMixed, true);
  }
  if (is_idle() && setup_.mode == Mode::kCubeOnly) return false;
  note_work(core.is_aic);
  send(at.implicit(), wire::Product{.setup = setup_, .verb = Verb::kRegister, .object = object_});
  return is_idle();
}

bool MatmulRecorder::is_idle() const {
  return core.is_aic ? setup_.mode == Mode::kKfc : setup_.mode == Mode::kCubeOnly;
}

Long MatmulRecorder::tiles() const { return ceil_div(m_, setup_.tiling.base_m) * ceil_div(n_, setup_.tiling.base_n); }

void MatmulRecorder::notify(const Site& at) {
  if (setup_.mode == Mode::kKfc && !is_idle())
    send(at.implicit(), wire::Product{.setup = setup_, .verb = Verb::kNotice, .object = object_});
}

void MatmulRecorder::restart() { tiles_begun_ = tiles_taken_ = async_turns_ = 0; }

void MatmulRecorder::SetOrgShape(int m, int n, int ka, int kb, int c_pitch, Site at) {
  whole_m_ = m, whole_n_ = n, whole_ka_ = ka, whole_kb_ = kb, c_pitch_ = c_pitch;
  notify(at);
}

void MatmulRecorder::SetTail(int m, int n, int k) {
  m_ = m != -1 ? m : m_, n_ = n != -1 ? n : n_, k_ = k != -1 ? k : k_;
  restart();
}

void MatmulRecorder::SetTensorA(const Global& a, bool is_transposed) {
  a_ = a;
  setup_.a.is_transposed = is_transposed;
  restart();
}

void MatmulRecorder::SetTensorB(const Global& b, bool is_transposed) {
  b_ = b;
  setup_.b.is_transposed = is_transposed;
  restart();
}

void MatmulRecorder::SetBias(const Global& bias) { bias_ = bias; }
void MatmulRecorder::SetQuantVector(const Global& factors) { scales_ = factors; }

void MatmulRecorder::SetHF32(bool enables, int32_t /*rounding*/, Site at) {
  if (setup_.a.type == Type::kFp32 || setup_.a.type == Type::kHf32)
    setup_.a.type = setup_.b.type = enables ? Type::kHf32 : Type::kFp32;
  notify(at);
}

wire::Product MatmulRecorder::product(const Site& at, Verb verb, const Output& output) {
  if (a_.pointer == nullptr || b_.pointer == nullptr)
    fault(at, "the Matmul has no operands: call SetTensorA and SetTensorB first");
  if (whole_m_ < 0 || whole_n_ <= 0 || whole_ka_ <= 0 || whole_kb_ <= 0)
    fault(at, "the Matmul's tiling has no N, Ka or Kb, and SetOrgShape was not called");
  if (output.ub != nullptr && (setup_.mode != Mode::kKfc || output.ub->memory() != Memory::kUb))
    refuse(at, "a Matmul's result in a LocalTensor, other than in UB under KFC");
  if (output.gm != nullptr) {
    address_of(at, *output.gm);
    mark_computed(*output.gm, output.gm->bytes(m_ * whole_n_));
  }
  const wire::Span local = output.ub != nullptr ? output.ub->span(output.ub->length) : wire::Span{};
  forget_values(local);
  const Long c_pitch = c_pitch_ > 0 ? c_pitch_ : pitch_of(setup_.c, whole_m_, whole_n_);
  return {matrix_of(at, a_, pitch_of(setup_.a, whole_m_, whole_ka_)),
          matrix_of(at, b_, pitch_of(setup_.b, whole_kb_, whole_n_)),
          matrix_of(at, output.gm != nullptr ? *output.gm : Global{}, c_pitch),
          matrix_of(at, bias_, 0),
          matrix_of(at, scales_, 0),
          setup_,
          verb,
          object_,
          static_cast<wire::Int>(m_),
          static_cast<wire::Int>(n_),
          static_cast<wire::Int>(k_),
          static_cast<wire::Int>(tiles_taken_),
          output.is_atomic || (core.is_aic && core.is_atomic),
          output.is_sequential,
          1,
          1,
          local};
}

// False for a call that this core skips.
bool MatmulRecorder::can_multiply(const Site& at) const {
  if (object_ < 0 && core.is_aic) fault(at, "the Matmul object has no tiling: call REGIST_MATMUL_OBJ or Init first");
  if (is_idle()) return false;
  if (setup_.tiling.base_m <= 0 || setup_.tiling.base_n <= 0 || setup_.tiling.base_k <= 0)
    fault(at,
          "the Matmul's tiling has no baseM, baseN or baseK. If the program reads it from a file, name the folder in "
          "source.inputs");
  if (m_ <= 0 || n_ <= 0 || k_ <= 0) warn(at, "this Matmul has an empty block");
  return m_ > 0 && n_ > 0 && k_ > 0;
}

void MatmulRecorder::iterate_all(const Site& at, const Output& output, Reply reply, bool is_fake) {
  if (is_fake ? is_idle() : !can_multiply(at)) return;
  wire::Product call = is_fake ? wire::Product{.setup = setup_, .verb = Verb::kIterateAll, .object = object_}
                               : product(at, Verb::kIterateAll, output);
  call.signals = reply != Reply::kNone;
  call.waits = owes_end_ = reply == Reply::kAwaited;
  send(at.implicit(), call);
}

void MatmulRecorder::WaitIterateAll(Site at) {
  if (setup_.mode != Mode::kCubeOnly && !core.is_aic)
    send(at.implicit(), wire::Product{.setup = setup_, .verb = Verb::kAwait, .object = object_});
}

bool MatmulRecorder::iterate(const Site& at, bool is_sync, bool adds_to_last) {
  if (adds_to_last) refuse(at, "Iterate with enPartialSum");
  if (setup_.mode == Mode::kDualMaster) fault(at, "dual-master takes results only by IterateAll");
  if (!can_multiply(at)) return false;
  if (tiles_begun_ == tiles()) return is_async_ && ++async_turns_ < tiles();  // Only the first call posts.
  if (tiles_taken_ < tiles_begun_) refuse(at, "Iterate without GetTensorC for the tile before");
  is_async_ = !is_sync && setup_.mode == Mode::kKfc;
  owes_end_ = !is_async_;
  tiles_begun_ = is_async_ ? tiles() : tiles_begun_ + 1;
  const bool has_workspace = is_async_ && workspace_.pointer != nullptr;
  send(at.implicit(),
       product(at, is_async_ ? Verb::kIterateAsync : Verb::kIterate, {has_workspace ? &workspace_ : nullptr}));
  return true;
}

void MatmulRecorder::take_tile(const Site& at, const Output& output) {
  if (!can_multiply(at)) return;
  if (tiles_taken_ == tiles_begun_) fault(at, "deadlock: GetTensorC has no tile to take. Call Iterate first");
  if (is_async_ && output.gm != nullptr) refuse(at, "GetTensorC into GM after an asynchronous Iterate");
  const bool has_workspace = is_async_ && workspace_.pointer != nullptr;
  send(at.implicit(), product(at, is_async_ ? Verb::kTakeTile : Verb::kStoreTile,
                              has_workspace ? Output{&workspace_, output.ub} : output));
  ++tiles_taken_;
}

Global MatmulRecorder::tile_in_workspace(const Site& at) {
  const Long tile = tiles_taken_;
  take_tile(at, {});
  return workspace_.moved(workspace_.bytes(tile * setup_.tiling.base_m * setup_.tiling.base_n));
}

void MatmulRecorder::End(Site at) {
  if (std::exchange(owes_end_, false)) notify(at);
  restart();
}

}  // namespace cubesim::recorder

namespace matmul_tiling {

cubesim::wire::Form MatmulApiTiling::form_of(CubeFormat format, DataType type, bool is_transposed) {
  using cubesim::wire::Type;
  Type ours = Type::kFp32;
  for (const auto& [theirs, same] : {std::pair{DataType::DT_FLOAT16, Type::kFp16},
                                     {DataType::DT_INT8, Type::kInt8},
                                     {DataType::DT_UINT8, Type::kInt8},
                                     {DataType::DT_INT32, Type::kInt32},
                                     {DataType::DT_BF16, Type::kBf16},
                                     {DataType::DT_BFLOAT16, Type::kBf16},
                                     {DataType::DT_INT4, Type::kInt4},
                                     {DataType::DT_HIFLOAT8, Type::kHif8},
                                     {DataType::DT_FLOAT8_E4M3FN, Type::kFp8},
                                     {DataType::DT_FLOAT8_E5M2, Type::kFp8}}) {
    if (type == theirs) ours = same;
  }
  return {ours, format == CubeFormat::NZ, is_transposed};
}

int64_t MatmulApiTiling::GetTiling(TCubeTiling& tiling, cubesim::recorder::Site at) {
  namespace wire = cubesim::wire;
  TCubeTiling& t = tiling_;
  if (asked_.m <= 0) SetShape(t.M, t.N, t.Ka);
  if (t.M <= 0) SetOrgShape(asked_.m, asked_.n, asked_.k);
  const auto whole_ub =
      static_cast<int32_t>(cubesim::recorder::chip().memory_size[static_cast<int>(wire::Memory::kUb)]);
  asked_.ub_size_for_c = !c_is_in_ub_ ? 0 : ub_size_ > 0 ? ub_size_ : whole_ub;
  cubesim::recorder::send(at, asked_);
  wire::Tiling chosen{};
  cubesim::recorder::receive(&chosen, sizeof chosen);
  if (chosen.cores == 0) return -1;
  t.usedCoreNum = chosen.cores;
  t.singleCoreM = chosen.block_m, t.singleCoreN = chosen.block_n, t.singleCoreK = chosen.block_k;
  t.baseM = chosen.base_m, t.baseN = chosen.base_n, t.baseK = chosen.base_k;
  t.stepM = chosen.step_m, t.stepN = chosen.step_n, t.stepKa = chosen.step_ka, t.stepKb = chosen.step_kb;
  t.depthA1 = chosen.depth_a1, t.depthB1 = chosen.depth_b1;
  t.dbL0A = chosen.db_l0a, t.dbL0B = chosen.db_l0b, t.dbL0C = chosen.db_l0c;
  t.iterateOrder = chosen.order - 1;
  t.isBias = asked_.has_bias;
  t.batchM = t.batchN = t.singleBatchM = t.singleBatchN = 1;
  tiling = t;
  return 0;
}

}  // namespace matmul_tiling
