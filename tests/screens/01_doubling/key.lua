local lab = dofile(warplab.beside("lab.lua"))

lab:key("double", { answers = { guess = { "a" }, warps = { 2, why = "40 threads need two." } } })
lab:key("rest", { answers = { words = {} } })

return lab
