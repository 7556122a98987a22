#include "models/operators/source/record/draft.h"

#include <fmt/format.h>

#include <algorithm>

namespace cubesim::ascendc {
namespace {

// Its shape changes only what the simulation costs.
Tensor tensor_for(const Allocation& allocation, const TensorUse& use, bool bypasses_l2) {
  const Bytes size = usable_size(allocation);
  const Bytes pitch = use.pitch > 0_B && use.pitch < size ? use.pitch : size;
  const DType dtype = is_packed(use.dtype) || pitch.count % size_of(use.dtype).count != 0 ? DType::kInt8 : use.dtype;
  return {.name = allocation.name.empty() ? fmt::format("gm{}", allocation.number) : allocation.name,
          .rows = ceil_div(size.count, pitch.count),
          .cols = pitch.count / size_of(dtype).count,
          .dtype = dtype,
          .bypasses_l2 = bypasses_l2,
          .slack = pitch * ceil_div(size.count, pitch.count) - allocation.size,
          .allocation = std::to_string(TensorKey{allocation.number, bypasses_l2}.number())};
}

void renumber_tensors(Call& call, const std::map<TensorId, TensorId>& ids) {
  if (auto* instruction = std::get_if<Instruction>(&call.what)) {
    if (GmRegion* region = gm_region_of(*instruction)) region->tensor = ids.at(region->tensor);
  } else if (call.product() != nullptr) {
    const auto product = std::make_shared<Product>(*call.product());
    for (wire::Matrix* matrix : {&product->a, &product->b, &product->c, &product->bias, &product->scales}) {
      wire::Address& gm = matrix->gm;
      if (gm.allocation >= 0) gm.allocation = ids.at(TensorKey{gm.allocation, gm.bypasses_l2 != 0}.number());
    }
    call.what = product;
  }
}

}  // namespace

void Draft::absorb(const Draft& other) {
  const auto first = static_cast<CallId>(launch.calls.size());
  launch.kind = other.launch.kind;
  launch.calls.insert(launch.calls.end(), other.launch.calls.begin(), other.launch.calls.end());
  for (std::size_t block = 0; block < launch.blocks.size(); ++block) {
    for (const int lane : {0, 1}) {
      Stream& stream = launch.blocks[block][lane] = other.launch.blocks.at(block)[lane];
      for (CallId& id : stream.calls) id += first;
    }
  }
  for (const Allocation& allocation : other.allocations) {
    const auto known = std::ranges::find(allocations, allocation.number, &Allocation::number);
    if (known == allocations.end()) {
      allocations.push_back(allocation);
    } else {
      known->reach = std::max(known->reach, allocation.reach);
    }
  }
  uses.insert(other.uses.begin(), other.uses.end());
}

Launch Draft::finished() && {
  std::map<TensorId, TensorId> ids;
  for (const Allocation& allocation : allocations) {
    for (const bool bypasses_l2 : {false, true}) {
      const auto use = uses.find(TensorKey{allocation.number, bypasses_l2}.number());
      if (use == uses.end()) continue;
      Tensor tensor = tensor_for(allocation, use->second, bypasses_l2);
      while (std::ranges::count(launch.tensors, tensor.name, &Tensor::name) > 0)
        tensor.name += bypasses_l2 ? "_bypassing" : "_";
      ids[use->first] = static_cast<TensorId>(launch.tensors.size());
      launch.tensors.push_back(std::move(tensor));
    }
  }
  for (Call& call : launch.calls) renumber_tensors(call, ids);
  return std::move(launch);
}

}  // namespace cubesim::ascendc
