#include "plots/html/page.h"

#include <fmt/format.h>

#include <array>
#include <utility>

#include "models/input/text.h"
#include "plots/html/web_assets.h"

namespace cubesim::html {
namespace {

// The policy makes the browser itself refuse the network.
constexpr std::string_view kPageStart = R"(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy"
      content="default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'">
<title>{1} - cubesim {0}</title>
<style>
{2}</style>
</head>
<body>
<header><span>cubesim {0}</span><nav></nav><button id="theme">Light or dark</button></header>
<main>
<h1>{1}</h1>
<noscript><p class="warning">The plots need JavaScript.</p></noscript>
)";

std::string markup_safe(std::string_view text) {
  std::string safe;
  for (const char letter : repaired_utf8(text)) {
    const bool control = static_cast<unsigned char>(letter) < ' ' && letter != '\n';
    if (std::string_view("<>&\"'").find(letter) != std::string_view::npos) {
      safe += fmt::format("&#{};", static_cast<int>(letter));
    } else {
      safe += control ? ' ' : letter;
    }
  }
  return safe;
}

std::string cell_markup(std::string_view tag, Align align, std::string_view text) {
  return fmt::format("<{0}{1}>{2}</{0}>", tag, align == Align::kRight ? R"( class="number")" : "", markup_safe(text));
}

}  // namespace

Page::Page(std::string_view command, std::string_view title)
    : text_(fmt::format(kPageStart, command, markup_safe(title), style_sheet())) {}

void Page::add_list(std::string_view style, const std::vector<Fact>& facts) {
  text_ += fmt::format("<dl class=\"{}\">\n", style);
  for (const Fact& fact : facts) {
    text_ += fmt::format("<div><dt>{}</dt><dd>{}</dd></div>\n", markup_safe(fact.label), markup_safe(fact.value));
  }
  text_ += "</dl>\n";
}

void Page::add_headlines(const std::vector<Fact>& facts) { add_list("headlines", facts); }

void Page::add_facts(const std::vector<Fact>& facts) { add_list("facts", facts); }

void Page::add_paragraph(std::string_view text, Emphasis emphasis) {
  constexpr std::array kStyles{"plain", "lead", "aside", "warning"};
  if (text.empty()) return;
  text_ += fmt::format("<p class=\"{}\">{}</p>\n", kStyles[static_cast<std::size_t>(emphasis)], markup_safe(text));
}

void Page::add_code(std::string_view text) {
  text_ += fmt::format("<div class=\"code\"><pre>{}</pre></div>\n", markup_safe(text));
}

void Page::add_suggestions(const std::vector<Suggestion>& suggestions) {
  for (const Suggestion& each : suggestions) {
    text_ += fmt::format(R"(<div class="suggestion{}"><b>{}</b><p><strong>{}</strong> <span>{}</span></p>)",
                         each.doubtful ? " doubtful" : "", markup_safe(each.gain), markup_safe(each.change),
                         markup_safe(each.outcome));
    add_code(each.flags);
    text_ += "</div>\n";
  }
}

void Page::add_heading(std::string_view text) {
  text_ += fmt::format("<section><h2>{}</h2></section>\n", markup_safe(text));
}

void Page::add_table(const std::vector<Table::Column>& columns, const std::vector<TableRow>& rows) {
  add_rows("table", columns, rows);
}

void Page::add_sortable_table(const std::vector<Table::Column>& columns, const std::vector<TableRow>& rows) {
  add_rows(rows.size() > 1 ? "table sortable" : "table", columns, rows);
}

void Page::add_rows(std::string_view style, const std::vector<Table::Column>& columns,
                    const std::vector<TableRow>& rows) {
  if (rows.empty()) return;
  text_ += fmt::format("<div class=\"{}\"><table>\n<tr>", style);
  for (const Table::Column& column : columns) text_ += cell_markup("th", column.align, column.title);
  for (const TableRow& row : rows) {
    text_ += row.quiet ? "</tr>\n<tr class=\"quiet\">" : "</tr>\n<tr>";
    for (std::size_t column = 0; column < columns.size(); ++column) {
      text_ += cell_markup("td", columns[column].align, column < row.cells.size() ? row.cells[column] : "");
    }
  }
  text_ += "</tr>\n</table></div>\n";
}

void Page::add_listing(const std::vector<std::string>& titles, const std::vector<ListedLine>& lines) {
  text_ += "<div class=\"listing\"><table>\n<tr><th></th>";
  for (const std::string& title : titles) text_ += cell_markup("th", Align::kRight, title);
  text_ += "<th></th><th></th></tr>\n";
  for (const ListedLine& line : lines) {
    text_ += line.figures.empty() ? "<tr class=\"quiet\"><td>" : "<tr><td>";
    if (line.share > 0)
      text_ += fmt::format(R"(<i style="width:{:.1f}%"></i><b style="width:{:.1f}%"></b>)",
                           100 * (line.share - line.stalled_share), 100 * line.stalled_share);
    text_ += "</td>";
    for (std::size_t column = 0; column < titles.size(); ++column)
      text_ += cell_markup("td", Align::kRight, column < line.figures.size() ? line.figures[column] : "");
    text_ += fmt::format("{}<td><code>{}</code></td></tr>\n",
                         cell_markup("td", Align::kRight, line.number > 0 ? std::to_string(line.number) : ""),
                         markup_safe(line.code));
  }
  text_ += "</table></div>\n";
}

void Page::add_chart(const Chart& chart) {
  if (chart.views.empty()) return;
  text_ += fmt::format(R"(<figure data-chart="{}"><figcaption><h2>{}</h2><div class="controls"></div></figcaption>)",
                       markup_safe(chart.id), markup_safe(chart.title));
  add_paragraph(chart.finding);
  add_paragraph(chart.caption, Emphasis::kAside);
  text_ += fmt::format("<div class=\"plot\"></div>\n<script type=\"application/json\">{}</script></figure>\n",
                       chart_json(chart));
}

void Page::begin_card(std::string_view heading) {
  text_ += fmt::format("<section class=\"card\"><h2>{}</h2>\n", markup_safe(heading));
}

void Page::end_card() { text_ += "</section>\n"; }

void Page::begin_details(std::string_view summary) {
  text_ += fmt::format("<details><summary>{}</summary>\n", markup_safe(summary));
}

void Page::end_details() { text_ += "</details>\n"; }

std::string Page::finish() && {
  return std::move(text_) +
         fmt::format("</main>\n<div id=\"tip\"></div>\n<script type=\"module\">\n{}</script>\n</body>\n</html>\n",
                     scripts());
}

}  // namespace cubesim::html
