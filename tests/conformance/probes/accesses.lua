-- The patterns that accesses.cu runs. Each gives a lane's place, in elements, or false if the lane sits out.
local SOURCE = warplab.beside("accesses.cu")
local BYTES = 32768

local function scatter(seed, range)
    local places = warplab.random("i32", 32, { seed = seed, high = range })
    return function(lane) return places[lane] end
end

local EVERY_WIDTH = {
    { "stride1", function(lane) return lane end },
    { "stride2", function(lane) return lane * 2 end },
    { "stride3", function(lane) return lane * 3 end },
    { "stride8", function(lane) return lane * 8 end },
    { "stride32", function(lane) return lane * 32 end },
    { "stride33", function(lane) return lane * 33 end },
    { "shifted", function(lane) return lane + 1 end },
    { "reversed", function(lane) return 31 - lane end },
    { "broadcast", function() return 5 end },
    { "two_rows", function(lane) return lane // 16 * 128 + lane % 16 end },
    { "nobody", function() return false end },
    { "one_lane", function(lane) return lane == 19 and 7 end },
    { "low_half", function(lane) return lane < 16 and lane end },
    { "even_lanes", function(lane) return lane % 2 == 0 and lane end },
    { "five_in_a_bank", function(lane) return lane % 7 == 0 and lane * 32 end },
    { "scatter64", scatter(1, 64) },
    { "scatter2048", scatter(2, 2048) },
}

-- Wide accesses go by half or quarter warps, which may share a pass when lanes repeat each other.
local WIDE = {
    { "div2", function(lane) return lane // 2 end },
    { "div4", function(lane) return lane // 4 end },
    { "div8", function(lane) return lane // 8 end },
    { "div16", function(lane) return lane // 16 end },
    { "mod2", function(lane) return lane % 2 end },
    { "mod4", function(lane) return lane % 4 end },
    { "mod8", function(lane) return lane % 8 end },
    { "mod16", function(lane) return lane % 16 end },
    { "div2_in_a_bank", function(lane) return lane // 2 * 16 end },
    { "div4_in_a_bank", function(lane) return lane // 4 * 16 end },
    { "div8_in_a_bank", function(lane) return lane // 8 * 16 end },
    { "div16_in_a_bank", function(lane) return lane // 16 * 16 end },
    { "mod2_in_a_bank", function(lane) return lane % 2 * 16 end },
    { "mod4_in_a_bank", function(lane) return lane % 4 * 16 end },
    { "mod8_in_a_bank", function(lane) return lane % 8 * 16 end },
    { "mod16_in_a_bank", function(lane) return lane % 16 * 16 end },
    { "div2_stride2", function(lane) return lane // 2 * 2 end },
    { "halves_interleaved", function(lane) return lane % 16 * 2 + lane // 16 end },
    { "quarters_interleaved", function(lane) return lane % 8 * 4 + lane // 8 end },
    { "pairs_but_one", function(lane) return lane == 31 and 3 or lane // 2 * 16 end },
    { "pairs_low_only", function(lane) return lane < 16 and lane // 4 * 16 or lane end },
    { "pairs_differ_by_half", function(lane) return (lane < 16 and lane // 2 or lane // 4 * 2 + lane % 2) * 17 end },
    { "pairs_differ_by_quad", function(lane) return lane // 4 * 2 + (lane & 4 == 0 and lane // 2 or lane) % 2 end },
    { "pairs_mirrored", function(lane) return lane // 4 * 2 + (lane + 1) // 2 % 2 end },
    { "lanes_0_16", function(lane) return lane % 16 == 0 and lane end },
    { "lanes_0_8", function(lane) return (lane == 0 or lane == 8) and lane * 2 end },
    { "lanes_0_1", function(lane) return lane < 2 and lane * 16 end },
    { "lanes_0_1_2", function(lane) return lane < 3 and lane * 16 end },
    { "low_quarter", function(lane) return lane < 8 and lane end },
    { "low_quarter_in_a_bank", function(lane) return lane < 8 and lane * 16 end },
    { "high_half_stride2", function(lane) return lane >= 16 and lane * 2 end },
    { "three_quarters_stride2", function(lane) return lane < 24 and lane * 2 end },
}
for seed = 3, 5 do
    local anywhere = scatter(seed, 48)
    table.insert(WIDE, { "scatter" .. seed, anywhere })
    table.insert(WIDE, { "scatter_xor1_" .. seed, function(lane) return anywhere(lane & ~1) end })
    table.insert(WIDE, { "scatter_xor2_" .. seed, function(lane) return anywhere(lane & ~2) end })
    table.insert(WIDE, { "sparse" .. seed, function(lane) return anywhere(31 - lane) < 20 and anywhere(lane) end })
end

local function run(case, options)
    local plan, places = warplab.plan(SOURCE), warplab.zeros("i32", 32)
    for lane = 0, 31 do
        places[lane] = case.place(lane) or -1
    end
    plan:define({ WIDTH = case.width })
    local arguments = { plan:input("places", places),
        plan:input("in", warplab.random("u8", BYTES, { high = 255 })), plan:output("out", "u8", BYTES) }
    if case.in_shared then
        table.move({ plan:scratch("spare", "u8", BYTES), case.in_shared }, 1, 2, 4, arguments)
    end
    plan:launch(case.launches[1], { grid = 1, block = 32 }, table.unpack(arguments))
    local row, outputs = plan:run(options)
    local last_bytes = {}
    for lane = 0, row.status == "ok" and 31 or -1 do
        last_bytes[lane + 1] = places[lane] < 0 and 0 or outputs.out[(places[lane] + 1) * case.width - 1]
    end
    return row, { { name = "lane", values = last_bytes } }
end

local cases = {}

local function add(width, pattern, space, in_shared)
    table.insert(cases, { name = ("accesses/%d/%s%s"):format(width, space or "", pattern[1]), run = run,
        width = width, place = pattern[2], in_shared = in_shared, differing = {},
        launches = { in_shared and "generic" or "direct" } })
end

for _, width in ipairs({ 1, 2, 4, 8, 16 }) do
    for _, pattern in ipairs(EVERY_WIDTH) do
        add(width, pattern)
    end
    for _, pattern in ipairs(width >= 8 and WIDE or {}) do
        add(width, pattern)
    end
end
for _, width in ipairs({ 4, 16 }) do
    add(width, EVERY_WIDTH[4], "generic_shared_", 0xffffffff)
    add(width, EVERY_WIDTH[4], "generic_global_", 0)
    add(width, EVERY_WIDTH[4], "generic_mixed_", 0x0f0f0f0f)
end

return cases
