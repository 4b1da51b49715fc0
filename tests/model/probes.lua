-- The microbenchmarks of probes.cu as a family, with a stage for each probe.
local FULL = { grid = 132 * 8, block = 256 } -- One wave on an H100.
local WORDS = 1 << 24
local zeros

local stages = {}
local function probe(name, plan)
    stages[#stages + 1] = { name = name, file = "probes.cu", plan = plan }
end

local function input(plan, count)
    zeros = zeros and #zeros == count and zeros or warplab.zeros("i32", count)
    return plan:input("words", zeros, { writable = true })
end

for _, count in ipairs({ 1, 4, 32 }) do
    probe("launches:" .. count, function(plan)
        for _ = 1, count do
            plan:launch("empty", { grid = 1, block = 32 })
        end
    end)
end
for _, block in ipairs({ 32, 256, 1024 }) do
    probe("blocks:" .. block, function(plan)
        plan:launch("empty", { grid = 132 * 1000, block = block })
    end)
end

local OPERATIONS = { "fma", "multiply", "logic", "divide", "remainder_64", "real_divide", "root", "sine", "double_fma",
    "double_divide", "shuffle", "barrier" }
for number, operation in ipairs(OPERATIONS) do
    for _, way in ipairs({ { "rate", 4, FULL }, { "latency", 1, { grid = 1, block = 32 } } }) do
        probe(operation .. ":" .. way[1], function(plan)
            plan:launch(("arithmetic<%d, %d>"):format(number - 1, way[2]), way[3],
                plan:scratch("out", "f32", FULL.grid * FULL.block), 256, 3)
        end)
    end
end

-- Type, words in one, read stride, write stride, words in all, block.
for _, case in ipairs({
    { "int", 1, 1, 1, WORDS >> 6, 256 }, { "int", 1, 1, 1, WORDS >> 2, 256 }, { "int4", 4, 1, 1, WORDS >> 2, 256 },
    { "int", 1, 1, 1, WORDS, 64 }, { "int", 1, 1, 1, WORDS, 256 }, { "int", 1, 1, 1, WORDS, 1024 },
    { "int4", 4, 1, 1, WORDS, 256 }, { "int", 1, 8, 1, WORDS, 256 }, { "int", 1, 32, 1, WORDS, 256 },
    { "int", 1, 1, 2, WORDS, 256 }, { "int", 1, 1, 8, WORDS, 256 }, { "int", 1, 1, 32, WORDS, 256 },
}) do
    local element, width, read, write, words, block = table.unpack(case)
    probe("copy:" .. table.concat(case, ":"), function(plan)
        local shape = { grid = words // width // math.max(read, write) // block, block = block }
        plan:launch(("copy<%s>"):format(element), shape, plan:scratch("out", "i32", words), input(plan, words), read,
            write)
    end)
end

for _, case in ipairs({ { "l1", 1 << 10, 20000 }, { "l2", 1 << 17, 40000 }, { "dram", 1 << 20, 4000 } }) do
    probe("chase:" .. case[1], function(plan)
        plan:launch("chase", { grid = 1, block = 1 }, plan:scratch("out", "i32", 1), input(plan, case[2]), case[3],
            case[1] == "dram" and 256 or 32, case[2] - 1)
    end)
end

-- For each place: stride, words, rounds.
local VISITS = {
    { "global", { 1, 2048, 1024 }, { 0, 2048, 1024 }, { 2, 2048, 1024 }, { 8, 8192, 256 }, { 32, 8192, 256 },
        { 33, 8192, 256 }, { 1, 1 << 21, 256 }, { 33, 1 << 21, 64 } },
    { "texture", { 1, 2048, 1024 }, { 0, 2048, 1024 }, { 33, 8192, 256 } },
    { "shared", { 1, 2048, 1024 }, { 2, 2048, 1024 }, { 32, 2048, 256 } },
    { "shared_atomic", { 1, 2048, 1024 }, { 0, 2048, 256 }, { 8, 2048, 256 } },
    { "global_atomic", { 1, 1 << 20, 64 }, { 33, 1 << 20, 16 }, { 1, 2, 2 } },
    { "constant", { 0, 256, 1024 }, { 1, 256, 64 } },
}
for number, visits in ipairs(VISITS) do
    for i = 2, #visits do
        local stride, count, rounds = table.unpack(visits[i])
        probe(("%s:%d:%d"):format(visits[1], stride, count), function(plan)
            local words = input(plan, count)
            plan:launch(("visit<%d>"):format(number - 1), FULL, plan:scratch("out", "i32", FULL.grid * FULL.block),
                words, words:texture(), rounds, stride, count - 1)
        end)
    end
end

return warplab.family({
    name = "probes",
    size = "1",
    problem = function()
        return { size = "1" }
    end,
    stages = stages,
    check = function() -- A probe downloads nothing: it is there to be timed.
        return { ok = true }
    end,
})
