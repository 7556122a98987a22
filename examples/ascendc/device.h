// The host's side of the examples: a stream, and tensors in GM.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "acl/acl.h"

class Device {
 public:
  Device() {
    aclInit(nullptr);
    aclrtSetDevice(0);
    aclrtCreateStream(&stream);
  }
  Device(const Device&) = delete;
  Device& operator=(const Device&) = delete;
  ~Device() {
    aclrtSynchronizeStream(stream);
    for (void* tensor : tensors_) aclrtFree(tensor);
    aclrtDestroyStream(stream);
    aclrtResetDevice(0);
    aclFinalize();
  }

  uint8_t* tensor(size_t bytes) {
    aclrtMalloc(&tensors_.emplace_back(), bytes, ACL_MEM_MALLOC_HUGE_FIRST);
    return static_cast<uint8_t*>(tensors_.back());
  }

  aclrtStream stream = nullptr;

 private:
  std::vector<void*> tensors_;
};
