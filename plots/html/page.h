// An HTML report, built from top to bottom. Every string that it is given is text, never markup.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "plots/html/chart.h"
#include "plots/text/scenario_text.h"
#include "plots/text/table.h"

namespace cubesim::html {

enum class Emphasis : std::uint8_t { kPlain, kLead, kAside, kWarning };

struct TableRow {
  std::vector<std::string> cells;
  bool quiet = false;
};

// A change to a kernel, and what it gains.
struct Suggestion {
  std::string gain;
  std::string change;
  std::string outcome;
  std::string flags;
  bool doubtful = false;
};

// A line of source, with its figures beside it.
struct ListedLine {
  int number = 0;  // 0 for lines that are left out.
  std::string code;
  std::vector<std::string> figures;
  double share = 0;  // The length of its bar, from 0 to 1.
  double stalled_share = 0;
};

class Page {
 public:
  Page(std::string_view command, std::string_view title);

  void add_headlines(const std::vector<Fact>& facts);
  void add_facts(const std::vector<Fact>& facts);
  void add_paragraph(std::string_view text, Emphasis emphasis = Emphasis::kPlain);
  void add_code(std::string_view text);  // With a button that copies it.
  void add_suggestions(const std::vector<Suggestion>& suggestions);
  void add_heading(std::string_view text);
  void add_table(const std::vector<Table::Column>& columns, const std::vector<TableRow>& rows);
  // The reader can order the rows by any column.
  void add_sortable_table(const std::vector<Table::Column>& columns, const std::vector<TableRow>& rows);
  void add_listing(const std::vector<std::string>& titles, const std::vector<ListedLine>& lines);
  void add_chart(const Chart& chart);

  // What is added between the two stands out in a box.
  void begin_card(std::string_view heading);
  void end_card();

  // What is added between the two is folded away under the summary.
  void begin_details(std::string_view summary);
  void end_details();

  std::string finish() &&;

 private:
  void add_list(std::string_view style, const std::vector<Fact>& facts);
  void add_rows(std::string_view style, const std::vector<Table::Column>& columns, const std::vector<TableRow>& rows);

  std::string text_;
};

}  // namespace cubesim::html
