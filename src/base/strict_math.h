#ifndef XB_BASE_STRICT_MATH_H
#define XB_BASE_STRICT_MATH_H

#if defined(__FAST_MATH__) || __FINITE_MATH_ONLY__
#error "xbench cannot be built with -ffast-math, -Ofast or -ffinite-math-only: its checks would not see NaN"
#endif

#endif
