local exercise = require("labs.exercise")

local exercises = {}

exercises.brighten = exercise({
    name = "brighten",
    size = "262144",
    block = "256",
    problem = function(n, request)
        local input, expected = warplab.random("f32", n, { seed = request.seed }), warplab.zeros("f32", n)
        for i = 0, n - 1 do
            expected[i] = 2 * input[i]
        end
        return { n = n, input = input, expected = expected }
    end,
    plan = function(plan, problem, block)
        plan:need(problem.n % 4 == 0, "this kernel needs a size that is a multiple of 4")
        plan:launch("brighten", { grid = warplab.cover(problem.n // 4, block.x), block = block },
            plan:output("out", "f32", problem.n), plan:input("in", problem.input), problem.n // 4)
    end,
})

return exercises
