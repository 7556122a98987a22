// The host's runtime. Memory is real, and everything else just succeeds.
#pragma once

#include <cstdlib>

#include "cubesim/prelude.h"

using aclError = int;
using aclFloat16 = uint16_t;
using aclrtStream = void*;
using aclrtContext = void*;
using aclrtEvent = void*;
using aclmdlRI = void*;

constexpr aclError ACL_SUCCESS = 0, ACL_ERROR_NONE = 0, ACL_ERROR_INVALID_PARAM = 100000, ACL_ERROR_BAD_ALLOC = 200000;
constexpr aclError ACL_ERROR_FAILURE = 500000;
constexpr uint32_t ACL_EVENT_SYNC = 1, ACL_EVENT_TIME_LINE = 8;

enum aclrtMemMallocPolicy { ACL_MEM_MALLOC_HUGE_FIRST, ACL_MEM_MALLOC_HUGE_ONLY, ACL_MEM_MALLOC_NORMAL_ONLY };
enum aclrtMemcpyKind {
  ACL_MEMCPY_HOST_TO_HOST,
  ACL_MEMCPY_HOST_TO_DEVICE,
  ACL_MEMCPY_DEVICE_TO_HOST,
  ACL_MEMCPY_DEVICE_TO_DEVICE,
  ACL_MEMCPY_DEFAULT
};
enum aclmdlRICaptureMode {
  ACL_MODEL_RI_CAPTURE_MODE_GLOBAL,
  ACL_MODEL_RI_CAPTURE_MODE_THREAD_LOCAL,
  ACL_MODEL_RI_CAPTURE_MODE_RELAXED
};
enum aclrtLastErrLevel { ACL_RT_THREAD_LEVEL };
enum aclrtRunMode { ACL_DEVICE, ACL_HOST };
enum aclrtDevAttr {
  ACL_DEV_ATTR_AICORE_CORE_NUM = 101,
  ACL_DEV_ATTR_CUBE_CORE_NUM,
  ACL_DEV_ATTR_VECTOR_CORE_NUM = 201
};
enum aclDataType {
  ACL_DT_UNDEFINED = -1,
  ACL_FLOAT,
  ACL_FLOAT16,
  ACL_INT8,
  ACL_INT32,
  ACL_UINT8,
  ACL_INT16 = 6,
  ACL_UINT16,
  ACL_UINT32,
  ACL_INT64,
  ACL_UINT64,
  ACL_DOUBLE,
  ACL_BOOL,
  ACL_BF16 = 27
};

namespace cubesim::recorder {
template <typename Result, typename Value>
aclError answer(Result* result, Value value) {
  if (result == nullptr) return ACL_ERROR_INVALID_PARAM;
  *result = value;
  return ACL_SUCCESS;
}
inline aclError allocated(void** result, void* memory) {
  return memory == nullptr ? ACL_ERROR_BAD_ALLOC : answer(result, memory);
}
}  // namespace cubesim::recorder

inline aclError aclrtMalloc(void** memory, size_t size, aclrtMemMallocPolicy /*policy*/) {
  return cubesim::recorder::allocated(memory, cubesim::recorder::allocate_gm(size));
}
inline aclError aclrtMallocAlign32(void** memory, size_t size, aclrtMemMallocPolicy policy) {
  return aclrtMalloc(memory, size, policy);
}
inline aclError aclrtMallocHost(void** memory, size_t size) {
  return cubesim::recorder::allocated(memory, cubesim::recorder::allocate_host(size));
}
inline aclError aclrtFree(void* memory) {
  cubesim::recorder::free_memory(memory);
  return ACL_SUCCESS;
}
inline aclError aclrtFreeHost(void* memory) { return aclrtFree(memory); }

inline aclError aclrtMemcpy(void* target, size_t room, const void* source, size_t size, aclrtMemcpyKind kind) {
  if (size > room || target == nullptr || source == nullptr) return ACL_ERROR_INVALID_PARAM;
  if (kind == ACL_MEMCPY_DEVICE_TO_HOST) cubesim::recorder::note_read_back();
  cubesim::recorder::copy_bytes(target, source, size);
  return ACL_SUCCESS;
}
inline aclError aclrtMemcpyAsync(void* target, size_t room, const void* source, size_t size, aclrtMemcpyKind kind,
                                 aclrtStream /*stream*/) {
  return aclrtMemcpy(target, room, source, size, kind);
}
inline aclError aclrtMemset(void* target, size_t room, int32_t value, size_t size) {
  if (size > room || target == nullptr) return ACL_ERROR_INVALID_PARAM;
  cubesim::recorder::set_bytes(target, value, size);
  return ACL_SUCCESS;
}
inline aclError aclrtMemsetAsync(void* target, size_t room, int32_t value, size_t size, aclrtStream /*stream*/) {
  return aclrtMemset(target, room, value, size);
}

// A handle only has to differ from null.
inline aclError aclrtCreateStream(aclrtStream* stream) { return cubesim::recorder::answer(stream, stream); }
inline aclError aclrtCreateContext(aclrtContext* context, int32_t /*device*/) { return aclrtCreateStream(context); }
inline aclError aclrtGetCurrentContext(aclrtContext* context) { return aclrtCreateStream(context); }
inline aclError aclrtCreateEvent(aclrtEvent* event) { return aclrtCreateStream(event); }
inline aclError aclrtCreateEventWithFlag(aclrtEvent* event, uint32_t /*flag*/) { return aclrtCreateStream(event); }
inline aclError aclrtCreateEventExWithFlag(aclrtEvent* event, uint32_t /*flag*/) { return aclrtCreateStream(event); }
inline aclError aclrtGetDevice(int32_t* device) { return cubesim::recorder::answer(device, 0); }
inline aclError aclrtGetDeviceCount(uint32_t* count) { return cubesim::recorder::answer(count, 1); }
inline aclError aclrtGetRunMode(aclrtRunMode* mode) { return cubesim::recorder::answer(mode, ACL_HOST); }
inline aclError aclrtEventElapsedTime(float* milliseconds, aclrtEvent /*start*/, aclrtEvent /*end*/) {
  return cubesim::recorder::answer(milliseconds, 1);
}
inline aclError aclrtGetDeviceInfo(uint32_t /*device*/, aclrtDevAttr attribute, int64_t* value) {
  const cubesim::wire::ChipFacts& chip = cubesim::recorder::chip();
  return cubesim::recorder::answer(value, attribute == ACL_DEV_ATTR_VECTOR_CORE_NUM ? chip.aivs : chip.aics);
}
inline const char* aclrtGetSocName() { return __NPU_ARCH__ == 2201 ? "Ascend910B" : "Ascend950"; }
inline const char* aclGetRecentErrMsg() { return ""; }

inline float aclFloat16ToFloat(aclFloat16 bits) {
  half value;
  __builtin_memcpy(static_cast<void*>(&value), &bits, sizeof bits);
  return value;
}
inline aclFloat16 aclFloatToFloat16(float number) {
  const half value = number;
  aclFloat16 bits = 0;
  __builtin_memcpy(&bits, &value, sizeof bits);
  return bits;
}

#define CUBESIM_SUCCEEDS(name)                 \
  template <typename... Arguments>             \
  aclError name(const Arguments&... /*all*/) { \
    return ACL_SUCCESS;                        \
  }
CUBESIM_SUCCEEDS(aclInit)
CUBESIM_SUCCEEDS(aclFinalize)
CUBESIM_SUCCEEDS(aclrtSetDevice)
CUBESIM_SUCCEEDS(aclrtResetDevice)
CUBESIM_SUCCEEDS(aclrtResetDeviceForce)
CUBESIM_SUCCEEDS(aclrtSetCurrentContext)
CUBESIM_SUCCEEDS(aclrtDestroyContext)
CUBESIM_SUCCEEDS(aclrtDestroyStream)
CUBESIM_SUCCEEDS(aclrtDestroyEvent)
CUBESIM_SUCCEEDS(aclrtRecordEvent)
CUBESIM_SUCCEEDS(aclrtResetEvent)
CUBESIM_SUCCEEDS(aclrtStreamWaitEvent)
CUBESIM_SUCCEEDS(aclrtSynchronizeEvent)
CUBESIM_SUCCEEDS(aclrtSynchronizeStream)
CUBESIM_SUCCEEDS(aclrtSynchronizeStreamWithTimeout)
CUBESIM_SUCCEEDS(aclrtSynchronizeDevice)
CUBESIM_SUCCEEDS(aclrtGetLastError)
CUBESIM_SUCCEEDS(aclrtPeekAtLastError)
CUBESIM_SUCCEEDS(aclmdlRICaptureBegin)
CUBESIM_SUCCEEDS(aclmdlRICaptureEnd)
CUBESIM_SUCCEEDS(aclmdlRIExecuteAsync)
CUBESIM_SUCCEEDS(aclmdlRIDebugJsonPrint)
CUBESIM_SUCCEEDS(aclmdlRIDestroy)
CUBESIM_SUCCEEDS(aclrtGetHardwareSyncAddr)
CUBESIM_SUCCEEDS(rtGetC2cCtrlAddr)
using rtError_t = int;
constexpr rtError_t RT_ERROR_NONE = 0;
#undef CUBESIM_SUCCEEDS

namespace op {
using fp16_t = half;
using bfloat16 = bfloat16_t;
}  // namespace op
