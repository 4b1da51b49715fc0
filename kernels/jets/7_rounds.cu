/* Jet clustering, stage 7: take many steps at once, and then prove that it made no difference.
 *
 * Before   Stage 6 takes one step at a time, although steps far apart almost never affect each other.
 * Change   Each cell bids its best offer. In a round, every bid that beats the cells around it is taken.
 *          "Almost never" is not "never", since a merge moves a particle, which can set off others. So
 *          history.cuh checks the outcome, and if it is wrong the event is done again with wider cells.
 *          The last resort is a single cell, where a round is one step and needs no proof.
 * Predict  What limits the steps in a round: the number of particles, or the densest jet?
 * Launch   One block per event, of THREADS in whole warps. SLOT_BYTES for each particle of the largest event,
 *          in dynamic shared memory if SLOTS_IN_SHARED is 1, and otherwise in `spill`. Cells start
 *          FIRST_WIDTH times R wide. The plan defines all of these.
 * Check    warplab run jets --stage grid,rounds --size 550
 */
#include "event.cuh"
#include "history.cuh"
#include "slots.cuh"

enum { WARPS = THREADS / WARP, MOST_TRIES = 4 };

/* A block with an SM to itself spends instructions to wait less. Among others, its waiting is their turn. */
constexpr bool IS_ALONE = BLOCKS_PER_SM == 1;

/* Cells are never narrower than these, which bounds their number, and that of winners, which never touch. */
constexpr double NARROWEST_BIDDER = 0.55, NARROWEST_FOR_PROOF = 0.4;
enum { MOST_BIDDERS = 22 * 11 + 1, MOST_WINNERS = 11 * 6, MOST_FOR_PROOF = 31 * 15 + 1 };

static_assert(SLOT_BYTES >= Slots::BYTES_EACH && SLOT_BYTES >= 2 * (sizeof(Sketch) + sizeof(Links)));

struct alignas(16) Winner {
    Partner one, other;
};

struct Auction {
    /* For each cell: */
    double bid[MOST_BIDDERS];
    int leader[MOST_BIDDERS];        /* The slot whose offer that is. */
    bool is_disturbed[MOST_BIDDERS]; /* This round takes one of its particles. */

    Winner winners[MOST_WINNERS];
    unsigned char outdated[MOST_BIDDERS]; /* The cells that have to bid again. */
    unsigned winner_count, outdated_count;
};

/* The compiler pools a warp's calls of atomicAdd, which only adds delay when one lane calls. */
__device__ unsigned next_place(unsigned *count) { return atomicInc(count, UINT_MAX); }

/* A step is a long calculation for one thread, so four warps take a part each. */
enum Part { RAPIDITY, PHI, WEIGHT, RECORD, PARTS };

struct Attempt {
    Event event;
    History history;
    Slots slots;
    Auction &auction;

    /* The cell's number replaces the last byte of the distance, so that no two bids are equal. */
    __device__ void place_bid(int cell, Choice choice) const
    {
        const int low_bits = (__double2loint(choice.best.distance) & ~0xff) | cell;

        auction.bid[cell] = __hiloint2double(rank_of(choice.best), choice.slot == NO_SLOT ? 0 : low_bits);
        auction.leader[cell] = choice.slot;
        auction.is_disturbed[cell] = false;
    }

    __device__ bool beats_all_around(double bid, int cell) const
    {
        bool beats_all = true;

        for (int run = 0; run < 3; run++) {
            const double *middle = &auction.bid[slots.cells.beside(cell, run)];
            beats_all &= (bid <= middle[-1]) & (bid <= middle[0]) & (bid <= middle[1]);
        }
        return beats_all;
    }

    /* A bid has to win around both particles' homes, so that no other winner wants either particle. */
    __device__ void try_to_win(int cell) const
    {
        const double bid = auction.bid[cell];
        const int slot = auction.leader[cell];
        if (slot == NO_SLOT)
            return;
        const bool wins_at_home = beats_all_around(bid, cell);
        if (!IS_ALONE && !wins_at_home)
            return;
        const Winner winner = { { slot, slots.identity[slot].version }, slots.partner[slot] };
        const int other_home = slots.home[winner.other.slot];
        if (!(wins_at_home & beats_all_around(bid, other_home)))
            return;

        auction.winners[next_place(&auction.winner_count)] = winner;
        auction.is_disturbed[cell] = auction.is_disturbed[other_home] = true;
        slots.is_taken[winner.one.version] = slots.is_taken[winner.other.version] = true;
    }

    /* The parts read only what earlier rounds wrote, and each writes fields of its own. */
    __device__ void take(Winner winner, int number, int part) const
    {
        if (part == RECORD) {
            const step taken = history.note(number, winner.one.version, winner.other.version, event.r2);
            event.merged_into[taken.second] = taken.first;
            return;
        }
        const momentum one = history.momentum_of(winner.one.version),
                       other = history.momentum_of(winner.other.version);
        const momentum sum = sum_of(one, other);
        const bool keeps_one = pt_squared(one) >= pt_squared(other);
        const int kept = keeps_one ? winner.one.slot : winner.other.slot;
        const int emptied =
            keeps_one ? winner.other.slot : winner.one.slot; /* For a jet, that is `kept` too. */
        const int version = event.count + number;
        point &place = history.versions[version].place;

        if (part == RAPIDITY) {
            slots.position[kept].x = place.rapidity = rapidity_of(sum);
            slots.position[emptied].x = NOWHERE;
        } else if (part == PHI) {
            slots.position[kept].y = place.phi = phi_of(sum);
        } else {
            const int particle = min(slots.identity[kept].particle, slots.identity[emptied].particle);
            slots.identity[kept] = { place.weight = weight_of(sum, event.power), particle, version };
            history.sums[number] = sum;
            slots.offer[emptied] = { no_step() };
            auction.leader[slots.home[emptied]] = NO_SLOT;
            if (kept != emptied)
                auction.leader[slots.home[kept]] = kept;
        }
    }

    /* For a whole warp. The cell's leader, if it has one, is new or has lost its partner. */
    __device__ void bid_again(int cell) const
    {
        for (int stale = auction.leader[cell];;) {
            if (stale != NO_SLOT) {
                const Choice found = slots.search < WARP, IS_ALONE ? 2 : 1 > (stale, this_lane(), event.r2);
                if (this_lane() == earliest_lane(found.best))
                    slots.make_offer(stale, found);
            }
            __syncwarp();
            const Choice choice = slots.best_offer<WARP>(cell, this_lane());
            const bool is_stale = choice.slot != NO_SLOT && slots.is_stale(choice.slot);
            const int lane = earliest_lane(choice.best);
            stale = __shfl_sync(ALL_LANES, is_stale ? choice.slot : NO_SLOT, lane);
            if (stale == NO_SLOT) {
                if (this_lane() == lane)
                    place_bid(cell, choice);
                return;
            }
            __syncwarp();
        }
    }

    __device__ void open() const
    {
        slots.cells.sort(
            event.count, [&](int i) { return slots.cells.number_at(history.versions[i].place); },
            [&](int i, int cell, int slot) {
                const point place = history.versions[i].place;
                slots.position[slot] = { place.rapidity, place.phi };
                slots.identity[slot] = { place.weight, i, i };
                slots.home[slot] = cell;
                slots.is_taken[i] = slots.is_taken[event.count + i] = false;
            });
        for (int slot = threadIdx.x; slot < event.count; slot += THREADS)
            slots.make_offer(slot, slots.search < 1, IS_ALONE ? 4 : 2 > (slot, 0, event.r2));
        __syncthreads();
        for (int cell = threadIdx.x; cell <= slots.cells.count(); cell += THREADS)
            place_bid(cell, slots.best_offer<1>(cell, 0));
        if (threadIdx.x == 0)
            auction.winner_count = 0;
        __syncthreads();
    }

    __device__ void run() const
    {
        const int warp = threadIdx.x / WARP;

        open();
        for (int steps = 0; steps < event.count;) {
            if (threadIdx.x == 0)
                auction.outdated_count = 0;
#pragma unroll 1
            for (int cell = threadIdx.x; cell < slots.cells.count(); cell += THREADS)
                try_to_win(cell);
            __syncthreads();

            /* The last warps take the steps, while the first find the bids that those steps outdate. */
            const int winner_count = auction.winner_count;
            for (int part = WARPS - 1 - warp; part < PARTS; part += WARPS)
                for (int k = this_lane(); k < winner_count; k += WARP)
                    take(auction.winners[k], steps + k, part);
#pragma unroll 1
            for (int cell = threadIdx.x; cell < slots.cells.count(); cell += THREADS)
                if (auction.is_disturbed[cell] ||
                    (auction.leader[cell] != NO_SLOT && slots.is_stale(auction.leader[cell])))
                    auction.outdated[next_place(&auction.outdated_count)] = cell;
            steps += winner_count;
            __syncthreads();

            if (threadIdx.x == 0)
                auction.winner_count = 0;
            for (int k = warp; k < auction.outdated_count; k += WARPS)
                bid_again(auction.outdated[k]);
            __syncthreads();
        }
    }
};

__global__ void __launch_bounds__(THREADS, BLOCKS_PER_SM)
    jets_rounds(momentum *momenta, int *merged_into, const int *starts, int power, double r, momentum *sums,
                StepRecord *steps, Version *versions, char *spill)
{
    extern __shared__ double2 shared_slots[];
    __shared__ int cell_starts[MOST_FOR_PROOF + 1];
    __shared__ Auction auction;
    const Event event = open_event(momenta, merged_into, starts, power, r);
    const int n = event.count;
    const History history = { event.momenta, sums + event.start, steps + event.start,
                              versions + 2 * event.start, n };
    void *memory = SLOTS_IN_SHARED ? (void *)shared_slots : spill + (size_t)event.start * SLOT_BYTES;
    double width = larger(FIRST_WIDTH * r, NARROWEST_BIDDER);

    for (int i = threadIdx.x; i < n; i += THREADS)
        history.versions[i] = { point_of(event.momenta[i], power), i };
    for (int tries = 1;; width *= 1 + 0.25 * tries++) {
        const grid shape = tries < MOST_TRIES ? grid_for(width) : grid{ 1, 1 };
        Attempt{ event, history, Slots({ shape, cell_starts }, n, memory), auction }.run();
        if (shape.rows * shape.columns == 1 ||
            is_proved(history, { grid_for(larger(r, NARROWEST_FOR_PROOF)), cell_starts }, event.r2, memory))
            break;
    }

    for (int v = n + threadIdx.x; v < 2 * n; v += THREADS)
        if (history.exists(v) && !history.exists(n + history.versions[v].taken_by))
            event.momenta[history.versions[v].particle] = history.momentum_of(v);
}
