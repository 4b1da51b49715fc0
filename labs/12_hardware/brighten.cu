/* Brightens an image, four pixels to a thread: as near to a plain copy as a filter can be. */
__global__ void brighten(float4 *out, const float4 *in, int quads)
{
    const int i = blockIdx.x * blockDim.x + threadIdx.x;

    if (i >= quads)
        return;
    const float4 pixels = in[i];
    out[i] = make_float4(2 * pixels.x, 2 * pixels.y, 2 * pixels.z, 2 * pixels.w);
}
