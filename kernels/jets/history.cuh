/* history.cuh - a record of steps taken out of order, and the proof that one at a time would give the same.
 *
 * Taken one at a time, steps come in order of distance, with one exception. A merge can make a particle whose
 * next step is shorter than the one that made it, and that step then follows at once. So steps form chains,
 * and a step's moment is the first step of its chain, and then its place in the chain.
 *
 * That tells when each particle would have been made and taken. The history is right if, and only if, no two
 * particles that were there together had a smaller distance than a step that was taken meanwhile. */
#ifndef WARPLAB_JETS_HISTORY_CUH
#define WARPLAB_JETS_HISTORY_CUH
#include "sorted_cells.cuh"

/* A link is the number of a chain's first step, times LONGEST_CHAIN, plus a place in that chain. */
constexpr unsigned LONGEST_CHAIN = 1 << 14, BEFORE_ALL_CHAINS = -LONGEST_CHAIN;

__device__ inline bool in_one_chain(unsigned a, unsigned b) { return (a ^ b) < LONGEST_CHAIN; }

struct Moment {
    step chain;
    unsigned link;
};

__device__ inline bool is_before(Moment a, Moment b)
{
    return in_one_chain(a.link, b.link) ? a.link < b.link : comes_before(a.chain, b.chain);
}

__device__ inline Moment later(Moment a, Moment b) { return is_before(a, b) ? b : a; }

struct StepRecord {
    step taken;
    Moment moment;
};

/* A particle as it was between two steps. */
struct alignas(16) Version {
    point place;
    int particle;
    int taken_by;
};

/* Version i is particle i as it came in, and version count + s is what step s made. */
struct History {
    const momentum *particles;
    momentum *sums; /* One for each step. */
    StepRecord *steps;
    Version *versions;
    int count;

    __device__ bool exists(int version) const
    {
        return version < count || steps[version - count].taken.first != steps[version - count].taken.second;
    }

    __device__ momentum momentum_of(int version) const
    {
        return *(version < count ? particles + version : sums + (version - count));
    }

    __device__ Moment made(int version) const
    {
        return version < count ? Moment{ { 0, -1, -1 }, BEFORE_ALL_CHAINS } : steps[version - count].moment;
    }

    /* Step `number` takes versions a and b. */
    __device__ step note(int number, int a, int b, double r2) const
    {
        const Moment start = later(made(a), made(b));
        const step taken = step_between(versions[a].place, versions[a].particle, versions[b].place,
                                        versions[b].particle, r2);

        steps[number] = { taken, comes_before(taken, start.chain) ? Moment{ start.chain, start.link + 1 }
                                                                  : Moment{ taken, number * LONGEST_CHAIN } };
        versions[a].taken_by = versions[b].taken_by = number;
        versions[count + number].particle = taken.first;
        return taken;
    }

    /* Whether version a would have taken a step with b, or with the beam if they are the same. */
    __device__ bool was_passed_over(int a, int b, double r2) const
    {
        const Version one = versions[a], other = versions[b];
        const StepRecord one_end = steps[one.taken_by], other_end = steps[other.taken_by];
        const StepRecord end = is_before(one_end.moment, other_end.moment) ? one_end : other_end;
        const Moment start = later(made(a), made(b));
        /* The longest step while both were there. */
        const step longest = in_one_chain(start.link, end.moment.link) ? end.taken : end.moment.chain;

        return is_before(start, end.moment) &&
               comes_before(offer(one.place, one.particle, other.place, other.particle, r2), longest);
    }
};

/* Enough of a version, in few bits, to rule out most pairs. */
struct alignas(16) Sketch {
    float rapidity, phi;
    int made, taken; /* The ranks of those chains. */
};

/* And enough to rule out nearly all the rest. */
struct Links {
    unsigned made, taken;
    int version;
};

__device__ inline bool could_meet(Sketch a, Sketch b, float reach2)
{
    const float along = a.rapidity - b.rapidity, turn = fabsf(a.phi - b.phi);
    const float across = fminf(turn, (float)FULL_TURN - turn);

    return (along * along + across * across <= reach2) & (a.made <= b.taken) & (b.made <= a.taken);
}

__device__ inline bool ends_before(Links a, Links b)
{
    return in_one_chain(a.taken, b.made) && a.taken <= b.made;
}

struct Proof {
    History history;
    SortedCells cells; /* At least R wide. */
    double r2;
    Sketch *sketches;
    Links *links;

    /* Within this rapidity, rounding to float moves a point by far less than the margin. */
    static constexpr float FARTHEST = 64, MARGIN = 1e-4f;

    /* Sets bit k for each of up to 32 sketches from `begin` that is worth a closer look. Looking at once
     * would hold up the other lanes, which find theirs at other moments. */
    __device__ unsigned suspects(Sketch sketch, float reach, int begin, int end) const
    {
        unsigned found = 0;

#pragma unroll 4
        for (int j = min(end, begin + 32) - 1; j >= begin; j--)
            found = 2 * found + could_meet(sketch, sketches[j], reach * reach);
        return found;
    }

    __device__ bool is_wrong_about(int i) const
    {
        const Sketch sketch = sketches[i];
        const Links own = links[i];
        const point place = history.versions[own.version].place;
        /* Any farther, and its offer would be longer than every step of its time. */
        const float reach = sqrtf(smaller(__hiloint2double(sketch.taken + 1, 0) / place.weight, r2)) + MARGIN;
        const int home = cells.number_at(place);
        bool is_wrong =
            (own.taken + 1) % LONGEST_CHAIN == 0 || history.was_passed_over(own.version, own.version, r2);

#pragma unroll 1
        for (int run = 0; run < 3; run++) {
            const int middle = cells.beside(home, run), end = cells.starts[middle + 2];
            for (int begin = cells.starts[middle - 1]; begin < end; begin += 32) {
                for (unsigned left = suspects(sketch, reach, begin, end); left; left &= left - 1) {
                    const Links other = links[begin + __ffs(left) - 1];
                    if (other.taken != own.taken && !ends_before(own, other) && !ends_before(other, own))
                        is_wrong |= history.was_passed_over(own.version, other.version, r2);
                }
            }
        }
        return is_wrong;
    }

    /* For the whole block, which all gets the answer. */
    __device__ bool holds() const
    {
        cells.sort(
            2 * history.count,
            [&](int v) { return history.exists(v) ? cells.number_at(history.versions[v].place) : NO_CELL; },
            [&](int v, int, int i) {
                const point place = history.versions[v].place;
                const Moment made = history.made(v),
                             taken = history.steps[history.versions[v].taken_by].moment;
                sketches[i] = { fminf(fmaxf(place.rapidity, -FARTHEST), FARTHEST), (float)place.phi,
                                rank_of(made.chain), rank_of(taken.chain) };
                links[i] = { made.link, taken.link, v };
            });

        bool is_wrong = false;
        for (int i = threadIdx.x; i < cells.starts[cells.count() + 1]; i += blockDim.x)
            is_wrong |= is_wrong_about(i);
        return !__syncthreads_or(is_wrong);
    }
};

/* `memory` has room for two sketches and two sets of links for each particle. */
__device__ inline bool is_proved(const History &history, const SortedCells &cells, double r2, void *memory)
{
    Sketch *sketches = (Sketch *)memory;
    return Proof{ history, cells, r2, sketches, (Links *)(sketches + 2 * history.count) }.holds();
}
#endif
