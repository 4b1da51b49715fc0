#include "engine/compatibility.h"

enum { OLDEST_FOR_NVRTC_12 = 50, OLDEST_FOR_NVRTC_13 = 75 };

bool gpu_suits_compiler(int compute, int driver_version, int nvrtc_major, struct error *err)
{
    const int driver_major = driver_version / 1000;

    if (compute < OLDEST_FOR_NVRTC_12)
        return fail(err, "the card has compute capability %d.%d, and warplab needs 5.0", compute / 10,
                    compute % 10);
    if (compute < OLDEST_FOR_NVRTC_13 && nvrtc_major >= 13)
        return fail(err,
                    "NVRTC %d no longer compiles for compute capability %d.%d; point WARPLAB_CUDA at a CUDA "
                    "12 Toolkit",
                    nvrtc_major, compute / 10, compute % 10);
    /* Machine code from any minor release runs on any driver of the same major one. */
    if (driver_major < nvrtc_major)
        return fail(err,
                    "NVIDIA's driver is for CUDA %d.%d and the compiler is NVRTC %d; update the driver%s",
                    driver_major, driver_version % 1000 / 10, nvrtc_major,
                    driver_major >= 12 ? ", or point WARPLAB_CUDA at a Toolkit of the driver's version" : "");
    return true;
}
