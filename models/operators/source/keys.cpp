#include <fmt/format.h>

#include <sstream>

#include "models/input/text.h"
#include "models/operators/source/build/arguments.h"
#include "models/operators/source/build/tokens.h"
#include "models/operators/source/operator.h"

namespace cubesim {
namespace {

namespace fs = std::filesystem;

// Relative to the file in which it stands.
fs::path existing_path(const Field& field, fs::file_type wanted) {
  const fs::path path = fs::path(field.where().file).parent_path() / field.text();
  const bool is_folder = wanted == fs::file_type::directory;
  std::error_code error;
  if (fs::status(path, error).type() != wanted) {
    field.refuse(fmt::format("there is no {} {}", is_folder ? "folder" : "file", printable(path.string(), "")),
                 "Check the path; in a scenario it starts from the scenario's folder");
  }
  return fs::absolute(path).lexically_normal();
}

Node path_node(const fs::path& path) { return text_node(path.string()); }

template <typename Value>
Binding path_value(Value& value, fs::file_type type) {
  return bound(
      value, {"string"}, [type](const Field& field) { return existing_path(field, type); }, path_node);
}

template <typename Item, typename Write>
Node list_or_nothing(const std::vector<Item>& items, Write write) {
  Node list = items.empty() ? Node{} : list_node({});
  for (const Item& item : items) list.children.push_back(write(item));
  return list;
}

Binding paths_value(std::vector<fs::path>& value, fs::file_type type) {
  const auto read = [type](const Field& field) {
    std::vector<fs::path> paths;
    for (const Field& item : field.is_list() ? field.items() : std::vector{field})
      paths.push_back(existing_path(item, type));
    return paths;
  };
  return bound(value, {.type = "string", .may_be_list = true}, read,
               [](const auto& paths) { return list_or_nothing(paths, path_node); });
}

std::vector<std::string> read_args(const Field& field) {
  std::vector<std::string> words;
  if (field.is_list()) {
    for (const Field& item : field.items()) words.push_back(item.text());
  } else {
    std::istringstream line(field.text());
    for (std::string word; line >> word;) words.push_back(word);
  }
  return words;
}

std::vector<Define> read_defines(const Field& map) {
  if (!map.is_map())
    map.refuse("expected names with values", "Write it as {BASE_M: 128}, with a space after each colon");
  std::vector<Define> defines;
  for (const Field& field : map.entries()) {
    const std::string& name = field.node().key;
    if (!ascendc::is_identifier(name))
      field.refuse(in_quotes(name) + " cannot be a macro's name", "Use letters, digits and _, as in {BASE_M: 128}");
    if (!field) continue;
    const std::string& value = field.text();
    if (value.find('\n') != std::string::npos) field.refuse("a macro's value is one line", "Join the lines");
    const std::string word = lower_case(value);
    defines.push_back({name, word == "true" ? "1" : word == "false" ? "0" : value});
  }
  return defines;
}

Node defines_node(const std::vector<Define>& defines) {
  Node map = defines.empty() ? Node{} : map_node();
  for (const auto& [name, value] : defines) {
    const std::int64_t number = std::strtoll(value.c_str(), nullptr, 10);
    map.add(name, std::to_string(number) == value ? integer_node(number) : text_node(value));
  }
  return map;
}

Node checked_arguments(const Field& list) {
  ascendc::read_arguments(list);
  return list.node();
}

}  // namespace

// clang-format off
Keys SourceOperator::keys(SourceSpec& source) {
  constexpr auto kFile = fs::file_type::regular;
  constexpr auto kFolder = fs::file_type::directory;
  const auto write_args = [](const std::vector<std::string>& words) { return list_or_nothing(words, text_node); };
  return {
      {"source", section_value(), "", "[Ascend C](source.md), as its author wrote it. It needs `--allow-source`."},
      {"source.file", path_value(source.file, kFile), "required: matmul.asc", "`.asc` or `.cpp`. Paths start from the scenario's folder."},
      {"source.link", paths_value(source.link, kFile), "none", "The program's other source files."},
      {"source.defines", bound(source.defines, {"object"}, read_defines, defines_node), "none",
       "Macros, such as `{BASE_M: 128}`. `true` and `false` are 1 and 0.", 1},
      {"source.include", paths_value(source.include, kFolder), "none", "Further folders of headers."},
      {"source.args", bound(source.args, {"array"}, read_args, write_args), "none", "The command line of `main`."},
      {"source.inputs", path_value(source.inputs, kFolder), "none", "A folder of the files that `main` reads."},
      {"source.launch", size_value(source.launch), "all", "Just this one of the program's different launches, from 1."},
      {"source.entry", text_value(source.entry), "the only kernel", "Without a `main`: the kernel to launch."},
      {"source.blocks", bounded_value(source.blocks, 1, 65535), "none", "Its number of blocks.", 2},
      {"source.arguments", bound(source.arguments, {"array"}, checked_arguments, std::identity()), "none",
       "[Its arguments](source.md#a-kernel-without-main), in order.", 2},
      {"source.tiling_key", bounded_value(source.tiling_key, 0, std::int64_t{1} << 53), "0", "What `TILING_KEY_IS` compares with.", 2}};
}
// clang-format on

}  // namespace cubesim
