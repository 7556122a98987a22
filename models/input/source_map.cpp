#include "models/input/source_map.h"

namespace cubesim {

Location SourceMap::find(std::string key) const {
  while (true) {
    if (const auto found = keys.find(key); found != keys.end()) return found->second;
    const std::size_t dot = key.rfind('.');
    if (dot == std::string::npos) return document;
    key.resize(dot);
  }
}

void SourceMap::refuse(const std::string& key, const std::string& problem, const std::string& remedy) const {
  throw InputError(find(key), key.empty() ? prefix.substr(0, prefix.size() - 1) : prefix + key, problem, remedy);
}

}  // namespace cubesim
