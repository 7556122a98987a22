// A kind of workload: one folder here, and one entry in families.cpp.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include "models/operators/keys.h"
#include "models/operators/operator.h"
#include "models/operators/profiled_launch.h"

namespace cubesim {

struct Family {
  std::string_view name;  // Its key in a scenario, and its folder.
  Keys keys;              // To describe it by; they are bound to no scenario's values.
  OperatorPtr (*read)(const Field& document) = nullptr;
  std::vector<ParameterSpec> software;  // The values are in its data/ folder, by architecture.
  std::optional<Importer> importer;
};

std::span<const Family* const> families();

// Programs as an operator that a user can edit, instruction by instruction. Throws InputError if they are too long.
OperatorPtr written_out(const Workload& workload, const Location& where);

// `Self` has kName and keys(spec). It may have software() and importer().
template <typename Self>
const Family& family_of() {
  static typename Self::Spec unused;
  static const Family kFamily = [] {
    Family family{Self::kName, Self::keys(unused), [](const Field& document) -> OperatorPtr {
                    typename Self::Spec spec;
                    read_keys(Self::keys(spec), document);
                    return std::make_shared<const Self>(std::move(spec));
                  }};
    if constexpr (requires { Self::software(); }) family.software = Self::software();
    if constexpr (requires { Self::importer(); }) family.importer = Self::importer();
    return family;
  }();
  return kFamily;
}

// An operator whose values are one struct, read and written by its table of keys.
template <typename Self, typename Values>
class KeyedOperator : public Operator {
 public:
  using Spec = Values;
  explicit KeyedOperator(Spec spec) : spec_(std::move(spec)) {}

  [[nodiscard]] const Spec& spec() const { return spec_; }
  [[nodiscard]] const Family& family() const override { return family_of<Self>(); }
  void write(Node& document) const override {
    Spec copy = spec_;
    write_keys(Self::keys(copy), document);
  }

 private:
  Spec spec_;
};

}  // namespace cubesim
