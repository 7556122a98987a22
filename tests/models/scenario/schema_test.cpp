// Keeps docs/scenario.schema.json and docs/scenarios.md true to the reader.
#include <gmock/gmock.h>

#include <filesystem>
#include <fstream>
#include <nlohmann/json.hpp>
#include <valijson/adapters/nlohmann_json_adapter.hpp>
#include <valijson/schema_parser.hpp>
#include <valijson/validator.hpp>

#include "models/input/limits.h"
#include "models/input/numbers.h"
#include "models/input/text.h"
#include "models/input/yaml_parser.h"
#include "models/scenario/document.h"
#include "models/scenario/writer.h"
#include "tests/models/scenario/key_docs.h"
#include "tests/support/paths.h"

namespace cubesim {
namespace {

using Json = nlohmann::json;

const Json& scenario_schema() {
  static const Json kSchema = Json::parse(read_file(source_path("docs/scenario.schema.json")));
  return kSchema;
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

void expect_generated(const std::string& file, const std::string& text) {
  if (std::getenv("CUBESIM_REWRITE_DOCS") != nullptr) std::ofstream(source_path(file)) << text;
  EXPECT_TRUE(read_file(source_path(file)) == text)
      << "Run CUBESIM_REWRITE_DOCS=1 scripts/test -R KeyTables to rewrite " << file;
}

TEST(KeyTables, GenerateTheSchemaAndTheManualsTables) {
  expect_generated("docs/scenario.schema.json", schema_text());
  const std::string page = read_file(source_path("docs/scenarios.md"));
  const std::string begin = "<!-- begin keys -->\n";
  expect_generated("docs/scenarios.md", page.substr(0, page.find(begin)) + begin + key_tables() +
                                            page.substr(page.find("<!-- end keys -->")));
}

TEST(ScenarioManual, NamesEveryLimit) {
  const std::string page = read_file(source_path("docs/scenarios.md"));
  for (const LimitSpec& limit : limit_specs())
    EXPECT_NE(page.find(limit.variable), std::string::npos) << limit.variable;
}

}  // namespace
}  // namespace cubesim
