-- The copies and launches that every stage's plan has in common.

---Every kernel takes (momenta, merged_into, starts, power, r), and then what `more` gives for a band of events.
---@param plan warplab.Plan
---@param problem jets.Problem
---@param block warplab.Block
---@param kernel string
---@param more fun(first_event: integer): ...
---@param shared? integer Bytes of dynamic shared memory.
return function(plan, problem, block, kernel, more, shared)
    plan:need(block.y == 1 and block.z == 1, "this stage needs a block of one dimension, such as 256")
    local starts = plan:input("starts", problem.starts)
    local momenta = plan:input("momenta", problem.momenta, { writable = true })
    local merged_into = plan:output("merged_into", "i32", problem.particles)
    local momenta_bands = { momenta, row = function(event) return 4 * problem.starts[event] end }
    local merged_bands = { merged_into, row = function(event) return problem.starts[event] end }

    plan.block_instructions = plan.block_instructions or problem.largest * (20000 + 30 * problem.largest)
    plan:collect(momenta)
    plan:bands({ rows = problem.events, inputs = { momenta_bands }, outputs = { momenta_bands, merged_bands } },
        function(first, count)
            plan:launch(kernel, { grid = count, block = block, shared = shared }, momenta, merged_into,
                starts:at(first), problem.power, problem.r, more(first))
        end)
end
