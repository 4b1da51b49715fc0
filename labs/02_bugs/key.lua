local lab = dofile(warplab.beside("lab.lua"))

lab:key("bounds", {
    answers = {
        predict_gpu = { "b", why = "A GPU faults only outside its large pages, so near misses go unseen." },
        hidden_by = { "a", why = "Then there is no thread n." },
    },
    hidden = { whole = { 128, 640 }, single = { 2 }, ragged = { 127, 513 } },
    second = {
        regions = {
            body = [[
                if (i > n - 1)
                    return;
                float left = in[i], right = in[i];
                if (i > 0)
                    left = in[i - 1];
                if (i + 1 < n)
                    right = in[i + 1];
            ]],
        },
    },
    wrong = {
        { name = "the guard left as it was", edits = { "i >= n", "i > n" }, loses = { "right" },
            status = "out_of_bounds" },
        { name = "skipping the ends", edits = { "i >= n", "i == 0 || i >= n - 1" }, status = "wrong" },
    },
})

lab:key("unwritten", {
    answers = {
        predict_shared = { "c", why = "It is whatever last ran on that SM left there, and often zeros by luck." },
        neutral = { 1, why = "A spare thread stores the value that changes nothing." },
    },
    hidden = { whole = { 64, 448 }, ragged = { 1, 191 } },
    second = {
        edits = { "values[threadIdx.x] = i < n ? in[i] : 0;", "if (i < n) values[threadIdx.x] = in[i];",
            "slot < BLOCK", "slot < BLOCK && i + slot < n" },
    },
    wrong = {
        { name = "only the slots", edits = { "total = 0", "total" }, status = "wrong" },
        { name = "only the total", edits = { "values[threadIdx.x] = i < n ? in[i] : 0;",
            "if (i < n) values[threadIdx.x] = in[i];" }, loses = { "right" }, status = "uninitialized" },
    },
})

lab:key("race", {
    answers = {
        predict_volatile = { "c", why = "volatile makes each access happen. It does not make any thread wait." },
        reach = { "b", why = "Other blocks may not even have started, so no barrier can wait for them." },
    },
    hidden = { warp = { { size = "5x18", block = 18 } }, warps = { { size = "2x255", block = 255 } } },
    second = {
        regions = {
            body = [[
                int *row = table + blockIdx.x * columns;
                const int opposite = row[columns - 1 - threadIdx.x];
                __syncthreads();
                row[threadIdx.x] = opposite;
            ]],
        },
    },
    wrong = {
        { name = "volatile", edits = { "__syncthreads();", "", "__shared__", "volatile __shared__" }, status = "race" },
        { name = "a fence", edits = { "__syncthreads", "__threadfence_block" }, status = "race" },
        { name = "a warp's barrier", edits = { "__syncthreads", "__syncwarp" }, loses = { "right" }, status = "race" },
    },
})

lab:key("atomic", {
    answers = {
        predict_lost = { 1, why = "All 32 load 0, add 1 and store 1." },
        why_not_barrier = { "a", why = "A barrier separates phases. It does not make threads take turns." },
    },
    hidden = { block = { 77, 128 }, blocks = { 777, 1500 } },
    second = {
        regions = {
            body = [[
                __shared__ int own[11];
                if (threadIdx.x < 11)
                    own[threadIdx.x] = 0;
                __syncthreads();
                if (i < n)
                    atomicAdd(own + values[i], 1);
                __syncthreads();
                if (threadIdx.x < 11)
                    atomicAdd(counts + threadIdx.x, own[threadIdx.x]);
            ]],
        },
    },
    wrong = {
        { name = "volatile", regions = { body = "if (i < n) ((volatile int *)counts)[values[i]] += 1;" },
            status = "race" },
        {
            name = "taking turns within the block",
            regions = {
                body = [=[
                    for (int turn = 0; turn < blockDim.x; turn++) {
                        if (turn == threadIdx.x && i < n)
                            counts[values[i]] += 1;
                        __syncthreads();
                    }
                ]=],
            },
            loses = { "right", "parallel" },
            status = "race",
        },
        { name = "one thread does it all", loses = { "parallel" },
            regions = { body = "for (int j = 0; i == 0 && j < n; j++) counts[values[j]]++;" } },
    },
})

lab:key("barrier", {
    answers = {
        predict_delete = { "a", why = "A round reads what other warps wrote in the round before." },
        safe_branch = { "c", why = "That condition is the same for all of a block's threads." },
    },
    hidden = { rows = { "1x128", "9x128" } },
    second = {
        regions = {
            body = [[
                __syncthreads();
                for (int step = 1; step < BLOCK; step *= 2) {
                    if (t % (2 * step) == 0 && largest[t + step] > largest[t])
                        largest[t] = largest[t + step];
                    __syncthreads();
                }
            ]],
        },
    },
    wrong = {
        { name = "no barrier in the loop", edits = { "__syncthreads(); /*", "/*" }, status = "race" },
        { name = "no barrier after it", edits = { "__syncthreads();\n", "\n" }, status = "race" },
        {
            name = "a barrier on each side of the branch",
            regions = {
                body = [[
                    __syncthreads();
                    for (int half = BLOCK / 2; half > 0; half /= 2) {
                        if (t < half) {
                            largest[t] = max(largest[t], largest[t + half]);
                            __syncthreads();
                        } else {
                            __syncthreads();
                        }
                    }
                ]],
            },
            status = "barrier_divergence",
        },
    },
})

lab:key("hunt", {
    answers = {
        predict_barriers = { 2, why = "One from the writes to the reads, and one from the reads to the next writes. "
            .. "With two arrays that swap roles, one is enough." },
        explain = { why = "Within a round, a thread reads a slot that its neighbour is changing." },
    },
    hidden = { short = { "2x2", "5x33" }, ragged = { "3x65", "2x127" }, full = { "1x128", "7x128" } },
    second = {
        regions = {
            body = [[
                __shared__ int spare[BLOCK];
                int *from = sums, *to = spare;
                if (t < columns)
                    from[t] = in[i];
                for (int reach = 1; reach < columns; reach *= 2) {
                    __syncthreads();
                    if (t < columns)
                        to[t] = from[t] + (t < reach ? 0 : from[t - reach]);
                    int *swap = from;
                    from = to;
                    to = swap;
                }
                if (t < columns)
                    out[i] = from[t];
            ]],
        },
    },
    wrong = {
        { name = "volatile for the second barrier", status = "race",
            edits = { "__syncthreads(); /* Everyone", "/*", "__shared__", "volatile __shared__" } },
        { name = "a round too few", edits = { "reach < BLOCK", "reach < BLOCK / 2" },
            loses = { "full", "right", "method" } },
        { name = "no guards", edits = { "t < columns", "true" }, loses = { "short", "right", "method" } },
        {
            name = "a loop over all the earlier elements",
            regions = {
                body = [[
                    int total = 0;
                    for (int j = 0; j <= t && t < columns; j++)
                        total += in[i - j];
                    if (t < columns)
                        out[i] = total;
                ]],
            },
            loses = { "method" },
        },
    },
})

return lab
