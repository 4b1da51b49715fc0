/* compatibility.h - whether a card and its driver can run what a compiler makes. */
#ifndef WARPLAB_COMPATIBILITY_H
#define WARPLAB_COMPATIBILITY_H
#include "base/error.h"

/* `compute` is 75 for compute capability 7.5, and `driver_version` is 12040 for a driver of CUDA 12.4.
 * If they cannot, *err gives the remedy. */
bool gpu_suits_compiler(int compute, int driver_version, int nvrtc_major, struct error *err);
#endif
