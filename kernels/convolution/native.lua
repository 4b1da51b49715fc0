---@meta kernels.convolution.native
local native = {}

---A rectangle of float32, row by row: an image's grey values or a filter's weights.
---@class convolution.Image
---@field width integer
---@field height integer
---@field values warplab.Array

---@param width integer
---@param height integer
---@param seed integer
---@return convolution.Image
function native.generate_image(width, height, seed) end

---@param path string
---@return convolution.Image
function native.read_image(path) end

---@param path string
---@return convolution.Image
function native.read_filter(path) end

---Raises an error unless a filter may have these sides.
---@param width integer
---@param height integer
function native.check_filter_shape(width, height) end

---@param image convolution.Image
---@return warplab.Array bytes
function native.encode_png(image) end

---One of the images of a warplab.Picture, with no title yet.
---@param image convolution.Image
---@return table
function native.thumbnail(image) end

---The CPU version.
---@param image convolution.Image
---@param filter convolution.Filter
---@param parallel boolean
---@return warplab.Array out
function native.convolve(image, filter, parallel) end

---@param image convolution.Image
---@param filter convolution.Filter
---@return convolution.Image expected
---@return number tolerance
function native.reference(image, filter) end

---@class convolution.Verdict: warplab.Verdict
---@field filter? string For the row, since its other columns do not say.

---@param expected convolution.Image
---@param tolerance number
---@param found warplab.Array
---@return convolution.Verdict
function native.check(expected, tolerance, found) end

return native
