local lab = dofile(warplab.beside("lab.lua"))

local WINDOWS = { { size = 20011, set = { from = 17161 } }, { size = 9409, set = { from = 7 } } }

lab:key("parity", {
    answers = {
        predict_thread = { "b", why = "Each thread does what it did before. Only the waiting has gone." },
        diverges = { "b", why = "It splits the warp of threads 32 to 63. The others split between warps." },
    },
    hidden = { ragged = { 1, 321 }, large = { 1536, 2560 } },
    second = {
        regions = {
            index = [[
                const int lane = threadIdx.x & 31, warp = threadIdx.x >> 5;
                const int i = blockIdx.x * BLOCK + warp / 2 * 64 + lane * 2 + warp % 2;
            ]],
        },
    },
    wrong = {
        { name = "only the even elements", edits = { " + kind;", ";" }, status = "wrong" },
        { name = "half a warp of each", loses = { "uniform" },
            regions = {
                index = "const int t = threadIdx.x, i = blockIdx.x * BLOCK + t / 32 * 32 + t % 16 * 2 + t / 16 % 2;" },
            },
    },
})

lab:key("queue", {
    answers = {
        predict_lanes = { "a", why = "One number in 14 is prime here, and only primes stay in the loop to its end." },
        still_idle = { "c", why = "Of the numbers near a million that pass the quick test, under 40% are prime." },
    },
    hidden = {
        first = { 2, 17 },
        ragged = { 2048, 4489 },
        large = { { size = 1108191, set = { from = 1100000 } }, { size = 908191, set = { from = 900000 } } },
    },
    second = {
        regions = {
            batch = [=[
                queue_length = 0;
                __syncthreads();
                for (int turn = 0; turn < NUMBERS_PER_THREAD; turn++) {
                    const unsigned i = first + threadIdx.x * NUMBERS_PER_THREAD + turn;
                    if (i >= end)
                        break;
                    const bool may_be_prime = from + i > 1 && !has_small_divisor(from + i);
                    is_prime[i] = may_be_prime;
                    if (may_be_prime)
                        queue[atomicInc(&queue_length, BATCH)] = i;
                }
                __syncthreads();
                for (int place = queue_length - 1 - threadIdx.x; place >= 0; place -= BLOCK)
                    if (has_large_divisor(from + queue[place]))
                        is_prime[queue[place]] = 0;
            ]=],
        },
    },
    wrong = {
        { name = "a plain increment", edits = { "atomicAdd(&queue_length, 1)", "queue_length++" }, status = "race" },
        { name = "no second barrier", edits = { "__syncthreads(); /* The", "/* The" }, status = "race" },
        { name = "a queue never emptied", edits = { "queue_length = 0;", ";" }, status = "uninitialized" },
    },
})

lab:key("tally", {
    answers = {
        predict_vote = { 19, why = "Bits 0, 1 and 4: 1 + 2 + 16." },
        early_return = { "a", why = "A lane that skips the vote and goes on leaves the others waiting for it." },
    },
    hidden = { ragged = { 40, 1001 }, large = { 12288, 20480 } },
    second = {
        regions = {
            body = [[
                const int count = __syncthreads_count(i < n && is_marked[i]);
                if (threadIdx.x == 0 && count > 0)
                    atomicAdd(total, count);
            ]],
        },
    },
    wrong = {
        {
            name = "one for each warp",
            regions = {
                body = [[
                    const int count = __popc(__ballot_sync(0xffffffff, i < n && is_marked[i]));
                    if (i % 32 == 0)
                        atomicAdd(total, count);
                ]],
            },
            loses = { "block" },
        },
        { name = "no atomic", edits = { "atomicAdd(total, count)", "*total += count" }, status = "race" },
        { name = "one thread counts them all",
            regions = { body = "for (int j = 0; i == 0 && j < n; j++) *total += is_marked[j];" } },
    },
})

lab:key("sieve", {
    answers = {
        predict_gain = { "c", why = "A number is crossed out about twice. A prime was divided some 200 times." },
        no_race = { "c", why = "Whichever comes last, the result is the same, and nobody reads it meanwhile." },
    },
    hidden = { first = { 4, 49 }, window = WINDOWS, large = { 180000, 250000 } },
    second = {
        regions = {
            cross = [[
                for (uint64_t factor = first_factor(prime, from) + thread; factor * prime < from + count;
                     factor += threads)
                    is_prime[factor * prime - from] = 0;
            ]],
        },
    },
    wrong = {
        { name = "forgetting from", edits = { "prime - from;", "prime;" }, loses = { "right", "shared" } },
        { name = "crossing out the prime itself",
            edits = { "first_factor(prime, from)", "(from + prime - 1) / prime" } },
        { name = "one thread for each prime", loses = { "shared" },
            edits = { "first + thread * prime", "thread ? count : first", "threads * prime", "prime" } },
    },
})

lab:key("segments", {
    answers = {
        predict_trips = { 1920, why = "As many as its busiest lane, the one that crosses out the even numbers." },
        lesson = { why = "The change of algorithm gains most. Tuning matters once the algorithm is right." },
    },
    hidden = { first = { 4, 49 }, window = WINDOWS, large = { 90000, 120000 } },
    second = {
        regions = {
            cross = [[
                for (unsigned k = 0; k < prime_count; k++) {
                    if (k % warps != warp)
                        continue;
                    const uint64_t prime = primes[k];
                    for (uint64_t n = (first_factor(prime, low) + lane) * prime; n < low + SEGMENT; n += 32 * prime)
                        is_crossed[n - low] = 1;
                }
            ]],
        },
    },
    wrong = { { name = "a step of the whole block", edits = { "i += WARP * prime", "i += blockDim.x * prime" } } },
})

return lab
