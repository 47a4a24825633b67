/* Wide loads and stores, with hints for data that is used once. `count` is 2, or 4 in fp32, and a constant;
   the address is aligned to that many reals. */
#ifndef XB_MEMORY_H
#define XB_MEMORY_H

#include "prelude.h"

/* The reals in the widest access, of 16 bytes. */
#define WIDE (16 / REAL_SIZE)

#if REAL_SIZE == 8
typedef double2 real2;
#else
typedef float2 real2;
#endif

XB_FUNCTION void load_reals(real *to, const XB_GLOBAL real *from, int count) {
#if REAL_SIZE == 4
    if (count == 4) {
        const float4 four = *(const XB_GLOBAL float4 *)from;
        to[0] = four.x, to[1] = four.y, to[2] = four.z, to[3] = four.w;
        return;
    }
#endif
    const real2 two = *(const XB_GLOBAL real2 *)from;
    to[0] = two.x, to[1] = two.y;
}

XB_FUNCTION void store_reals(XB_GLOBAL real *to, const real *from, int count) {
#if REAL_SIZE == 4
    if (count == 4) {
        float4 four;
        four.x = from[0], four.y = from[1], four.z = from[2], four.w = from[3];
        *(XB_GLOBAL float4 *)to = four;
        return;
    }
#endif
    real2 two;
    two.x = from[0], two.y = from[1];
    *(XB_GLOBAL real2 *)to = two;
}

/* With EVICT_FIRST these lines are the first to leave the caches, which keeps room for data that is read again. */
#if EVICT_FIRST && defined(XB_NVIDIA_ARCH)

XB_FUNCTION void load_reals_once(real *to, const XB_GLOBAL real *from, int count) {
#if REAL_SIZE == 8
    asm("ld.global.cs.v2.f64 {%0, %1}, [%2];" : "=d"(to[0]), "=d"(to[1]) : "l"(from));
#else
    if (count == 4)
        asm("ld.global.cs.v4.f32 {%0, %1, %2, %3}, [%4];"
            : "=f"(to[0]), "=f"(to[1]), "=f"(to[2]), "=f"(to[3])
            : "l"(from));
    else
        asm("ld.global.cs.v2.f32 {%0, %1}, [%2];" : "=f"(to[0]), "=f"(to[1]) : "l"(from));
#endif
}

XB_FUNCTION real load_real_once(const XB_GLOBAL real *from) {
    real value;
#if REAL_SIZE == 8
    asm("ld.global.cs.f64 %0, [%1];" : "=d"(value) : "l"(from));
#else
    asm("ld.global.cs.f32 %0, [%1];" : "=f"(value) : "l"(from));
#endif
    return value;
}

XB_FUNCTION uint2 load_indices_once(const XB_GLOBAL unsigned *from) {
    unsigned first, second;
    asm("ld.global.cs.v2.u32 {%0, %1}, [%2];" : "=r"(first), "=r"(second) : "l"(from));
    uint2 two;
    two.x = first, two.y = second;
    return two;
}

XB_FUNCTION void store_reals_once(XB_GLOBAL real *to, const real *from, int count) {
#if REAL_SIZE == 8
    asm volatile("st.global.cs.v2.f64 [%0], {%1, %2};" : : "l"(to), "d"(from[0]), "d"(from[1]));
#else
    if (count == 4)
        asm volatile("st.global.cs.v4.f32 [%0], {%1, %2, %3, %4};"
                     :
                     : "l"(to), "f"(from[0]), "f"(from[1]), "f"(from[2]), "f"(from[3]));
    else
        asm volatile("st.global.cs.v2.f32 [%0], {%1, %2};" : : "l"(to), "f"(from[0]), "f"(from[1]));
#endif
}

#elif EVICT_FIRST && defined(__AMDGCN__)

typedef real native2 __attribute__((ext_vector_type(2)));
typedef real native4 __attribute__((ext_vector_type(4)));

XB_FUNCTION void load_reals_once(real *to, const XB_GLOBAL real *from, int count) {
    if (count == 4) {
        const native4 four = __builtin_nontemporal_load((const XB_GLOBAL native4 *)from);
        to[0] = four.x, to[1] = four.y, to[2] = four.z, to[3] = four.w;
    } else {
        const native2 two = __builtin_nontemporal_load((const XB_GLOBAL native2 *)from);
        to[0] = two.x, to[1] = two.y;
    }
}

XB_FUNCTION real load_real_once(const XB_GLOBAL real *from) {
    return __builtin_nontemporal_load(from);
}

XB_FUNCTION uint2 load_indices_once(const XB_GLOBAL unsigned *from) {
    const unsigned long both = __builtin_nontemporal_load((const XB_GLOBAL unsigned long *)from);
    uint2 two;
    two.x = (unsigned)both, two.y = (unsigned)(both >> 32);
    return two;
}

XB_FUNCTION void store_reals_once(XB_GLOBAL real *to, const real *from, int count) {
    if (count == 4) {
        const native4 four = {from[0], from[1], from[2], from[3]};
        __builtin_nontemporal_store(four, (XB_GLOBAL native4 *)to);
    } else {
        const native2 two = {from[0], from[1]};
        __builtin_nontemporal_store(two, (XB_GLOBAL native2 *)to);
    }
}

#else

XB_FUNCTION void load_reals_once(real *to, const XB_GLOBAL real *from, int count) {
    load_reals(to, from, count);
}

XB_FUNCTION real load_real_once(const XB_GLOBAL real *from) {
    return *from;
}

XB_FUNCTION uint2 load_indices_once(const XB_GLOBAL unsigned *from) {
    return *(const XB_GLOBAL uint2 *)from;
}

XB_FUNCTION void store_reals_once(XB_GLOBAL real *to, const real *from, int count) {
    store_reals(to, from, count);
}

#endif

/* Asks the second-level cache for a line that will be read soon. */
XB_FUNCTION void prefetch_reals(const XB_GLOBAL real *from) {
#if EVICT_FIRST && defined(XB_NVIDIA_ARCH)
    asm volatile("prefetch.global.L2 [%0];" : : "l"(from));
#else
    (void)from;
#endif
}

/* A store of one number. Only AMD's has a hint. */
#if EVICT_FIRST && defined(__AMDGCN__)
#define store_once(to, number) __builtin_nontemporal_store(number, to)
#else
#define store_once(to, number) (*(to) = (number))
#endif

#endif
