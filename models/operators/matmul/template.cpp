#include "models/operators/matmul/template.h"

#include "models/operators/matmul/template_names.h"

namespace cubesim {

Template basic_template(), norm_template(), mdl_template(), catlass_template();

namespace {

const std::vector<Template>& registered_templates() {
  static const std::vector<Template> templates{basic_template(), norm_template(), mdl_template(), catlass_template()};
  return templates;
}

}  // namespace

const Template* find_template(std::string_view name) {
  for (const Template& kind : registered_templates()) {
    if (kind.name == name) return &kind;
  }
  return nullptr;
}

std::vector<std::string> template_names() {
  std::vector<std::string> names;
  for (const Template& kind : registered_templates()) names.emplace_back(kind.name);
  return names;
}

}  // namespace cubesim
