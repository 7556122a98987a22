#include "plots/html/charts/matrix_places.h"

namespace cubesim::html {

MatrixPlace place_in(const MatrixView& matrix, const Tensor& tensor, const GmRegion& region) {
  const std::int64_t element = size_of(tensor.dtype).count;
  const std::int64_t lines_in_matrix = tensor.rows / matrix.batch;  // A line is a row, or with NZ a strip.
  const std::int64_t line = region.offset.count / tensor.pitch().count;
  const std::int64_t in_line = region.offset.count % tensor.pitch().count / element;
  const std::int64_t length = region.row_bytes.count / element;
  const std::int64_t batch = line / lines_in_matrix;

  if (!matrix.layout.is_nz()) return {batch, line % lines_in_matrix, in_line, region.rows, length};
  const std::int64_t strip = matrix.layout.strip_width;
  return {batch, in_line / strip, line % lines_in_matrix * strip, length / strip, region.rows * strip};
}

}  // namespace cubesim::html
