-- The values that the opcode probes take, as bits: for each type 32 edges, then ordinary values up to 1024.
local operands = { EDGES = 32, SAMPLES = 1024 }

local function single(value) return (string.unpack("I4", string.pack("f", value))) end
local function double(value) return (string.unpack("i8", string.pack("d", value))) end

local function integer_edges(width)
    local top = 1 << width - 1
    return { 0, 1, 2, 3, 7, 10, 31, 32, 100, 127, 128, 255, 256, 1000, 0x7fff, 0x8000, -1, -2, -3, -7, -128, -1000,
        top, top + 1, top - 1, top >> 1, 1 << width // 2, (1 << width // 2) - 1, 0x1000001, 0x5555555555555555,
        0x123456789abcdef1, 0xfedcba9876543210 }
end

-- The format's own edges, then numbers that make ties and inexact results.
local function real_edges(width, fraction_bits, encode)
    local sign, normal = 1 << width - 1, 1 << fraction_bits
    local infinity, one = sign - normal, encode(1)
    local edges = { 0, sign, 1, sign | 1, normal - 1, sign | normal >> 1, normal, infinity - 1, sign | infinity - 1,
        infinity, sign | infinity, infinity | normal >> 1, one, one + 1, one - 1, sign | one }
    local wide = width > 16
    for _, value in ipairs({ 0.5, -0.5, 1.5, 2.5, -3.5, 3, 0.1, -1 / 3, math.pi, 255.5, -1234.567, 2 ^ -11,
        wide and 2 ^ 31 or 2048, wide and -2 ^ 63 or -129, wide and 65520 or 10, wide and 1e-20 or 0.001 }) do
        table.insert(edges, encode(value))
    end
    return edges
end

local function half(value)
    local bits = single(value)
    return bits >> 16 & 0x8000 | math.max(math.min((bits >> 13 & 0x3ffff) - (112 << 10), 0x7bff), 0)
end

local function brain(value) return single(value) >> 16 end

local NOISE = warplab.random("f64", 2 * operands.SAMPLES, { low = -1, high = 1 })

local function table_of(edges, width, encode)
    for i = #edges + 1, operands.SAMPLES do
        local spread = i <= 2 * operands.EDGES and 4 or 34
        edges[i] = encode and encode(NOISE[i] * 2.0 ^ math.floor(NOISE[i + 1000] * spread + 1))
            or double(NOISE[i]) * 0x9e3779b97f4a7c15 >> i % 3 * 20
    end
    for i, bits in ipairs(edges) do
        edges[i] = bits & (1 << width) - 1
    end
    return edges
end

local function packed(halves)
    local words = {}
    for i, low in ipairs(halves) do
        words[i] = low | halves[i <= operands.EDGES and i * 11 % operands.EDGES + 1 or i - 1] << 16
    end
    return words
end

local tables = {
    i16 = table_of(integer_edges(16), 16),
    i32 = table_of(integer_edges(32), 32),
    i64 = table_of(integer_edges(64), 64),
    f16 = table_of(real_edges(16, 10, half), 16, half),
    bf16 = table_of(real_edges(16, 7, brain), 16, brain),
    f32 = table_of(real_edges(32, 23, single), 32, single),
    f64 = table_of(real_edges(64, 52, double), 64, double),
    ordinary_f32 = table_of({}, 32, single),
    ordinary_f64 = table_of({}, 64, double),
    count = table_of({ 0, 1, 2, 3, 4, 5, 7, 8, 9, 12, 15, 16, 17, 20, 23, 24, 28, 30, 31, 32, 33, 40, 48, 62, 63, 64,
        65, 96, 100, 128, 200, 255 }, 32),
}
tables.f16x2, tables.bf16x2 = packed(tables.f16), packed(tables.bf16)

local NAMES = { "i16", "i32", "i64", "f16", "bf16", "f32", "f64", "ordinary_f32", "ordinary_f64", "count", "f16x2",
    "bf16x2" }
local positions = {}

operands.array = warplab.zeros("u64", #NAMES * operands.SAMPLES)
for position, name in ipairs(NAMES) do
    positions[name] = position - 1
    for i, bits in ipairs(tables[name]) do
        operands.array[(position - 1) * operands.SAMPLES + i - 1] = bits
    end
end

-- Which table in `array` serves a PTX type.
function operands.position(type)
    return positions[type] or positions["i" .. (type:match("%d%d") or 16)]
end

return operands
