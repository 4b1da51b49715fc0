/* Matrix multiply, stage 7: nothing but multiply-adds in the way of multiply-adds.
 *
 * Before   Stage 6 guards every load, passes it through registers, and waits for shared memory after each
 *          barrier. An SM issues one instruction per quarter and cycle, and all of that takes issue slots.
 * Change   In pipeline.cuh, copies go straight to shared memory, three slabs ahead. Edges are clamped once
 *          instead of tested each time. The next operands are loaded while these are multiplied, even across
 *          the barrier.
 * Predict  An H100 peaks at 67 TFLOP/s. What share of the inner loop's instructions must be multiply-adds
 *          to reach 50?
 * Launch   256 threads, one block per 128 x 128 entries of c.
 * Check    warplab run matmul --stage cublas,vectorised,pipelined --size 4096
 */
#include "pipeline.cuh"

template <int B_FLOATS>
__global__ void __launch_bounds__(pipeline::THREADS, 2)
    matmul_pipelined(float *c, const float *a, const float *b, int m, int n, int k)
{
    pipeline::multiply_tile<B_FLOATS>(c, a, b, m, n, k, blockIdx.y * pipeline::TILE,
                                      blockIdx.x * pipeline::TILE);
}
