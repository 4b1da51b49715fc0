-- An image of 3 x 2 pairs that a kernel changes through a surface.
local ADDED = { Zero = { 0, 0 }, Clamp = { 2, 5 }, Trap = { 0, 0 } }

return warplab.family({
    name = "surfaces",
    size = "3",
    settings = { edge = "Clamp" },
    problem = function(request)
        return { size = "3x2", edge = request.set.edge }
    end,
    stages = {
        {
            name = "double",
            file = "surfaces.cu",
            plan = function(plan, problem)
                plan:define({ EDGE = "cudaBoundaryMode" .. problem.edge })
                plan:launch("double_in_place", { grid = 1, block = { 3, 2 } },
                    plan:surface("image", warplab.iota("f32", 12), 3, 2),
                    plan:surface("other", warplab.iota("u8", 6), 3), 3)
            end,
        },
    },
    check = function(problem, outputs)
        local expected = {}
        for i = 0, 11 do
            expected[i + 1] = 2 * i + i % 2 * ADDED[problem.edge][i // 6 + 1]
        end
        return warplab.compare("image", outputs.image, expected)
    end,
    encode = function(_, outputs)
        return outputs.image
    end,
})
