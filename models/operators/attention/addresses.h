// Where the rows of a task, and its keys, lie in GM.
#pragma once

#include "models/blocks/vector_pipe.h"
#include "models/operators/attention/job.h"

namespace cubesim::attention {

// A tensor as rows of one head of one token.
struct HeadRows {
  TensorId tensor = 0;
  DType dtype = DType::kFp16;
  std::int64_t width = 1;

  [[nodiscard]] GmRegion region(Extent rows, Extent columns, std::int64_t step = 1) const {
    const Bytes element = size_of(dtype);
    return {tensor, static_cast<std::int32_t>(rows.size), element * (rows.begin * width + columns.begin),
            element * columns.size, element * width * step};
  }
};

// Calls `copy(region, its part of the span)` for some rows of a task in Q or O. They run along the longer of its sides.
template <typename Copy>
void for_query_rows(const Job& job, const Task& task, const HeadRows& stored, Extent rows, Extent columns,
                    const LocalSpan& span, Copy copy) {
  const Extent& queries = job.sequences[task.sequence].queries;
  const bool heads_first = job.spec.layout == AttentionLayout::kBnsd;
  const std::int64_t head_step = heads_first ? queries.size : 1;
  const std::int64_t token_step = heads_first ? 1 : job.spec.q_heads;
  const std::int64_t corner =
      queries.begin * job.spec.q_heads + task.heads.begin * head_step + task.tokens.begin * token_step;
  const bool along_tokens = task.tokens.size >= task.heads.size;
  const std::int64_t run = along_tokens ? task.tokens.size : task.heads.size;
  const std::int64_t step = along_tokens ? token_step : head_step;
  const Bytes row_bytes = size_of(stored.dtype) * columns.size;
  for (std::int64_t done = 0, count = 0; done < rows.size; done += count) {
    const std::int64_t row = rows.begin + done;
    count = std::min(rows.size - done, run - row % run);
    const std::int64_t first = corner + row / run * (along_tokens ? head_step : token_step) + row % run * step;
    copy(stored.region({first, count}, columns, step), part_of(span, row_bytes * done, row_bytes * count));
  }
}

// The same for some keys in K or V. No copy crosses a page, and a sequence that is not paged is one.
template <typename Copy>
void for_key_rows(const Job& job, const Task& task, const HeadRows& stored, Extent keys, Extent columns,
                  const LocalSpan& span, Copy copy) {
  const Extent& all = job.sequences[task.sequence].keys;
  const std::int64_t page = job.spec.page_size.value_or(all.size);
  const std::int64_t head = task.heads.begin / (job.spec.q_heads / job.kv_heads);
  const bool heads_first = job.spec.layout == AttentionLayout::kBnsd;
  const Bytes row_bytes = size_of(stored.dtype) * columns.size;
  for (std::int64_t done = 0, count = 0; done < keys.size; done += count) {
    const std::int64_t key = keys.begin + done;
    const std::int64_t in_page = key % page;
    count = std::min(keys.size - done, page - in_page);
    const std::int64_t first = (all.begin + key - in_page) * job.kv_heads +
                               (heads_first ? head * page + in_page : in_page * job.kv_heads + head);
    copy(stored.region({first, count}, columns, heads_first ? 1 : job.kv_heads),
         part_of(span, row_bytes * done, row_bytes * count));
  }
}

// Q's own columns, and after them those of its rope.
template <typename Copy>
void for_whole_queries(const Job& job, const Task& task, Extent rows, const LocalSpan& span, Copy copy) {
  const AttentionSpec& spec = job.spec;
  for_query_rows(job, task, {job.tensors.q, spec.dtype, spec.head_dim}, rows, {0, spec.head_dim}, span, copy);
  if (spec.rope_dim == 0) return;
  for_query_rows(job, task, {job.tensors.q_rope, spec.dtype, spec.rope_dim}, rows, {0, spec.rope_dim},
                 part_of(span, size_of(spec.dtype) * spec.head_dim * rows.size, 0_B), copy);
}

}  // namespace cubesim::attention
