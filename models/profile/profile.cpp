#include "models/profile/profile.h"

#include <fmt/format.h>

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
constexpr std::ptrdiff_t kMostReasons = 20;
constexpr std::size_t kMostOtherTypes = 1000;
constexpr std::size_t kMostTasks = 100'000;
constexpr std::string_view kWhichFile =
    "Give op_summary*.csv from msprof, or kernel_details.csv from the PyTorch profiler";
constexpr std::string_view kWithShapes =
    "Profile again with shapes, by msprof --task-time=l1 or the PyTorch profiler's Level1, and give that run's "
    "op_summary*.csv or kernel_details.csv";

constexpr std::string_view kFromItsSource =
    "Only its source says what such a kernel does: run that, as in cubesim run FILE.asc --chip NAME";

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

bool imports_matmuls(const Importer& importer) { return importer.noun.find("Matmul") != std::string_view::npos; }

class Tally {
 public:
  Tally(std::string file_name, char delimiter, const Chip& chip, const ProfileOptions& options)
      : file_(std::move(file_name)), delimiter_(delimiter), chip_(chip), options_(options) {}

  void take(Cells row, int line) {
    if (!columns_) {
      if (const Columns columns(row, delimiter_); columns.lists_launches()) columns_ = columns;
      return;
    }
    if (line < options_.first_line || line > options_.last_line) return;
    const std::string_view type = type_of(*columns_, row);
    OtherLaunches other{kind_of_row(*columns_, row)};
    const Importer* importer = other.kind == OtherLaunches::Kind::kOperator ? importer_of(type) : nullptr;
    std::optional<double> duration;
    std::optional<std::size_t> recognised;
    try {
      duration = columns_->number(row, Column::kDuration);
      if (importer != nullptr) recognised = add_launch(*columns_, row, line, duration.value_or(0));
    } catch (const UnusableRow& problem) {
      other.reason = problem.what();
      if (importer != nullptr)
        skip(fmt::format("{}: {}", in_quotes(type), other.reason), line, imports_matmuls(*importer));
    }
    if (!duration) return;
    profile_.total_time += {*duration};
    if (!recognised) add_other(repaired_utf8(type), other, {*duration});
    if (options_.keeps_tasks) add_task(*columns_, row, line, {*duration}, recognised);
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
  // A profile that was taken without shapes has no types either.
  static OtherLaunches::Kind kind_of_row(const Columns& columns, Cells row) {
    using Kind = OtherLaunches::Kind;
    if (is_communication(columns, row)) return Kind::kCommunication;
    const auto lacks = [&](Column column) { return columns.has(column) && columns.text(row, column).empty(); };
    const bool is_direct = lacks(Column::kInputShapes) && columns.text(row, Column::kInputTypes).empty() &&
                           columns.text(row, Column::kOutputTypes).empty() && !columns.text(row, Column::kType).empty();
    return is_direct ? Kind::kWithoutShapes : Kind::kOperator;
  }

  void add_other(std::string type, const OtherLaunches& first, Microseconds time) {
    if (profile_.others.size() >= kMostOtherTypes && !profile_.others.contains(type)) type = "other types";
    OtherLaunches& all = profile_.others.try_emplace(std::move(type), first).first->second;
    ++all.launches;
    all.time += time;
  }

  void add_task(const Columns& columns, Cells row, int line, Microseconds time, std::optional<std::size_t> recognised) {
    if (profile_.tasks.size() == kMostTasks) {
      throw InputError({file_, line}, "", fmt::format("a list of steps holds at most {} launches", kMostTasks),
                       "Choose one pass of the model with --lines FROM..TO");
    }
    try {
      profile_.tasks.push_back(task_in(columns, row, line, time));
    } catch (const UnusableRow&) {  // An ambiguous number.
      profile_.tasks.push_back({repaired_utf8(type_of(columns, row)), line, time});
    }
    profile_.tasks.back().recognised = recognised;
  }

  std::size_t add_launch(const Columns& columns, Cells row, int line, double duration) {
    if (!columns.has(Column::kInputShapes) || columns.text(row, Column::kType).empty()) {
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
    return index;
  }

  std::size_t index_of(const Columns& columns, Cells row, int line, double duration) {
    std::string identity = launch_identity(columns, row);
    const auto known = indices_.find(identity);
    if (known != indices_.end() && duration > 0) return known->second;
    const ProfiledLaunch launch = launch_in(columns, row);
    const Importer& importer = *importer_of(launch.type);
    // GCC 12 destroys a nested aggregate twice if a later initialiser throws, so this is not one of them.
    RecognisedLaunch recognised = importer.recognise(launch, chip_);
    ProfiledOperator found{repaired_utf8(columns.text(row, Column::kType)),
                           repaired_utf8(columns.text(row, Column::kName)),
                           {file_, line},
                           std::move(recognised),
                           launch.blocks};
    found.is_matmul = imports_matmuls(importer);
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

  void skip(std::string reason, int line, bool is_matmul) {
    std::vector<SkippedRows>& skipped = profile_.skipped;
    const auto find = [&] {
      return std::ranges::find_if(
          skipped, [&](const SkippedRows& rows) { return rows.reason == reason && rows.is_matmul == is_matmul; });
    };
    if (find() == skipped.end() && std::ranges::count(skipped, is_matmul, &SkippedRows::is_matmul) >= kMostReasons)
      reason = "other reasons";
    if (find() == skipped.end()) skipped.push_back({reason, {file_, line}, 0, is_matmul});
    ++find()->rows;
  }

  [[noreturn]] void refuse_empty() const {
    std::int64_t launches = 0;
    const OtherTypes::value_type* direct = nullptr;
    for (const auto& entry : profile_.others) {
      launches += entry.second.launches;
      const bool is_longer = direct == nullptr || entry.second.time > direct->second.time;
      if (entry.second.kind == OtherLaunches::Kind::kWithoutShapes && is_longer) direct = &entry;
    }
    if (direct != nullptr && profile_.skipped.empty()) {
      throw InputError({file_}, "",
                       in_quotes(direct->first) + " was launched directly, so the profile has no shapes for it",
                       std::string(kFromItsSource));
    }
    if (profile_.skipped.empty()) {
      throw InputError(
          {file_}, "",
          fmt::format("there is no Matmul or other operator that cubesim simulates among its {} launches", launches),
          "Give the op_summary*.csv or kernel_details.csv of a run that calls one");
    }
    std::int64_t rows = 0;
    std::string reasons;
    for (const SkippedRows& skipped : profile_.skipped) {
      rows += skipped.rows;
      reasons += "\n  " + skipped_text(skipped);
    }
    if (rows == rows_without_shapes_) {
      throw InputError({file_}, "", fmt::format("the rows that could be simulated ({}) have no shapes", rows),
                       std::string(kWithShapes));
    }
    throw InputError({file_}, "",
                     fmt::format("none of the {} rows of operators that cubesim knows can be used:{}", rows, reasons),
                     "Give the op_summary*.csv or kernel_details.csv of a run with plain ones, as the "
                     "profiler wrote it");
  }

  std::string file_;
  char delimiter_;
  const Chip& chip_;
  ProfileOptions options_;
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

std::string skipped_text(const SkippedRows& skipped) {
  return fmt::format("{} line {}: {}", skipped.rows == 1 ? "1 row at" : fmt::format("{} rows from", skipped.rows),
                     skipped.first_row.line, skipped.reason);
}

Profile read_profile(std::istream& csv, const std::string& file_name, const Chip& chip, const ProfileOptions& options) {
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
  profile::Tally tally(file_name, delimiter, chip, options);
  profile::CsvRows rows(delimiter, file_name, [&](profile::Cells row, int line) { tally.take(row, line); });
  for (; !piece.empty(); piece = next_piece()) rows.feed(piece);
  rows.finish();
  return tally.finish();
}

}  // namespace cubesim
