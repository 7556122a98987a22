#include "models/scenario/steps/placement.h"

#include <algorithm>
#include <map>

#include "models/blocks/capacity.h"

namespace cubesim {
namespace {

class Placer {
 public:
  Placer(const std::vector<Link>& links, Sequence& sequence) : sequence_(sequence), dying_(sequence.launches.size()) {
    for (const auto& [output, input] : links) {
      // What bypasses L2 finds nothing there and leaves nothing there.
      if (tensor_at(output).bypasses_l2 || tensor_at(input).bypasses_l2) continue;
      sources_.emplace(input, output);
      last_readers_[output] = std::max(last_readers_[output], input.step);
    }
  }

  // Returns the bytes that are alive during the step.
  Bytes place(std::size_t step) {
    const StepKernel& kernel = sequence_.kernel_of(step);
    const bool has_cubes = kernel.resolved && kernel.workload.programs.front().core.kind == CoreKind::kAic;
    Bytes own;
    for (TensorId id = 0; id < std::ssize(kernel.workload.tensors); ++id) {
      const Tensor& tensor = tensor_at({step, id});
      const std::size_t place = storage_for({step, id});
      sequence_.launches[step].storages.push_back(place);
      Storage& storage = sequence_.storages[place];
      if (!storage.is_reused) own += tensor.size();
      // The shape changes only what the simulation costs, and tiles cost the most in another's shape.
      if (std::pair(tensor.size(), has_cubes) > std::pair(storage.tensor.size(), storage.is_tiled))
        storage = {tensor, storage.is_reused, has_cubes};
    }
    const Bytes alive = handed_on_ + own;
    for (const auto& [place, size] : dying_[step]) {
      free_[size].push_back(place);
      handed_on_ -= size;
    }
    return alive;
  }

 private:
  [[nodiscard]] const Tensor& tensor_at(StepTensor use) const {
    return sequence_.kernel_of(use.step).workload.tensors[use.tensor];
  }

  std::size_t storage_for(StepTensor use) {
    if (const auto source = sources_.find(use); source != sources_.end())
      return sequence_.launches[source->second.step].storages[source->second.tensor];
    const Tensor& tensor = tensor_at(use);
    if (!tensor.allocation.empty()) {
      const auto [shared, is_new] = allocations_.try_emplace(tensor.allocation, sequence_.storages.size());
      return is_new ? add({tensor}) : shared->second;
    }
    const auto last_reader = last_readers_.find(use);
    const bool is_scratch = std::ranges::count(sequence_.kernel_of(use.step).roles.scratch, use.tensor) > 0;
    if (last_reader == last_readers_.end() && (!is_scratch || tensor.bypasses_l2)) return add({tensor});

    std::vector<std::size_t>& free = free_[tensor.size()];
    if (free.empty()) free.push_back(add({tensor, true}));
    const std::size_t place = free.back();
    free.pop_back();
    dying_[is_scratch ? use.step : last_reader->second].emplace_back(place, tensor.size());
    handed_on_ += tensor.size();
    return place;
  }

  std::size_t add(Storage storage) {
    sequence_.storages.push_back(std::move(storage));
    return sequence_.storages.size() - 1;
  }

  Sequence& sequence_;
  std::map<StepTensor, StepTensor> sources_;
  std::map<StepTensor, std::size_t> last_readers_;
  std::vector<std::vector<std::pair<std::size_t, Bytes>>> dying_;  // At the end of each step.
  std::map<Bytes, std::vector<std::size_t>> free_;
  std::map<std::string, std::size_t> allocations_;
  Bytes handed_on_;
};

}  // namespace

void place_tensors(const StepsSpec& list, const std::vector<Link>& links, const Chip& chip, Sequence& sequence) {
  Placer placer(links, sequence);
  for (std::size_t step = 0; step < list.steps.size(); ++step)
    check_fits_hbm(static_cast<double>(placer.place(step).count), chip, "", list.steps[step].source);
}

}  // namespace cubesim
