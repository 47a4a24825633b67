#include "workloads/particles/step.h"

#include "base/text.h"
#include "harness/staging.h"

#include <omp.h>

enum { CELL_GROUP = 128, MIN_TILE = 128, MEASURED_WAVE = 32 };

/* The last halves a work item's shared memory, for GPUs that have less of it than those that were measured. */
static const struct {
    unsigned group_size, resident_groups, own;
} configs[] = {{128, 8, 2}, {128, 9, 2}, {64, 18, 2}, {256, 4, 2}, {256, 5, 1}};

xb_particle_layout xb_lay_out_particles(xb_particle_case c, const xb_device_info *device) {
    const bool on_host = device->driver->runs_host_kernels;
    const uint64_t padded = xb_round_up(c.particles, PARTICLE_PADDING), threads = (uint64_t)omp_get_max_threads();
    const uint64_t cells = c.cells, copies = on_host && !c.is_sorted && threads * cells <= c.particles ? threads : 1;
    const uint64_t partials = c.is_sorted ? cells + padded / (on_host ? PARTICLE_PADDING : MIN_TILE) : copies * cells;
    return (xb_particle_layout){c,
                                padded,
                                (unsigned)copies,
                                {
                                    [XB_PRODUCTS] = padded * PRODUCT_REALS * sizeof(double),
                                    [XB_CHILD_CELLS] = padded * sizeof(uint32_t),
                                    [XB_SOURCES] = cells * SOURCE_REALS * sizeof(double),
                                    [XB_RATES] = cells * RATE_REALS * sizeof(double),
                                    [XB_SPANS] = cells * SPAN_WORDS * sizeof(uint32_t),
                                    [XB_PARTIALS] = partials * SUMS * sizeof(double),
                                    [XB_PARTICLES] = padded * PARTICLE_REALS * sizeof(double),
                                    [XB_CELLS] = padded * sizeof(uint32_t),
                                    [XB_PLASMA] = cells * PLASMA_REALS * sizeof(double),
                                }};
}

static xb_particle padded_particle(const xb_particle_problem *problem, uint64_t place) {
    xb_particle particle = xb_particle_at(problem, xb_min(place, problem->c.particles - 1));
    particle.weight = place < problem->c.particles ? particle.weight : 0;
    return particle;
}

static void write_particles(const void *problem, uint64_t block, void *bytes) {
    double *reals = bytes;
    for (uint64_t i = 0; i < PARTICLE_BLOCK; i++) {
        const xb_particle particle = padded_particle(problem, block * PARTICLE_BLOCK + i);
        reals[PARTICLE_AT(i, PARTICLE_REALS, WEIGHT)] = particle.weight;
        for (uint64_t k = 0; k < 3; k++)
            reals[PARTICLE_AT(i, PARTICLE_REALS, VELOCITY + k)] = particle.velocity[k];
    }
}

static void write_cells(const void *problem, uint64_t block, void *bytes) {
    for (uint64_t i = 0; i < PARTICLE_BLOCK; i++)
        ((uint32_t *)bytes)[i] = padded_particle(problem, block * PARTICLE_BLOCK + i).cell;
}

static void write_plasma(const void *problem, uint64_t cell, void *bytes) {
    const xb_plasma plasma = xb_plasma_in(problem, (uint32_t)cell);
    double *reals = bytes;
    reals[DENSITY] = plasma.density;
    reals[TEMPERATURE] = plasma.temperature;
    memcpy(reals + ION_VELOCITY, plasma.velocity, sizeof plasma.velocity);
}

xb_status xb_particle_step_create(xb_particle_step *step, const xb_particle_problem *problem, xb_device *device,
                                  xb_error *error) {
    *step = (xb_particle_step){device, .layout = xb_lay_out_particles(problem->c, &device->info)};
    for (int i = 0; i < XB_PARTICLE_BUFFERS; i++)
        XB_TRY(xb_allocate(device, step->layout.bytes[i], &step->buffers[i], error));
    XB_TRY(xb_generate(device, xb_whole(step->buffers[XB_PARTICLES], sizeof(double) * PARTICLE_BLOCK * PARTICLE_REALS),
                       write_particles, problem, error));
    XB_TRY(xb_generate(device, xb_whole(step->buffers[XB_CELLS], sizeof(uint32_t) * PARTICLE_BLOCK), write_cells,
                       problem, error));
    return xb_generate(device, xb_whole(step->buffers[XB_PLASMA], sizeof(double) * PLASMA_REALS), write_plasma, problem,
                       error);
}

xb_status xb_particle_step_use_config(xb_particle_step *step, size_t config, xb_config_name *name, xb_error *error) {
    const bool on_host = step->device->info.driver->runs_host_kernels;
    if (config >= (on_host ? 1 : XB_COUNT(configs) - (step->device->info.wave_width == MEASURED_WAVE)))
        return XB_OK;
    const unsigned tile = on_host ? PARTICLE_PADDING : configs[config].own * configs[config].group_size;
    if (on_host)
        xb_print(name->text, sizeof name->text, "static schedule");
    else
        xb_print(name->text, sizeof name->text, "group=%u resident=%u tile=%u", configs[config].group_size,
                 configs[config].resident_groups, tile);
    step->tiles = (uint32_t)(step->layout.padded_particles / tile);
    xb_kernel_spec spec = {
        .file = "particles/cells.cl",
        .name = "particles_prepare",
        .group_size = CELL_GROUP,
        .defines = {{"REAL_SIZE", sizeof(double)}, {"SORTED", step->layout.c.is_sorted}},
        .host = xb_cpu_particles_prepare_fp64,
        .host_variant = &step->layout,
    };
    XB_TRY(xb_build(step->device, &spec, &step->prepare, error));
    spec.name = "particles_collect", spec.host = xb_cpu_particles_collect_fp64;
    XB_TRY(xb_build(step->device, &spec, &step->collect, error));
    spec.file = "particles/react.cl", spec.name = "particles_react", spec.host = xb_cpu_particles_react_fp64;
    spec.group_size = configs[config].group_size, spec.resident_groups = configs[config].resident_groups;
    spec.adds_atomically = !step->layout.c.is_sorted;
    spec.defines[2] = (xb_define){"REACTIONS", step->layout.c.reactions};
    spec.defines[3] = (xb_define){"OWN", configs[config].own};
    return xb_build(step->device, &spec, &step->react, error);
}

xb_status xb_particle_step_run(const xb_particle_step *step, xb_error *error) {
    const xb_buffer *const *b = step->buffers;
    const xb_particle_case *c = &step->layout.c;
    const xb_prepare_arguments prepare = {.rates.buffer = b[XB_RATES],
                                          .spans.buffer = b[XB_SPANS],
                                          .partials.buffer = b[XB_PARTIALS],
                                          .plasma.buffer = b[XB_PLASMA],
                                          .cells = XB_BY_VALUE(c->cells)};
    const xb_react_arguments react = {.products.buffer = b[XB_PRODUCTS],
                                      .child_cells.buffer = b[XB_CHILD_CELLS],
                                      .partials.buffer = b[XB_PARTIALS],
                                      .spans.buffer = b[XB_SPANS],
                                      .particles.buffer = b[XB_PARTICLES],
                                      .cells.buffer = b[XB_CELLS],
                                      .rates.buffer = b[XB_RATES],
                                      .dt = XB_BY_VALUE(c->dt),
                                      .tiles = XB_BY_VALUE(step->tiles)};
    const xb_collect_arguments collect = {.sources.buffer = b[XB_SOURCES],
                                          .spans.buffer = b[XB_SPANS],
                                          .partials.buffer = b[XB_PARTIALS],
                                          .cells = XB_BY_VALUE(c->cells)};
    XB_TRY(XB_LAUNCH(step->prepare, xb_ceil_div(c->cells, CELL_GROUP), prepare, error));
    XB_TRY(XB_LAUNCH(step->react, step->tiles, react, error));
    return XB_LAUNCH(step->collect, xb_ceil_div(c->cells, CELL_GROUP), collect, error);
}
