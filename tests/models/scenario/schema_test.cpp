// Keeps docs/scenario.schema.json and docs/scenarios.md true to the reader.
#include <gmock/gmock.h>

#include <filesystem>
#include <nlohmann/json.hpp>
#include <valijson/adapters/nlohmann_json_adapter.hpp>
#include <valijson/schema_parser.hpp>
#include <valijson/validator.hpp>

#include "models/chip/catalog.h"
#include "models/input/limits.h"
#include "models/input/numbers.h"
#include "models/input/text.h"
#include "models/input/yaml_parser.h"
#include "models/operators/matmul/template_names.h"
#include "models/scenario/document.h"
#include "models/scenario/names.h"
#include "models/scenario/writer.h"
#include "tests/support/paths.h"

namespace cubesim {
namespace {

using Json = nlohmann::json;

const Json& scenario_schema() {
  static const Json kSchema = Json::parse(read_file(source_path("docs/scenario.schema.json")));
  return kSchema;
}

// Where a key has several forms, the first is the fullest.
const Json& fullest_form(const Json& schema) { return schema.contains("anyOf") ? schema["anyOf"][0] : schema; }

void expect_schema_keys(const Json& schema, const std::string& path) {
  const Json properties = fullest_form(schema).value("properties", Json::object());
  std::vector<std::string> keys;
  for (const auto& property : properties.items()) {
    keys.push_back(property.key());
    if (property.key() != "chip")
      expect_schema_keys(property.value(), (path.empty() ? "" : path + ".") + property.key());
  }
  EXPECT_THAT(keys, testing::UnorderedElementsAreArray(scenario_names::keys_at(path))) << path;
}

template <typename Names>
void expect_schema_choices(const std::string& pointer, const Names& names) {
  EXPECT_EQ(scenario_schema().at(Json::json_pointer(pointer)).at("enum"), Json(names)) << pointer;
}

// As an editor sees it.
Json typed_json(const Node& node) {
  if (node.kind == Node::Kind::kScalar) {
    if (node.text == "true" || node.text == "false") return node.text == "true";
    return parse_number(node.text) && Json::accept(node.text) ? Json::parse(node.text) : Json(node.text);
  }
  Json json = node.kind == Node::Kind::kMap ? Json::object() : Json::array();
  for (const Node& child : node.children)
    (json.is_object() ? json[child.key] : json.emplace_back()) = typed_json(child);
  return json;
}

class ScenarioSchema : public testing::Test {
 protected:
  ScenarioSchema() {
    valijson::SchemaParser().populateSchema(valijson::adapters::NlohmannJsonAdapter(scenario_schema()), schema_);
  }

  bool accepts(const Json& document) {
    return valijson::Validator().validate(schema_, valijson::adapters::NlohmannJsonAdapter(document), nullptr);
  }

 private:
  valijson::Schema schema_;
};

TEST_F(ScenarioSchema, HasExactlyTheReadersKeys) { expect_schema_keys(scenario_schema(), ""); }

TEST_F(ScenarioSchema, HasExactlyTheReadersChoices) {
  expect_schema_choices("/definitions/dtype", kDTypeNames);
  expect_schema_choices("/properties/chip/anyOf/1", builtin_chip_names());
  expect_schema_choices("/properties/schedule/properties/template", template_names());
  expect_schema_choices("/properties/schedule/properties/mode", scenario_names::kModes);
  expect_schema_choices("/properties/schedule/properties/ibshare", scenario_names::kIbShares);
  expect_schema_choices("/properties/schedule/properties/iterate", scenario_names::kIterates);
  expect_schema_choices("/properties/schedule/properties/epilogue", scenario_names::kEpilogues);
  expect_schema_choices("/properties/copy/properties/sharing", scenario_names::kSharings);
  expect_schema_choices("/properties/measured/properties/confidence", scenario_names::kConfidences);
}

TEST_F(ScenarioSchema, OffersOnlyChipParametersThatExist) {
  for (const auto& property : fullest_form(scenario_schema()["properties"]["chip"])["properties"].items()) {
    if (property.value().contains("allOf")) {
      EXPECT_EQ(std::ranges::count(parameter_specs(), property.key(), &ParameterSpec::key), 1) << property.key();
    }
  }
}

TEST_F(ScenarioSchema, AcceptsEveryShippedScenarioAsWrittenAndAsWrittenBack) {
  for (const auto& file : std::filesystem::recursive_directory_iterator(source_path("scenarios"))) {
    if (file.path().extension() != ".yaml") continue;
    for (const Node& document : parse_yaml(read_file(file.path()), file.path())) {
      EXPECT_TRUE(accepts(typed_json(document))) << file.path() << ":" << document.where.line;
    }
    for (const Scenario& scenario : read_scenarios(file.path())) {
      EXPECT_TRUE(accepts(Json::parse(to_json_text(scenario)))) << scenario.name;
    }
  }
}

TEST_F(ScenarioSchema, RejectsWhatTheReaderRefuses) {
  for (const std::string workload :
       {"name: none", "matmul: {m: 0, n: 1, k: 1}", "matmul: {m: 1, n: 1}", "matmul: {m: 1, n: 1, k: 1, q: 1}",
        "matmul: {m: 1, n: 1, k: 1, a: {dtype: fp64}}"}) {
    const std::string text = "chip: Ascend910B1\n" + workload;
    EXPECT_THROW(parse_scenario(text), InputError) << workload;
    EXPECT_FALSE(accepts(typed_json(parse_yaml(text, "s.yaml").at(0)))) << workload;
  }
}

TEST(ScenarioManual, NamesEveryKeyAndLimit) {
  const std::string page = read_file(source_path("docs/scenarios.md"));
  for (const char* section : {"", "matmul", "matmul.a", "tiling", "schedule", "copy"}) {
    for (const std::string_view key : scenario_names::keys_at(section)) {
      EXPECT_NE(page.find("`" + std::string(key) + "`"), std::string::npos) << key;
    }
  }
  for (const LimitSpec& limit : limit_specs())
    EXPECT_NE(page.find(limit.variable), std::string::npos) << limit.variable;
}

}  // namespace
}  // namespace cubesim
