// Between operators and their families' own values.
#pragma once

#include <memory>

#include "models/operators/copy/operator.h"
#include "models/operators/kernel/operator.h"
#include "models/operators/matmul/operator.h"
#include "models/scenario/chip_reader.h"

namespace cubesim {

inline OperatorPtr operator_for(const MatmulSpec& spec) { return std::make_shared<const MatmulOperator>(spec); }
inline OperatorPtr operator_for(const KernelSpec& spec) { return std::make_shared<const KernelOperator>(spec); }

inline const MatmulSpec& matmul_spec(const OperatorPtr& given) {
  return dynamic_cast<const MatmulOperator&>(*given).spec();
}
inline const CopySpec& copy_spec(const OperatorPtr& given) { return dynamic_cast<const CopyOperator&>(*given).spec(); }
inline const KernelSpec& kernel_spec(const OperatorPtr& given) {
  return dynamic_cast<const KernelOperator&>(*given).spec();
}

}  // namespace cubesim
