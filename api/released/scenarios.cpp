// The released headers on scenarios, documents, plans and kernels.
#include <memory>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>
#include <variant>
#include <vector>

#include "api/released/convert.h"
#include "models/input/text.h"
#include "models/input/yaml_writer.h"
#include "models/operators/copy/operator.h"
#include "models/operators/kernel/expand/expand.h"
#include "models/operators/kernel/operator.h"
#include "models/operators/matmul/operator.h"
#include "models/scenario/document.h"
#include "models/scenario/writer.h"

namespace cubesim::released {
namespace {

template <typename Relay, typename To, typename From>
auto relayed(const From& program) {
  return [program](auto& sink) {
    Relay relay([&](const auto& instruction, int line) {
      sink.set_line(line);
      sink.emit_any(converted<To>(instruction));
    });
    program(relay);
  };
}

OperatorPtr operator_for(const MatmulSpec& spec) {
  return std::make_shared<const MatmulOperator>(converted<cubesim::MatmulSpec>(spec));
}
OperatorPtr operator_for(const CopySpec& spec) {
  return std::make_shared<const CopyOperator>(converted<cubesim::CopySpec>(spec));
}
OperatorPtr operator_for(const KernelSpec& spec) {
  return std::make_shared<const KernelOperator>(cubesim::KernelSpec{converted<SourceText>(spec)});
}

decltype(Scenario::workload) spec_for(const Operator* given) {
  if (const auto* matmul = dynamic_cast<const MatmulOperator*>(given)) return converted<MatmulSpec>(matmul->spec());
  if (const auto* copy = dynamic_cast<const CopyOperator*>(given)) return converted<CopySpec>(copy->spec());
  if (const auto* text = dynamic_cast<const KernelOperator*>(given)) return converted<KernelSpec>(text->spec().source);
  refuse_later_ability();
}

std::string keys_of(const Operator& given) {
  Node keys = map_node();
  given.write(keys);
  return json_line(keys);
}

template <typename From, typename To>
void convert_all_but_workload(const From& from, To& to) {
  const auto fields = [](auto& v) { return std::tie(v.name, v.description, v.chip, v.l2, v.measured, v.source); };
  convert_each(fields(from), fields(to), std::make_index_sequence<6>());
}

}  // namespace

void refuse_later_ability() {
  throw InputError({}, "", "this uses something that is newer than <cubesim/cubesim.h>",
                   "Run it through <cubesim/api.h>");
}

void convert(const Program& from, cubesim::Program& to) {
  if (from) to = relayed<CallbackSink, cubesim::Instruction>(from);
}

void convert(const cubesim::Program& from, Program& to) { to = relayed<cubesim::CallbackSink, Instruction>(from); }

void convert(const Scenario& from, cubesim::Scenario& to) {
  convert_all_but_workload(from, to);
  to.workload = std::visit([](const auto& spec) { return operator_for(spec); }, from.workload);
}

void convert(const cubesim::Scenario& from, Scenario& to) {
  convert_all_but_workload(from, to);
  to.workload = spec_for(from.workload.get());
  // A key that the released struct lacks must not be dropped in silence.
  const OperatorPtr back = std::visit([](const auto& spec) { return operator_for(spec); }, to.workload);
  if (keys_of(*back) != keys_of(*from.workload)) refuse_later_ability();
}

Location SourceMap::find(std::string key) const { return converted<cubesim::SourceMap>(*this).find(std::move(key)); }

void SourceMap::refuse(const std::string& key, const std::string& problem, const std::string& remedy) const {
  throw InputError(find(key), key, problem, remedy);
}

struct ScenarioDocument::Contents {
  cubesim::ScenarioDocument document;
};

ScenarioDocument ScenarioDocument::with(std::string_view key, std::string_view value, std::string_view flag) const {
  return ScenarioDocument(std::make_shared<const Contents>(Contents{contents_->document.with(key, value, flag)}));
}

Scenario ScenarioDocument::scenario() const { return converted<Scenario>(contents_->document.scenario()); }
std::string ScenarioDocument::name() const { return contents_->document.name(); }
std::vector<std::string> ScenarioDocument::chip_files() const { return contents_->document.chip_files(); }

std::vector<ScenarioDocument> parse_documents(std::string_view text, const std::string& file_name) {
  std::vector<ScenarioDocument> documents;
  for (const cubesim::ScenarioDocument& document : cubesim::parse_documents(text, file_name))
    documents.emplace_back(std::make_shared<const ScenarioDocument::Contents>(ScenarioDocument::Contents{document}));
  return documents;
}

std::vector<ScenarioDocument> read_documents(const std::string& path) {
  return parse_documents(read_file(path), display_name(path));
}
std::vector<Scenario> read_scenarios(const std::string& path) {
  return converted<std::vector<Scenario>>(cubesim::read_scenarios(path));
}
Scenario parse_scenario(std::string_view text, const std::string& file_name) {
  return converted<Scenario>(cubesim::parse_scenario(text, file_name));
}

std::string to_yaml(const Scenario& scenario) { return cubesim::to_yaml(converted<cubesim::Scenario>(scenario)); }
std::string to_json_text(const Scenario& scenario) {
  return cubesim::to_json_text(converted<cubesim::Scenario>(scenario));
}

Plan plan(const Scenario& scenario) { return converted<Plan>(cubesim::plan(converted<cubesim::Scenario>(scenario))); }

Scenario expanded(const Plan& planned) {
  if (std::holds_alternative<KernelSpec>(planned.scenario.workload)) return planned.scenario;
  return converted<Scenario>(cubesim::expanded(converted<cubesim::Plan>(planned)));
}

std::string kernel_text(const Workload& workload) {
  return cubesim::kernel_text(converted<cubesim::Workload>(workload));
}

Workload compile_kernel(const KernelSpec& kernel, const Chip& chip) {
  return converted<Workload>(cubesim::compile_kernel({converted<SourceText>(kernel)}, converted<Platform>(chip)));
}

}  // namespace cubesim::released
