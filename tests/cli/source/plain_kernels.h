// For the linter, which sees a kernel before cubesim has rewritten it.
#pragma once

#undef __global__
#define __global__
