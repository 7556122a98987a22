#include "models/operators/grouped_matmul/operator.h"

#include <fmt/format.h>

#include <numeric>

#include "models/blocks/block_order.h"
#include "models/input/text.h"
#include "models/operators/matmul/profile_row.h"

namespace cubesim {
namespace {

constexpr std::int64_t kMostGroups = 65536;

std::vector<std::int64_t> even_groups(std::int64_t groups, std::int64_t total) {
  std::vector<std::int64_t> rows(static_cast<std::size_t>(groups));
  for (std::int64_t group = 0; group < groups; ++group) rows[group] = even_share(total, group, groups).size;
  return rows;
}

std::vector<std::int64_t> read_groups(const Field& field) {
  if (field.is_map())
    return even_groups(field.required("groups", "8").integer(1, kMostGroups), field.required("total", "1024").size());
  if (!field.is_list() || field.items().empty())
    field.refuse("it needs a count of rows for each group",
                 "Use a list such as [300, 0, 40], or {groups: 8, total: 1024}");
  std::vector<std::int64_t> rows;
  for (const Field& count : field.items()) {
    if (count.number() < 0)
      count.refuse("a group cannot have fewer than no rows", "Use 0 for an expert without tokens");
    rows.push_back(count.number() == 0 ? 0 : count.size());
  }
  return rows;
}

Binding groups_value(MatmulSpec& matmul) {
  return {{"array"},
          [&matmul](const Field& field) {
            matmul.groups = read_groups(field);
            matmul.shape.m = std::reduce(matmul.groups.begin(), matmul.groups.end());
          },
          [&matmul] {
            if (matmul.groups == even_groups(matmul.matrices_of_b(), matmul.shape.m)) return map_node();
            std::vector<Node> counts(matmul.groups.size());
            std::ranges::transform(matmul.groups, counts.begin(), integer_node);
            return list_node(counts);
          }};
}

// The key above it has read it.
Binding part_of_groups(const MatmulSpec& matmul, std::int64_t value) {
  const bool is_even = matmul.groups == even_groups(std::ssize(matmul.groups), matmul.shape.m);
  return {{"integer"}, [](const Field& /*field*/) {}, [=] { return is_even ? integer_node(value) : Node{}; }};
}

bool names_a_grouped_matmul(std::string_view type) { return lower_case(type).starts_with("groupedmatmul"); }

// Its inputs are x, weight, bias, scale, offset, antiquant_scale, antiquant_offset, group_list and per_token_scale.
RecognisedLaunch recognise_grouped_matmul(const ProfiledLaunch& launch, const Chip& /*chip*/) {
  if (launch.type.find_first_not_of("v0123456789", std::string_view("groupedmatmul").size()) != std::string::npos)
    throw UnusableRow("it does more than one product, and the profile does not say what");
  const StoredMatrix a = stored_matrix(launch.inputs.at(0));
  StoredMatrix b = stored_matrix(launch.inputs.at(1));
  const StoredMatrix c = stored_matrix(launch.outputs.at(0));
  if (a.batch > 1 || c.batch > 1 || b.batch > kMostGroups) throw UnusableRow("its groups do not run along the rows");
  const std::int64_t groups = std::exchange(b.batch, 1);
  std::vector<std::string> assumptions{"The profile has no sizes of groups: the rows are shared evenly among them."};
  MatmulSpec spec = product_of(a, b, c, launch, assumptions);
  spec.groups = even_groups(groups, spec.shape.m);
  if (const StoredTensor bias = launch.inputs.at(2); !bias.shape.empty()) spec.bias = bias.dtype();
  const bool is_weight_only = spec.is_weight_only() && !is_integer(spec.a.dtype);
  spec.quantisation = quantisation_of(spec, launch.inputs.at(is_weight_only ? 5 : 3),
                                      launch.inputs.at(is_weight_only ? 6 : 4), launch.inputs.at(8));
  return {std::make_shared<const GroupedMatmulOperator>(spec),
          fmt::format("{}-in-{}-groups", name_of_product(spec), groups), assumptions};
}

}  // namespace

Keys GroupedMatmulOperator::keys(MatmulSpec& matmul) {
  Keys keys{{"grouped_matmul", product_section(matmul), "",
             "Each group multiplies its own rows of A by its own B[k,n]. The other keys are those of `matmul`, without "
             "`m` and `batch`."},
            {"grouped_matmul.rows", groups_value(matmul), "required: [300, 0, 40]",
             "A count for each group, or an even share."},
            {"grouped_matmul.rows.groups", part_of_groups(matmul, std::ssize(matmul.groups)), "",
             "The groups of an even share."},
            {"grouped_matmul.rows.total", part_of_groups(matmul, matmul.shape.m), "",
             "Their rows. The first groups take those left over."},
            {"grouped_matmul.n", size_value(matmul.shape.n), "required: 1024", "Columns of B and C."},
            {"grouped_matmul.k", size_value(matmul.shape.k), "required: 1024", "The axis that is summed over."}};
  add_product_keys(keys, "grouped_matmul", matmul);
  return keys;
}

void GroupedMatmulOperator::write(Node& document) const {
  MatmulSpec copy = spec();
  write_keys(keys(copy), document);
}

std::vector<ParameterSpec> GroupedMatmulOperator::software() {
  return {scalar_cost("grouped_start_up_cycles", "of the library's grouped kernels, once for each AIC"),
          scalar_cost("grouped_group_cycles", "to read a group's size and find its blocks")};
}

Importer GroupedMatmulOperator::importer() {
  return {"grouped Matmul", names_a_grouped_matmul, recognise_grouped_matmul};
}

}  // namespace cubesim
