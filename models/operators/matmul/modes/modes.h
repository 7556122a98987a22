// The programs of a core group in each mode. The AIC computes the same in all of them; they differ in control alone.
#pragma once

#include "models/operators/matmul/matmul_job.h"

namespace cubesim {

void run_cube_only_aic(const MatmulJob& job, const CoreId& core, InstructionSink& sink);
void run_cube_only_aiv(const MatmulJob& job, const CoreId& core, InstructionSink& sink);

void run_kfc_server(const MatmulJob& job, const CoreId& core, InstructionSink& sink);
void run_dual_master_aic(const MatmulJob& job, const CoreId& core, InstructionSink& sink);
// An AIV that calls the Matmul API, under KFC or dual-master.
void run_matmul_client(const MatmulJob& job, const CoreId& core, InstructionSink& sink);

}  // namespace cubesim
