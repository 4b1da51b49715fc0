/* precompiled.h - a kernel that travels without its source. In place of NAME.cu lies NAME.cu.compiled:
 * {format, editions}, with an edition for each set of macros and kernels that it was compiled with. */
#ifndef WARPLAB_PRECOMPILED_H
#define WARPLAB_PRECOMPILED_H
#include "engine/compile/compile.h"

/* An edition: {defines, kernels, sim, gpu}, of which the last two are modules. The caller owns it. */
json_t *precompiled_make(const struct compile_request *request, struct error *err);

/* What compile() would give, or NULL if the source is there or has no such stand-in. */
json_t *precompiled_find(const struct compile_request *request);
#endif
