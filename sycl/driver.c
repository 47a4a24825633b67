/* The SYCL backend: DPC++'s runtime and its kernel compiler, through a shim that is loaded when it is first needed. */
#include "shim.h"
#include "source.h"

#include "base/integer.h"
#include "base/text.h"
#include "device/library.h"
#include "device/vendors.h"

#include <stdlib.h>

#define SHIM_FUNCTIONS(X)                                                                                              \
    X(list, xb_sycl_list)                                                                                              \
    X(open, xb_sycl_open)                                                                                              \
    X(close, xb_sycl_close)                                                                                            \
    X(allocate, xb_sycl_allocate)                                                                                      \
    X(free, xb_sycl_free)                                                                                              \
    X(copy, xb_sycl_copy)                                                                                              \
    X(fill, xb_sycl_fill)                                                                                              \
    X(build, xb_sycl_build)                                                                                            \
    X(unload, xb_sycl_unload)                                                                                          \
    X(launch, xb_sycl_launch)                                                                                          \
    X(wait, xb_sycl_wait)                                                                                              \
    X(start_copy, xb_sycl_start_copy)                                                                                  \
    X(poll, xb_sycl_poll)

static struct { SHIM_FUNCTIONS(XB_DECLARE_FUNCTION) } api;

typedef struct {
    xb_sycl_kernel *kernel;
    size_t group_size;
    xb_sycl_kernel_facts facts;
} sycl_kernel;

static xb_status checked(xb_sycl_failure failure, const char *action, xb_error *error) {
    return failure ? XB_FAIL(error, XB_FAILED, "SYCL %s failed: %s", action, failure) : XB_OK;
}

static void describe_device(const xb_sycl_facts *facts, xb_device_info *info) {
    xb_print(info->name, sizeof info->name, "%s", facts->name);
    xb_print(info->driver_version, sizeof info->driver_version, "%s", facts->driver_version);
    xb_print(info->compiler, sizeof info->compiler, "%s", facts->compiler);
    xb_print(info->pci_address, sizeof info->pci_address, "%s", facts->pci_address);
    xb_set_uuid(info, facts->uuid);
    if (facts->intel_ip_version)
        xb_set_intel_architecture(info, facts->intel_ip_version);
    info->is_gpu = facts->is_gpu;
    info->is_integrated = facts->is_integrated;
    info->has_fp64 = facts->has_fp64;
    info->has_atomics = facts->has_atomics;
    info->memory_bytes = facts->memory_bytes;
    info->largest_buffer_bytes = facts->largest_buffer_bytes;
    info->cache_bytes = facts->cache_bytes;
    info->compute_units = facts->compute_units;
    info->largest_group = facts->largest_group;
}

static xb_status list_devices(xb_device_list *list, xb_error *error) {
    static const xb_symbol symbols[] = {SHIM_FUNCTIONS(XB_BIND_FUNCTION)};
    /* The executable's run path holds its own folder, and that of an installation's libraries. */
    XB_TRY(xb_load_library((const char *[]){"libxbench-sycl.so", NULL}, symbols, XB_COUNT(symbols), error));
    xb_sycl_facts facts[XB_MAX_DEVICES];
    size_t count = XB_COUNT(facts);
    XB_TRY(checked(api.list(facts, &count), "device query", error));
    for (size_t i = 0; i < count; i++) {
        xb_device_info *info = xb_device_list_add(list, &xb_sycl_driver, (int)i);
        if (info)
            describe_device(&facts[i], info);
    }
    return count > 0 ? XB_OK
                     : XB_FAIL(error, XB_NO_RESOURCE, "DPC++ finds no Level Zero or OpenCL device to compile for");
}

static xb_status open_device(const xb_device_info *info, void **context, uint64_t *free_bytes, xb_error *error) {
    xb_sycl_queues *queues = NULL;
    XB_TRY(checked(api.open(info->ordinal, &queues, free_bytes), "queue creation", error));
    *context = queues;
    return XB_OK;
}

static void close_device(void *context) {
    api.close(context);
}

static xb_status allocate_buffer(void *context, xb_buffer *buffer, xb_error *error) {
    return checked(api.allocate(context, buffer->bytes, false, &buffer->handle), "allocation", error);
}

static void release_buffer(void *context, const xb_buffer *buffer) {
    api.free(context, buffer->handle);
}

static xb_status write_buffer(void *context, const xb_buffer *to, uint64_t offset, const void *from, size_t bytes,
                              xb_error *error) {
    return checked(api.copy(context, (char *)to->handle + offset, from, bytes), "copy to the device", error);
}

static xb_status read_buffer(void *context, const xb_buffer *from, uint64_t offset, void *to, size_t bytes,
                             xb_error *error) {
    return checked(api.copy(context, to, (char *)from->handle + offset, bytes), "copy to the host", error);
}

static xb_status fill_buffer(void *context, const xb_buffer *buffer, uint8_t byte, xb_error *error) {
    return checked(api.fill(context, buffer->handle, byte, buffer->bytes), "fill", error);
}

static void unload_kernel(void *context, void *kernel) {
    (void)context;
    api.unload(((sycl_kernel *)kernel)->kernel);
    free(kernel);
}

static xb_status build_kernel(void *context, const xb_kernel_spec *spec, void **built, xb_error *error) {
    sycl_kernel *kernel = calloc(1, sizeof *kernel);
    if (!kernel)
        return XB_OUT_OF_MEMORY(error);
    kernel->group_size = spec->group_size;
    char *source = NULL;
    xb_status status = xb_sycl_source(spec, &source, error);
    if (status == XB_OK)
        status = checked(api.build(context, source, spec->name, &kernel->kernel, &kernel->facts), "compilation", error);
    free(source);
    if (status == XB_OK && kernel->facts.largest_group < spec->group_size)
        status = XB_FAIL(error, XB_NO_RESOURCE, "it needs groups of %u work items, and as compiled it allows %zu",
                         spec->group_size, kernel->facts.largest_group);
    if (status == XB_OK)
        *built = kernel;
    else
        unload_kernel(context, kernel);
    return status;
}

static bool kernel_spills(void *kernel) {
    return ((const sycl_kernel *)kernel)->facts.spilled_bytes > 0;
}

static xb_status launch_kernel(void *context, void *handle, uint64_t groups, const xb_argument *arguments, size_t count,
                               xb_error *error) {
    const sycl_kernel *kernel = handle;
    xb_sycl_argument values[XB_MAX_ARGUMENTS];
    for (size_t i = 0; i < count; i++)
        values[i] = arguments[i].buffer ? (xb_sycl_argument){arguments[i].buffer->handle, 0}
                                        : (xb_sycl_argument){arguments[i].value, arguments[i].size};
    return checked(api.launch(context, kernel->kernel, groups, kernel->group_size, values, count), "launch", error);
}

static xb_status wait_for_device(void *context, xb_error *error) {
    return checked(api.wait(context), "wait", error);
}

static xb_status pin_memory(void *context, xb_pinned *pinned, xb_error *error) {
    return checked(api.allocate(context, pinned->bytes, true, &pinned->address), "host allocation", error);
}

static void unpin_memory(void *context, const xb_pinned *pinned) {
    api.free(context, pinned->address);
}

static xb_status start_copy(void *context, const xb_copy *copy, xb_error *error) {
    char *on_device = copy->bytes > 0 ? (char *)copy->buffer->handle + copy->offset : NULL;
    return checked(copy->direction == XB_TO_HOST ? api.start_copy(context, copy->pinned, on_device, copy->bytes, true)
                                                 : api.start_copy(context, on_device, copy->pinned, copy->bytes, false),
                   "halo copy", error);
}

static xb_status poll_device(void *context, xb_activity *activity, xb_error *error) {
    return checked(
        api.poll(context, &activity->computes, &activity->copies[XB_TO_HOST], &activity->copies[XB_TO_DEVICE]), "query",
        error);
}

const xb_driver xb_sycl_driver = {
    .name = "sycl",
    .has_device_pointers = true,
    .reuses_kernels = true,
    .list = list_devices,
    .open = open_device,
    .close = close_device,
    .allocate = allocate_buffer,
    .release = release_buffer,
    .write = write_buffer,
    .read = read_buffer,
    .fill = fill_buffer,
    .build = build_kernel,
    .spills = kernel_spills,
    .unload = unload_kernel,
    .launch = launch_kernel,
    .wait = wait_for_device,
    .pin = pin_memory,
    .unpin = unpin_memory,
    .start_copy = start_copy,
    .poll = poll_device,
};
