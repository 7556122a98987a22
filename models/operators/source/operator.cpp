#include "models/operators/source/operator.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cstring>

#include "models/input/yaml_writer.h"
#include "models/operators/matmul/operator.h"
#include "models/operators/source/record/record.h"
#include "models/operators/source/replay/products.h"
#include "models/operators/source/replay/programs.h"

namespace cubesim {
namespace {

constexpr const char* kWhatIsInvisible =
    "Values are not computed, and plain arithmetic and accesses through raw pointers take no time here.";

template <typename Wanted>
std::vector<Wanted> instructions_in(std::span<const ascendc::Launch> launches) {
  std::vector<Wanted> found;
  for (const ascendc::Launch& launch : launches) {
    for (const ascendc::Call& call : launch.calls) {
      if (const auto* wanted = call.instruction<Wanted>()) found.push_back(*wanted);
    }
  }
  return found;
}

// Each different product of the Matmul API, as a scenario would state it.
std::vector<MatmulSpec> products_in(std::span<const ascendc::Launch> launches) {
  std::vector<MatmulSpec> specs;
  for (const ascendc::Launch& launch : launches) {
    for (const ascendc::Call& call : launch.calls) {
      if (call.product() == nullptr || call.product()->m == 0) continue;
      const MatmulSpec spec = ascendc::spec_of(*call.product());
      const auto is_same = [&](const MatmulSpec& known) {
        return known.tiling == spec.tiling && known.schedule == spec.schedule;
      };
      if (std::ranges::none_of(specs, is_same)) specs.push_back(spec);
    }
  }
  return specs;
}

std::string launch_text(const ascendc::Launch& launch) {
  constexpr std::array kKinds{"", "AICs", "AIVs", "an AIC and an AIV each", "an AIC and two AIVs each"};
  return phrases({{true, launch.name},
                  {true, fmt::format("{} block{} on {}", launch.blocks.size(), launch.blocks.size() == 1 ? "" : "s",
                                     kKinds.at(static_cast<std::size_t>(launch.kind)))},
                  {launch.times > 1, fmt::format("launched {} times and simulated once", launch.times)}});
}

std::string product_text(const MatmulSpec& spec) {
  const auto sizes = [](const std::optional<Mnk>& size) {
    return fmt::format("{}x{}x{}", size.value().m, size.value().n, size.value().k);
  };
  const Tiling& tiling = spec.tiling;
  const Schedule& schedule = spec.schedule;
  return phrases({{true, schedule.template_name.value_or("")},
                  {true, word_for(schedule.mode, kModeNames)},
                  {true, "block " + sizes(tiling.single_core)},
                  {true, "base " + sizes(tiling.base)},
                  {schedule.template_name == "mdl" && tiling.step_ka,
                   fmt::format("step_k {}/{}", tiling.step_ka.value_or(1), tiling.step_kb.value_or(1))},
                  {tiling.depth_a1.has_value(),
                   fmt::format("depth {}/{}", tiling.depth_a1.value_or(1), tiling.depth_b1.value_or(1))},
                  {schedule.k_stagger, "k_stagger"}});
}

}  // namespace

std::vector<ParameterSpec> SourceOperator::software() {
  return {scalar_cost("source_call_cycles", "of Ascend C, for each copy, load, Mmad and Fixpipe"),
          scalar_cost("source_vector_call_cycles", "of Ascend C, for each vector call"),
          scalar_cost("source_value_cycles", "of Ascend C, for each GetValue and SetValue")};
}

std::span<const ascendc::Launch> SourceOperator::launches() const {
  if (!recording_) return {};
  const std::span<const ascendc::Launch> all = recording_->launches;
  return spec().launch ? all.subspan(static_cast<std::size_t>(spec().launch.value_or(1) - 1), 1) : all;
}

std::vector<NamedLaunch> SourceOperator::named_launches() const {
  std::vector<NamedLaunch> named;
  for (const ascendc::Launch& launch : launches()) {
    SourceSpec one = spec();
    one.launch = std::ssize(named) + 1;
    const bool is_unique = std::ranges::count(launches(), launch.name, &ascendc::Launch::name) == 1;
    named.push_back({is_unique ? launch.name : fmt::format("{}-{}", launch.name, named.size() + 1),
                     std::make_shared<const SourceOperator>(std::move(one), recording_)});
  }
  return named;
}

Planned SourceOperator::plan(const Platform& chip, Findings& findings) const {
  const wire::ChipFacts facts = ascendc::facts_of(chip);
  if (!recording_ || std::memcmp(&facts, &recording_->facts, sizeof facts) != 0)
    recording_ = std::make_shared<const ascendc::Recording>(ascendc::record(spec(), chip, findings.source()));
  if (const std::int64_t count = std::ssize(recording_->launches); spec().launch > count)
    findings.refuse("source.launch", fmt::format("the program's last launch is number {}", count), "Use that or less");
  for (const std::string& warning : recording_->warnings) findings.warn(warning);
  findings.warn(kWhatIsInvisible);

  const auto resolved = std::make_shared<const SourceOperator>(spec(), recording_);
  if (launches().size() > 1) return {resolved, {}, named_launches()};
  const bool has_ssbuffer = std::ranges::count(spec().defines, "ENABLE_CV_COMM_VIA_SSBUF", &Define::name) > 0;
  Workload workload = ascendc::workload_of({recording_, launches().data()}, recording_->source, chip, has_ssbuffer);
  // A program's launches share its memory, which another program's do not.
  Node program = map_node();
  SourceSpec whole = spec();
  whole.launch.reset();
  write_keys(keys(whole), program);
  for (Tensor& tensor : workload.tensors) {
    const bool is_shared = recording_->launches.size() > 1 && !tensor.allocation.empty();
    tensor.allocation = is_shared ? json_line(program) + tensor.allocation : "";
  }
  return {resolved, std::move(workload)};
}

std::string SourceOperator::headline() const {
  return launches().size() == 1 ? launches().front().name : spec().file.filename().string();
}

std::vector<Fact> SourceOperator::facts(std::span<const Tensor> /*tensors*/) const {
  std::string command = shown_path(spec().file);
  for (const auto& [name, value] : spec().defines) command += fmt::format(" -D {}={}", name, value);
  std::vector<Fact> facts{{"source", command}};
  constexpr std::size_t kMostShown = 8;
  for (const ascendc::Launch& launch : launches().first(std::min(kMostShown, launches().size())))
    facts.push_back({"kernel", launch_text(launch)});
  for (const MatmulSpec& product : products_in(launches())) facts.push_back({"Matmul", product_text(product)});
  return facts;
}

// It runs on the same machine as the built-in kernels, so their measurements speak for the code that is like them.
const Family& SourceOperator::judged_as() const {
  const bool multiplies = !instructions_in<Mmad>(launches()).empty() || !products_in(launches()).empty();
  const bool only_copies =
      !instructions_in<CopyIn>(launches()).empty() && instructions_in<VectorOp>(launches()).empty();
  const std::string_view like = multiplies ? "matmul" : only_copies ? "copy" : kName;
  return **std::ranges::find(families(), like, &Family::name);
}

std::vector<std::string> SourceOperator::traits() const {
  std::vector<MatmulSpec> products = products_in(launches());
  for (const Mmad& mmad : instructions_in<Mmad>(launches())) {
    products.push_back(
        {.shape = {mmad.m, mmad.n, mmad.k}, .a = {mmad.dtype}, .b = {mmad.dtype}, .schedule = {"basic"}});
  }
  std::vector<std::string> traits;
  for (const MatmulSpec& product : products)
    std::ranges::move(MatmulOperator(product).traits(), std::back_inserter(traits));
  for (const CopyIn& copy : products.empty() ? instructions_in<CopyIn>(launches()) : std::vector<CopyIn>{})
    traits.emplace_back(copy.target.buffer == Buffer::kL1 ? "copies to L1" : "copies to UB");
  if (!instructions_in<VectorOp>(launches()).empty() || traits.empty())
    traits.emplace_back("vector or scalar code of your own");
  std::ranges::sort(traits);
  traits.erase(std::unique(traits.begin(), traits.end()), traits.end());
  return traits;
}

Demand SourceOperator::demand(const Chip& /*chip*/) const {
  if (const auto products = products_in(launches()); !products.empty()) return {products.front().a.dtype};
  const auto mmads = instructions_in<Mmad>(launches());
  return {mmads.empty() ? DType::kFp16 : mmads.front().dtype};
}

}  // namespace cubesim
