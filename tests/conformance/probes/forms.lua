-- The instructions and library calls that are probed, in groups of one kernel each.
--
-- A form is "INSTRUCTION: RESULT OPERAND..." and braces hold alternatives. T stands for the last type in the
-- instruction, S for the one before it, and W for T at twice the width. "~E" is a relative tolerance, and "~~E"
-- one that is absolute below 1. A name with no dot is a function of the maths library.
local INTEGERS = "{s16,u16,s32,u32,s64,u64}"
local WORDS = "{s32,u32,s64,u64}"
local BITS = "{b16,b32,b64}"
local ROUNDED = "{rn,rz,rm,rp}"
local WHOLE = "{rni,rzi,rmi,rpi}"
local HALVES = "{f16,f16x2,bf16,bf16x2}"
local COMPARED = "{eq,ne,lt,le,gt,ge,equ,neu,ltu,leu,gtu,geu,num,nan}"

local UNARY = "{exp,exp2,exp10,expm1,log,log2,log10,log1p,sin,cos,tan,asin,acos,atan,sinh,cosh,tanh,asinh,acosh,"
    .. "atanh,cbrt,rsqrt,erf,erfc,erfinv,normcdf,sinpi,cospi,tgamma}"
local EXACT_UNARY = "{sqrt,floor,ceil,trunc,round,rint,logb}"
local EXACT_BINARY = "{fmod,remainder,fdim,nextafter}"

return {
    { "add", "{add,sub,min,max}." .. INTEGERS .. ": T T T", "{add,sub}.sat.s32: T T T",
        "{abs,neg}.{s16,s32,s64}: T T", "sad." .. WORDS .. ": T T T T", "{min,max}.relu.s32: T T T" },
    { "multiply", "mul.{lo,hi}." .. INTEGERS .. ": T T T", "mad.{lo,hi}." .. INTEGERS .. ": T T T T",
        "mul.wide.{s16,u16,s32,u32}: W T T", "mad.wide.{s16,u16,s32,u32}: W T T W",
        "mul24.{lo,hi}.{s32,u32}: T T T", "mad24.lo.{s32,u32}: T T T T", "dp4a.{u32,s32}.{u32,s32}: T T T T",
        "dp2a.{lo,hi}.{u32.u32,s32.s32}: T T T T" },
    { "divide", "{div,rem}." .. INTEGERS .. ": T T T" },
    { "carry", "add.cc.{u32,u64} r, a, b; addc.T r, c, 0: T T T T", "sub.cc.{u32,u64} r, a, b; subc.T r, c, 0: T T T T",
        "mad.lo.cc.{u32,u64} r, a, b, c; madc.hi.T r, a, b, 0: T T T T",
        "add.cc.u32 r, a, b; addc.cc.T r, c, a; addc.T r, 0, 0: T T T T" },
    { "logic", "{and,or,xor}.{pred,b16,b32,b64}: T T T", "not.{pred,b16,b32,b64}: T T", "cnot." .. BITS .. ": T T",
        "shl." .. BITS .. ": T T count", "shr.{b32,s16,u16,s32,u32,s64,u64}: T T count",
        "{shl.b32,shr.s32,shr.u64}: T T u32", "shf.{l,r}.{wrap,clamp}.b32: T T T count",
        "lop3.b32 r, a, b, c, {0x96,0xe8,0x1b}: T T T T", "selp.{b16,u32,s64,f32,f64}: T T T pred",
        "slct.b32.{s32,f32}: S S S T" },
    { "bits", "{popc,clz}.{b32,b64}: u32 T", "brev.{b32,b64}: T T", "bfind{,.shiftamt}." .. WORDS .. ": u32 T",
        "bfe." .. WORDS .. ": T T count count", "bfi.{b32,b64}: T T T count count",
        "bmsk.{clamp,wrap}.b32: T count count", "szext.{clamp,wrap}.{s32,u32}: T T count",
        "prmt.b32{,.f4e,.b4e,.rc8,.ecl,.ecr,.rc16}: T T T T" },
    { "compare", "setp.{eq,ne,lt,le,gt,ge}." .. INTEGERS .. ": pred T T", "setp.{lo,ls,hi,hs}.u32: pred T T",
        "setp.{eq,ne}." .. BITS .. ": pred T T", "setp.lt.{and,or,xor}.s32: pred T T pred",
        "setp.lt.s32 c|r, a, b: pred T T pred", "set.lt.{u32,s32,f32}.{s32,f32}: S T T" },
    { "compare_real", "setp." .. COMPARED .. ".{f32,f64}: pred T T", "setp.{eq,lt,geu}.ftz.f32: pred T T",
        "testp.{finite,infinite,number,notanumber,normal,subnormal}.{f32,f64}: pred T" },
    { "single", "{add,sub,mul}{,.rn,.rz,.rm,.rp,.ftz,.sat,.rz.ftz}.f32: T T T",
        "fma.{rn,rz,rm,rp,rn.ftz,rn.sat}.f32: T T T T", "mad.rn.f32: T T T T", "{abs,neg}{,.ftz}.f32: T T",
        "{min,max}{,.ftz,.NaN}.f32: T T T", "copysign.f32: T T T" },
    { "double", "{add,sub,mul}{,.rn,.rz,.rm,.rp}.f64: T T T", "fma." .. ROUNDED .. ".f64: T T T T",
        "{abs,neg}.f64: T T", "{min,max,copysign}.f64: T T T" },
    { "divide_real", "div." .. ROUNDED .. ".{f32,f64}: T T T", "{rcp,sqrt}." .. ROUNDED .. ".{f32,f64}: T T",
        "div.rn.ftz.f32: T T T", "{rcp,sqrt}.rn.ftz.f32: T T" },
    { "approximate", "{rcp,sqrt,rsqrt,ex2}.approx{,.ftz}.f32: T T ~4e-7", "lg2.approx{,.ftz}.f32: T T ~~4e-7",
        "{sin,cos}.approx{,.ftz}.f32: T ordinary_f32 ~~4e-6", "tanh.approx.f32: T T ~5e-4",
        "div.{approx,full}{,.ftz}.f32: T T T ~4e-7", "rsqrt.approx.f64: T T ~1e-15",
        "{rcp,rsqrt}.approx.ftz.f64: T T ~2e-6" },
    { "convert_integer", "cvt.{s8,u8,s16,u16,s32,u32,s64,u64}.{s8,u8,s16,u16,s32,u32,s64,u64}: S T",
        "cvt.sat.{s8,u8,s16,u16}.{s32,u32,s64}: S T", "cvt.sat.{u32.s32,s32.u32,s32.s64,u32.u64,u64.s64}: S T",
        "cvt.{s8,u8}.s32: s32 T" },
    { "convert_to_integer", "cvt." .. WHOLE .. "." .. WORDS .. ".{f32,f64}: S T",
        "cvt.{rzi,rni}.{s8,u8,s16,u16}.{f32,f64}: S T", "cvt.{rpi.ftz,rmi.ftz,rzi.sat}.s32.f32: S T" },
    { "convert_to_real", "cvt." .. ROUNDED .. ".{f32,f64}." .. WORDS .. ": S T",
        "cvt.rn.{f32,f64}.{s8,u8,s16,u16}: S T", "cvt.{rn,rz,rm,rp,rn.ftz,rn.sat}.f32.f64: S T",
        "cvt{,.ftz}.f64.f32: S T", "cvt." .. WHOLE .. ".{f32.f32,f64.f64}: S T",
        "cvt.{sat,ftz,rmi.ftz}.f32.f32: S T", "cvt.sat.f64.f64: S T" },
    { "half", "{add,sub,mul,min,max}." .. HALVES .. ": T T T", "{add,mul}.{sat,ftz,rn}.{f16,f16x2}: T T T",
        "fma.rn{,.relu}." .. HALVES .. ": T T T T", "fma.rn.sat.f16: T T T T", "{abs,neg}." .. HALVES .. ": T T",
        "{min,max}.NaN.{f16,bf16x2}: T T T", "setp.{eq,ne,lt,ge,gtu,nan}.{f16,bf16}: pred T T",
        "set.{eq,lt,geu}.{f16.f16,f16x2.f16x2,u32.f16x2,bf16x2.bf16x2}: S T T" },
    { "convert_half", "cvt." .. ROUNDED .. ".{f16,bf16}.{f32,f64,s32}: S T", "cvt.{f32,f64}.{f16,bf16}: S T",
        "cvt.rn.{f16,bf16}.{s16,u16,u32,s64,u64}: S T", "cvt.{rzi,rni}.{s16,u16,s32,u32,s64}.{f16,bf16}: S T",
        "cvt." .. WHOLE .. ".{f16.f16,bf16.bf16}: S T", "cvt.{rn,rz,rn.relu}.{f16x2,bf16x2}.f32: S T T",
        "cvt.rn.{relu,satfinite}.f16.f32: S T", "cvt.{rna,rn,rz}.tf32.f32: f32 T" },
    { "maths_single", UNARY .. "f: f32 f32 ~1e-6", "{pow,atan2,hypot}f: f32 f32 f32 ~1e-6",
        "{lgamma,j0}f: f32 ordinary_f32 ~~2e-6", "powf: f32 ordinary_f32 ordinary_f32 ~1e-6",
        "__{exp,exp10,log,log2,log10,sin,cos}f: f32 ordinary_f32 ~~4e-6" },
    { "maths_double", UNARY .. ": f64 f64 ~2e-15", "{pow,atan2,hypot}: f64 f64 f64 ~2e-15",
        "{lgamma,j0}: f64 ordinary_f64 ~~4e-15", "pow: f64 ordinary_f64 ordinary_f64 ~2e-15" },
    { "maths_exact", EXACT_UNARY .. "f: f32 f32", EXACT_BINARY .. "f: f32 f32 f32", EXACT_UNARY .. ": f64 f64",
        EXACT_BINARY .. ": f64 f64 f64" },
}
