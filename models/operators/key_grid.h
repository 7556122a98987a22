// A search space that is a few values of each key that an operator leaves open.
#pragma once

#include <functional>
#include <memory>
#include <utility>
#include <vector>

#include "models/operators/operator.h"

namespace cubesim {

// `Self` is a KeyedOperator whose label names every choice.
template <typename Self>
class KeyGrid final : public SearchSpace {
 public:
  using Spec = typename Self::Spec;

  KeyGrid(Spec given, const Platform& chip, const SourceMap& source)
      : given_(std::move(given)), chip_(chip), source_(source) {}

  // Unless the key is given. Leaving it to be chosen comes before the values.
  template <typename Value>
  void vary(std::optional<Value> Spec::*key, const std::vector<Value>& values) {
    if (given_.*key) return;
    sizes_.push_back(values.size() + 1);
    setters_.emplace_back([=](Spec& spec, std::size_t index) {
      if (index > 0) spec.*key = values[index - 1];
    });
    candidates_ *= sizes_.back();
  }

  [[nodiscard]] std::vector<std::size_t> dimensions() const override { return sizes_; }
  [[nodiscard]] std::size_t region_size() const override { return candidates_; }
  [[nodiscard]] std::optional<Outlook> outlook(std::size_t /*region*/) const override { return Outlook{}; }

  [[nodiscard]] std::optional<Candidate> candidate(std::size_t number) const override {
    Spec spec = given_;
    for (std::size_t key = sizes_.size(); key-- > 0; number /= sizes_[key]) setters_[key](spec, number % sizes_[key]);
    return candidate_for(Self(spec));
  }

  [[nodiscard]] std::optional<Candidate> candidate_for(const Operator& other) const override {
    std::vector<std::string> ignored;
    Findings findings(source_, ignored);
    try {
      const OperatorPtr resolved = other.plan(chip_, findings).resolved;
      return Candidate{resolved, resolved->label()};
    } catch (const InputError&) {
      return std::nullopt;
    }
  }

 private:
  Spec given_;
  const Platform& chip_;
  SourceMap source_;
  std::vector<std::size_t> sizes_;
  std::vector<std::function<void(Spec&, std::size_t)>> setters_;
  std::size_t candidates_ = 1;
};

}  // namespace cubesim
