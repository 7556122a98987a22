#include "plots/html/charts/matrix_places.h"

namespace cubesim::html {

MatrixPlace place_in(const MatmulSpec& matmul, const Tensor& tensor, const GmRegion& region) {
  const std::int64_t element = size_of(tensor.dtype).count;
  const std::int64_t lines_in_matrix = tensor.rows / matmul.batch;  // A line is a row, or with NZ a strip.
  const std::int64_t line = region.offset.count / tensor.pitch().count;
  const std::int64_t in_line = region.offset.count % tensor.pitch().count / element;
  const std::int64_t length = region.row_bytes.count / element;
  const std::int64_t batch = line / lines_in_matrix;

  const bool is_output = tensor.name == "c";
  const Operand& input = tensor.name == "a" ? matmul.a : matmul.b;
  if ((is_output ? matmul.c : input).format == Format::kNd)
    return {batch, line % lines_in_matrix, in_line, region.rows, length};
  const std::int64_t strip = is_output ? kFractalRows : c0_of(tensor.dtype);
  return {batch, in_line / strip, line % lines_in_matrix * strip, length / strip, region.rows * strip};
}

}  // namespace cubesim::html
