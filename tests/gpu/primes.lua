local harness = require("tests.support.harness")
local test, equal = harness.test, harness.equal

test("the banked stage counts the primes up to powers of ten", function()
    for size, primes in pairs({ ["1e9"] = 50847534, ["1e10"] = 455052511, ["1e11"] = 4118054813 }) do
        equal(warplab.run({ family = "primes", stage = "banked", size = size, cpu = false }).primes, primes, size)
    end
end)

test("every primes stage that suits it is right across 2^32 and at the top of the range", function()
    harness.all_ok(warplab.sweep({ family = "primes", set = { from = (1 << 32) - 50001 }, size = (1 << 32) + 50001 }))
    harness.all_ok(warplab.sweep({ family = "primes", stages = { "sieve", "segmented", "wheel", "banked" },
        set = { from = 9999980000003 }, size = "1e13" }))
end)

test("the banked stage lists a range of many long segments", function()
    local row, outputs = warplab.run({ family = "primes", stage = "banked", set = { from = 123456789012 },
        size = 124356789012, complete = true, cpu = false })
    harness.status(row, "ok")
    assert(outputs.wheel)
end)
