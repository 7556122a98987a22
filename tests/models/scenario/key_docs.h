// What is generated from the tables of keys.
#pragma once

#include <string>

namespace cubesim {

// The text of docs/scenario.schema.json.
std::string schema_text();
// The manual's tables: one for the top level, and one for each key that has keys below it.
std::string key_tables();

}  // namespace cubesim
