-- The best convolution stage beside NPP and a device copy, and overlapped transfers beside the copies alone.
local SIDE = 8192

if warplab.backend() ~= "gpu" then
    print("The convolution benchmark needs a GPU, and there is none here.")
    return
end

local lines = {}

local function note(format, ...)
    lines[#lines + 1] = format:format(...)
end

local function run(config)
    config.family, config.cpu, config.transfer = config.family or "convolution", false, config.transfer or "pinned"
    local row = warplab.run(config)
    return row.status == "ok" and row or { stage = row.status, kernel_ms = 0 / 0, total_ms = 0 / 0 }
end

local function kernel_ms(stage, size, filter)
    local row = run({ stage = stage, size = size, set = { filter = filter } })
    return row.kernel_ms, row.stage
end

-- The filter "random" never separates, and "gaussian" always does.
local function beside_peers(size, filters)
    local copy_ms = kernel_ms("device_copy", size, "box:1")
    note("\n%s, where a copy takes %.4f ms", size, copy_ms)
    note("%-14s %-11s %8s %8s %8s %8s", "filter", "stage", "ms", "of copy", "NPP ms", "x NPP")
    for _, filter in ipairs(filters) do
        local ours_ms, stage = kernel_ms("best", size, filter)
        local npp_ms = kernel_ms(filter:find("gaussian") and "npp_separable" or "npp", size, filter)
        note("%-14s %-11s %8.4f %7.0f%% %8.4f %8.2f", filter, stage, ours_ms, 100 * copy_ms / ours_ms, npp_ms,
            npp_ms / ours_ms)
    end
end

-- The link's speed drifts on a shared host, so the two take turns.
local function overlap()
    note("\n%-22s %14s %8s", "copies both ways, ms", "overlapped, ms", "ratio")
    for _ = 1, 3 do
        local copies_ms = run({ family = "copy", stage = "both_ways", size = 4 * SIDE * SIDE }).total_ms
        local overlapped_ms = run({ size = SIDE, transfer = "pinned+streams=4" }).total_ms
        note("%-22.3f %14.3f %8.3f", copies_ms, overlapped_ms, overlapped_ms / copies_ms)
    end
end

beside_peers(SIDE, { "random:3", "random:5", "random:7", "random:15",
    "gaussian:3", "gaussian:5", "gaussian:7", "gaussian:9", "gaussian:15" })
overlap()
beside_peers("6001x4003", { "random:3", "random:13x5", "random:27", "gaussian:25x13" })
beside_peers("1280x720", { "random:5", "random:17", "gaussian:11" })
print(table.concat(lines, "\n"))
