name = opencl
summary = OpenCL's full profile
source = Khronos, the OpenCL C specification, "Relative Error as ULPs"
version = OpenCL-Docs 1fb076bc
forgive = overflow
gap-at-power-of-two = below
rounding = nearest

[f32 f64]
cbrt log1p: 2 ulp
exp exp2 exp10 expm1 log log2 log10: 3 ulp
acos acosh asin asinh cos cosh cospi sin sincos sinh sinpi: 4 ulp
atan atanh tan tanh: 5 ulp
erf: 16 ulp
