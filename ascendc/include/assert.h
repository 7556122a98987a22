// Ascend C's assert may take a message. One that fails in a kernel is a warning, as it may rest on computed values.
#include_next <assert.h>

#ifdef __cplusplus
#include "cubesim/recorder.h"
#undef assert
#define assert(condition, ...) \
  ((condition) ? void() : ::cubesim::recorder::fail_assertion(::cubesim::recorder::Site(), #condition))
#endif
