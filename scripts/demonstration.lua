-- What `warplab` shows when it has no terminal: a short real run.
print("warplab opens its course in a terminal. With none, here are the first stages of a matrix multiply.\n")
warplab.plot("stages")
warplab.plot("copies")
warplab.sweep({ family = "matmul", stages = { "naive", "coalesced", "shared", "registers" } })
