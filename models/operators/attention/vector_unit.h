// What an AIV's stages of attention share: copies through its rings, and instructions on fp32.
#pragma once

#include "models/operators/attention/addresses.h"

namespace cubesim::attention {

// A call that is not in the table does not compile.
struct Call {
  consteval Call(const char* call) : function(vector_function(call)) {}
  VectorFunction function;
};

class VectorUnit {
 public:
  VectorUnit(const Job& job, InstructionSink& sink, CoreResources& resources, RingSize in, RingSize out)
      : job_(job),
        sink_(sink),
        pipe_(sink, job.has_registers),
        in_(sink, resources, Buffer::kUb, in, Pipe::kMte2, Pipe::kVector),
        out_(sink, resources, Buffer::kUb, out, Pipe::kVector, Pipe::kMte3) {}

  BufferRing& in() { return in_; }
  BufferRing& out() { return out_; }

  void run(Call call, const LocalSpan& target, const LocalSpan& source, const LocalSpan& second = {},
           std::int64_t repeats = 0) {
    pipe_.run({call.function, DType::kFp32, target, source, second, static_cast<std::int32_t>(repeats)});
  }

  // With one number for each row. Without registers, each must first fill a block of `blocks`.
  void run_by_rows(Call call, const LocalSpan& values, LocalSpan numbers, const LocalSpan& blocks) {
    const std::int64_t rows = numbers.size.count / kFloat.count;
    if (!job_.has_registers) {
      run("brcb", part_of(blocks, 0_B, kUbBlock * rows), numbers);
      numbers = part_of(blocks, 0_B, kUbBlock * rows);
    }
    run(call, values, values, numbers, rows * ceil_div(values.size.count / rows, kRepeatBytes.count));
  }

  LocalSpan fetch(const GmRegion& source) {
    const LocalSpan slot = in_.claim(source.size());
    sink_.emit(CopyIn{source, slot});
    in_.publish();
    return slot;
  }

  // The slot is the one that was claimed last.
  void store(const LocalSpan& slot, const GmRegion& target) {
    out_.publish();
    sink_.emit(CopyOut{slot, target});
    out_.release();
  }

  void store_copy(const LocalSpan& values, const GmRegion& target) {
    const LocalSpan slot = out_.claim(target.size());
    run("copy", slot, values);
    store(slot, target);
  }

  void store_result(const Task& task, Extent rows, Extent columns, const LocalSpan& values) {
    const LocalSpan slot = out_.claim(size_of(job_.spec.dtype) * rows.size * columns.size);
    run("cast", slot, values);
    out_.publish();
    for_query_rows(job_, task, {job_.tensors.o, job_.spec.dtype, job_.v_dim}, rows, columns, slot,
                   [&](const GmRegion& target, const LocalSpan& source) {
                     sink_.emit(CopyOut{source, target});
                   });
    out_.release();
  }

  void finish() {
    in_.finish();
    out_.finish();
  }

 private:
  const Job& job_;
  InstructionSink& sink_;
  VectorPipe pipe_;
  BufferRing in_, out_;
};

}  // namespace cubesim::attention
