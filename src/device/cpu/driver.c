/* The cpu backend: buffers are host memory, and kernels are OpenMP functions that have run when launch returns. */
#include "device/driver.h"

#include "base/host.h"
#include "base/integer.h"
#include "base/text.h"
#include "device/cpu/kernel_sets.h"
#include "device/cpu/numa.h"

#include <omp.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/utsname.h>

#define HUGE_PAGE (2 * XB_MIB)
#define COPY_PIECE (256 * XB_KIB)

typedef struct {
    cpu_set_t cpus;
    bool pinned;
} cpu_context;

static bool is_bound_by_user(void) {
    return getenv("OMP_PROC_BIND") || omp_get_proc_bind() != omp_proc_bind_false;
}

/* Threads that wander lose the pages that they placed, and two on one CPU wait for each other at every barrier. */
static void set_pinned(cpu_context *context, bool pinned) {
    if (context->pinned == pinned || is_bound_by_user())
        return;
    context->pinned = pinned;
    const xb_numa_domains domains = xb_numa_domains_of("", &context->cpus);
#pragma omp parallel
    {
        const cpu_set_t allowed =
            pinned ? xb_cpus_of_thread(&domains, (unsigned)omp_get_thread_num(), (unsigned)omp_get_num_threads())
                   : context->cpus;
        sched_setaffinity(0, sizeof allowed, &allowed);
    }
}

/* Says which kernels run, and where their threads will be. */
static void describe_threads(xb_device_info *info) {
    const cpu_set_t cpus = xb_host_affinity();
    const xb_numa_domains domains = xb_numa_domains_of("", &cpus);
    xb_thread_census census = {0};
#pragma omp parallel
    {
        cpu_set_t own = xb_cpus_of_thread(&domains, (unsigned)omp_get_thread_num(), (unsigned)omp_get_num_threads());
        if (is_bound_by_user())
            sched_getaffinity(0, sizeof own, &own);
#pragma omp critical
        xb_count_thread(&census, &domains, &own);
    }
    xb_explain_lost_bandwidth("", &domains, &census, info->shortfall, sizeof info->shortfall);
    info->unused_domains = domains.unused;
    const bool is_pinned = is_bound_by_user() ? omp_get_proc_bind() != omp_proc_bind_false
                                              : domains.count > 1 || omp_get_max_threads() == CPU_COUNT(&cpus);
    xb_print(info->driver_version, sizeof info->driver_version, "OpenMP %d, threads %s%s%s%s", _OPENMP,
             is_pinned ? "pinned" : "not pinned",
             domains.count > 1 ? xb_format(" in %zu NUMA domains", domains.count).text : "",
             info->shortfall[0] ? "; " : "", info->shortfall);
    xb_print(info->compiler, sizeof info->compiler, "%s kernels", xb_cpu_kernels()->name);
}

static xb_status list_devices(xb_device_list *list, xb_error *error) {
    xb_device_info *info = xb_device_list_add(list, &xb_cpu_driver, 0);
    if (!info)
        return XB_FAIL(error, XB_NO_RESOURCE, "there are too many devices to list");
    const cpu_set_t cpus = xb_host_affinity();
    struct utsname system;
    if (uname(&system) == 0)
        xb_print(info->architecture, sizeof info->architecture, "%s", system.machine);
    xb_host_cpu_name("", info->name, sizeof info->name);
    describe_threads(info);
    info->has_fp64 = info->has_atomics = true;
    info->memory_bytes = info->largest_buffer_bytes = xb_host_total_memory("");
    info->cache_bytes = xb_host_cache_bytes("", &cpus);
    info->compute_units = (unsigned)omp_get_max_threads();
    return XB_OK;
}

static xb_status open_device(const xb_device_info *info, void **context, uint64_t *free_bytes, xb_error *error) {
    if (info->driver->runs_host_kernels) /* a stand-in for a GPU does not */
        XB_TRY(xb_check_cpu_kernels(error));
    cpu_context *opened = *context = malloc(sizeof *opened);
    if (!opened)
        return XB_OUT_OF_MEMORY(error);
    *opened = (cpu_context){.cpus = xb_host_affinity()};
    *free_bytes = xb_host_free_memory("");
    return XB_OK;
}

static void close_device(void *context) {
    set_pinned(context, false);
    free(context);
}

static xb_status fill_buffer(void *context, const xb_buffer *buffer, uint8_t byte, xb_error *error) {
    (void)context, (void)error;
#pragma omp parallel for schedule(static) if (buffer->bytes > COPY_PIECE)
    for (uint64_t at = 0; at < buffer->bytes; at += COPY_PIECE)
        memset((char *)buffer->handle + at, byte, xb_min(COPY_PIECE, buffer->bytes - at));
    return XB_OK;
}

/* Each thread gets the pages of the share of each plane that a static schedule gives it. */
static void touch_first(const xb_buffer *buffer) {
    const uint64_t planes = xb_max(buffer->planes, 1), plane_bytes = xb_ceil_div(buffer->bytes, planes);
#pragma omp parallel if (buffer->bytes > COPY_PIECE)
    {
        const uint64_t thread = (uint64_t)omp_get_thread_num(), threads = (uint64_t)omp_get_num_threads();
        for (uint64_t start = 0; start < buffer->bytes; start += plane_bytes) {
            const uint64_t first = xb_min(start + plane_bytes * thread / threads, buffer->bytes),
                           end = xb_min(start + plane_bytes * (thread + 1) / threads, buffer->bytes);
            memset((char *)buffer->handle + first, 0, end - first);
        }
    }
}

static xb_status allocate_buffer(void *context, xb_buffer *buffer, xb_error *error) {
    /* Pinning waits until here: threads that other drivers start while opening would inherit one CPU. */
    set_pinned(context, true);
    const bool large = buffer->bytes >= HUGE_PAGE;
    if (posix_memalign(&buffer->handle, large ? HUGE_PAGE : 64, buffer->bytes) != 0)
        return XB_OUT_OF_MEMORY(error);
    if (large)
        madvise(buffer->handle, buffer->bytes, MADV_HUGEPAGE);
    if (!buffer->placed_by_kernel)
        touch_first(buffer);
    return XB_OK;
}

static void release_buffer(void *context, const xb_buffer *buffer) {
    (void)context;
    free(buffer->handle);
}

static void copy_in_parallel(char *to, const char *from, size_t bytes) {
#pragma omp parallel for schedule(static) if (bytes > COPY_PIECE)
    for (size_t at = 0; at < bytes; at += COPY_PIECE)
        memcpy(to + at, from + at, xb_min(COPY_PIECE, bytes - at));
}

static xb_status write_buffer(void *context, const xb_buffer *to, uint64_t offset, const void *from, size_t bytes,
                              xb_error *error) {
    (void)context, (void)error;
    copy_in_parallel((char *)to->handle + offset, from, bytes);
    return XB_OK;
}

static xb_status read_buffer(void *context, const xb_buffer *from, uint64_t offset, void *to, size_t bytes,
                             xb_error *error) {
    (void)context, (void)error;
    copy_in_parallel(to, (const char *)from->handle + offset, bytes);
    return XB_OK;
}

static xb_status build_kernel(void *context, const xb_kernel_spec *spec, void **built, xb_error *error) {
    (void)context, (void)error;
    *built = (void *)spec;
    return XB_OK;
}

static void unload_kernel(void *context, void *kernel) {
    (void)context, (void)kernel;
}

static xb_status launch_kernel(void *context, void *handle, uint64_t groups, const xb_argument *arguments, size_t count,
                               xb_error *error) {
    (void)context, (void)groups, (void)count;
    const xb_kernel_spec *spec = handle;
    if (!spec->host)
        return XB_FAIL(error, XB_FAILED, "the kernel %s has no cpu version", spec->name);
    spec->host(spec->host_variant, arguments);
    return XB_OK;
}

static xb_status wait_for_device(void *context, xb_error *error) {
    (void)context, (void)error;
    return XB_OK;
}

static xb_status pin_memory(void *context, xb_pinned *pinned, xb_error *error) {
    (void)context;
    pinned->address = malloc(pinned->bytes);
    return pinned->address ? XB_OK : XB_OUT_OF_MEMORY(error);
}

static void unpin_memory(void *context, const xb_pinned *pinned) {
    (void)context;
    free(pinned->address);
}

static xb_status copy_now(void *context, const xb_copy *copy, xb_error *error) {
    if (copy->bytes == 0)
        return XB_OK;
    return copy->direction == XB_TO_HOST
               ? read_buffer(context, copy->buffer, copy->offset, copy->pinned, copy->bytes, error)
               : write_buffer(context, copy->buffer, copy->offset, copy->pinned, copy->bytes, error);
}

static xb_status poll_device(void *context, xb_activity *activity, xb_error *error) {
    (void)context, (void)error;
    *activity = (xb_activity){0};
    return XB_OK;
}

const xb_driver xb_cpu_driver = {
    .name = "cpu",
    .runs_host_kernels = true,
    .has_host_buffers = true,
    .list = list_devices,
    .open = open_device,
    .close = close_device,
    .allocate = allocate_buffer,
    .release = release_buffer,
    .write = write_buffer,
    .read = read_buffer,
    .fill = fill_buffer,
    .build = build_kernel,
    .unload = unload_kernel,
    .launch = launch_kernel,
    .wait = wait_for_device,
    .pin = pin_memory,
    .unpin = unpin_memory,
    .start_copy = copy_now,
    .poll = poll_device,
};
