/* Stage 3, with the points in shared memory whenever the event is small enough for them to fit. */
#include "event.cuh"

enum { ROOM = 64 }; /* Points that a block may keep in shared memory. Small, so that tests can exceed it. */

__global__ void jets_coalesced(momentum *momenta, int *merged_into, const int *starts, int power, double r,
                               point *all_points)
{
    __shared__ step votes[MOST_THREADS];
    const Event event = open_event(momenta, merged_into, starts, power, r);
    const int n = event.count;
    // begin points
    __shared__ point cache[ROOM];
    point *points = n <= ROOM ? cache : all_points + event.start;
    // end points

    for (int i = threadIdx.x; i < n; i += blockDim.x)
        points[i] = point_of(event.momenta[i], power);
    __syncthreads();

    for (int steps = 0; steps < n; steps++) {
        step best = no_step();
        for (int pair = threadIdx.x; pair < n * n; pair += blockDim.x) {
            const int i = pair / n, j = pair % n;
            if (i <= j && is_active(event, i) && is_active(event, j))
                best = earlier(best, step_between(points[i], i, points[j], j, event.r2));
        }
        best = earliest_in_block(best, votes);

        if (threadIdx.x == 0)
            points[best.first] = take_step(event, best.first, best.second);
        __syncthreads();
    }
}
