/* Compiling a device's kernels, one at a time or many at once. */
#include "device/built_kernel.h"

#include "base/clock.h"
#include "base/integer.h"
#include "device/code_options.h"
#include "device/vendors.h"

#include <omp.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

/* Compilers recurse deeply, and under `ulimit -s unlimited` an OpenMP thread has a stack of only 2 MiB. */
enum { MAX_COMPILING_THREADS = 24, COMPILER_STACK_BYTES = 64 << 20 };

static bool same_kernel(const xb_kernel_spec *a, const xb_kernel_spec *b, bool on_host) {
    for (size_t i = 0; i < XB_MAX_DEFINES; i++)
        if (a->defines[i].name != b->defines[i].name || a->defines[i].value != b->defines[i].value)
            return false;
    return strcmp(a->file, b->file) == 0 && strcmp(a->name, b->name) == 0 && a->group_size == b->group_size &&
           a->resident_groups == b->resident_groups && a->adds_atomically == b->adds_atomically &&
           (!on_host || (a->host == b->host && a->host_variant == b->host_variant));
}

static bool same_code(xb_code_options a, xb_code_options b) {
    return a.sub_group_size == b.sub_group_size && a.has_large_registers == b.has_large_registers &&
           a.is_non_temporal == b.is_non_temporal && a.is_unrolled == b.is_unrolled;
}

static bool spills(const xb_kernel *kernel) {
    const xb_driver *driver = kernel->device->info.driver;
    return kernel->handle && driver->spills && driver->spills(kernel->handle);
}

static xb_status compile(xb_kernel *kernel, xb_error *error) {
    const xb_device *device = kernel->device;
    const xb_driver *driver = device->info.driver;
    XB_TRY(driver->build(device->context, &kernel->spec, &kernel->handle, error));
    if (kernel->asked.sub_group_size || !xb_has_large_registers(device->info.architecture) || !spills(kernel))
        return XB_OK;
    driver->unload(device->context, kernel->handle);
    kernel->spec.code = xb_roomiest_code(kernel->spec.group_size);
    return driver->build(device->context, &kernel->spec, &kernel->handle, error);
}

static xb_status add_kernel(xb_device *device, const xb_kernel_spec *spec, xb_kernel **kernel, xb_error *error) {
    const unsigned largest_group = xb_largest_group(&device->info, device->code);
    if (!device->info.driver->runs_host_kernels && spec->group_size > largest_group)
        return XB_FAIL(error, XB_NO_RESOURCE, "%s needs groups of %u work items, and the device allows %u", spec->name,
                       spec->group_size, largest_group);
    XB_TRY(xb_wait_if_watched(device, error));
    xb_kernel *built = malloc(sizeof *built);
    if (!built)
        return XB_OUT_OF_MEMORY(error);
    *built = (xb_kernel){.device = device, .spec = *spec, .asked = device->code, .next = device->kernels};
    built->spec.code = device->code;
    built->is_deferred = device->defers_builds;
    const double start = xb_now();
    const xb_status status = built->is_deferred ? XB_OK : compile(built, error);
    device->compile_seconds += xb_now() - start;
    if (status != XB_OK) {
        free(built);
        return XB_WRAP(error, status, "building %s", spec->name);
    }
    *kernel = device->kernels = built;
    return XB_OK;
}

xb_status xb_build(xb_device *device, const xb_kernel_spec *spec, xb_kernel **kernel, xb_error *error) {
    xb_kernel *built = device->kernels;
    while (built && !(same_kernel(&built->spec, spec, !device->info.driver->reuses_kernels) &&
                      same_code(built->asked, device->code)))
        built = built->next;
    if (!built)
        XB_TRY(add_kernel(device, spec, &built, error));
    device->has_spills |= spills(built);
    *kernel = built;
    return XB_OK;
}

void xb_drop_kernels(xb_device *device, size_t kept) {
    xb_kernel **link = &device->kernels;
    for (; *link && kept > 0; kept--)
        link = &(*link)->next;
    for (xb_kernel *kernel; (kernel = *link); free(kernel)) {
        *link = kernel->next;
        device->info.driver->unload(device->context, kernel->handle);
    }
}

typedef struct {
    pthread_mutex_t lock;
    xb_kernel *next;
} build_queue;

static xb_kernel *take_deferred(build_queue *queue) {
    pthread_mutex_lock(&queue->lock);
    xb_kernel *kernel = queue->next;
    while (kernel && !kernel->is_deferred)
        kernel = kernel->next;
    queue->next = kernel ? kernel->next : NULL;
    pthread_mutex_unlock(&queue->lock);
    return kernel;
}

static void *compile_deferred(void *queue) {
    for (xb_kernel *kernel; (kernel = take_deferred(queue));)
        kernel->is_deferred = compile(kernel, &(xb_error){""}) != XB_OK;
    return NULL;
}

static void compile_on_threads(xb_device *device, uint64_t count) {
    build_queue queue = {PTHREAD_MUTEX_INITIALIZER, device->kernels};
    pthread_t threads[MAX_COMPILING_THREADS];
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, COMPILER_STACK_BYTES);
    size_t started = 0;
    while (started + 1 < count && pthread_create(&threads[started], &attributes, compile_deferred, &queue) == 0)
        started++;
    pthread_attr_destroy(&attributes);
    compile_deferred(&queue);
    while (started > 0)
        pthread_join(threads[--started], NULL);
}

bool xb_defer_builds(xb_device *device) {
    return device->defers_builds = device->info.is_gpu && device->info.driver->builds_in_parallel;
}

void xb_finish_builds(xb_device *device) {
    const double start = xb_now();
    uint64_t count = 0;
    for (const xb_kernel *kernel = device->kernels; kernel; kernel = kernel->next)
        count += kernel->is_deferred;
    compile_on_threads(device, xb_min(count, xb_min((uint64_t)omp_get_max_threads(), MAX_COMPILING_THREADS)));
    for (xb_kernel **link = &device->kernels, *kernel; (kernel = *link);)
        if (kernel->is_deferred) {
            *link = kernel->next;
            free(kernel);
        } else {
            link = &kernel->next;
        }
    device->defers_builds = false;
    device->compile_seconds += xb_now() - start;
}
