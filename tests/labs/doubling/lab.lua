local family = require("labs.exercise")({
    name = "doubling",
    size = "256",
    block = "64",
    problem = function(n, request)
        assert(n ~= 13, "this family cannot count to 13")
        local input, expected = warplab.random("f32", n, { seed = request.seed }), {}
        for i = 1, n do
            expected[i] = 2 * input[i - 1]
        end
        return { n = n, input = input, expected = expected }
    end,
    plan = function(plan, problem, block)
        plan:launch("doubling", { grid = warplab.cover(problem.n, block.x), block = block },
            plan:output("out", "f32", problem.n), plan:input("in", problem.input), problem.n)
    end,
})

local lab = warplab.lab({ title = "Doubling", version = 3, family = family })

lab:step({
    name = "write",
    title = "Write it",
    stage = "doubling",
    starter = { body = "// TODO" },
    cases = { { name = "ragged", size = 100 }, { name = "whole", size = 256 } },
    criteria = {
        { name = "whole", title = "Whole blocks", points = 1, cases = { "whole" } },
        { name = "right", title = "Any size", points = 2 },
        { name = "sectors", title = "Few sectors", points = 4, measure = "global_load_sectors", at_most = 1.1,
            half = 3 },
        { name = "time", title = "Quick", points = 5, measure = "kernel_ms", at_most = 3, gpu = 100000 },
    },
    questions = {
        { name = "guess", text = "Will it work?", choices = { "Yes", "No" }, prediction = true },
        { name = "pick", text = "Which?", choices = { "This", "That" } },
        { name = "loaded", text = "How many sectors?", unit = "sectors", within = 0.1 },
        { name = "words", text = "Why?", points = 3 },
    },
    hints = { "First hint", "Second hint" },
})

lab:step({
    name = "launch",
    title = "Launch it",
    stage = "doubling",
    settings = {
        { name = "block", start = 64, least = 1, most = 1024, help = "Threads." },
        { name = "grid", start = "n / block", help = "Blocks." },
    },
    cases = { { size = 100 } },
    criteria = { { name = "right", title = "Covers it", points = 2 } },
})

return lab
