name = opencl-relaxed
summary = OpenCL with -cl-unsafe-math-optimizations, which relaxes binary32
source = Khronos, the OpenCL C specification, "Relative Error as ULPs"
version = OpenCL-Docs 1fb076bc
forgive = overflow zero-sign
gap-at-power-of-two = below
rounding = nearest

# The specification also allows some functions to be derived from a formula, with no bound. These
# are its bounds for those that are not.
[f32]
recip: 2.5 ulp if |x| in [2^-126, 2^126]
div: 2.5 ulp if |x| in [2^-62, 2^62] and |y| in [2^-62, 2^62]
sin cos sincos: 2^-11 absolute if x in [-pi, pi]
sinpi cospi: 2^-11 absolute if x in [-1, 1]
sinh cosh: 8192 ulp if x in [-88, 88]
atanh: 8192 ulp if x in (-1, 1)
tanpi: 8192 ulp if x in [-1, 1]
# For x <= 0 these are defined only for some y, which a domain cannot express.
pow pown powr rootn: 8192 ulp if x in (0, inf]
recip div sin cos sincos sinpi cospi sinh cosh atanh tanpi pow pown powr rootn: undefined
log log2 log10: 2^-21 absolute if x in [0.5, 2]
exp exp2: 3 + floor(|2 x|) ulp
acos asin atan: 4096 ulp
acospi asinpi atanpi atan2 atan2pi acosh asinh cbrt exp10 expm1 log1p: 8192 ulp
tan tanh: 8192 ulp

otherwise = opencl
