#include "cubesim/api.h"

#include <algorithm>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "models/chip/catalog.h"
#include "models/scenario/document.h"
#include "models/scenario/writer.h"
#include "plots/json/result_json.h"
#include "sim/simulate.h"

namespace cubesim::api {

struct Document::Contents {
  ScenarioDocument document;
};

namespace {

Document holding(const ScenarioDocument& document) {
  return Document(std::make_shared<const Document::Contents>(Document::Contents{document}));
}

}  // namespace

Document Document::with(std::string_view key, std::string_view value) const {
  return holding(contents_->document.with(key, value, "with()"));
}

Document parse(std::string_view text, const std::string& file_name) { return holding(parse_document(text, file_name)); }

std::vector<Document> read(const std::string& path) {
  std::vector<Document> documents;
  std::ranges::transform(read_documents(path), std::back_inserter(documents), holding);
  return documents;
}

Prediction run(const Document& document) {
  const Result result = simulate(document.contents().document.scenario());
  Prediction prediction{{}, result.summary.bound, result.warnings, to_yaml(result.scenario), result_json(result)};
  for (const Figure& figure : result.summary.figures) prediction.summary.emplace(figure.key, figure.value);
  if (result.expected_error) prediction.expected_error_pct = expected_error_pct(*result.expected_error);
  return prediction;
}

std::vector<std::string> chip_names() { return builtin_chip_names(); }

}  // namespace cubesim::api
