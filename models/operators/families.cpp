// The list of families. The build includes the operator.h of each folder here.
#include <array>
#include <span>

#include "family_headers.h"

namespace cubesim {

std::span<const Family* const> families() {
  static const std::array kFamilies{
      &family_of<MatmulOperator>(), &family_of<GroupedMatmulOperator>(), &family_of<AttentionOperator>(),
      &family_of<VectorOperator>(), &family_of<CopyOperator>(),          &family_of<KernelOperator>(),
      &family_of<SourceOperator>(),
  };
  return kFamilies;
}

}  // namespace cubesim
