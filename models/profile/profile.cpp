#include "models/profile/profile.h"

#include <fmt/core.h>

#include <algorithm>
#include <unordered_map>

#include "models/input/text.h"
#include "models/input/utf8_decoder.h"
#include "models/operators/family.h"
#include "models/profile/columns.h"

namespace cubesim {
namespace profile {
namespace {

constexpr std::size_t kMostOperators = 20'000;
constexpr std::size_t kMostReasons = 20;
constexpr std::string_view kWhichFile =
    "Give op_summary*.csv from msprof, or kernel_details.csv from the PyTorch profiler";
constexpr std::string_view kWithShapes =
    "Profile again with shapes, by msprof --task-time=l1 or the PyTorch profiler's Level1, and give that run's "
    "op_summary*.csv or kernel_details.csv";

constexpr std::array<std::pair<Column, std::string_view>, 7> kTimeColumns{
    {{Column::kDuration, "task_duration_us"},
     {Column::kCoreTime, "aic_time_mean_us"},
     {Column::kMacTime, "aic_mac_time_us"},
     {Column::kScalarTime, "aic_scalar_time_us"},
     {Column::kMte1Time, "aic_mte1_time_us"},
     {Column::kMte2Time, "aic_mte2_time_us"},
     {Column::kFixpipeTime, "aic_fixpipe_time_us"}}};

double median_of(std::vector<double>& values) {
  const auto upper = values.begin() + std::ssize(values) / 2;
  std::nth_element(values.begin(), upper, values.end());
  return values.size() % 2 == 1 ? *upper : (*std::max_element(values.begin(), upper) + *upper) / 2;
}

// The cells that make a launch distinct, in one spelling.
std::string launch_identity(const Columns& columns, Cells row) {
  std::string identity;
  for (const Column column :
       {Column::kType, Column::kHf32, Column::kInputShapes, Column::kInputTypes, Column::kInputFormats,
        Column::kOutputShapes, Column::kOutputTypes, Column::kOutputFormats}) {
    identity.append(columns.text(row, column)).push_back('\n');
  }
  return folded(identity);
}

const Importer* importer_of(std::string_view type) {
  for (const Family* family : families()) {
    if (family->importer && family->importer->claims(type)) return &*family->importer;
  }
  return nullptr;
}

ProfiledLaunch launch_in(const Columns& columns, Cells row) {
  const auto text = [&](Column column) { return columns.text(row, column); };
  return {lower_case(text(Column::kType)),
          {text(Column::kInputShapes), text(Column::kInputTypes), text(Column::kInputFormats)},
          {text(Column::kOutputShapes), text(Column::kOutputTypes), text(Column::kOutputFormats)},
          lower_case(text(Column::kHf32)) == "yes",
          static_cast<std::int64_t>(columns.number(row, Column::kBlocks).value_or(0))};
}

class Tally {
 public:
  Tally(std::string file_name, char delimiter, const Chip& chip)
      : file_(std::move(file_name)), delimiter_(delimiter), chip_(chip) {}

  void take(Cells row, int line) {
    if (!columns_) {
      if (const Columns columns(row, delimiter_); columns.lists_launches()) columns_ = columns;
      return;
    }
    const std::string_view type = columns_->text(row, Column::kType);
    const std::string_view label = type.empty() ? last_word(columns_->text(row, Column::kName)) : type;
    const bool is_claimed = importer_of(label) != nullptr;
    try {
      const std::optional<double> duration = columns_->number(row, Column::kDuration);
      profile_.total_time += {duration.value_or(0)};
      if (!is_claimed) profile_.other_rows += duration ? 1 : 0;
      if (is_claimed) add_launch(*columns_, row, line, duration.value_or(0));
    } catch (const UnusableRow& problem) {
      if (is_claimed) skip(fmt::format("{}: {}", in_quotes(label), problem.what()), line);
    }
  }

  Profile finish() {
    if (profile_.operators.empty()) refuse_empty();
    for (std::size_t index = 0; index < times_.size(); ++index) {
      for (std::size_t figure = 0; figure < kTimeColumns.size(); ++figure) {
        std::vector<double>& times = times_[index].at(figure);
        if (!times.empty()) profile_.operators[index].medians.emplace(kTimeColumns.at(figure).second, median_of(times));
      }
    }
    if (!clock_.empty()) profile_.clock = Gigahertz{median_of(clock_)};
    return std::move(profile_);
  }

 private:
  // A name such as aclnnMatmul_TransData_TransData ends in what was launched.
  static std::string_view last_word(std::string_view name) { return name.substr(name.rfind('_') + 1); }

  void add_launch(const Columns& columns, Cells row, int line, double duration) {
    if (columns.text(row, Column::kInputShapes).empty() || columns.text(row, Column::kType).empty()) {
      ++rows_without_shapes_;
      throw UnusableRow("its shapes were not recorded");
    }
    if (!columns.fits(row)) throw UnusableRow("the row has more cells than the header");
    const std::size_t index = index_of(columns, row, line, duration);
    ProfiledOperator& found = profile_.operators[index];
    ++found.launches;
    found.total_time += {duration};
    try {
      add_times(columns, row, duration, index);
    } catch (const UnusableRow&) {  // The launch counts, without the figures that are ambiguous.
    }
  }

  std::size_t index_of(const Columns& columns, Cells row, int line, double duration) {
    std::string identity = launch_identity(columns, row);
    const auto known = indices_.find(identity);
    if (known != indices_.end() && duration > 0) return known->second;
    const ProfiledLaunch launch = launch_in(columns, row);
    ProfiledOperator found{repaired_utf8(columns.text(row, Column::kType)),
                           repaired_utf8(columns.text(row, Column::kName)),
                           {file_, line},
                           importer_of(launch.type)->recognise(launch, chip_),
                           launch.blocks};
    if (duration <= 0) throw UnusableRow("it has no duration");
    if (indices_.size() == kMostOperators)
      throw UnusableRow(fmt::format("only {} distinct operators are kept", kMostOperators));

    profile_.operators.push_back(std::move(found));
    times_.emplace_back();
    return indices_.emplace(std::move(identity), indices_.size()).first->second;
  }

  // Real files have core times of zero, and some longer than the task. The pipes' times come from the same counters.
  void add_times(const Columns& columns, Cells row, double duration, std::size_t index) {
    times_[index].front().push_back(duration);
    const double core_time = columns.number(row, Column::kCoreTime).value_or(0);
    if (core_time <= 0 || core_time > duration) return;
    for (std::size_t figure = 1; figure < kTimeColumns.size(); ++figure) {
      const double time = columns.number(row, kTimeColumns.at(figure).first).value_or(0);
      if (time > 0 && time <= duration) times_[index].at(figure).push_back(time);
    }
    const double blocks = columns.number(row, Column::kBlocks).value_or(0);
    const double cycles = columns.number(row, Column::kCycles).value_or(0);
    if (blocks >= 1 && cycles > 0 && core_time >= 1) clock_.push_back(cycles / blocks / core_time / 1e3);
  }

  void skip(std::string reason, int line) {
    std::vector<SkippedRows>& skipped = profile_.skipped;
    const auto find = [&] {
      return std::find_if(skipped.begin(), skipped.end(),
                          [&](const SkippedRows& rows) { return rows.reason == reason; });
    };
    if (find() == skipped.end() && skipped.size() >= kMostReasons) reason = "other reasons";
    if (find() == skipped.end()) skipped.push_back({reason, {file_, line}});
    ++find()->rows;
  }

  [[noreturn]] void refuse_empty() const {
    if (profile_.skipped.empty()) {
      throw InputError({file_}, "",
                       fmt::format("there is no {} among its {} launches", importable_nouns(), profile_.other_rows),
                       "Give the op_summary*.csv or kernel_details.csv of a run that calls one; a "
                       "kernel launched directly has no shapes there, so write its scenario by hand");
    }
    std::int64_t rows = 0;
    std::string reasons;
    for (const SkippedRows& skipped : profile_.skipped) {
      rows += skipped.rows;
      reasons += "\n  " + skipped_text(skipped);
    }
    if (rows == rows_without_shapes_) {
      throw InputError({file_}, "", fmt::format("its {} {} rows have no shapes", rows, importable_nouns()),
                       std::string(kWithShapes));
    }
    throw InputError({file_}, "",
                     fmt::format("none of its {} {} rows can be used:{}", rows, importable_nouns(), reasons),
                     "Give the op_summary*.csv or kernel_details.csv of a run with plain ones, as the "
                     "profiler wrote it");
  }

  std::string file_;
  char delimiter_;
  const Chip& chip_;
  std::optional<Columns> columns_;
  Profile profile_;
  std::unordered_map<std::string, std::size_t> indices_;
  std::vector<std::array<std::vector<double>, kTimeColumns.size()>> times_;
  std::vector<double> clock_;
  std::int64_t rows_without_shapes_ = 0;
};

// The one under which the file's start has a profile's header. Title rows may come before it.
char find_delimiter(const std::string& start, const std::string& file_name) {
  for (const char delimiter : {',', ';', '\t', '|'}) {
    bool found = false;
    CsvRows rows(delimiter, file_name, [&](Cells row, int line) {
      if (!found && is_single_kernel_header(row)) {
        throw InputError({file_name, line}, "", "this is msOpProf's report on one kernel, which has no shapes",
                         std::string(kWhichFile));
      }
      found = found || Columns(row, delimiter).lists_launches();
    });
    rows.feed(start);
    rows.feed("\n");
    if (found) return delimiter;
  }
  throw InputError(
      {file_name}, "",
      trimmed(start).empty() ? "the file is empty" : "there is no header row with an op's Type and Duration(us)",
      std::string(kWhichFile));
}

}  // namespace
}  // namespace profile

std::string importable_nouns(std::string_view ending) {
  std::vector<std::string> nouns;
  for (const Family* family : families()) {
    if (family->importer) nouns.push_back(fmt::format("{}{}", family->importer->noun, ending));
  }
  return listed({nouns.begin(), nouns.end()});
}

std::string skipped_text(const SkippedRows& skipped) {
  return fmt::format("{} line {}: {}", skipped.rows == 1 ? "1 row at" : fmt::format("{} rows from", skipped.rows),
                     skipped.first_row.line, skipped.reason);
}

Profile read_profile(std::istream& csv, const std::string& file_name, const Chip& chip) {
  std::optional<Utf8Decoder> decoder;
  const auto next_piece = [&] {
    std::string piece(1 << 16, '\0');
    if (csv.read(piece.data(), std::ssize(piece)).bad())
      throw InputError({file_name}, "", "the file cannot be read", "");
    piece.resize(static_cast<std::size_t>(csv.gcount()));
    piece = (decoder ? *decoder : decoder.emplace(piece)).decode(piece);
    if (piece.find('\0') == std::string::npos) return piece;
    throw InputError({file_name}, "", "this is not a text file",
                     "Give the profiler's CSV file; unpack an archive first, and save a workbook as CSV");
  };
  std::string piece = next_piece();
  if (piece.starts_with("\uFEFF")) piece.erase(0, 3);
  const char delimiter = profile::find_delimiter(piece, file_name);
  profile::Tally tally(file_name, delimiter, chip);
  profile::CsvRows rows(delimiter, file_name, [&](profile::Cells row, int line) { tally.take(row, line); });
  for (; !piece.empty(); piece = next_piece()) rows.feed(piece);
  rows.finish();
  return tally.finish();
}

}  // namespace cubesim
