#include "device/device.h"

#include "base/integer.h"
#include "base/interrupt.h"
#include "base/text.h"
#include "device/built_kernel.h"
#include "device/vendors.h"

#include <stdlib.h>
#include <string.h>

/* With a watch, the host stays at most twice this far ahead, so that no launch blocks on a full queue. */
enum { LAUNCHES_BETWEEN_MARKS = 128 };

/* Later cases often want the same kernels. */
enum { KEPT_KERNELS = 256 };

struct xb_owned_memory {
    struct xb_owned_memory *next;
    max_align_t memory[];
};

struct xb_owned_buffer {
    xb_buffer buffer;
    bool is_scratch, is_mapped;
    struct xb_owned_buffer *next;
};

struct xb_owned_pinned {
    xb_pinned pinned;
    bool is_scratch;
    struct xb_owned_pinned *next;
};

xb_status xb_device_open(xb_device *device, const xb_device_info *info, xb_error *error) {
    *device = (xb_device){.users = 1, .package_users = 1, .transport = XB_AUTO_TRANSPORT};
    if (info->driver->open(info, &device->context, &device->free_bytes, error) != XB_OK)
        return XB_WRAP(error, XB_NO_RESOURCE, "cannot open %s on %s", info->name, info->driver->name);
    device->info = *info;
    device->info.has_grid_sync |=
        strncmp(info->architecture, "sm_", 3) == 0 && strtol(info->architecture + 3, NULL, 10) >= 70;
    return XB_OK;
}

xb_status xb_wait_if_watched(xb_device *device, xb_error *error) {
    return device->watch ? xb_wait(device, error) : XB_OK;
}

void xb_unmap_all(xb_device *device) {
    for (struct xb_owned_buffer **link = &device->buffers, *owned; (owned = *link);)
        if (owned->is_mapped) {
            device->info.driver->peers->unmap(device->context, &owned->buffer);
            *link = owned->next;
            free(owned);
        } else {
            link = &owned->next;
        }
}

void xb_device_clear(xb_device *device) {
    const xb_driver *driver = device->info.driver;
    xb_error ignored; /* whoever launched the work has reported its failure */
    driver->wait(device->context, &ignored);
    xb_unmap_all(device);
    xb_drop_kernels(device, driver->reuses_kernels ? KEPT_KERNELS : 0);
    while (device->buffers) {
        struct xb_owned_buffer *owned = device->buffers;
        device->buffers = owned->next;
        driver->release(device->context, &owned->buffer);
        free(owned);
    }
    while (device->pinned) {
        struct xb_owned_pinned *owned = device->pinned;
        device->pinned = owned->next;
        driver->unpin(device->context, &owned->pinned);
        free(owned);
    }
    while (device->host_memory) {
        struct xb_owned_memory *owned = device->host_memory;
        device->host_memory = owned->next;
        free(owned);
    }
    device->transport = XB_AUTO_TRANSPORT;
    device->overlaps = false;
    device->links = NULL;
    device->watch = NULL;
    device->held_bytes = device->peak_bytes = 0;
    device->compile_seconds = 0;
    device->faults = (xb_injected_faults){0};
}

void xb_device_close(xb_device *device) {
    if (!device->info.driver)
        return;
    xb_device_clear(device);
    xb_drop_kernels(device, 0);
    device->info.driver->close(device->context);
    *device = (xb_device){0};
}

static xb_status allocate(xb_device *device, xb_buffer wanted, bool is_shared, const xb_buffer **buffer,
                          xb_error *error) {
    const xb_driver *driver = device->info.driver;
    XB_TRY(xb_wait_if_watched(device, error));
    if (wanted.bytes == 0) /* GPU drivers refuse empty buffers, so all backends do */
        return XB_FAIL(error, XB_FAILED, "internal error: a buffer of no bytes");
    struct xb_owned_buffer *owned = malloc(sizeof *owned);
    if (!owned)
        return XB_OUT_OF_MEMORY(error);
    *owned = (struct xb_owned_buffer){.buffer = wanted, .next = device->buffers};
    if ((is_shared ? driver->peers->allocate : driver->allocate)(device->context, &owned->buffer, error) != XB_OK) {
        free(owned);
        return XB_WRAP(error, XB_NO_RESOURCE, "cannot allocate %s, with %s held of %s",
                       xb_show_bytes(wanted.bytes).text, xb_show_bytes(device->held_bytes).text,
                       xb_show_bytes(device->free_bytes).text);
    }
    device->buffers = owned;
    device->held_bytes += wanted.bytes;
    device->peak_bytes = xb_max(device->peak_bytes, device->held_bytes);
    *buffer = &owned->buffer;
    return XB_OK;
}

xb_status xb_allocate(xb_device *device, uint64_t bytes, const xb_buffer **buffer, xb_error *error) {
    return allocate(device, (xb_buffer){.bytes = bytes}, false, buffer, error);
}

xb_status xb_allocate_planes(xb_device *device, uint64_t bytes, uint64_t planes, const xb_buffer **buffer,
                             xb_error *error) {
    return allocate(device, (xb_buffer){.bytes = bytes, .planes = planes}, false, buffer, error);
}

xb_status xb_allocate_unplaced(xb_device *device, uint64_t bytes, const xb_buffer **buffer, xb_error *error) {
    return allocate(device, (xb_buffer){.bytes = bytes, .placed_by_kernel = true}, false, buffer, error);
}

xb_status xb_allocate_shared(xb_device *device, uint64_t bytes, const xb_buffer **buffer, xb_error *error) {
    return allocate(device, (xb_buffer){.bytes = bytes}, true, buffer, error);
}

xb_status xb_release(xb_device *device, const xb_buffer **buffer, xb_error *error) {
    XB_TRY(xb_wait(device, error));
    for (struct xb_owned_buffer **link = &device->buffers, *owned; (owned = *link); link = &owned->next)
        if (&owned->buffer == *buffer) {
            device->held_bytes -= owned->buffer.bytes;
            device->info.driver->release(device->context, &owned->buffer);
            *link = owned->next;
            free(owned);
            break;
        }
    *buffer = NULL;
    return XB_OK;
}

xb_status xb_map(xb_device *device, const xb_ipc_handle *handle, const xb_buffer **buffer, xb_error *error) {
    XB_TRY(xb_wait_if_watched(device, error));
    struct xb_owned_buffer *owned = malloc(sizeof *owned);
    if (!owned)
        return XB_OUT_OF_MEMORY(error);
    *owned = (struct xb_owned_buffer){.is_mapped = true, .next = device->buffers};
    if (device->info.driver->peers->map(device->context, handle, &owned->buffer, error) != XB_OK) {
        free(owned);
        return XB_NO_RESOURCE;
    }
    device->buffers = owned;
    *buffer = &owned->buffer;
    return XB_OK;
}

void *xb_keep_on_host(xb_device *device, size_t bytes) {
    struct xb_owned_memory *owned = calloc(1, sizeof *owned + bytes);
    if (!owned)
        return NULL;
    owned->next = device->host_memory;
    device->host_memory = owned;
    return owned->memory;
}

static xb_status prepare_copy(xb_device *device, const xb_buffer *buffer, uint64_t offset, size_t bytes,
                              xb_error *error) {
    if (offset > buffer->bytes || bytes > buffer->bytes - offset)
        return XB_FAIL(error, XB_FAILED, "internal error: a copy passes the end of its buffer");
    XB_TRY(xb_check_interrupt(error));
    return xb_wait_if_watched(device, error);
}

xb_status xb_write(xb_device *device, const xb_buffer *to, uint64_t offset, const void *from, size_t bytes,
                   xb_error *error) {
    XB_TRY(prepare_copy(device, to, offset, bytes, error));
    return device->info.driver->write(device->context, to, offset, from, bytes, error);
}

xb_status xb_read(xb_device *device, const xb_buffer *from, uint64_t offset, void *to, size_t bytes, xb_error *error) {
    XB_TRY(prepare_copy(device, from, offset, bytes, error));
    return device->info.driver->read(device->context, from, offset, to, bytes, error);
}

xb_status xb_fill(xb_device *device, const xb_buffer *buffer, uint8_t byte, xb_error *error) {
    return device->info.driver->fill(device->context, buffer, byte, error);
}

void xb_declare_scratch(xb_device *device, const void *buffer_or_pinned) {
    for (struct xb_owned_buffer *owned = device->buffers; owned; owned = owned->next)
        owned->is_scratch |= &owned->buffer == buffer_or_pinned;
    for (struct xb_owned_pinned *owned = device->pinned; owned; owned = owned->next)
        owned->is_scratch |= owned->pinned.address == buffer_or_pinned;
}

xb_status xb_allocate_scratch(xb_device *device, uint64_t bytes, const xb_buffer **buffer, xb_error *error) {
    XB_TRY(xb_allocate(device, bytes, buffer, error));
    xb_declare_scratch(device, *buffer);
    return XB_OK;
}

xb_status xb_zero_scratch(xb_device *device, xb_error *error) {
    XB_TRY(xb_wait(device, error));
    for (struct xb_owned_pinned *owned = device->pinned; owned; owned = owned->next)
        if (owned->is_scratch)
            memset(owned->pinned.address, 0, owned->pinned.bytes);
    for (struct xb_owned_buffer *owned = device->buffers; owned; owned = owned->next)
        if (owned->is_scratch)
            XB_TRY(xb_fill(device, &owned->buffer, 0, error));
    return XB_OK;
}

xb_status xb_allocate_pinned(xb_device *device, size_t bytes, void **address, xb_error *error) {
    XB_TRY(xb_wait_if_watched(device, error));
    struct xb_owned_pinned *owned = malloc(sizeof *owned);
    if (!owned)
        return XB_OUT_OF_MEMORY(error);
    *owned = (struct xb_owned_pinned){.pinned.bytes = bytes, .next = device->pinned};
    if (device->info.driver->pin(device->context, &owned->pinned, error) != XB_OK) {
        free(owned);
        return XB_WRAP(error, XB_NO_RESOURCE, "cannot pin %s of host memory", xb_show_bytes(bytes).text);
    }
    device->pinned = owned;
    *address = owned->pinned.address;
    return XB_OK;
}

xb_status xb_start_copy(xb_device *device, xb_copy copy, xb_error *error) {
    device->started_copies[copy.direction]++;
    device->copied_bytes += copy.bytes;
    copy.bytes = device->faults.drops_launches ? 0 : copy.bytes;
    return device->info.driver->start_copy(device->context, &copy, error);
}

xb_status xb_poll(xb_device *device, xb_activity *activity, xb_error *error) {
    return device->info.driver->poll(device->context, activity, error);
}

/* Polls until a mark, which is an empty copy to the host, is reached. */
static xb_status await_mark(xb_device *device, uint64_t ticket, xb_error *error) {
    for (bool is_first = true;; is_first = false) {
        xb_activity activity;
        XB_TRY(xb_poll(device, &activity, error));
        if (xb_is_copied(device, &activity, XB_TO_HOST, ticket))
            return XB_OK;
        XB_TRY(device->watch(is_first, error));
    }
}

static xb_status keep_pace(xb_device *device, xb_error *error) {
    if (!device->watch || ++device->watched_launches % LAUNCHES_BETWEEN_MARKS != 0)
        return XB_OK;
    XB_TRY(await_mark(device, device->latest_mark, error));
    device->latest_mark = device->started_copies[XB_TO_HOST] + 1;
    return xb_start_copy(device, (xb_copy){.direction = XB_TO_HOST}, error);
}

static xb_status launch_with(xb_launcher *launch, xb_kernel *kernel, uint64_t groups, const xb_argument *arguments,
                             size_t count, xb_error *error) {
    xb_device *device = kernel->device;
    if (count > XB_MAX_ARGUMENTS)
        return XB_FAIL(error, XB_FAILED, "internal error: %s has too many arguments", kernel->spec.name);
    if (!xb_can_launch(&device->info, groups, kernel->spec.group_size))
        return XB_FAIL(error, XB_NO_RESOURCE, "launching %s: too many work items for the device", kernel->spec.name);
    device->launched_groups += groups;
    if (device->faults.drops_launches)
        return XB_OK;
    XB_TRY(keep_pace(device, error));
    const xb_status status = launch(device->context, kernel->handle, groups, arguments, count, error);
    return status == XB_OK ? XB_OK : XB_WRAP(error, status, "launching %s", kernel->spec.name);
}

xb_status xb_launch(xb_kernel *kernel, uint64_t groups, const xb_argument *arguments, size_t count, xb_error *error) {
    return launch_with(kernel->device->info.driver->launch, kernel, groups, arguments, count, error);
}

xb_status xb_launch_beside(xb_kernel *kernel, uint64_t groups, const xb_argument *arguments, size_t count,
                           xb_error *error) {
    return launch_with(kernel->device->info.driver->peers->launch_beside, kernel, groups, arguments, count, error);
}

xb_status xb_wait(xb_device *device, xb_error *error) {
    for (bool is_first = true; device->watch; is_first = false) {
        xb_activity activity;
        XB_TRY(xb_poll(device, &activity, error));
        if (!activity.computes)
            break;
        XB_TRY(device->watch(is_first, error));
    }
    return device->info.driver->wait(device->context, error);
}
