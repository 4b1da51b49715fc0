local harness = require("tests.support.harness")

local function run(stage, filter)
    return (warplab.run({ family = "convolution", stage = stage, size = "301x203", set = { filter = filter } }))
end

harness.test("NPP and a device copy pass the same check as the stages", function()
    harness.all_ok({ run("npp", "random:7x3"), run("npp", "emboss"), run("npp_separable", "sobel"),
        run("npp_separable", "random:1x9"), run("device_copy", "box:1") })
    harness.status(run("device_copy", "box:3"), "unsupported")
end)
