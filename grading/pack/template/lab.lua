local family = dofile(warplab.beside("family.lua"))
local lab = warplab.lab({ title = "Reverse an array", version = 1, family = family })

lab:step({
    name = "reverse",
    title = "Reverse it",
    task = "Let each thread write one element of out, so that out is in read backwards.",
    stage = "reverse",
    starter = { body = "// TODO: thread i writes out[i], if there is one." },
    cases = { { name = "ragged", size = 1000 }, { name = "large", size = 4096 } },
    criteria = {
        { name = "right", title = "Right for every size", points = 4 },
        { name = "loads", title = "Loads are coalesced", points = 4, measure = "global_load_sectors", at_most = 1.3 },
    },
    questions = {
        { name = "sectors", text = "How many sectors does a warp's load touch?", unit = "sectors", points = 2 },
    },
    hints = { "The last block has more threads than there are elements left." },
})

return lab
