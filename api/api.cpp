#include "cubesim/api.h"

#include <algorithm>
#include <iterator>

#include "api/commands/selection.h"
#include "api/contents.h"
#include "api/output/pending_file.h"
#include "models/base/interruption.h"
#include "models/chip/catalog.h"
#include "models/input/text.h"
#include "models/scenario/chip_reader.h"

namespace cubesim::api {
namespace {

Document holding(const ScenarioDocument& document) {
  return Document(std::make_shared<const Document::Contents>(Document::Contents{document}));
}

std::vector<Document> holding_each(const std::vector<ScenarioDocument>& documents) {
  std::vector<Document> held;
  std::ranges::transform(documents, std::back_inserter(held), holding);
  return held;
}

}  // namespace

std::vector<ScenarioDocument> documents_in(const std::vector<Document>& documents) {
  if (documents.empty()) throw InputError({}, "", "there is no scenario", "Give at least one");
  std::vector<ScenarioDocument> inside;
  inside.reserve(documents.size());
  for (const Document& document : documents) inside.push_back(document.contents().document);
  return inside;
}

Options options_from(const Flags& flags, const Names& known) {
  Options options;
  for (const auto& [flag, value] : flags) {
    if (std::ranges::count(known, flag) == 0)
      throw InputError({}, "", "this call has no option " + in_quotes(flag), spelling_remedy(flag, known));
    options.add(flag, value);
  }
  return options;
}

Document Document::with(std::string_view key, std::string_view value) const {
  return holding(contents_->document.with(key, value, "with()"));
}

Document parse(std::string_view text, const std::string& file_name) { return holding(parse_document(text, file_name)); }

std::vector<Document> parse_all(std::string_view text, const std::string& file_name) {
  return holding_each(parse_documents(text, file_name));
}

std::vector<Document> read(const std::string& path) {
  std::vector<Document> documents;
  for (const std::string& file : scenario_files_at(path))
    std::ranges::transform(read_documents(file), std::back_inserter(documents), holding);
  return documents;
}

std::vector<Document> select(const std::vector<Document>& documents, const Flags& flags) {
  const Options options = options_from(flags, {"only", "step", "set", "allow-source", "chip", "define", "include"});
  std::vector<ScenarioDocument> selected = documents_in(documents);
  select_documents(selected, options);
  forget_changed_measurements(selected, options);
  return holding_each(selected);
}

std::vector<std::string> chip_names() { return builtin_chip_names(); }

std::vector<std::pair<std::string, double>> chip_parameters(const std::string& name_or_path) {
  std::vector<std::pair<std::string, double>> values;
  for (const Parameter& parameter : read_chip(name_or_path).all_parameters())
    values.emplace_back(parameter.key, parameter.value);
  return values;
}

void save(const std::string& path, std::string_view text, const std::string& flag) {
  PendingFile file(path, flag);
  file.stream() << text;
  file.commit();
}

void set_interrupted(bool interrupted) { interruption_requested = interrupted; }

}  // namespace cubesim::api
