// What the vendor's compiler knows without an include. It comes before every file.
#pragma once

#include "cubesim/hide_macros.h"
// Until the end of this file.

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <tuple>
#include <type_traits>

#include "cubesim/numbers.h"

// cubesim reads the first four in the preprocessor's output.
#define __global__ __global__
#define __cube__ __cube__
#define __vector__ __vector__
#define __mix__ __mix__
#define __core_ratio__ __mix__
#define __schedmode__(mode)
#define __aicore__
#define __host__
#define __host_aicore__
#define __forceinline__ inline
#define __noinline__
#define __gm__
#define __ubuf__
#define __cbuf__
#define __ca__
#define __cb__
#define __cc__
#define __fbuf__
#define __kfc_workspace__
#define __sync_alias__
#define __sync_noalias__
#define __BLOCK_LOCAL__
#define __inout_pipe__(...)
#define __in_pipe__(...)
#define __out_pipe__(...)
#define GM_ADDR uint8_t*
#ifndef __ARM_FP16_FORMAT_IEEE
#define __fp16 half
#endif
#define ACLRT_LAUNCH_KERNEL(name) aclrtlaunch_##name
#define likely(condition) __builtin_expect(!!(condition), 1)
#define unlikely(condition) __builtin_expect(!!(condition), 0)

enum pipe_t { PIPE_S, PIPE_MTE2, PIPE_MTE1, PIPE_M, PIPE_FIX, PIPE_V, PIPE_MTE3, PIPE_ALL };  // As wire::Pipe.
enum event_t { EVENT_ID0, EVENT_ID1, EVENT_ID2, EVENT_ID3, EVENT_ID4, EVENT_ID5, EVENT_ID6, EVENT_ID7 };
enum QuantMode_t {
  NoQuant,
  F322F16,
  F322BF16,
  DEQF16,
  VDEQF16,
  QF322B8_PRE,
  VQF322B8_PRE,
  REQ8,
  VREQ8,
  REQ4,
  VREQ4,
  DEQS16,
  VDEQS16,
  QF322S4_PRE,
  VQF322S4_PRE,
  QS322BF16_PRE,
  VQS322BF16_PRE,
  QF322F16_PRE,
  VQF322F16_PRE,
  QF322BF16_PRE,
  VQF322BF16_PRE,
  QF322FP8_PRE,
  VQF322FP8_PRE,
  QF322HIF8_PRE,
  VQF322HIF8_PRE,
  QF322F32_PRE,
  VQF322F32_PRE
};

extern int64_t block_idx;
extern int64_t block_num;

namespace cubesim::recorder {

template <typename Value>
Argument argument(const char* name, const Value& value) {
  return {name, &value, sizeof value, std::is_pointer_v<Value>};
}

// A parameter that any function of the user's own, or of the standard library, fits better.
template <typename Number>
struct LastResort {
  template <typename Given, typename = std::enable_if_t<std::is_convertible_v<Given, Number> &&
                                                        (std::is_integral_v<Given> || std::is_enum_v<Given>) ==
                                                            std::is_integral_v<Number>>>
  constexpr LastResort(Given given) : value(given) {}
  Number value;
};

// Of __mix__(aics, aivs).
constexpr wire::Kind mixed(int aics, int aivs) {
  using wire::Kind;
  return aics == 0 ? Kind::kVector : aivs == 0 ? Kind::kCube : aivs == 1 ? Kind::kMixedWithOneAiv : Kind::kMixed;
}

// A kernel's body becomes a call of this. Each core gets its own copy of the arguments.
template <typename Closure, typename... Arguments>
void kernel(const char* name, wire::Kind kind, const Closure& closure, const Arguments&... arguments) {
  if (core.is_running) return Closure(closure)();
  const Argument list[] = {arguments..., {}};
  prepare(name, kind, list, sizeof...(arguments),
          {new Closure(closure), [](const void* body) { Closure (*static_cast<const Closure*>(body))(); },
           [](void* body) { delete static_cast<Closure*>(body); }});
}

// What stood between <<< and >>>.
template <typename... Unused>
void launch(const Site& at, Long blocks, const Unused&... /*memory_and_stream*/) {
  start(at, blocks);
}

// An argument of ACLRT_LAUNCH_KERNEL, which passes a struct by its address. The kernel is in another file.
struct Passed {
  template <typename Given>
  Passed(const Given& given) {
    if constexpr (std::is_convertible_v<Given, const void*>) {
      pointer = const_cast<void*>(static_cast<const void*>(given));
    } else {
      whole = static_cast<Long>(given);
      real = static_cast<double>(given);
    }
  }

  template <typename Wanted>
  [[nodiscard]] Wanted as() const {
    if constexpr (std::is_pointer_v<Wanted>) {
      return static_cast<Wanted>(pointer);
    } else if constexpr (std::is_integral_v<Wanted> || std::is_enum_v<Wanted>) {
      return static_cast<Wanted>(whole);
    } else if constexpr (std::is_convertible_v<double, Wanted>) {
      return real;
    } else {
      return *static_cast<Wanted*>(pointer);
    }
  }

  void* pointer = nullptr;
  Long whole = 0;
  double real = 0;
};

template <typename... Parameters>
void launch_passed(void (*kernel)(Parameters...), const Site& at, Long blocks,
                   std::initializer_list<Passed> arguments) {
  if (arguments.size() != sizeof...(Parameters)) fault(at, "the launch has not as many arguments as the kernel");
  [[maybe_unused]] const Passed* next = arguments.begin();
  std::apply(kernel, std::tuple<Parameters...>{(next++)->as<Parameters>()...});
  start(at, blocks);
}

// The arguments of a kernel that has no main.
struct TensorArgument {
  void* pointer;

  template <typename T>
  operator T*() const {
    return static_cast<T*>(pointer);
  }
};

template <typename T, typename... Values>
TensorArgument tensor_argument(const Site& at, Long count, Values... values) {
  auto* first = static_cast<T*>(allocate_gm(kElementsOf<T>.bytes(count)));
  if (first == nullptr) fault(at, "the tensors do not fit the chip's HBM");
  [[maybe_unused]] T* next = first;
  ((*next++ = static_cast<T>(values)), ...);
  return {first};
}

template <typename Member, typename Number>
constexpr bool holds(Number number) {
  using Plain = std::remove_reference_t<Member>;
  if constexpr (std::is_integral_v<Plain>) return static_cast<Plain>(number) == number;
  return true;
}

template <typename Struct>
struct StructArgument : TensorArgument {
  operator Struct() const { return *static_cast<const Struct*>(pointer); }
};

template <typename Struct>
StructArgument<Struct> struct_argument(void (*fill)(Struct&)) {
  auto* fields = static_cast<Struct*>(allocate_gm(sizeof(Struct)));
  fill(*fields);
  return {{fields}};
}

}  // namespace cubesim::recorder

#define CUBESIM_EXTREME(name, Number, beats)                                                                \
  constexpr Number name(cubesim::recorder::LastResort<Number> a, cubesim::recorder::LastResort<Number> b) { \
    return b.value beats a.value ? b.value : a.value;                                                       \
  }
CUBESIM_EXTREME(min, int64_t, <)
CUBESIM_EXTREME(max, int64_t, >)
CUBESIM_EXTREME(min, float, <)
CUBESIM_EXTREME(max, float, >)
#undef CUBESIM_EXTREME

#include "cubesim/restore_macros.h"
