/* slots.cuh - the active particles of an event and their offers, sorted by cell.
 *
 * They are sorted only once. A merged particle takes over the slot of its harder parent, so it may lie a
 * little outside its home cell: that is one reason why cells are wider than R. */
#ifndef WARPLAB_JETS_SLOTS_CUH
#define WARPLAB_JETS_SLOTS_CUH
#include "sorted_cells.cuh"

enum { NO_SLOT = -1 };
constexpr double NOWHERE = 1e100; /* The rapidity of an empty slot, so that searches need no test. */

/* Each of these is one load. */
struct alignas(16) Identity {
    double weight;
    int particle, version; /* history.cuh numbers the versions. */
};

struct alignas(16) AlignedStep : step {
};

struct alignas(8) Partner {
    int slot, version;
};

struct Choice {
    step best;
    int slot;
};

struct Slots {
    SortedCells cells;
    int count;
    double2 *position;
    Identity *identity;
    AlignedStep *offer;
    Partner *partner; /* Whom the offer is for. */
    unsigned char *home;
    bool *is_taken; /* For each version, of which there are two for a slot. */

    static constexpr int BYTES_EACH = 3 * 16 + sizeof(Partner) + 3;

    __device__ Slots(SortedCells cells, int count, void *memory)
        : cells(cells), count(count), position((double2 *)memory), identity((Identity *)(position + count)),
          offer((AlignedStep *)(identity + count)), partner((Partner *)(offer + count)),
          home((unsigned char *)(partner + count)), is_taken((bool *)(home + count))
    {
    }

    /* A stale offer is no longer than the one that will replace it, so it can wait until it leads its cell.
     */
    __device__ bool is_stale(int slot) const { return is_taken[partner[slot].version]; }

    /* The best offer from `slot` to every STRIDE-th neighbour, AT_ONCE at a time to hide their latency. A
     * merged particle goes by the smaller of the two weights, and so speaks for older ones, which have not
     * heard of it. */
    template <int STRIDE, int AT_ONCE> __device__ Choice search(int slot, int first, double r2) const
    {
        const Neighbourhood near = cells.around(home[slot]);
        const Identity own = identity[slot];
        const double2 at = position[slot];
        const bool is_merged = own.version >= count;
        double shortest = first == 0 ? own.weight * r2 : INFINITY; /* One searcher speaks for the beam. */
        int nearest = slot, particle = own.particle;

#pragma unroll 1
        for (int base = first; base < near.count; base += STRIDE * AT_ONCE) {
#pragma unroll
            for (int turn = 0; turn < AT_ONCE; turn++) {
                const int k = base + turn * STRIDE, j = turn == 0 || k < near.count ? near.item(k) : slot;
                const Identity other = identity[j];
                const double2 there = position[j];
                const double apart2 = separation_squared({ at.x, at.y }, { there.x, there.y });
                const double distance =
                    (is_merged & (other.weight < own.weight) ? other.weight : own.weight) * apart2;
                /* As comes_before(): with one particle fixed, the other's number alone breaks a tie. */
                const bool is_earlier =
                    (distance < shortest) | ((distance == shortest) & (other.particle < particle));
                if ((j != slot) & (apart2 < r2) & is_earlier)
                    shortest = distance, nearest = j, particle = other.particle;
            }
        }
        return { { shortest, min(own.particle, particle), max(own.particle, particle) }, nearest };
    }

    __device__ void make_offer(int slot, Choice choice) const
    {
        offer[slot] = { choice.best };
        partner[slot] = { choice.slot, identity[choice.slot].version };
    }

    /* The best of every STRIDE-th offer in a cell. */
    template <int STRIDE> __device__ Choice best_offer(int cell, int first) const
    {
        Choice choice = { no_step(), NO_SLOT };

#pragma unroll 1
        for (int slot = cells.starts[cell] + first; slot < cells.starts[cell + 1]; slot += STRIDE)
            if (const step held = offer[slot]; comes_before(held, choice.best))
                choice = { held, slot };
        return choice;
    }
};
#endif
