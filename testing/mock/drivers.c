/* Takes the place of src/device/registry.c: a small mock GPU under "cuda" and "opencl", which runs the cpu kernels.
   MOCK_FAULT names what goes wrong with it, and MOCK_TRACE a file that gets a letter each time that launches move to
   the other backend. MOCK_GPUS is their number, MOCK_VISIBLE the digits of those that are listed, as in 23, and
   MOCK_DELAY the microseconds that stream.copy takes. MOCK_ARCHITECTURE is its architecture, and with MOCK_SAY_LOADS
   each backend prints its name when it is loaded. */
#include "failures.h"
#include "heat.h"
#include "ipc.h"
#include "queue.h"
#include "shortcuts.h"

#include "base/integer.h"
#include "base/text.h"
#include "device/driver.h"
#include "halo/tables.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef struct {
    void *inner;
    const char *name;
    unsigned launches;
    bool spills, has_hints;
} mock_kernel;

static xb_driver mock_cuda, mock_opencl;
const xb_driver *const xb_drivers[] = {&mock_cuda, &mock_opencl, &xb_cpu_driver, NULL};

static bool has_fault(const char *name) {
    const char *fault = getenv("MOCK_FAULT");
    return fault && strcmp(fault, name) == 0;
}

static int setting(const char *name, int otherwise) {
    const char *value = getenv(name);
    return value ? (int)strtol(value, NULL, 10) : otherwise;
}

static xb_device_info *add_gpu(xb_device_list *list, const xb_driver *driver, int ordinal, int number) {
    const char *visible = getenv("MOCK_VISIBLE");
    xb_device_info *info = xb_device_list_add(list, driver, ordinal);
    *info = (xb_device_info){.driver = driver,
                             .ordinal = ordinal,
                             .is_gpu = true,
                             .has_fp64 = !has_fault("no-fp64"),
                             .has_atomics = !has_fault("no-atomics"),
                             .name = "Mock GPU",
                             .memory_bytes = 64 * XB_MIB,
                             .largest_buffer_bytes = 64 * XB_MIB,
                             .cache_bytes = XB_MIB,
                             .compute_units = 1};
    xb_print(info->pci_address, sizeof info->pci_address, "0000:%02x:1f.0",
             0xfe - (visible ? visible[number] - '0' : number));
    if (has_fault("uuid-only"))
        info->pci_address[0] = '\0', xb_print(info->uuid, sizeof info->uuid, "mock-uuid");
    if (getenv("MOCK_ARCHITECTURE"))
        xb_print(info->architecture, sizeof info->architecture, "%s", getenv("MOCK_ARCHITECTURE"));
    if (has_fault("partitions") || has_fault("twins")) { /* of one GPU, with one UUID */
        xb_print(info->pci_address, sizeof info->pci_address, "0000:fe:1f.%d", has_fault("twins") ? 0 : number);
        xb_print(info->uuid, sizeof info->uuid, "mock-uuid");
    }
    info->is_integrated = has_fault("vast-apu");
    info->compute_units += has_fault("twins") ? (unsigned)ordinal : 0;
    if (has_fault("vast") || has_fault("vast-apu"))
        info->memory_bytes = info->largest_buffer_bytes = 4096 * XB_GIB;
    return info;
}

static int visible_gpus(void) {
    const char *visible = getenv("MOCK_VISIBLE");
    return visible ? (int)strlen(visible) : setting("MOCK_GPUS", 1);
}

static void note_loading(const char *backend) {
    if (getenv("MOCK_SAY_LOADS"))
        printf("loads %s\n", backend);
}

static xb_status list_cuda(xb_device_list *list, xb_error *error) {
    note_loading("cuda");
    if (has_fault("no-cuda"))
        return XB_FAIL(error, XB_NO_RESOURCE, "the mock driver is absent");
    for (int i = 0; i < visible_gpus(); i++)
        add_gpu(list, &mock_cuda, i, i)->peak_bytes_per_second = has_fault("low-peak") ? 1 : 1e18;
    return XB_OK;
}

/* As on a node where a CPU platform is listed before the GPUs', and those in another order than CUDA's. */
static xb_status list_opencl(xb_device_list *list, xb_error *error) {
    (void)error;
    note_loading("opencl");
    *xb_device_list_add(list, &mock_opencl, 0) = (xb_device_info){.driver = &mock_opencl,
                                                                  .has_fp64 = true,
                                                                  .name = "Mock CPU",
                                                                  .memory_bytes = 64 * XB_MIB,
                                                                  .largest_buffer_bytes = 64 * XB_MIB,
                                                                  .compute_units = 1};
    for (int i = 1; i <= visible_gpus(); i++) {
        xb_device_info *gpu = add_gpu(list, &mock_opencl, i, visible_gpus() - i);
        gpu->largest_buffer_bytes = 16 * XB_MIB;
        gpu->cache_bytes = 16 * XB_KIB;
    }
    return XB_OK;
}

/* Only work that is under way can fail in a wait. */
static bool is_busy;

/* As on a real GPU, a launch returns at once, and its time passes when the host waits or reads. */
static unsigned queued_microseconds;

static void drain(void) {
    if (queued_microseconds > 0)
        usleep(queued_microseconds);
    queued_microseconds = 0;
    is_busy = false;
}

static xb_status maybe_fail(xb_status exit_code, xb_error *error) {
    return mock_should_fail(exit_code, "the mock fails") ? XB_FAIL(error, XB_FAILED, "the mock fails") : XB_OK;
}

static xb_status write_buffer(void *context, const xb_buffer *to, uint64_t offset, const void *from, size_t bytes,
                              xb_error *error) {
    XB_TRY(maybe_fail(XB_FAILED, error));
    mock_block("write");
    mock_sees_write(to, from, bytes);
    return xb_cpu_driver.write(context, to, offset, from, bytes, error);
}

static xb_status read_buffer(void *context, const xb_buffer *from, uint64_t offset, void *to, size_t bytes,
                             xb_error *error) {
    XB_TRY(maybe_fail(XB_FAILED, error));
    mock_block("read");
    drain();
    mock_sees_read(from);
    return xb_cpu_driver.read(context, from, offset, to, bytes, error);
}

typedef struct {
    const xb_buffer *buffer;
    uint8_t byte;
} queued_fill;

static void run_fill(void *bytes) {
    const queued_fill *fill = bytes;
    memset(fill->buffer->handle, fill->byte, fill->buffer->bytes);
}

static xb_status fill_buffer(void *context, const xb_buffer *buffer, uint8_t byte, xb_error *error) {
    XB_TRY(maybe_fail(XB_FAILED, error));
    if (!mock_has_shared_memory())
        return xb_cpu_driver.fill(context, buffer, byte, error);
    mock_enqueue(run_fill, &(queued_fill){buffer, byte}, sizeof(queued_fill), false);
    return XB_OK;
}

static void run_copy(void *bytes) {
    const xb_copy *copy = bytes;
    if (copy->bytes > 0)
        memcpy(copy->pinned, (const char *)copy->buffer->handle + copy->offset, copy->bytes);
}

/* Only a copy to the host waits for the kernels. */
static xb_status start_copy(void *context, const xb_copy *copy, xb_error *error) {
    if (copy->direction == XB_TO_DEVICE || !(mock_has_shared_memory() || getenv("MOCK_JITTER")))
        return xb_cpu_driver.start_copy(context, copy, error);
    mock_enqueue(run_copy, copy, sizeof *copy, true);
    return XB_OK;
}

static xb_status wait_for_device(void *context, xb_error *error) {
    const bool was_busy = is_busy;
    mock_block("wait");
    drain();
    XB_TRY(was_busy ? maybe_fail(XB_FAILED, error) : XB_OK);
    return xb_cpu_driver.wait(context, error);
}

static xb_status open_device(const xb_device_info *info, void **context, uint64_t *free_bytes, xb_error *error) {
    XB_TRY(maybe_fail(XB_NO_RESOURCE, error));
    const xb_status status = xb_cpu_driver.open(info, context, free_bytes, error);
    *free_bytes = info->memory_bytes;
    return status;
}

/* With the fault `wandering`, a call fails later and later in each case, which starts with an allocation. */
static unsigned cases, calls_in_case, buffers_held;

static xb_status wander(xb_error *error) {
    const bool fails = ++calls_in_case == 1 + cases * cases * cases / 100 + cases / 2 && has_fault("wandering");
    return fails ? XB_FAIL(error, XB_FAILED, "the mock fails this call") : XB_OK;
}

static xb_status poll_device(void *context, xb_activity *activity, xb_error *error) {
    /* The number of polls in a row depends on timing, so they count as one. */
    static unsigned latest_poll;
    if (calls_in_case != latest_poll)
        XB_TRY(wander(error));
    latest_poll = calls_in_case;
    (void)context;
    *activity = mock_activity();
    return XB_OK;
}

static void release_buffer(void *context, const xb_buffer *buffer) {
    if (mock_release_shared(buffer))
        return;
    buffers_held--;
    xb_cpu_driver.release(context, buffer);
}

static xb_status allocate_buffer(void *context, xb_buffer *buffer, xb_error *error) {
    mock_block("allocate");
    if (buffers_held == 0)
        cases++, calls_in_case = 0;
    XB_TRY(wander(error));
    if (has_fault("memory-taken") && buffer->bytes > XB_MIB)
        return XB_FAIL(error, XB_FAILED, "the mock is out of memory");
    XB_TRY(maybe_fail(XB_NO_RESOURCE, error));
    buffers_held++;
    return xb_cpu_driver.allocate(context, buffer, error);
}

static int64_t tile_width(const xb_kernel_spec *spec) {
    for (const xb_define *define = spec->defines; define < spec->defines + XB_MAX_DEFINES && define->name; define++)
        if (strcmp(define->name, "TILE_I") == 0)
            return define->value;
    return INT64_MAX;
}

/* The first three tiles are built only if all three are under way together, and the widest never. */
static xb_status meet_other_builds(const xb_kernel_spec *spec, xb_error *error) {
    static _Atomic int begun;
    begun++;
    for (int naps = 0; begun < 3; naps++)
        if (naps == 20000 || usleep(1000) != 0)
            return XB_FAIL(error, XB_FAILED, "the builds do not overlap");
    return tile_width(spec) < 256 ? XB_OK : XB_FAIL(error, XB_NO_RESOURCE, "the tile is too wide");
}

static bool spills_when_built(const xb_kernel_spec *spec) {
    const bool spills = has_fault("all-spill") || (has_fault("narrow-tiles-spill") && tile_width(spec) < 64);
    return spills && !spec->code.has_large_registers;
}

static bool kernel_spills(void *kernel) {
    return ((const mock_kernel *)kernel)->spills;
}

static xb_status build_kernel(void *context, const xb_kernel_spec *spec, void **built, xb_error *error) {
    XB_TRY(maybe_fail(XB_FAILED, error));
    mock_block("build");
    if (has_fault("parallel-builds") && tile_width(spec) < INT64_MAX)
        XB_TRY(meet_other_builds(spec, error));
    mock_kernel *kernel = *built = calloc(1, sizeof *kernel);
    if (!kernel)
        return XB_OUT_OF_MEMORY(error);
    kernel->name = spec->name;
    kernel->spills = spills_when_built(spec);
    kernel->has_hints = spec->code.is_non_temporal;
    const xb_status status = xb_cpu_driver.build(context, spec, &kernel->inner, error);
    if (status != XB_OK)
        free(kernel);
    return status;
}

static void unload_kernel(void *context, void *kernel) {
    xb_cpu_driver.unload(context, ((mock_kernel *)kernel)->inner);
    free(kernel);
}

static void trace(char letter) {
    static char latest;
    const char *path = getenv("MOCK_TRACE");
    FILE *stream = path && letter != latest ? fopen(path, "a") : NULL;
    latest = letter;
    if (stream) {
        fputc(letter, stream);
        fclose(stream);
    }
}

/* hpcg.cg makes three V-cycles of 111 steps before its spectral tests, and updates the residual about 130 times before
   it is timed. */
static bool drops_hpcg_launch(const mock_kernel *kernel) {
    static unsigned sweeps;
    const bool is_sweep = strcmp(kernel->name, "hpcg_sweep") == 0;
    sweeps += is_sweep;
    return (has_fault("lazy-sweep") && is_sweep && sweeps % 7 == 3) ||
           (has_fault("tired-sweep") && is_sweep && sweeps > 3 * 111) ||
           (has_fault("lazy-spmv") && strcmp(kernel->name, "hpcg_spmv") == 0) ||
           (has_fault("lapse") && strcmp(kernel->name, "hpcg_update_residual") == 0 && kernel->launches == 160);
}

enum { MAX_VALUE_BYTES = 128 };

typedef struct {
    const mock_kernel *kernel;
    size_t count;
    xb_argument arguments[XB_MAX_ARGUMENTS];
    _Alignas(max_align_t) char values[XB_MAX_ARGUMENTS][MAX_VALUE_BYTES];
} queued_launch;

static void run_launch(void *bytes) {
    queued_launch *launch = bytes;
    for (size_t i = 0; i < launch->count; i++)
        launch->arguments[i].value = launch->values[i];
    if (strncmp(launch->kernel->name, "pack_", 5) == 0)
        mock_cross_link((uintptr_t)launch->arguments[0].buffer->handle +
                        ((const xb_destination *)launch->arguments[1].buffer->handle)->places[0]);
    xb_cpu_driver.launch(NULL, launch->kernel->inner, 0, launch->arguments, launch->count, &(xb_error){""});
    if (launch->arguments->buffer)
        mock_tampers(launch->kernel->name, launch->arguments);
}

static void enqueue_launch(const mock_kernel *kernel, const xb_argument *arguments, size_t count) {
    queued_launch launch = {kernel, count, {{0}}, {{0}}};
    for (size_t i = 0; i < count; i++) {
        launch.arguments[i] = arguments[i];
        if (arguments[i].size > MAX_VALUE_BYTES)
            abort();
        if (arguments[i].value)
            memcpy(launch.values[i], arguments[i].value, arguments[i].size);
    }
    mock_enqueue(run_launch, &launch, sizeof launch, false);
}

/* MOCK_AT is the launch of a kernel that packs at which the faults `exchange-*` strike, on the rank that has them. */
static xb_status strike_exchange(const mock_kernel *kernel, xb_error *error) {
    static int packings;
    if (!strstr(kernel->name, "pack_") || ++packings != setting("MOCK_AT", 0))
        return XB_OK;
    if (has_fault("exchange-sigterm") || has_fault("exchange-sigstop"))
        raise(has_fault("exchange-sigterm") ? SIGTERM : SIGSTOP);
    if (has_fault("exchange-fails") || has_fault("exchange-refused"))
        return XB_FAIL(error, has_fault("exchange-fails") ? XB_FAILED : XB_NO_RESOURCE, "the mock refuses to pack");
    return XB_OK;
}

/* The other faults strike stream.copy only. Its first two launches come before timing. */
static xb_status launch_kernel(void *context, mock_kernel *kernel, uint64_t groups, const xb_argument *arguments,
                               size_t count, xb_error *error) {
    const bool is_copy = strcmp(kernel->name, "stream_copy") == 0, is_timed = ++kernel->launches > 2;
    if (is_copy && (has_fault("refuse") || (is_timed && has_fault("refuse-later"))))
        return XB_FAIL(error, XB_FAILED, "the mock refuses the launch");
    static unsigned icon_launches;
    if (has_fault("refuse-shape") && strncmp(kernel->name, "icon_", 5) == 0 && ++icon_launches == 2)
        return XB_FAIL(error, XB_NO_RESOURCE, "the work group is too large");
    XB_TRY(wander(error));
    XB_TRY(strike_exchange(kernel, error));
    XB_TRY(maybe_fail(XB_FAILED, error));
    is_busy = true;
    if (is_copy && getenv("MOCK_DELAY"))
        queued_microseconds += (unsigned)(setting("MOCK_DELAY", 0) / mock_speed());
    if (has_fault(kernel->has_hints ? "slow-and-idle-hints" : "slow-without-hints"))
        queued_microseconds += 5000;
    if (kernel->has_hints && has_fault("slow-and-idle-hints"))
        return XB_OK;
    if (drops_hpcg_launch(kernel) || mock_skips(kernel->name))
        return XB_OK;
    if (is_copy && (has_fault("ignore") || (is_timed && has_fault("ignore-later"))))
        return XB_OK;
    if (is_copy && is_timed && (has_fault("sigterm") || has_fault("sigkill")))
        raise(has_fault("sigterm") ? SIGTERM : SIGKILL);
    if (is_copy && (has_fault("long") || (kernel->launches == 2 && has_fault("stall"))))
        usleep(1010000);
    if (is_copy && has_fault("jitter"))
        usleep(kernel->launches % 2 ? 20000 : 60000);
    if (mock_has_shared_memory()) {
        enqueue_launch(kernel, arguments, count);
        return XB_OK;
    }
    mock_block("a launch without peers");
    XB_TRY(xb_cpu_driver.launch(context, kernel->inner, groups, arguments, count, error));
    mock_tampers(kernel->name, arguments);
    if (is_copy && has_fault("wrong-when-hot") && mock_heat() == 1)
        *(double *)arguments[0].buffer->handle = 1e9;
    return XB_OK;
}

static xb_status launch_cuda(void *context, void *kernel, uint64_t groups, const xb_argument *arguments, size_t count,
                             xb_error *error) {
    trace('c');
    return launch_kernel(context, kernel, groups, arguments, count, error);
}

static xb_status launch_opencl(void *context, void *kernel, uint64_t groups, const xb_argument *arguments, size_t count,
                               xb_error *error) {
    trace('o');
    return launch_kernel(context, kernel, groups, arguments, count, error);
}

__attribute__((constructor)) static void make_drivers(void) {
    xb_driver mock = xb_cpu_driver;
    mock.has_host_buffers = false; /* so that its halos go through pinned memory or to peers, as on a GPU */
    mock.open = open_device, mock.allocate = allocate_buffer, mock.build = build_kernel, mock.unload = unload_kernel;
    mock.spills = kernel_spills, mock.builds_in_parallel = has_fault("parallel-builds");
    mock.release = release_buffer, mock.poll = poll_device, mock.wait = wait_for_device;
    mock.write = write_buffer, mock.read = read_buffer, mock.fill = fill_buffer, mock.start_copy = start_copy;
    mock_cuda = mock_opencl = mock;
    mock_cuda.name = "cuda", mock_cuda.list = list_cuda, mock_cuda.launch = launch_cuda;
    static xb_peer_driver peers;
    peers = mock_peer_driver;
    peers.launch_beside = launch_cuda;
    mock_cuda.peers = &peers, mock_cuda.has_device_pointers = true;
    mock_opencl.name = "opencl", mock_opencl.list = list_opencl, mock_opencl.launch = launch_opencl;
}
