/* The staggered Dslash on a device, from the sites of one parity to those of the other. */
#ifndef XB_QCD_STAGGERED_H
#define XB_QCD_STAGGERED_H

#include "cpu/kernel.h"
#include "measure/benchmark.h"
#include "qcd/layout.h"

/* Must not move once it has a shape. */
typedef struct {
    xb_device *device;
    xb_qcd_layout layout;
    unsigned parity; /* of the output */
    const xb_buffer *links;
    xb_kernel *kernel;
    uint64_t groups;
} xb_staggered;

xb_status xb_staggered_create(xb_staggered *dslash, xb_device *device, const xb_qcd_layout *layout, unsigned parity,
                              const xb_gauge_field *gauge, xb_error *error);

/* As a benchmark's use_shape. */
xb_status xb_staggered_use_shape(xb_staggered *dslash, size_t shape, xb_shape_name *name, xb_error *error);

xb_status xb_staggered_apply(const xb_staggered *dslash, const xb_buffer *out, const xb_buffer *in, xb_error *error);

/* Its variant is the xb_staggered. */
XB_DECLARE_HOST_KERNEL(xb_cpu_staggered);

#endif
