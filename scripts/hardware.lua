-- Changing the hardware. A thesis ran image convolution in GPGPU-Sim on a GTX 480 and a Tesla C2050 while it
-- varied the caches, the clock and the number of cores. This does the same on the simulator's profiles of those
-- cards, so every time is modelled, even beside a GPU.
local CARDS = { "gtx480", "c2050" }
local SIZE, FILTER = 512, "disc:7"
local NOTICEABLE = 1.05

-- One kernel that reads global memory, one with a small tile in shared memory, and one with a large tile.
local STAGES = { "constant", "shared", "registers" }

---@class hardware.Change
---@field name string
---@field fields string What it overrides in the card's profile.
---@field in_memory? boolean It changes a cache or the shared memory.
---@field rows? table<string, warplab.Row> By stage, once it has run.

---@param card string
---@return hardware.Change[] changes The first is no change.
local function changes_to(card)
    local built = warplab.device(card)
    return {
        { name = "as built", fields = "" },
        { name = "no L1", fields = ",l1_bytes=0", in_memory = true },
        { name = "L1 48K", fields = ",l1_bytes=48K", in_memory = true },
        { name = "L1 48K, shared 16K", fields = ",l1_bytes=48K,shared_per_sm=16K", in_memory = true },
        { name = "no L2", fields = ",l2_bytes=0", in_memory = true },
        { name = "L2 doubled", fields = ",l2_bytes=" .. 2 * built.l2_bytes, in_memory = true },
        { name = "clock halved", fields = ",clock_mhz=" .. built.clock_mhz // 2 },
        { name = "clock doubled", fields = ",clock_mhz=" .. 2 * built.clock_mhz },
        { name = "SMs halved", fields = ",sm_count=" .. built.sm_count // 2 },
        { name = "SMs doubled", fields = ",sm_count=" .. 2 * built.sm_count },
    }
end

---@param card string
---@return hardware.Change[]
local function run_changes(card)
    local changes = changes_to(card)
    for _, change in ipairs(changes) do
        change.rows = {}
        for _, row in ipairs(warplab.sweep({ family = "convolution", stages = STAGES, size = SIZE,
            set = { filter = FILTER }, backend = "sim", device = card .. change.fields, cpu = false })) do
            change.rows[row.stage] = row.kernel_ms and row or warplab.mistake("%s: %s", change.name, row.message)
        end
    end
    return changes
end

---@param changes hardware.Change[]
---@param change hardware.Change
---@param stage string
---@return number ratio Of its time to that on the card as built.
local function slowdown(changes, change, stage)
    return change.rows[stage].kernel_ms / changes[1].rows[stage].kernel_ms
end

---@param changes hardware.Change[]
local function show_times(changes)
    local title, bars = changes[1].rows[STAGES[1]].device, {}
    print(("\n%s: modelled ms, and the ratio to the card as built"):format(title))
    print(("%-19s%17s%17s%17s"):format("", table.unpack(STAGES)))
    for _, change in ipairs(changes) do
        local line = ("%-19s"):format(change.name)
        for _, stage in ipairs(STAGES) do
            local row = change.rows[stage]
            line = line .. ("%10.4f %5.2fx"):format(row.kernel_ms, slowdown(changes, change, stage))
            bars[#bars + 1] = { change = change.name, stage = stage, kernel_ms = row.kernel_ms,
                time_source = row.time_source }
        end
        print(line)
    end
    warplab.plot({ kind = "bars", title = title, x = "change", y = "kernel_ms", series = "stage", rows = bars })
end

---@param changes hardware.Change[]
local function show_findings(changes)
    print(('\nPublished: it relies on L1, and does worst with little shared memory. Ours, %s:')
        :format(changes[1].rows[STAGES[1]].device))
    for _, stage in ipairs(STAGES) do
        local worst = changes[1]
        for _, change in ipairs(changes) do
            if change.in_memory and slowdown(changes, change, stage) > slowdown(changes, worst, stage) then
                worst = change
            end
        end
        local cost = slowdown(changes, worst, stage)
        print(("  %-10s with no L1 %.2fx; %s"):format(stage, slowdown(changes, changes[2], stage),
            cost < NOTICEABLE and "no change to the memories matters"
            or ("does worst with %s, at %.2fx"):format(worst.name, cost)))
    end
end

local results = {}
for i, card in ipairs(CARDS) do
    results[i] = run_changes(card)
end
for _, changes in ipairs(results) do
    show_times(changes)
end
for _, changes in ipairs(results) do
    show_findings(changes)
end
