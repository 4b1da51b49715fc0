-- Which stages suit which ranges. A slow stage refuses a range that would keep the user waiting for minutes.
local effort = {}

-- In trips of one warp round an inner loop. An H100 makes about 2e10 a second, and the simulator a few million.
local MOST_TRIPS = { gpu = 2e10, sim = 1e8 }
local MOST_TRIPS_IN_A_BLOCK = { gpu = 4e7, sim = 5e6 }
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

---A number is crossed out two or three times.
---@type primes.Estimate
function effort.of_crossing(problem)
    return 3 * problem.count / WARP, 0
end

---A thousand numbers a trip, which lets a GPU take any range.
---@type primes.Estimate
function effort.of_banks(problem)
    return problem.count / 1000, 0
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
        and "this stage would need a byte for each of over 2^30 numbers; use the last stage or a shorter range" or nil
end

---A sampled run costs little, so it takes what a GPU would, unless it has to simulate a long block to its end.
---@param estimate primes.Estimate
---@param problem primes.Problem
---@param backend "gpu"|"sim"
---@param may_sample boolean
---@return string?
function effort.too_slow(estimate, problem, backend, may_sample)
    local trips, trips_in_a_block = estimate(problem)
    local function refusal(where)
        return ("this stage is too slow for this range %s; use a later stage or smaller numbers"):format(where)
    end

    if trips > MOST_TRIPS.gpu or trips_in_a_block > MOST_TRIPS_IN_A_BLOCK.gpu then
        return refusal("even on a GPU")
    elseif backend == "sim" and not may_sample and trips > MOST_TRIPS.sim then
        return refusal("when every block is simulated")
    elseif backend == "sim" and problem.is_fixed and trips_in_a_block > MOST_TRIPS_IN_A_BLOCK.sim then
        return refusal("on the simulator")
    end
    return nil
end

return effort
