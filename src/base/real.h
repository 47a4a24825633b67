/* Arrays whose precision is known only at run time: real_size is 4 or 8. */
#ifndef XB_BASE_REAL_H
#define XB_BASE_REAL_H

#include <stddef.h>

typedef union {
    float fp32;
    double fp64;
} xb_one_real;

static inline double xb_load_real(const void *array, size_t real_size, size_t index) {
    return real_size == sizeof(float) ? (double)((const float *)array)[index] : ((const double *)array)[index];
}

static inline void xb_store_real(void *array, size_t real_size, size_t index, double value) {
    if (real_size == sizeof(float))
        ((float *)array)[index] = (float)value;
    else
        ((double *)array)[index] = value;
}

static inline xb_one_real xb_real_of_size(double value, size_t real_size) {
    return real_size == sizeof(float) ? (xb_one_real){.fp32 = (float)value} : (xb_one_real){.fp64 = value};
}

#endif
