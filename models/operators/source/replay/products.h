// The Matmul API's recorded calls, in the terms of the schedules that scenarios use.
#pragma once

#include <unordered_map>
#include <vector>

#include "models/operators/matmul/matmul_job.h"
#include "models/operators/source/record/recording.h"

namespace cubesim::ascendc {

Operand operand_of(const wire::Form& form);
MatmulSpec spec_of(const Product& product);  // Of its block alone.
TilingProblem problem_of(const MatmulSpec& spec, bool has_scales, const Chip& chip);

// Where a matrix lies, from the block's first element on.
MatrixLayout layout_of(const wire::Matrix& matrix, const wire::Form& form, std::int64_t strip_width);

// What all cores of a launch need for its Matmul objects.
class Products {
 public:
  // Adds the tensors that the API keeps to itself. Throws InputError for a tiling that cannot run.
  Products(const Launch& launch, const SourceText& source, const Platform& chip, bool has_ssbuffer,
           std::vector<Tensor>& tensors);

  [[nodiscard]] bool empty() const { return job_of_.empty(); }
  [[nodiscard]] bool use_kfc() const { return kfc_job_.has_value(); }
  [[nodiscard]] const MatmulJob& kfc_job() const { return jobs_[kfc_job_.value()]; }
  // It has a tiling if the call multiplies.
  [[nodiscard]] const MatmulJob& job_of(const Product& product) const { return jobs_[job_of_.at(&product)]; }
  // Where the AIC leaves a result for an AIV to fetch.
  [[nodiscard]] wire::Matrix handover(const Product& product, int aiv) const;
  [[nodiscard]] std::int64_t estimated_instructions(const Product& product) const;

 private:
  std::vector<MatmulJob> jobs_;
  std::unordered_map<const Product*, std::size_t> job_of_;
  std::optional<std::size_t> kfc_job_;
  TensorId handover_ = 0;
  Bytes handover_size_;  // For each AIV.
};

// Whether a call's tiles lie one after another in GM, each as a matrix of its own.
inline bool stores_tiles_apart(const Product& product) {
  return product.is_sequential != 0 || product.verb == Verb::kIterateAsync || product.verb == Verb::kTakeTile;
}

}  // namespace cubesim::ascendc
