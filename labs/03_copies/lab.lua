local lab = warplab.lab({
    title = "What copies cost",
    summary = "Measure the link to the card, stop wasting it, and hide the kernel behind the copies.",
    family = "convolution",
})

---@param name string
---@param title string
---@param case string
---@param column string
---@return warplab.Criterion
local function readout(name, title, case, column)
    return { name = name, title = title, points = 0, case = case, measure = column }
end

lab:step({
    name = "link",
    title = "Latency and bandwidth",
    task = "Copy some bytes to the card, from pinned memory. From the times of two sizes, work out those of all.",
    family = "copy",
    stage = "round_trip",
    transfer = "pinned",
    settings = { { name = "bytes", start = 1000, least = 1, most = 16000000, help = "The size of your own copy." } },
    configure = function(settings, case)
        return { size = case == "yours" and settings.bytes or nil }
    end,
    cases = { { name = "tiny", size = 4 }, { name = "large", size = 4000000 }, { name = "yours" } },
    criteria = {
        readout("tiny", "Copying 4 bytes in", "tiny", "h2d_ms"),
        readout("large", "Copying 4 000 000 bytes in", "large", "h2d_ms"),
        { name = "yours", title = "The speed of your own copy", points = 0, measure = "h2d_gbps",
            unit = "GB/s (modelled)" },
    },
    questions = {
        { name = "predict_small", prediction = true, text = "How much longer does 4000 bytes take than 4 bytes?",
            choices = { "About 1% longer", "About 10 times", "1000 times" } },
        { name = "bandwidth", text = "With the latency taken off, what is the link's bandwidth?", unit = "GB/s",
            within = 0.04, points = 2 },
        { name = "half", text = "At what size does a copy reach half of that bandwidth?", unit = "bytes",
            within = 0.15, points = 2 },
    },
    hints = {
        "A GB/s is 1000 bytes in a microsecond.",
        "A copy runs at half speed when it spends as long on latency as on moving bytes.",
    },
    explore = function()
        warplab.plot({ kind = "bandwidth", series = "transfer" })
        warplab.sweep({ family = "copy", stage = "round_trip", transfers = { "pageable", "pinned" },
            sizes = { 1e3, 1e4, 1e5, 1e6, 4e6, 16e6 } })
    end,
})

local CARELESS = { pinned = false, reallocate = true, pieces = 256 }

lab:step({
    name = "habits",
    title = "Three bad habits",
    task = "A video filter handles each frame as below. Change one setting at a time, and note what each is worth.",
    stage = "constant",
    size = "1024x256",
    set = { filter = "sharpen" },
    settings = {
        { name = "pinned", start = false, help = "Keep the frames in page-locked memory, from cudaMallocHost." },
        { name = "reallocate", start = true, help = "Call cudaMalloc and cudaFree for every frame." },
        { name = "pieces", start = 256, least = 1, most = 256, help = "Copies for each frame; it has 256 rows." },
    },
    configure = function(settings, case)
        return { transfer = case == "before" and CARELESS or settings }
    end,
    cases = { { name = "before" }, { name = "yours" } },
    criteria = {
        readout("before", "A frame as it was", "before", "total_ms"),
        readout("kernel", "Its kernel alone", "yours", "kernel_ms"),
        { name = "total", title = "A frame in the least time", points = 5, measure = "total_ms", at_most = 1.4,
            half = 4.5 },
    },
    questions = {
        { name = "predict_worst", prediction = true, text = "Which habit costs the most?",
            choices = { "Pageable memory", "Allocating for every frame", "A copy for each row" } },
        { name = "gain", text = "How many times faster is your frame than it was?", unit = "times", within = 0.1 },
        { name = "kernel_share", text = "What share of your frame's time is the kernel's?",
            unit = "percent", within = 0.2 },
    },
    hints = { "Every copy has a fixed cost, however few bytes it has." },
    explore = function(yours)
        warplab.plot("copies")
        for _, transfer in ipairs({ "pageable", "pinned+pieces=16" }) do
            warplab.run(yours({ backend = "sim", transfer = transfer, label = transfer }, "yours"))
        end
        warplab.run(yours({ backend = "sim" }, "yours"))
    end,
})

lab:step({
    name = "overlap",
    title = "Three things at once",
    task = "Cut a frame into chunks on several streams, so that copies in, kernels and copies out run together.",
    stage = "constant",
    size = "1024x768",
    set = { filter = "sharpen" },
    device = "t4",
    settings = {
        { name = "streams", start = 1, least = 1, most = 32, help = "Queues of work, which the chunks take in turn." },
        { name = "chunks", start = 1, least = 1, most = 96, help = "Bands of rows that the frame is cut into." },
        { name = "pinned", start = true, help = "Keep the frames in page-locked memory." },
    },
    configure = function(settings)
        return { transfer = settings }
    end,
    cases = { { name = "frame" } },
    criteria = {
        { name = "total", title = "A frame in the least time", points = 6, measure = "total_ms", at_most = 1.1,
            half = 1.25 },
    },
    questions = {
        { name = "predict_chunks", prediction = true, text = "With enough streams, more and more chunks will be",
            choices = { "better and better", "better, and then worse", "no different" } },
        { name = "floor", unit = "ms", text = "Copying in takes 5 ms, the kernel 2 ms and copying out 4 ms. What "
            .. "total can overlap approach?" },
        { name = "one_stream", text = "Try 8 chunks on one stream. Why is it slower than one chunk?",
            choices = { "The chunks race", "A stream does one thing at a time, and each copy adds latency",
                "Small kernels have low occupancy" } },
    },
    hints = {
        "Look at the timeline. A gap in the copies in is time lost, and so is whatever follows the last of them.",
        "With c chunks, the total is about one whole copy, plus 1 / c of the rest, plus c latencies.",
    },
    explore = function(yours)
        warplab.plot("timeline")
        warplab.run(yours())
    end,
})

lab:step({
    name = "trip",
    title = "Is it worth the trip?",
    task = "Multiply n x n matrices on a laptop's card of 2012, and watch the copies' share as n grows.",
    family = "matmul",
    stage = "coalesced",
    device = "gt630m",
    settings = { { name = "n", start = 16, least = 1, most = 300, help = "The side of your own matrices." } },
    configure = function(settings, case)
        return { size = case == "yours" and settings.n or nil }
    end,
    cases = { { name = "fixed", size = 200 }, { name = "yours" } },
    criteria = {
        readout("kernel", "The kernel, at n = 200", "fixed", "kernel_ms"),
        readout("total", "Kernel and copies, at n = 200", "fixed", "total_ms"),
        {
            name = "share", title = "The copies' share, at your n", points = 0, unit = "percent (modelled)",
            measure = function(row)
                return 100 * (1 - row.kernel_ms / row.total_ms)
            end,
        },
    },
    questions = {
        { name = "predict_share", prediction = true, text = "As n grows, the copies' share of the time",
            choices = { "grows", "stays the same", "shrinks" } },
        { name = "at_4000", text = "From the run at n = 200, estimate the copies' share at n = 4000.",
            unit = "percent", within = 0.2, points = 2 },
        { name = "vector_add", text = "To add two long vectors that are in the host's memory, the GPU wins",
            choices = { "at any size", "beyond some size", "at no size" } },
        { name = "paper", points = 2, text = "Do the paper's own figures bear out its claim? Show your working." },
    },
    hints = { "With 20 times the side, the copies take 20 x 20 times as long. And the kernel?" },
    explore = function()
        warplab.plot("copies")
        warplab.sweep({ family = "matmul", stage = "coalesced", device = "gt630m", sizes = { 32, 64, 128 } })
        warplab.plot({ kind = "scaling", y = { "total_ms", "cpu_ms" }, title = "With copies, against this CPU" })
        warplab.sweep({ family = "matmul", stage = "registers", sizes = { 16, 32, 64, 128, 512, 1024 }, cpu = true })
    end,
})

return lab
