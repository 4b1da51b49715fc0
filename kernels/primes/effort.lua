-- Which stages suit which ranges. A slow stage refuses a range that would take it minutes or hours.
local effort = {}

-- In trips of one warp round an inner loop. An H100 makes about 4e10 a second, and the simulator 5e6.
local MOST_TRIPS = { gpu = 4e10, sim = 2e8 }
local MOST_TRIPS_IN_A_BLOCK = { gpu = 4e7, sim = 2e6 }
local MOST_FLAGS = 1 << 30
local WARP, WARPS_IN_A_BLOCK = 32, 8

---@alias primes.Estimate fun(problem: primes.Problem): number, number All the trips, and those of one block.

---Nearly every warp holds a prime, and runs for as long as that does.
---@param divisors fun(n: number): number How many a prime near n is tried with.
---@return primes.Estimate
function effort.of_dividing(divisors)
    return function(problem)
        local warps = warplab.cover(problem.count, WARP)
        return warps * divisors((problem.from + problem.to) / 2),
            math.min(warps, WARPS_IN_A_BLOCK) * divisors(problem.to)
    end
end

---Each segment pays for a division by every prime, and then for its own length.
---@param span integer Numbers in a segment.
---@param cells integer Bytes or bits that stand for them.
---@return primes.Estimate
function effort.of_segments(span, cells)
    return function(problem)
        local trips = 4 * #problem.primes + 2 * cells / WARP
        return warplab.cover(problem.count, span) * trips, trips
    end
end

---Why a stage with a byte for each number cannot take the range.
---@param problem primes.Problem
---@return string?
function effort.too_many_flags(problem)
    return problem.count > MOST_FLAGS
        and "this stage would need a byte for each of over 2^30 numbers; use the wheel stage or a shorter range" or nil
end

---@param estimate primes.Estimate
---@param problem primes.Problem
---@param backend "gpu"|"sim"
---@return string?
function effort.too_slow(estimate, problem, backend)
    local trips, trips_in_a_block = estimate(problem)
    local runs_every_block = backend == "gpu" or problem.is_listed

    if trips_in_a_block > MOST_TRIPS_IN_A_BLOCK[backend] or runs_every_block and trips > MOST_TRIPS[backend] then
        return ("this stage is too slow for this range on %s; use a later stage or smaller numbers")
            :format(backend == "gpu" and "a GPU" or "the simulator")
    end
    return nil
end

return effort
