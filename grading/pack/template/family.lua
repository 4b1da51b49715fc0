-- The host's side of the kernel: its input, its launch, and the check of its output.
return warplab.family({
    name = "reverse",
    size = "4096",
    problem = function(request)
        local n = warplab.sides(request.size, { 1 }, "the size is the number of elements")[1]
        -- Hidden cases have another seed, so no result can be learnt by heart.
        return { size = request.size, n = n, input = warplab.random("f32", n, { seed = request.seed }) }
    end,
    stages = {
        {
            name = "reverse",
            file = "reverse.cu",
            block = 256,
            blocks = { 32, 64, 128, 256, 512 },
            plan = function(plan, problem, block)
                plan:launch("reverse", { grid = warplab.cover(problem.n, block.x), block = block },
                    plan:output("out", "f32", problem.n), plan:input("in", problem.input), problem.n)
            end,
        },
    },
    check = function(problem, outputs)
        local expected = warplab.zeros("f32", problem.n)
        for i = 0, problem.n - 1 do
            expected[i] = problem.input[problem.n - 1 - i]
        end
        return warplab.compare("out", outputs.out, expected)
    end,
})
