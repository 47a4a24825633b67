/* The reaction step on a device: its buffers, and its three kernels, whose arguments are in kernels/particles/. */
#ifndef XB_PARTICLES_STEP_H
#define XB_PARTICLES_STEP_H

#include "device/cpu/kernel.h"
#include "harness/benchmark.h"
#include "workloads/particles/problem.h"

/* The buffers of a step. Those before XB_PARTICLES are its outputs. */
typedef enum {
    XB_PRODUCTS,
    XB_CHILD_CELLS,
    XB_SOURCES,
    XB_RATES,
    XB_SPANS,
    XB_PARTIALS,
    XB_PARTICLES,
    XB_CELLS,
    XB_PLASMA,
    XB_PARTICLE_BUFFERS
} xb_particle_buffer;

typedef struct {
    xb_particle_case c;
    uint64_t padded_particles;
    unsigned copies; /* copies of shuffled particles' sums: 1, or one for each cpu thread, which spares atomics */
    uint64_t bytes[XB_PARTICLE_BUFFERS];
} xb_particle_layout;

xb_particle_layout xb_lay_out_particles(xb_particle_case c, const xb_device_info *device);

typedef struct {
    xb_device *device;
    xb_particle_layout layout;
    const xb_buffer *buffers[XB_PARTICLE_BUFFERS];
    xb_kernel *prepare, *react, *collect;
    uint32_t tiles;
} xb_particle_step;

xb_status xb_particle_step_create(xb_particle_step *step, const xb_particle_problem *problem, xb_device *device,
                                  xb_error *error);
xb_status xb_particle_step_use_config(xb_particle_step *step, size_t config, xb_config_name *name, xb_error *error);
xb_status xb_particle_step_run(const xb_particle_step *step, xb_error *error);

typedef struct {
    xb_argument rates, spans, partials, plasma, cells;
} xb_prepare_arguments;

typedef struct {
    xb_argument products, child_cells, partials, spans, particles, cells, rates, dt, tiles;
} xb_react_arguments;

typedef struct {
    xb_argument sources, spans, partials, cells;
} xb_collect_arguments;

/* The cpu kernels' variant is the layout, and their tile has PARTICLE_PADDING particles. */
XB_DECLARE_HOST_KERNEL(xb_cpu_particles_prepare);
XB_DECLARE_HOST_KERNEL(xb_cpu_particles_react);
XB_DECLARE_HOST_KERNEL(xb_cpu_particles_collect);

#endif
