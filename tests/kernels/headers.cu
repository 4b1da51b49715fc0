/* Every header that a student may include out of habit, beside those of CUDA's that include others in turn.
 */
#include <assert.h>
#include <cassert>
#include <cfloat>
#include <climits>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <cuda.h>
#include <cuda_fp16.h>
#include <cuda_runtime.h>
#include <device_launch_parameters.h>
#include <stdbool.h>

#include <cooperative_groups.h>

constexpr float FAR = INFINITY;

__global__ void constants(double *out)
{
    out[0] = isnan(NAN + out[0]) && FAR == HUGE_VAL;
    out[1] = FLT_MAX, out[2] = DBL_EPSILON, out[3] = INT_MIN, out[4] = M_PI;
    out[5] = std::sqrt(std::uint32_t(UINT16_MAX + 1) + out[5]);
}
