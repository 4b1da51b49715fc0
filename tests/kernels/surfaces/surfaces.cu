/* Each thread doubles its own texel, and adds what it reads beyond the right edge in the way that EDGE says.
 */
__global__ void double_in_place(cudaSurfaceObject_t image, cudaSurfaceObject_t other, int width)
{
    const int x = threadIdx.x, y = threadIdx.y;
    const float2 own = surf2Dread<float2>(image, x * sizeof(float2), y);
    const unsigned char beyond = surf2Dread<unsigned char>(other, width + x, y, EDGE);

    surf2Dwrite(make_float2(2 * own.x, 2 * own.y + beyond), image, x * sizeof(float2), y);
}
