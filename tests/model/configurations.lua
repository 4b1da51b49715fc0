-- What the model is compared with. Its constants are chosen on "fit"; "held out" has other sizes and settings.
-- Each item is a sweep over all of a family's stages.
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
    },
    ["held out"] = {},
}
