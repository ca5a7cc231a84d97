name = opencl
summary = OpenCL's full profile
source = Khronos, the OpenCL C specification, "Relative Error as ULPs"
version = OpenCL-Docs 1fb076bc
forgive = overflow
gap-at-power-of-two = below
rounding = nearest

[f16]
add sub mul ceil fdim floor fma ldexp rint round trunc: correctly rounded
copysign fabs fmax fmin fmod frexp ilogb logb modf nextafter remainder remquo: 0 ulp
recip div rsqrt: 1 ulp
sqrt: 1.5 ulp
acos acospi asin asinpi atan atan2 atanpi atan2pi acosh asinh atanh cbrt cos: 2 ulp
cosh cospi exp exp2 exp10 expm1 hypot log log2 log10 log1p sin sincos sinh: 2 ulp
sinpi tanh tanpi: 2 ulp
tan: 2.5 ulp
erfc erf pow pown powr rootn tgamma: 4 ulp

[f32]
add sub mul ceil fdim floor fma ldexp rint round trunc: correctly rounded
copysign fabs fmax fmin fmod frexp ilogb logb modf nextafter remainder remquo: 0 ulp
cbrt log1p rsqrt: 2 ulp
recip div: 2.5 ulp
exp exp2 exp10 expm1 log log2 log10 sqrt: 3 ulp
acos asin acosh asinh cos cosh cospi hypot sin sincos sinh sinpi: 4 ulp
acospi asinpi atan atanpi atanh tan tanh: 5 ulp
atan2 atan2pi tanpi: 6 ulp
erfc erf pow pown powr rootn tgamma: 16 ulp

[f64]
add sub mul recip div ceil fdim floor fma ldexp rint round sqrt trunc: correctly rounded
copysign fabs fmax fmin fmod frexp ilogb logb modf nextafter remainder remquo: 0 ulp
cbrt log1p rsqrt: 2 ulp
exp exp2 exp10 expm1 log log2 log10: 3 ulp
acos asin acosh asinh cos cosh cospi hypot sin sincos sinh sinpi: 4 ulp
acospi asinpi atan atanpi atanh tan tanh: 5 ulp
atan2 atan2pi tanpi: 6 ulp
erfc erf pow pown powr rootn tgamma: 16 ulp
