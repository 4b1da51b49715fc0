local exercise = require("labs.exercise")

local exercises = {}

exercises.stream = exercise({
    name = "stream",
    size = "262144",
    block = "256",
    settings = { items = 1, shared = 0 },
    problem = function(n, request)
        local input, expected = warplab.random("f32", n, { seed = request.seed }), warplab.zeros("f32", n)
        for i = 0, n - 1 do
            expected[i] = 2 * input[i]
        end
        return { n = n, input = input, expected = expected, items = warplab.whole(request.set.items),
            shared = warplab.whole(request.set.shared) }
    end,
    plan = function(plan, problem, block)
        local grid = warplab.cover(problem.n, block.x * problem.items)
        plan:define({ ITEMS = problem.items })
        plan:launch("double_all", { grid = grid, block = block, shared = problem.shared },
            plan:output("out", "f32", problem.n), plan:input("in", problem.input), problem.n)
    end,
})

exercises.hungry = exercise({
    name = "hungry",
    size = "4096",
    block = "256",
    problem = function(n, request)
        local input, expected = warplab.random("i32", n, { seed = request.seed }), {}
        for i = 0, n - 1 do
            expected[i + 1] = input[i] + 4 + (0 + 1 + 2 + 3)
        end
        return { n = n, input = input, expected = expected }
    end,
    plan = function(plan, problem, block)
        plan:launch("hungry", { grid = warplab.cover(problem.n, block.x), block = block },
            plan:output("out", "i32", problem.n), plan:input("in", problem.input), problem.n, 4)
    end,
})

local ROUNDS = 24

exercises.waves = exercise({
    name = "waves",
    size = "92160",
    block = "256",
    settings = { blocks = 45 },
    problem = function(n, request)
        local input, expected = warplab.random("u32", n, { seed = request.seed }), warplab.zeros("u32", n)
        for i = 0, n - 1 do
            local value = input[i]
            for _ = 1, ROUNDS do
                value = (value * value + 1) & 0xffffffff
            end
            expected[i] = value
        end
        return { n = n, input = input, expected = expected, blocks = warplab.whole(request.set.blocks) }
    end,
    plan = function(plan, problem, block)
        plan:launch("churn", { grid = problem.blocks, block = block, shared = 16 * 1024 },
            plan:output("out", "u32", problem.n), plan:input("in", problem.input), problem.n, ROUNDS)
    end,
})

return exercises
