/* printed.h - catches what kernels print, which the driver writes to standard output. */
#ifndef WARPLAB_PRINTED_H
#define WARPLAB_PRINTED_H
#include "base/json.h"

void printed_start(void); /* Forgets what was printed before. */
void printed_collect(json_t *outcome);
#endif
