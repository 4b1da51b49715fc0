local exercise = require("labs.exercise")

local exercises = {}

local WORD, ROUNDS = 0xffffffff, 64

exercises.parity = exercise({
    name = "parity",
    size = "2048",
    block = "128",
    problem = function(n, request)
        local input, expected = warplab.random("u32", n, { seed = request.seed, high = 1e9 }), {}
        for i = 0, n - 1 do
            local value = input[i]
            for _ = 1, ROUNDS do
                value = WORD & (i % 2 == 0 and value * 1664525 + 1013904223 + (value >> 9)
                    or value ~ ((value << 7) + 12345))
            end
            expected[i + 1] = value
        end
        return { n = n, input = input, expected = expected }
    end,
    plan = function(plan, problem, block)
        plan:launch("scramble", { grid = warplab.cover(problem.n, block.x), block = block },
            plan:output("out", "u32", problem.n), plan:input("in", problem.input), problem.n, ROUNDS)
    end,
})

exercises.tally = exercise({
    name = "tally",
    size = "16384",
    block = "256",
    problem = function(n, request)
        local is_marked, total = warplab.random("u8", n, { seed = request.seed, high = 4 }), 0
        for i = 0, n - 1 do
            is_marked[i] = is_marked[i] == 0 and 1 or 0
            total = total + is_marked[i]
        end
        return { n = n, is_marked = is_marked, expected = { total } }
    end,
    plan = function(plan, problem, block)
        local total = plan:output("total", "u32", 1)
        plan:fill(total, 0)
        plan:launch("count_marks", { grid = warplab.cover(problem.n, block.x), block = block },
            total, plan:input("is_marked", problem.is_marked), problem.n)
    end,
})

return exercises
