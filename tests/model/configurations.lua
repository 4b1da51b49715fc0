-- What the model is compared with. Its constants are chosen on "fit"; "held out" has other sizes and settings.
-- Each item is a sweep, over all of a family's stages unless it names some.
return {
    fit = {
        { family = "probes" },
        { family = "copy", sizes = { 1024, 65536, 1 << 20, 1 << 22, 1 << 26 },
            transfers = { "pageable", "pinned", "pinned+reallocate", "pinned+pieces=64", "pageable+pieces=64" } },
        { family = "matmul", sizes = { 256, 2048 } },
        { family = "matmul", size = 1024, blocks = "all" },
        { family = "matmul", size = 1100 },
        { family = "convolution", size = 2048, blocks = "all" },
        { family = "convolution", sizes = { 500, 3000 }, set = { filter = "gaussian:3" } },
        { family = "convolution", size = 1500, set = { filter = "gaussian:15" } },
        { family = "fft", size = "1024x512", blocks = "all" },
        { family = "primes", stages = { "trial" }, size = 3e4, blocks = "all" },
        { family = "primes", stages = { "root", "balanced" }, size = 2e6, blocks = "all" },
        { family = "primes", stages = { "sieve" }, size = 1e7, blocks = "all" },
        { family = "primes", stages = { "segmented", "wheel" }, size = 1e8, blocks = "all" },
        { family = "jets", size = 101, set = { events = 1 }, blocks = "all" },
        { family = "jets", size = 67, set = { events = 1500 } },
    },
    ["held out"] = {},
}
