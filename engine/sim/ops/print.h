/* print.h - the two functions of CUDA's own that a kernel may call: printf's and assert's. */
#ifndef WARPLAB_PRINT_H
#define WARPLAB_PRINT_H
#include "engine/sim/warp.h"

/* Returns how many arguments the format took. */
int print_lane(struct warp *warp, const struct instruction *call, uint32_t lane, uint64_t format,
               uint64_t arguments);

_Noreturn void fail_assertion(struct warp *warp, const struct instruction *call, uint32_t lane,
                              uint64_t condition);
#endif
