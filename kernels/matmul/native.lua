---@meta kernels.matmul.native
local native = {}

---The CPU version.
---@param m integer
---@param n integer
---@param k integer
---@param a warplab.Array
---@param b warplab.Array
---@param parallel boolean
---@return warplab.Array c
function native.multiply(m, n, k, a, b, parallel) end

---@param m integer
---@param n integer
---@param k integer
---@param a warplab.Array
---@param b warplab.Array
---@param c warplab.Array
---@param seed integer
---@return warplab.Verdict
function native.check(m, n, k, a, b, c, seed) end

return native
