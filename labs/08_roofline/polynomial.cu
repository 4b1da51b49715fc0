/* Loads a float, takes it through STEPS multiply-adds, and stores it: 2 * STEPS flops for 8 bytes. */
#ifndef STEPS
#define STEPS 1
#endif

__global__ void iterate(float4 *out, const float4 *in, int quads, float scale)
{
    const int i = blockIdx.x * blockDim.x + threadIdx.x;

    if (i >= quads)
        return;
    float4 v = in[i];
#pragma unroll
    for (int step = 0; step < STEPS; step++)
        v = make_float4(v.x * scale + 1, v.y * scale + 1, v.z * scale + 1, v.w * scale + 1);
    out[i] = v;
}
