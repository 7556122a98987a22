// Which core this is, the workspace, the scalar unit's own calls, and printing.
#pragma once

#include <cassert>
#include <cfloat>
#include <climits>
#include <cmath>
#include <cstdio>

#include "cubesim/copies.h"
#include "cubesim/elementwise.h"
#include "cubesim/queues.h"

namespace AscendC {
constexpr int32_t MIX = 0, AIC = 1, AIV = 2;
}  // namespace AscendC

// A program that asks at compile time is compiled once for each kind of core.
#if defined(__DAV_CUBE__)
constexpr int32_t g_coreType = AscendC::AIC;
#else
constexpr int32_t g_coreType = AscendC::AIV;
#endif
#if defined(__DAV_CUBE__) || defined(__DAV_VEC__)
#define ASCEND_IS_AIC constexpr(g_coreType == AscendC::AIC)
#define ASCEND_IS_AIV constexpr(g_coreType == AscendC::AIV)
#else
#define ASCEND_IS_AIC (::cubesim::recorder::core.is_aic)
#define ASCEND_IS_AIV (!::cubesim::recorder::core.is_aic)
#endif
#define ASCEND_IS_NOT_AIC ASCEND_IS_AIV
#define ASCEND_IS_NOT_AIV ASCEND_IS_AIC

enum KernelMetaType : uint8_t {
  KERNEL_TYPE_AIV_ONLY,
  KERNEL_TYPE_AIC_ONLY,
  KERNEL_TYPE_MIX_AIV_1_0,
  KERNEL_TYPE_MIX_AIC_1_0,
  KERNEL_TYPE_MIX_AIC_1_1,
  KERNEL_TYPE_MIX_AIC_1_2
};

namespace cubesim::recorder {
inline void declare_kind(KernelMetaType type, bool is_default) {
  using wire::Kind;
  constexpr Kind kKinds[] = {Kind::kVector,          Kind::kCube, Kind::kVector, Kind::kCube,
                             Kind::kMixedWithOneAiv, Kind::kMixed};
  declare_kind(kKinds[type], is_default);
}

// The text of a variadic call, which can have no last parameter.
struct Format {
  Format(const char* /*text*/, CUBESIM_AT) : site(at) {}
  Site site;
};
inline void skip_debugging(const Site& at) {
  static bool has_warned = false;
  if (!has_warned) warn(at, "printing and dumping take no time here, though they do on the chip");
  has_warned = true;
}
}  // namespace cubesim::recorder

// For a custom operator's kernel. cubesim puts the type of the struct among its arguments for CubesimTilingData.
#ifndef TILING_KEY_VAR
#define TILING_KEY_VAR 0
#endif
#define TILING_KEY_IS(key) (TILING_KEY_VAR == (key))
#define KERNEL_TASK_TYPE_DEFAULT(type) ::cubesim::recorder::declare_kind(type, true)
#define KERNEL_TASK_TYPE(key, type) (TILING_KEY_IS(key) ? ::cubesim::recorder::declare_kind(type, false) : void())
#define REGISTER_TILING_DEFAULT(Struct) static_assert(sizeof(Struct) > 0)
#define REGISTER_TILING_FOR_TILINGKEY(condition, Struct) static_assert(sizeof(Struct) > 0)
#define GET_TILING_DATA_WITH_STRUCT(Struct, name, gm) auto name = *reinterpret_cast<const Struct*>(gm)
#define GET_TILING_DATA_MEMBER(Struct, member, name, gm) auto name = reinterpret_cast<const Struct*>(gm)->member
#define GET_TILING_DATA(name, gm) GET_TILING_DATA_WITH_STRUCT(CubesimTilingData, name, gm)

#define ascendc_assert assert
#define ASSERT(...) ((void)0)  // The vendor checks these two only on the CPU.
#define ASCENDC_ASSERT(...) ((void)0)
#define KERNEL_LOG(...) ((void)0)

inline int64_t get_block_idx() { return cubesim::recorder::core.block; }
inline int64_t get_block_num() { return cubesim::recorder::core.blocks; }
inline int64_t get_subblockid() { return cubesim::recorder::core.lane; }
inline int64_t get_subblockdim() { return cubesim::recorder::core.is_aic ? 1 : cubesim::recorder::core.lanes; }
inline uint8_t* GetSysWorkSpacePtr() { return cubesim::recorder::system_workspace(); }

template <typename T>
void asc_dump(const T* /*data*/, uint32_t /*label*/, uint32_t /*count*/, CUBESIM_AT) {
  cubesim::recorder::skip_debugging(at);
}
#define asc_dump_gm asc_dump
#define asc_dump_ubuf asc_dump
#define asc_dump_cbuf asc_dump
#define asc_dump_l1buf asc_dump

namespace AscendC {

enum class CacheLine : uint8_t { SINGLE_CACHE_LINE, ENTIRE_DATA_CACHE };
enum class DcciDst : uint8_t { CACHELINE_ALL, CACHELINE_UB, CACHELINE_OUT, CACHELINE_ATOMIC };

inline int64_t GetBlockIdx() { return recorder::core.index(); }
inline int64_t GetBlockNum() { return get_block_num(); }
inline int64_t GetSubBlockIdx() { return get_subblockid(); }
inline int64_t GetSubBlockNum() { return get_subblockdim(); }
inline int64_t GetTaskRatio() { return get_subblockdim(); }
inline int64_t GetTaskRation() { return get_subblockdim(); }
inline int64_t GetSystemCycle(CUBESIM_AT) {
  recorder::warn(at, "the program runs before it is timed, so GetSystemCycle gives 0");
  return 0;
}

// KFC's rings have a tensor of their own, so a user's workspace needs no offset.
using ::GetSysWorkSpacePtr;
inline uint8_t* GetUserWorkspace(uint8_t* workspace) { return workspace; }
inline void SetSysWorkspace(uint8_t* /*workspace*/) {}
inline void SetSysWorkspaceForce(uint8_t* /*workspace*/) {}
inline void SetSyncBaseAddr(uint64_t /*address*/, CUBESIM_AT) { recorder::control(at); }
inline void ICachePreLoad(int64_t /*length*/, CUBESIM_AT) { recorder::control(at); }

inline void InitSocState(CUBESIM_AT) {
  recorder::core.is_atomic = recorder::core.mask_counts = false;
  ResetMask(at);
}
inline void Trap(CUBESIM_AT) { recorder::fault(at, "the kernel calls Trap"); }

inline void printf(recorder::Format format, ...) { recorder::skip_debugging(format.site); }
inline void PRINTF(recorder::Format format, ...) { recorder::skip_debugging(format.site); }
template <typename Tensor>
void DumpTensor(const Tensor& /*tensor*/, uint32_t /*label*/, uint32_t /*count*/, const ShapeInfo& /*shape*/ = {},
                CUBESIM_AT) {
  recorder::skip_debugging(at);
}

template <typename T, CacheLine kLines, DcciDst kTarget = DcciDst::CACHELINE_OUT>
void DataCacheCleanAndInvalid(const GlobalTensor<T>& tensor, CUBESIM_AT) {
  recorder::forget_cached(at, kLines == CacheLine::SINGLE_CACHE_LINE ? tensor.pointer : nullptr);
  recorder::control(at);
}
template <typename T>
void DataCachePreload(const GlobalTensor<uint64_t>& /*tensor*/, T /*offset*/, CUBESIM_AT) {
  recorder::control(at);
}

// The value at an address in GM, after a trip to L2.
template <typename T>
T& uncached_value(const recorder::Site& at, T* address, recorder::Use use) {
  GlobalTensor<T> tensor;
  tensor.SetGlobalBuffer(address);
  recorder::forget_cached(at, tensor.pointer);
  return *static_cast<T*>(recorder::touch(at, tensor, 0, use));
}
template <typename T>
T ReadGmByPassDCache(T* address, CUBESIM_AT) {
  return uncached_value(at, address, recorder::Use::kRead);
}
template <typename T>
void WriteGmByPassDCache(T* address, T value, CUBESIM_AT) {
  uncached_value(at, address, recorder::Use::kWrite) = value;
}

#define CUBESIM_ATOMIC(Name, result, ...)                              \
  template <typename T>                                                \
  T Name(T* address, ##__VA_ARGS__, T value, CUBESIM_AT) {             \
    const T old = uncached_value(at, address, recorder::Use::kUpdate); \
    *address = result;                                                 \
    return old;                                                        \
  }
CUBESIM_ATOMIC(AtomicAdd, old + value)
CUBESIM_ATOMIC(AtomicMax, old < value ? value : old)
CUBESIM_ATOMIC(AtomicMin, value < old ? value : old)
CUBESIM_ATOMIC(AtomicExch, value)
CUBESIM_ATOMIC(AtomicCas, old == expected ? value : old, T expected)
#undef CUBESIM_ATOMIC

// Fills GM from the part of UB that the TPipe has not handed out.
template <typename T>
void InitOutput(const GlobalTensor<T>& output, uint32_t count, T value = 0, CUBESIM_AT) {
  LocalTensor<T> rest;
  if (recorder::core.is_aic || count == 0 || !PopStackBuffer<T, TPosition::VECCALC>(rest)) return;
  const uint32_t piece = count < rest.GetSize() ? count : rest.GetSize();
  Duplicate(rest, value, piece, at);
  recorder::sync(at.implicit(), wire::Pipe::kVector, wire::Pipe::kMte3);
  for (uint64_t done = 0; done < count; done += piece)
    recorder::copy_out(at, output[done], rest, {1, rest.bytes(count - done < piece ? count - done : piece)});
  recorder::barrier(at.implicit(), wire::Pipe::kAll);
}
template <typename T>
void InitGlobalMemory(const GlobalTensor<T>& output, uint64_t count, T value, CUBESIM_AT) {
  InitOutput(output, count, value, at);
}
template <typename T>
void Fill(const GlobalTensor<T>& output, uint64_t count, T value, CUBESIM_AT) {
  InitOutput(output, count, value, at);
}

}  // namespace AscendC

// The compiler's own intrinsics that kernels mix with the API.
enum cache_line_t { SINGLE_CACHE_LINE, ENTIRE_DATA_CACHE };
enum dcci_dst_t { CACHELINE_ALL, CACHELINE_UB, CACHELINE_OUT, CACHELINE_ATOMIC };
inline void dcci(const void* address, int lines, int /*target*/ = CACHELINE_OUT, CUBESIM_AT) {
  cubesim::recorder::forget_cached(at, lines == SINGLE_CACHE_LINE ? address : nullptr);
  cubesim::recorder::control(at);
}
inline void set_vector_mask(uint64_t high, uint64_t low, CUBESIM_AT) { AscendC::SetVectorMask<half>(high, low, at); }
inline void set_mask_norm(CUBESIM_AT) { AscendC::SetMaskNorm(at); }
inline void set_mask_count(CUBESIM_AT) { AscendC::SetMaskCount(at); }
inline void set_atomic_none(CUBESIM_AT) { AscendC::SetAtomicNone(at); }
inline void set_ffts_base_addr(uint64_t address, CUBESIM_AT) { AscendC::SetSyncBaseAddr(address, at); }
inline int64_t clz(uint64_t bits) { return bits == 0 ? 64 : __builtin_clzll(bits); }
