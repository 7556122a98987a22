// One workload of a scenario. Commands and reports ask it, and know no family by name.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "models/blocks/matrix_layout.h"
#include "models/input/node.h"
#include "models/input/source_map.h"
#include "models/input/spelling.h"
#include "models/operators/platform.h"
#include "models/operators/search_space.h"

namespace cubesim {

struct Family;

struct Fact {
  std::string label;
  std::string value;
  bool operator==(const Fact&) const = default;
};

// Something worth trying. It does not change what is computed.
struct Change {
  std::string meaning;
  std::vector<std::string> settings;  // KEY=VALUE, as --set takes them.
};

// What any kernel for the operator has to do. Where something is not known, what the programs did stands in for it.
struct Demand {
  DType dtype = DType::kFp16;  // What its cube time is counted as.
  std::optional<double> operations;
  std::optional<Cycles> cube_work;
  Names inputs;  // Tensors that are read whole.
  Names outputs;
  bool reads_are_fixed = false;  // Reading is the job, so no other kernel asks L2 for less.
};

// A tensor as the batch of matrices that it holds, for the charts of reads and of tiles.
struct MatrixView {
  enum class Use : std::uint8_t { kSummedAlongRows, kSummedAlongColumns, kResult };
  std::string tensor;
  Use use = Use::kResult;
  std::int64_t batch = 1;
  MatrixLayout layout;
  std::int64_t part_rows = 0;  // Of a result: the part that the cores share at one time.
  std::int64_t part_columns = 0;
};

struct NamedLaunch {
  std::string name;
  OperatorPtr workload;
};

struct Planned {
  OperatorPtr resolved;  // With every default and choice filled in. Planning it again gives the same workload.
  Workload workload;     // Owns what its programs need.
  std::vector<NamedLaunch> launches{};  // In place of the workload, for a program that launches several kernels.
};

// It is immutable, so scenarios share it.
class Operator {
 public:
  virtual ~Operator() = default;

  [[nodiscard]] virtual const Family& family() const = 0;
  virtual void write(Node& document) const = 0;
  // Chooses what was left out, and checks it against the chip. Throws InputError, or KernelFault for a wrong kernel.
  [[nodiscard]] virtual Planned plan(const Platform& chip, Findings& findings) const = 0;
  // Null if it leaves nothing open. The chip must outlive it. Throws InputError.
  [[nodiscard]] virtual std::unique_ptr<SearchSpace> search_space(const Platform& /*chip*/,
                                                                  const SourceMap& /*source*/) const {
    return nullptr;
  }

  // Planning it executes code that the user gave.
  [[nodiscard]] virtual bool runs_a_program() const { return false; }

  // The rest is asked of a resolved operator.
  // The family whose measurements say how far to trust it.
  [[nodiscard]] virtual const Family& judged_as() const { return family(); }
  [[nodiscard]] virtual std::string headline() const = 0;         // What it computes, in a few words.
  [[nodiscard]] virtual std::string label() const { return ""; }  // How, in one line.
  [[nodiscard]] virtual std::vector<Fact> facts(std::span<const Tensor> tensors) const = 0;
  // What brings a part of the model into play, such as "int8 operands", the most telling first.
  [[nodiscard]] virtual std::vector<std::string> traits() const = 0;
  [[nodiscard]] virtual std::vector<Change> changes_worth_trying(const Platform& /*chip*/) const { return {}; }
  // The settings that give what the vendor's library would run for the same task. Empty if there is no such thing.
  [[nodiscard]] virtual std::vector<std::string> library_settings() const { return {}; }
  [[nodiscard]] virtual Demand demand(const Chip& /*chip*/) const { return {}; }
  [[nodiscard]] virtual std::vector<MatrixView> matrices(const Platform& /*chip*/) const { return {}; }
  // Its choices in the vendor's own names, ready to paste. Empty if there is nothing to paste.
  [[nodiscard]] virtual std::string vendor_code(const Platform& /*chip*/) const { return ""; }
};

// Those of some candidates whose conditions hold.
template <typename Item>
std::vector<Item> those_that_hold(std::initializer_list<std::pair<bool, Item>> candidates,
                                  std::vector<Item> items = {}) {
  for (const auto& [holds, item] : candidates) {
    if (holds) items.push_back(item);
  }
  return items;
}

// The same for phrases, with commas between them.
inline std::string phrases(std::initializer_list<std::pair<bool, std::string>> candidates) {
  std::string text;
  for (const std::string& phrase : those_that_hold(candidates)) text += (text.empty() ? "" : ", ") + phrase;
  return text;
}

}  // namespace cubesim
