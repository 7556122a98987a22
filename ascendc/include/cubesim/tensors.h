// Tensors in GM and in a core's own memories.
#pragma once

#include "cubesim/prelude.h"

// The last parameter of every call.
#define CUBESIM_AT ::cubesim::recorder::Site at = ::cubesim::recorder::Site()

namespace AscendC {

using QuePosition = TPosition;
using TTagType = int32_t;
enum class Hardware : uint8_t { GM, UB, L1, L0A, L0B, L0C, BIAS, FIXBUF, MAX };
enum class CacheMode : uint8_t { CACHE_MODE_DISABLE, CACHE_MODE_NORMAL, CACHE_MODE_LAST, CACHE_MODE_PERSISTENT };
enum class CacheRwMode : uint8_t { READ = 1, WRITE, RW };
enum class DataFormat : uint8_t { ND, NZ, NCHW, NC1HWC0, NHWC };

constexpr int32_t K_MAX_DIM = 8;

// Only the high-level API reads a tensor's shape.
struct ShapeInfo {
  ShapeInfo() = default;
  ShapeInfo(uint8_t dimensions, const uint32_t* sizes, DataFormat format = DataFormat::ND)
      : ShapeInfo(dimensions, sizes, dimensions, sizes, format) {}
  ShapeInfo(uint8_t dimensions, const uint32_t* sizes, uint8_t first_dimensions, const uint32_t* first_sizes,
            DataFormat format)
      : shapeDim(dimensions), originalShapeDim(first_dimensions), dataFormat(format) {
    for (int axis = 0; axis < shapeDim && axis < K_MAX_DIM; ++axis) shape[axis] = sizes[axis];
    for (int axis = 0; axis < originalShapeDim && axis < K_MAX_DIM; ++axis) originalShape[axis] = first_sizes[axis];
  }

  uint8_t shapeDim = 0, originalShapeDim = 0;
  uint32_t shape[K_MAX_DIM] = {}, originalShape[K_MAX_DIM] = {};
  DataFormat dataFormat = DataFormat::ND;
};

template <typename T>
using PrimT = T;

struct TBuffAddr {
  uint32_t dataLen = 0;
  uint32_t bufferAddr = 0;
  uint8_t* bufferHandle = nullptr;
  uint8_t logicPos = 0;
};

// The right side of `dst = a + b`. An operator can have no last parameter, so its line comes with this conversion.
struct RightOperand {
  RightOperand(const recorder::Local& right, CUBESIM_AT) : local(right), site(at) {}
  recorder::Local local;
  recorder::Site site;
};
struct TensorExpression {
  const char* function;
  recorder::Local left;
  RightOperand right;

  void store_in(const recorder::Local& target) const;
};

template <typename T>
class LocalTensor : public recorder::Local {
 public:
  using PrimType = T;

  LocalTensor() : Local{recorder::kElementsOf<T>} {}
  LocalTensor(TPosition where, uint32_t start, uint32_t count)
      : Local{recorder::kElementsOf<T>, where, start, recorder::kElementsOf<T>.bytes(count)} {}
  explicit LocalTensor(const Local& other) : Local(other) { static_cast<Elements&>(*this) = recorder::kElementsOf<T>; }
  explicit LocalTensor(const TBuffAddr& start) : LocalTensor() { SetAddr(start); }

  LocalTensor& operator=(const TensorExpression& expression) {
    expression.store_in(*this);
    return *this;
  }
  TensorExpression operator+(const RightOperand& right) const { return {"add", *this, right}; }
  TensorExpression operator-(const RightOperand& right) const { return {"sub", *this, right}; }
  TensorExpression operator*(const RightOperand& right) const { return {"mul", *this, right}; }
  TensorExpression operator/(const RightOperand& right) const { return {"div", *this, right}; }
  TensorExpression operator&(const RightOperand& right) const { return {"and", *this, right}; }
  TensorExpression operator|(const RightOperand& right) const { return {"or", *this, right}; }

  LocalTensor operator[](uint32_t index) const { return LocalTensor(moved(recorder::Long{index} * bits / 8)); }
  template <typename U>
  LocalTensor<U> ReinterpretCast() const {
    return LocalTensor<U>(static_cast<const Local&>(*this));
  }

  T GetValue(uint32_t index, CUBESIM_AT) const {
    return *static_cast<T*>(recorder::touch(at, *this, index, recorder::Use::kRead));
  }
  template <typename Value>
  void SetValue(uint32_t index, Value value, CUBESIM_AT) const {
    *static_cast<T*>(recorder::touch(at, *this, index, recorder::Use::kWrite)) = static_cast<T>(value);
  }
  T& operator()(uint32_t index, CUBESIM_AT) const {
    return *static_cast<T*>(recorder::touch(at, *this, index, recorder::Use::kUpdate));
  }

  uint64_t GetPhyAddr(uint32_t index = 0) const { return recorder::raw_address((*this)[index]); }
  int32_t GetPosition() const { return static_cast<int32_t>(position); }
  uint32_t GetSize() const { return length * 8 / bits; }
  uint32_t GetLength() const { return length; }
  void SetSize(uint32_t count) { length = bytes(count); }
  void SetBufferLen(uint32_t size) { length = size; }
  void SetUserTag(TTagType tag) const { recorder::tag_of(*this) = tag; }
  TTagType GetUserTag() const { return recorder::tag_of(*this); }
  void SetShapeInfo(const ShapeInfo& /*shape*/) {}
  void SetAddr(const TBuffAddr& start) {
    position = static_cast<TPosition>(start.logicPos);
    address = start.bufferAddr;
    length = start.dataLen;
  }
  template <typename U>
  void SetAddrWithOffset(const LocalTensor<U>& other, uint32_t index) {
    *this = other[index].template ReinterpretCast<T>();
  }
};

template <typename T>
class GlobalTensor : public recorder::Global {
 public:
  using PrimType = T;

  GlobalTensor() : Global{recorder::kElementsOf<T>} {}
  explicit GlobalTensor(const Global& other) : Global(other) {
    static_cast<Elements&>(*this) = recorder::kElementsOf<T>;
  }

  void SetGlobalBuffer(const T* start, uint64_t count = 0) {
    pointer = reinterpret_cast<uint8_t*>(const_cast<std::remove_const_t<T>*>(start));
    elements = count;
  }
  GlobalTensor operator[](uint64_t index) const {
    GlobalTensor rest(moved(static_cast<recorder::Long>(index) * bits / 8));
    rest.elements -= index;
    return rest;
  }
  template <typename U>
  GlobalTensor<U> ReinterpretCast() const {
    GlobalTensor<U> other(static_cast<const Global&>(*this));
    other.elements = elements * bits / other.bits;
    return other;
  }

  T GetValue(uint64_t index, CUBESIM_AT) const {
    return *static_cast<T*>(recorder::touch(at, *this, index, recorder::Use::kRead));
  }
  void SetValue(uint64_t index, T value, CUBESIM_AT) const {
    *static_cast<T*>(recorder::touch(at, *this, index, recorder::Use::kWrite)) = value;
  }
  T& operator()(uint64_t index, CUBESIM_AT) const {
    return *static_cast<T*>(recorder::touch(at, *this, index, recorder::Use::kUpdate));
  }

  T* GetPhyAddr(uint64_t index = 0) const { return reinterpret_cast<T*>((*this)[index].pointer); }
  uint64_t GetSize() const { return elements; }
  void SetShapeInfo(const ShapeInfo& /*shape*/) {}
  template <CacheRwMode kUse = CacheRwMode::RW>
  void SetL2CacheHint(CacheMode mode) {
    bypasses_l2 = mode == CacheMode::CACHE_MODE_DISABLE;
  }
};

template <Hardware kMemory = Hardware::UB>
class LocalMemAllocator {
 public:
  uint32_t GetCurAddr() const { return used_; }

  template <TPosition kPosition, typename T>
  LocalTensor<T> Alloc(uint32_t count) {
    const LocalTensor<T> tensor(kPosition, used_, count);
    used_ += tensor.length;
    return tensor;
  }
  template <TPosition kPosition, typename T, uint32_t kCount>
  LocalTensor<T> Alloc() {
    return Alloc<kPosition, T>(kCount);
  }
  template <typename T>
  LocalTensor<T> Alloc(uint32_t count) {
    constexpr TPosition kPositions[] = {TPosition::GM, TPosition::VECCALC, TPosition::A1, TPosition::A2,
                                        TPosition::B2, TPosition::CO1,     TPosition::C2, TPosition::C2PIPE2GM};
    return Alloc<kPositions[static_cast<int>(kMemory)], T>(count);
  }
  template <typename T, uint32_t kCount>
  LocalTensor<T> Alloc() {
    return Alloc<T>(kCount);
  }

 private:
  uint32_t used_ = 0;
};

// A list of tensors in GM: its first word says how many bytes on their addresses start.
class ListTensorDesc {
 public:
  ListTensorDesc() = default;
  ListTensorDesc(void* list, uint32_t /*length*/ = 0, uint32_t /*dimensions*/ = 0) { Init(list); }
  void Init(void* list, uint32_t /*length*/ = 0, uint32_t /*dimensions*/ = 0) { words_ = static_cast<uint64_t*>(list); }

  template <typename T>
  T* GetDataPtr(uint32_t index) const {
    return reinterpret_cast<T* const*>(words_ + words_[0] / sizeof(uint64_t))[index];
  }

 private:
  uint64_t* words_ = nullptr;
};

}  // namespace AscendC
