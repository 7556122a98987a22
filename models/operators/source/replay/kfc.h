// The Matmul API between an AIC and its AIVs: the AIVs' calls, and under KFC the server that takes them.
#pragma once

#include <optional>

#include "models/operators/matmul/modes/protocol.h"
#include "models/operators/source/replay/cube_service.h"

namespace cubesim::ascendc {

// On an AIV, for one block.
class ApiClient {
 public:
  ApiClient(const Products& products, const CoreId& core, InstructionSink& sink)
      : products_(products), core_(core), sink_(sink) {}

  void call(const Product& product);
  void finish();

 private:
  void await(const Product& product) const;
  void fetch(const Product& product) const;

  const Products& products_;
  CoreId core_;
  InstructionSink& sink_;
  std::optional<MessageRing> ring_;
  const Product* unfetched_ = nullptr;  // An asynchronous IterateAll.
};

// On the AIC, until the block's AIVs have quit.
void serve_aivs(const Launch& launch, const BlockStreams& block, const Products& products, int group, CubeService& cube,
                InstructionSink& sink);

}  // namespace cubesim::ascendc
