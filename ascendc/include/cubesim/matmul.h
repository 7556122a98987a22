// The Matmul object. It only records its calls: cubesim runs them with the schedules that scenarios use.
#pragma once

#include "cubesim/matmul_config.h"
#include "cubesim/queues.h"

namespace cubesim::recorder {

// All that does not depend on an object's types.
class MatmulRecorder {
 public:
  void SetOrgShape(int m, int n, int k, CUBESIM_AT) { SetOrgShape(m, n, k, k, 0, at); }
  void SetOrgShape(int m, int n, int ka, int kb, int c_pitch = 0, CUBESIM_AT);
  void SetSingleShape(int m, int n, int k) { SetTail(m, n, k); }
  void SetTail(int m = -1, int n = -1, int k = -1);
  void SetTensorA(const Global& a, bool is_transposed = false);
  void SetTensorB(const Global& b, bool is_transposed = false);
  void SetBias(const Global& bias);
  void DisableBias() { bias_ = {}; }
  void ClearBias() { bias_ = {}; }
  void SetQuantScalar(uint64_t /*factor*/) { scales_ = {}; }
  void SetQuantVector(const Global& factors);
  void SetHF32(bool enables = false, int32_t /*rounding*/ = 0, CUBESIM_AT);
  void SetUserDefInfo(uint64_t /*address*/, CUBESIM_AT) { notify(at); }
  void SetSelfDefineData(uint64_t /*address*/) {}
  void SetSubBlockIdx(uint8_t /*lane*/) {}
  void SetLocalWorkspace(const Local& /*buffer*/) {}
  void SetWorkspace(const Global& workspace) { workspace_ = workspace; }
  void SetWorkspace(const void* workspace, int /*size*/) {
    workspace_.pointer = static_cast<uint8_t*>(const_cast<void*>(workspace));
  }
  void WaitIterateAll(CUBESIM_AT);
  void WaitGetTensorC() {}  // GetTensorC has ordered its copy already.
  void End(CUBESIM_AT);

  void SetTensorA(const Local& /*a*/, bool /*is_transposed*/ = false, CUBESIM_AT) {
    refuse(at, "SetTensorA with a LocalTensor");
  }
  void SetTensorB(const Local& /*b*/, bool /*is_transposed*/ = false, CUBESIM_AT) {
    refuse(at, "SetTensorB with a LocalTensor");
  }
  void SetBias(const Local& /*bias*/, CUBESIM_AT) { refuse(at, "SetBias with a LocalTensor"); }

 protected:
  struct Output {
    const Global* gm = nullptr;
    const Local* ub = nullptr;
    bool is_atomic = false, is_sequential = false;
  };
  enum class Reply : uint8_t { kNone, kLater, kAwaited };

  // `fixed` has what is known at compile time. Returns whether this core only serves the others.
  bool set_up(const Site& at, const wire::MatmulSetup& setup, const MatmulApiStaticTiling& fixed,
              const TCubeTiling* tiling);
  void iterate_all(const Site& at, const Output& output, Reply reply, bool is_fake);
  bool iterate(const Site& at, bool is_sync, bool adds_to_last);
  void take_tile(const Site& at, const Output& output);
  Global tile_in_workspace(const Site& at);

 private:
  [[nodiscard]] bool is_idle() const;
  [[nodiscard]] Long tiles() const;
  [[nodiscard]] bool can_multiply(const Site& at) const;
  wire::Product product(const Site& at, wire::Product::Verb verb, const Output& output);
  void notify(const Site& at);
  void restart();

  wire::MatmulSetup setup_{};
  int object_ = -1;
  Long whole_m_ = 0, whole_n_ = 0, whole_ka_ = 0, whole_kb_ = 0, c_pitch_ = 0;
  Long m_ = 0, n_ = 0, k_ = 0;
  Global a_, b_, bias_, scales_, workspace_;
  Long tiles_begun_ = 0, tiles_taken_ = 0, async_turns_ = 0;
  bool is_async_ = false, owes_end_ = false;
};

template <typename Operand>
wire::Form form_of(const Site& at) {
  const CubeFormat format = Operand::format;
  if (format != CubeFormat::ND && format != CubeFormat::NZ && format != CubeFormat::VECTOR)
    refuse(at, "a CubeFormat other than ND, NZ and VECTOR");
  return {kElementsOf<typename Operand::T>.type, format == CubeFormat::NZ};
}

constexpr MatmulApiStaticTiling static_tiling_of(const MatmulApiStaticTiling& tiling) { return tiling; }
constexpr MatmulApiStaticTiling static_tiling_of(const MatmulConfig& config) {
  MatmulApiStaticTiling unknown;
  unknown.cfg = config;
  return unknown;
}

template <bool kCubeOnly, typename A, typename B, typename C, typename Bias, const auto& kConfig, typename Callbacks>
class MatmulObject : public MatmulRecorder {
 public:
  using AType = A;
  using BType = B;
  using CType = C;
  using BiasType = Bias;

  // Returns whether this core only serves the others.
  bool Init(const TCubeTiling* tiling, AscendC::TPipe* /*pipe*/ = nullptr, CUBESIM_AT) {
    if (!std::is_same_v<Callbacks, AscendC::MatmulCallBackFunc<>>) refuse(at, "MatmulCallBackFunc");
    static constexpr MatmulApiStaticTiling kFixed = static_tiling_of(kConfig);
    wire::MatmulSetup setup{};
    setup.mode = kCubeOnly ? wire::MatmulSetup::Mode::kCubeOnly : wire::MatmulSetup::Mode::kKfc;
    setup.shares_a = A::ibShare;
    setup.shares_b = B::ibShare;
    setup.a = form_of<A>(at);
    setup.b = form_of<B>(at);
    setup.c = form_of<C>(at);
    setup.bias = form_of<Bias>(at);
    return set_up(at, setup, kFixed, tiling);
  }

  template <bool kSync = true>
  void IterateAll(const Global& c, uint8_t atomic = 0, bool is_sequential = false, bool will_wait = false,
                  bool is_fake = false, CUBESIM_AT) {
    iterate_all(at, {&c, nullptr, atomic != 0, is_sequential},
                kSync       ? Reply::kAwaited
                : will_wait ? Reply::kLater
                            : Reply::kNone,
                is_fake);
  }
  template <bool kSync = true>
  void IterateAll(const Local& c, uint8_t /*atomic*/ = 0, CUBESIM_AT) {
    iterate_all(at, {nullptr, &c}, Reply::kAwaited, false);
  }
  template <bool kSync = true>
  bool Iterate(bool adds_to_last = false, CUBESIM_AT) {
    return iterate(at, kSync, adds_to_last);
  }

  template <bool kSync = true>
  void GetTensorC(const Global& c, uint8_t atomic = 0, bool is_sequential = false, CUBESIM_AT) {
    take_tile(at, {&c, nullptr, atomic != 0, is_sequential});
  }
  template <bool kSync = true>
  void GetTensorC(const Local& c, uint8_t /*atomic*/ = 0, bool is_sequential = false, CUBESIM_AT) {
    take_tile(at, {nullptr, &c, false, is_sequential});
  }
  template <bool kSync = true>
  AscendC::GlobalTensor<typename C::T> GetTensorC(uint8_t /*atomic*/ = 0, bool /*is_sequential*/ = false, CUBESIM_AT) {
    return AscendC::GlobalTensor<typename C::T>(tile_in_workspace(at));
  }
};

// REGIST_MATMUL_OBJ takes objects, each of which may be followed by its tiling.
inline bool register_objects(const Site& /*at*/) { return false; }
template <typename Object>
bool register_objects(const Site& at, Object& object) {
  return object.Init(nullptr, nullptr, at);
}
template <typename Object, typename Next, typename... Rest>
bool register_objects(const Site& at, Object& object, Next&& next, Rest&&... rest) {
  if constexpr (std::is_base_of_v<MatmulRecorder, std::decay_t<Next>>) {
    object.Init(nullptr, nullptr, at);
    return register_objects(at, next, rest...);
  } else {
    const bool serves = object.Init(next, nullptr, at);
    return register_objects(at, rest...) || serves;
  }
}

}  // namespace cubesim::recorder

// NOLINTBEGIN(bugprone-macro-parentheses): a name that is declared cannot have them.
#define CUBESIM_MATMUL(Name, kCubeOnly)                                                            \
  template <typename A, typename B, typename C, typename Bias = C, const auto& kConfig = CFG_NORM, \
            typename Callbacks = MatmulCallBackFunc<>>                                             \
  using Name = recorder::MatmulObject<kCubeOnly, A, B, C, Bias, kConfig, Callbacks>
// NOLINTEND(bugprone-macro-parentheses)

namespace AscendC {
CUBESIM_MATMUL(MatmulImpl, true);
inline void clearWorkspace(uint8_t* /*workspace*/) {}  // KFC's start-up has the clearing.
}  // namespace AscendC

namespace matmul = AscendC;
