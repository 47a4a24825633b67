/* The driver that CUDA and HIP share: both load compiled modules through calls that differ only in name.
   cuda/driver.c and hip/driver.c each include this once, after defining
     DRIVER, DRIVER_NAME       the table to define, and the backend's name
     COMPILER_NAME             the run-time compiler, for messages
     VENDOR, OWN_FUNCTIONS     as device/module_names.h wants them
     AWAIT_FLAG                the peer driver's await_flag, or NULL
   and they supply the functions declared first below. */
#include "base/array.h"
#include "base/integer.h"
#include "base/text.h"
#include "device/driver.h"
#include "device/module_names.h"
#include "device/source.h"
#include "device/vendors.h"

#include <ctype.h>
#include <stdlib.h>

/* A stream of copies. The first `pending` events mark the ends of those under way, and the others are spare. */
typedef struct {
    gpu_stream stream;
    gpu_event *events;
    size_t pending, count, room;
} copy_queue;

typedef struct {
    gpu_device device;
    void *vendor_context;
    char architecture[64];
    /* For halos, and made when first needed. The event orders one stream after another. */
    copy_queue copies[2];
    gpu_stream side;
    gpu_event order;
    bool has_unordered_work; /* which the copies to the host do not yet wait for */
} module_context;

typedef struct {
    gpu_module module;
    gpu_function function;
    unsigned group_size;
    bool spills;
} module_kernel;

static xb_status load_runtime(xb_error *error);
static xb_status load_compiler(xb_error *error);
static const char *result_name(gpu_result result);
static gpu_result describe_architecture(gpu_device device, xb_device_info *info);
static gpu_result activate(module_context *context);
static void deactivate(module_context *context);
static gpu_result allocate_coherent(void *address, size_t bytes);

static void close_streams(module_context *context);

static xb_status checked(gpu_result result, const char *call, xb_error *error) {
    return result == 0 ? XB_OK : XB_FAIL(error, XB_FAILED, "%s %s failed: %s", DRIVER_NAME, call, result_name(result));
}

/* A buffer's handle holds the bits of its device address, which for CUDA is an integer. */
static gpu_pointer address_in(const xb_buffer *buffer, uint64_t offset) {
    const uintptr_t address = (uintptr_t)buffer->handle + offset;
    return (gpu_pointer)address;
}

/* Some of HIP's calls take a plain pointer, also on its NVIDIA platform. */
static VENDOR(gpu_pointer, void *) bare_address(const xb_buffer *buffer) {
    return VENDOR((uintptr_t)buffer->handle, buffer->handle);
}

static uint64_t attribute(gpu_device device, gpu_attribute which) {
    int value = 0;
    return api.get_attribute(&value, which, device) == 0 && value > 0 ? (uint64_t)value : 0;
}

static xb_status describe_device(xb_device_info *info, xb_error *error) {
    gpu_device device;
    size_t memory = 0;
    XB_TRY(checked(api.get_device(&device, info->ordinal), "device query", error));
    XB_TRY(checked(api.get_name(info->name, sizeof info->name, device), "name query", error));
    XB_TRY(checked(api.get_total_memory(&memory, device), "memory query", error));
    XB_TRY(checked(describe_architecture(device, info), "architecture query", error));
    gpu_uuid uuid;
    if (api.get_uuid(&uuid, device) == 0)
        xb_set_uuid(info, uuid.bytes);
    if (api.get_pci_address(info->pci_address, sizeof info->pci_address, device) != 0)
        info->pci_address[0] = '\0';
    for (char *letter = info->pci_address; *letter; letter++)
        *letter = (char)tolower((unsigned char)*letter);
    int version = 0, major = 0, minor = 0;
    if (api.get_driver_version(&version) == 0)
        xb_print(info->driver_version, sizeof info->driver_version, "%s %d", DRIVER_NAME, version);
    if (api.compiler_version(&major, &minor) == 0)
        xb_print(info->compiler, sizeof info->compiler, "%s %d.%d", COMPILER_NAME, major, minor);
    if (info->architecture[0] == 's')
        XB_TRY(xb_check_nvrtc(info, major, minor, version / 1000, error));
    else /* hipRTC's own version is a constant 9.0 */
        xb_print(info->compiler, sizeof info->compiler, "%s of ROCm %d.%d", COMPILER_NAME, version / 10000000,
                 version / 100000 % 100);
    info->is_integrated = attribute(device, ATTRIBUTE_INTEGRATED) != 0;
    info->is_gpu = info->has_fp64 = info->has_atomics = true;
    info->memory_bytes = info->largest_buffer_bytes = memory;
    info->cache_bytes = attribute(device, ATTRIBUTE_CACHE_BYTES);
    info->compute_units = (unsigned)attribute(device, ATTRIBUTE_COMPUTE_UNITS);
    info->largest_group = (unsigned)attribute(device, ATTRIBUTE_MAX_GROUP);
    /* The clock is in kHz and the bus in bits. */
    info->peak_bytes_per_second =
        xb_transfers_per_clock(info->architecture) * 1e3 / 8 *
        (double)(attribute(device, ATTRIBUTE_MEMORY_CLOCK) * attribute(device, ATTRIBUTE_BUS_WIDTH));
    return XB_OK;
}

static xb_status list_devices(xb_device_list *list, xb_error *error) {
    int count = 0;
    XB_TRY(load_runtime(error));
    const gpu_result started = api.init(0);
    if (started != 0)
        return XB_FAIL(error, XB_NO_RESOURCE, "the runtime finds no GPU that it can use (%s)", result_name(started));
    XB_TRY(checked(api.get_device_count(&count), "device count", error));
    XB_TRY(load_compiler(error));
    /* A device that cannot be used, such as an old card for the display, does not hide the others. */
    const size_t before = list->count;
    xb_status status = XB_OK;
    for (int ordinal = 0; ordinal < count; ordinal++) {
        xb_device_info *info = xb_device_list_add(list, &DRIVER, ordinal);
        status = info ? describe_device(info, error) : XB_OK;
        list->count -= status != XB_OK;
    }
    return list->count > before ? XB_OK : status;
}

static void close_device(void *handle) {
    module_context *context = handle;
    close_streams(context);
    deactivate(context);
    free(context);
}

static xb_status open_device(const xb_device_info *info, void **opened, uint64_t *free_bytes, xb_error *error) {
    module_context *context = calloc(1, sizeof *context);
    if (!context)
        return XB_OUT_OF_MEMORY(error);
    xb_print(context->architecture, sizeof context->architecture, "%s", info->architecture);
    size_t available = 0, total = 0;
    gpu_result result = api.get_device(&context->device, info->ordinal);
    if (result == 0)
        result = activate(context);
    if (result == 0)
        result = api.get_free_memory(&available, &total);
    if (result != 0) {
        close_device(context);
        return checked(result, "context creation", error);
    }
    *opened = context;
    *free_bytes = available;
    return XB_OK;
}

/* Another backend may have made its own device current on this thread. */
static xb_status enter(void *context, xb_error *error) {
    return checked(activate(context), "device selection", error);
}

static xb_status allocate_buffer(void *context, xb_buffer *buffer, xb_error *error) {
    _Static_assert(sizeof(gpu_pointer) == sizeof buffer->handle, "a handle holds an address on the device");
    XB_TRY(enter(context, error));
    return checked(api.allocate((void *)&buffer->handle, buffer->bytes), "allocation", error);
}

static void release_buffer(void *context, const xb_buffer *buffer) {
    if (activate(context) == 0)
        api.free(bare_address(buffer));
}

static xb_status write_buffer(void *context, const xb_buffer *to, uint64_t offset, const void *from, size_t bytes,
                              xb_error *error) {
    XB_TRY(enter(context, error));
    return checked(api.copy_to_device(address_in(to, offset), (void *)from, bytes), "copy to the device", error);
}

static xb_status read_buffer(void *context, const xb_buffer *from, uint64_t offset, void *to, size_t bytes,
                             xb_error *error) {
    XB_TRY(enter(context, error));
    return checked(api.copy_to_host(to, address_in(from, offset), bytes), "copy to the host", error);
}

static xb_status fill_buffer(void *context, const xb_buffer *buffer, uint8_t byte, xb_error *error) {
    XB_TRY(enter(context, error));
    ((module_context *)context)->has_unordered_work = true;
    return checked(api.fill(address_in(buffer, 0), byte, buffer->bytes), "fill", error);
}

static size_t compiler_options(const char *architecture, char *target, size_t size, const char **options) {
    size_t count = 0;
    xb_print(target, size, "--gpu-architecture=%s", architecture);
    options[count++] = target;
    if (architecture[0] == 'g') { /* gfx90a and the like */
        options[count++] = "-O3";
        options[count++] = "-munsafe-fp-atomics"; /* the hardware's own, which are safe on device memory */
        return count;
    }
    options[count++] = "--ptxas-options=-v";
    /* From 12.9 NVRTC keeps a disk cache, which the processes of a job would share. */
    int major = 0, minor = 0;
    if (api.compiler_version(&major, &minor) == 0 && major * 100 + minor >= 1209)
        options[count++] = "--no-cache";
    return count;
}

static xb_status compile_program(gpu_program program, const char *architecture, xb_binary *binary, xb_error *error) {
    char target[96];
    const char *options[4];
    const size_t count = compiler_options(architecture, target, sizeof target, options);
    const bool compiled = api.compile(program, (int)count, options) == 0;
    size_t log_size = 0;
    api.get_log_size(program, &log_size);
    binary->log = calloc(log_size + 1, 1);
    if (!binary->log)
        return XB_OUT_OF_MEMORY(error);
    if (log_size > 0)
        api.get_log(program, binary->log);
    if (!compiled || api.get_code_size(program, &binary->size) != 0)
        return XB_FAIL(error, XB_FAILED, "%s failed for %s: %s", COMPILER_NAME, architecture, binary->log);
    binary->code = malloc(binary->size + 1);
    if (!binary->code)
        return XB_OUT_OF_MEMORY(error);
    if (api.get_code(program, binary->code) != 0)
        return XB_FAIL(error, XB_FAILED, "%s gave no machine code for %s", COMPILER_NAME, architecture);
    return XB_OK;
}

static xb_status compile_kernel(const char *architecture, const xb_kernel_spec *spec, xb_binary *binary,
                                xb_error *error) {
    *binary = (xb_binary){0};
    char *source;
    XB_TRY(xb_kernel_source(spec, &source, error));
    gpu_program program;
    xb_status status;
    if (api.create_program(&program, source, spec->name, 0, NULL, NULL) == 0) {
        status = compile_program(program, architecture, binary, error);
        api.destroy_program(&program);
    } else {
        status = XB_FAIL(error, XB_FAILED, "%s cannot create a program", COMPILER_NAME);
    }
    free(source);
    return status;
}

static xb_status compile_without_device(const char *architecture, const xb_kernel_spec *spec, xb_binary *binary,
                                        xb_error *error) {
    *binary = (xb_binary){0};
    XB_TRY(load_compiler(error));
    return compile_kernel(architecture, spec, binary, error);
}

static void unload_kernel(void *context, void *handle) {
    module_kernel *kernel = handle;
    if (kernel->module && activate(context) == 0)
        api.unload_module(kernel->module);
    free(kernel);
}

static xb_status build_kernel(void *context, const xb_kernel_spec *spec, void **built, xb_error *error) {
    XB_TRY(enter(context, error));
    module_kernel *kernel = calloc(1, sizeof *kernel);
    if (!kernel)
        return XB_OUT_OF_MEMORY(error);
    kernel->group_size = spec->group_size;
    xb_binary binary;
    xb_status status = compile_kernel(((module_context *)context)->architecture, spec, &binary, error);
    if (status == XB_OK)
        status = checked(api.load_module(&kernel->module, binary.code), "module load", error);
    if (status == XB_OK)
        status = checked(api.get_function(&kernel->function, kernel->module, spec->name), "kernel look-up", error);
    kernel->spills = status == XB_OK && xb_amd_kernel_spills(&binary, spec->name);
    free(binary.code);
    free(binary.log);
    if (status == XB_OK)
        *built = kernel;
    else
        unload_kernel(context, kernel);
    return status;
}

static bool kernel_spills(void *kernel) {
    return ((const module_kernel *)kernel)->spills;
}

static xb_status launch_on(gpu_stream stream, const module_kernel *kernel, uint64_t groups,
                           const xb_argument *arguments, size_t count, xb_error *error) {
    void *values[XB_MAX_ARGUMENTS];
    for (size_t i = 0; i < count; i++)
        values[i] = arguments[i].buffer ? (void *)&arguments[i].buffer->handle : (void *)arguments[i].value;
    return checked(
        api.launch(kernel->function, (unsigned)groups, 1, 1, kernel->group_size, 1, 1, 0, stream, values, NULL),
        "launch", error);
}

static xb_status launch_kernel(void *context, void *kernel, uint64_t groups, const xb_argument *arguments, size_t count,
                               xb_error *error) {
    XB_TRY(enter(context, error));
    ((module_context *)context)->has_unordered_work = true;
    return launch_on(NULL, kernel, groups, arguments, count, error);
}

static xb_status wait_for_device(void *context, xb_error *error) {
    XB_TRY(enter(context, error));
    return checked(api.synchronize(), "synchronisation", error);
}

#include "device/module_halos.h"

const xb_driver DRIVER = {
    .name = DRIVER_NAME,
    .has_device_pointers = true,
    .builds_in_parallel = true,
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
    .peers = &peer_driver,
    .compile = compile_without_device,
};
