#include "sim/memory/request_run.h"

#include <algorithm>

namespace cubesim {
namespace {

constexpr std::int64_t kLine = kLineBytes.count;
constexpr std::int64_t kSector = kSectorBytes.count;
constexpr std::int64_t kWord = 32;

LineMask line_range(std::int64_t first, std::int64_t count) {
  return (~LineMask{0} >> (kStripeLines - count)) << first;
}

}  // namespace

StripeLayout::StripeLayout(const Tensor& tensor) : lines(ceil_div(tensor.size().count, kLine)) {
  if (tensor.pitch().count % kLine == 0 && tensor.rows >= kFractalRows) columns = tensor.pitch().count / kLine;
}

LineMask StripeLayout::lines_of(std::int64_t stripe) const {
  return line_range(0, std::min<std::int64_t>(kStripeLines, lines / columns - stripe / columns * kStripeLines));
}

RunCutter::RunCutter(const Transfer& transfer, const StripeLayout& layout)
    : region_(transfer.region), columns_(layout.columns), remaining_(region_.size()) {
  const std::int64_t pitch = columns_ * kLine;
  const std::int64_t row_bytes = region_.row_bytes.count;
  down_columns_ =
      region_.rows > 1 && region_.stride.count == pitch && region_.offset.count % pitch + row_bytes <= pitch;
  const bool contiguous = region_.rows > 1 && region_.stride == region_.row_bytes;
  if (down_columns_ || !contiguous || (transfer.by_rows && row_bytes > kLine)) return;
  if (transfer.by_rows) requests_per_line_ = static_cast<int>(ceil_div(kLine, row_bytes));
  region_.row_bytes = region_.size();
  region_.rows = 1;
}

RequestRun RunCutter::peek(int most_lines) const {
  return down_columns_ ? next_down_column(most_lines) : next_along_row(most_lines);
}

void RunCutter::advance(const RequestRun& run) {
  remaining_ -= run.wanted;
  done_in_column_ += down_columns_ ? run.requests : 1;
  if (!run.ends_column) return;
  done_in_row_ += down_columns_ ? run.wanted.count / run.requests : run.wanted.count;
  if (done_in_row_ == region_.row_bytes.count) {
    done_in_row_ = 0;
    row_ += done_in_column_;
  }
  done_in_column_ = 0;
}

// A row that starts inside a sector and spills into another line is fetched in whole lines.
void RunCutter::price(RequestRun& run, std::int64_t row_start, std::int64_t sectors, std::int64_t lines) const {
  const bool whole_lines = row_start % kSector != 0 && row_start % kLine + region_.row_bytes.count > kLine;
  run.moved = whole_lines ? kLineBytes * lines : kSectorBytes * sectors;
  run.misaligned = row_start % kWord != 0;
}

RequestRun RunCutter::next_down_column(std::int64_t most_lines) const {
  const std::int64_t address = region_.offset.count + done_in_row_;
  const std::int64_t in_line = address % kLine;
  const std::int64_t width = std::min(kLine - in_line, region_.row_bytes.count - done_in_row_);
  const std::int64_t line_row = address / kLine / columns_ + row_;
  const std::int64_t bit = line_row % kStripeLines;
  const std::int64_t rows_in_stripe = std::min(region_.rows - row_, kStripeLines - bit);
  const std::int64_t rows = std::min(rows_in_stripe - done_in_column_, most_lines);

  RequestRun run{.stripe = line_row / kStripeLines * columns_ + address / kLine % columns_,
                 .lines = line_range(bit + done_in_column_, rows),
                 .first_sector = static_cast<int>(in_line / kSector),
                 .last_sector = static_cast<int>((in_line + width - 1) / kSector),
                 .requests = static_cast<int>(rows),
                 .ends_column = done_in_column_ + rows == rows_in_stripe,
                 .wanted = {width * rows}};
  price(run, region_.offset.count, rows * (run.last_sector - run.first_sector + 1), rows);
  return run;
}

RequestRun RunCutter::next_along_row(std::int64_t most_lines) const {
  const std::int64_t row_start = region_.offset.count + row_ * region_.stride.count;
  const std::int64_t address = row_start + done_in_row_;
  const std::int64_t left = region_.row_bytes.count - done_in_row_;
  const std::int64_t line = address / kLine;
  const std::int64_t in_line = address % kLine;
  const std::int64_t line_row = line / columns_;
  const std::int64_t bit = line_row % kStripeLines;

  // The lines that the row covers in full go together. One that it covers in part is a run of its own.
  const bool whole_lines = in_line == 0 && left >= kLine && columns_ == 1;
  const std::int64_t lines = whole_lines ? std::min({left / kLine, kStripeLines - bit, most_lines}) : 1;
  const std::int64_t width = std::min(kLine - in_line, left);

  RequestRun run{.stripe = line_row / kStripeLines * columns_ + line % columns_,
                 .lines = line_range(bit, lines),
                 .first_sector = static_cast<int>(in_line / kSector),
                 .last_sector = static_cast<int>((in_line + width - 1) / kSector),
                 .requests = static_cast<int>(ceil_div(width * lines * requests_per_line_, kLine)),
                 .wanted = {width * lines}};
  price(run, row_start, lines * (run.last_sector - run.first_sector + 1), lines);
  return run;
}

}  // namespace cubesim
