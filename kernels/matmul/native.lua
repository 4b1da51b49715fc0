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

---Multiplies each row, or each column, by about ten to the power of its entry in `decades`.
---@param matrix warplab.Array
---@param decades warplab.Array
---@param lines "rows"|"columns"
function native.scale(matrix, decades, lines) end

return native
