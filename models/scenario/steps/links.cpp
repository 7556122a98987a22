#include "models/scenario/steps/links.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <optional>

#include "models/blocks/capacity.h"
#include "models/input/text.h"
#include "models/scenario/steps/stand_in.h"

namespace cubesim {
namespace {

class Linker {
 public:
  Linker(const StepsSpec& list, Sequence& sequence) : steps_(list.steps), sequence_(sequence) {
    for (std::size_t step = 0; step < steps_.size(); ++step) {
      named_.emplace(steps_[step].name, step);
      fixed_outputs_.push_back(steps_[step].writes.value_or(0_B));
    }
  }

  std::vector<Link> link(Bytes l2_size) && {
    for (std::size_t step = 0; step < steps_.size(); ++step) {
      if (steps_[step].workload) link_simulated(step);
    }
    for (std::size_t step = 0; step < steps_.size(); ++step) {
      if (!steps_[step].workload) link_fixed(step, l2_size);
    }
    for (Link& link : links_) {
      if (!steps_[link.output.step].workload) link.output.tensor = kernel(link.output.step).roles.outputs.front();
    }
    return std::move(links_);
  }

 private:
  [[nodiscard]] const StepKernel& kernel(std::size_t step) const { return sequence_.kernel_of(step); }

  [[noreturn]] void refuse(std::size_t step, const StepInput& input, const std::string& problem,
                           const std::string& remedy) const {
    throw InputError(input.where, steps_[step].source.prefix + "input", problem, remedy);
  }

  [[nodiscard]] Bytes size_of_output(StepTensor output) const {
    return steps_[output.step].workload ? kernel(output.step).workload.tensors[output.tensor].payload()
                                        : fixed_outputs_[output.step];
  }

  [[nodiscard]] StepTensor output_for(std::size_t reader, const StepInput& input) const {
    const std::size_t dot = named_.contains(input.source) ? std::string::npos : input.source.rfind('.');
    const auto found = named_.find(input.source.substr(0, dot));
    if (found == named_.end() || found->second >= reader) {
      std::vector<std::string> earlier;
      for (std::size_t step = 0; step < reader; ++step) earlier.push_back(steps_[step].name);
      refuse(reader, input, "no earlier step is named " + in_quotes(input.source),
             found != named_.end() || earlier.empty() ? "A step can read only those above it"
                                                      : step_name_remedy(input.source, earlier));
    }
    const std::size_t writer = found->second;
    if (!steps_[writer].workload && dot == std::string::npos) return {writer};
    Names outputs;
    for (const TensorId tensor : steps_[writer].workload ? kernel(writer).roles.outputs : std::vector<TensorId>{}) {
      outputs.push_back(kernel(writer).workload.tensors[tensor].name);
      if (dot == std::string::npos || outputs.back() == input.source.substr(dot + 1)) return {writer, tensor};
    }
    refuse(reader, input, fmt::format("{} has no {}output", in_quotes(found->first), outputs.empty() ? "" : "such "),
           outputs.empty() ? "Name a step that writes a tensor" : "It writes " + listed(outputs, "and"));
  }

  void link_simulated(std::size_t step) {
    const std::vector<TensorId>& tensors = kernel(step).roles.inputs;
    for (std::size_t place = 0; place < steps_[step].inputs.size(); ++place) {
      const StepInput& input = steps_[step].inputs[place];
      if (input.source.empty()) continue;
      const StepTensor output = output_for(step, input);
      if (place >= tensors.size()) {
        refuse(step, input, fmt::format("the step has {} input{}", tensors.size(), tensors.size() == 1 ? "" : "s"),
               "List no more");
      }
      check_size(step, input, output, kernel(step).workload.tensors[tensors[place]]);
      links_.push_back({output, {step, tensors[place]}});
    }
  }

  void check_size(std::size_t step, const StepInput& input, StepTensor output, const Tensor& read) {
    const Step& writer = steps_[output.step];
    if (!writer.workload && !writer.writes) {
      fixed_outputs_[output.step] = std::max(fixed_outputs_[output.step], read.payload());
      return;
    }
    const Bytes written = size_of_output(output);
    if (read.payload() == written || (input.is_part && read.payload() < written)) return;
    refuse(step, input,
           fmt::format("the sizes do not match: {} writes {}, and this step's `{}` is {}", in_quotes(writer.name),
                       exact_size_text(written), read.name, exact_size_text(read.payload())),
           read.payload() < written ? "Correct the shapes or the types, or write {part_of: STEP} to read a part"
                                    : "Correct the shapes or the types");
  }

  void link_fixed(std::size_t step, Bytes l2_size) {
    std::vector<Streamed> tensors;
    for (const StepInput& input : steps_[step].inputs) {
      if (input.source.empty()) continue;
      const StepTensor output = output_for(step, input);
      if (size_of_output(output) == 0_B) continue;
      links_.push_back({output, {step, static_cast<TensorId>(tensors.size())}});
      tensors.push_back({size_of_output(output)});
    }
    if (steps_[step].reads) tensors.push_back({*steps_[step].reads});
    const Bytes written = fixed_outputs_[step];
    if (written > 0_B) tensors.push_back({written, true});
    const auto [entry, is_new] = stand_ins_.try_emplace(tensors, sequence_.kernels.size());
    sequence_.launches[step].kernel = entry->second;
    if (!is_new) return;
    StepKernel& added = sequence_.kernels.emplace_back(StepKernel{.workload = stand_in(tensors, l2_size)});
    if (written > 0_B) added.roles.outputs.push_back(static_cast<TensorId>(tensors.size() - 1));
  }

  const std::vector<Step>& steps_;
  Sequence& sequence_;
  std::map<std::string, std::size_t> named_;
  std::vector<Bytes> fixed_outputs_;
  std::map<std::vector<Streamed>, std::size_t> stand_ins_;
  std::vector<Link> links_;
};

}  // namespace

std::vector<Link> link_steps(const StepsSpec& list, const Chip& chip, Sequence& sequence) {
  return Linker(list, sequence).link(chip.l2_size);
}

}  // namespace cubesim
