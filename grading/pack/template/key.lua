-- All that students must not see. A pack leaves this file out.
local lab = dofile(warplab.beside("lab.lua"))

lab:key("reverse", {
    answers = { sectors = { 4, why = "32 neighbouring floats fill 4 sectors, in whichever order lanes take them." } },
    hidden = { ragged = { 1, 777, 2049 }, large = { 2048, 8192 } },
    second = { regions = { body = "if (i < n) out[n - 1 - i] = in[i];" } },
    wrong = { { name = "no guard", edits = { "if (i < n)", "" }, status = "out_of_bounds" } },
})

return lab
