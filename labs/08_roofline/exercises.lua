local exercise = require("labs.exercise")

local exercises = {}

local SCALE = 0.875

exercises.polynomial = exercise({
    name = "polynomial",
    size = "262144",
    block = "256",
    settings = { steps = 1 },
    tolerance = 1e-5,
    problem = function(n, request)
        local steps = warplab.whole(request.set.steps) or 1
        local input, expected = warplab.random("f32", n, { seed = request.seed }), warplab.zeros("f32", n)
        local power = SCALE ^ steps
        for i = 0, n - 1 do
            expected[i] = input[i] * power + (1 - power) / (1 - SCALE)
        end
        return { n = n, steps = steps, flops = 2.0 * n * steps, input = input, expected = expected }
    end,
    plan = function(plan, problem, block)
        plan:need(problem.n % 4 == 0, "this kernel needs a size that is a multiple of 4")
        plan:define({ STEPS = problem.steps })
        plan:launch("iterate", { grid = warplab.cover(problem.n // 4, block.x), block = block },
            plan:output("out", "f32", problem.n), plan:input("in", problem.input), problem.n // 4, SCALE)
    end,
})

return exercises
