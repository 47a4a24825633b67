/* MOCK_UNREACHABLE is a pair of ranks, such as 12, that cannot map each other's memory; with 11, rank 1 has none to
   share. MOCK_DEAF is a pair in which the first can, but what it writes never arrives. MOCK_GPU_AWARE makes MPI say
   that it takes CUDA memory. MOCK_SLOW_LINK is a pair whose messages take SLOW_LINK_MICROSECONDS longer. */
#include "ipc.h"

#include "queue.h"

#include "base/text.h"
#include "comm/ranks.h"

#include <fcntl.h>
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { PAGE = 65536, MAX_SHARED = 256, SLOW_LINK_MICROSECONDS = 40000 };

/* It has the page before the buffer. */
typedef struct {
    atomic_int importers;
    int file;
    size_t bytes;
} header;

typedef struct {
    int process, file, rank;
    size_t bytes;
} handle_contents;

static void *shared[MAX_SHARED];
static size_t shared_count;

/* The latest mapping over the slow link. */
static _Atomic uintptr_t slow_start, slow_end;

int MPIX_Query_cuda_support(void);
int MPIX_Query_cuda_support(void) {
    return getenv("MOCK_GPU_AWARE") != NULL;
}

static header *header_of(const xb_buffer *buffer) {
    return (header *)((char *)buffer->handle - PAGE);
}

static bool is_pair(const char *variable, int first, int second) {
    const char *pair = getenv(variable);
    return pair && pair[0] - '0' == first && pair[1] - '0' == second;
}

bool mock_has_shared_memory(void) {
    return shared_count > 0;
}

/* A child of the sweep of failures must not write to its parent's buffers. */
static void unshare_in_child(void) {
    for (size_t i = 0; i < shared_count; i++) {
        header *start = header_of(&(xb_buffer){.handle = shared[i]});
        if (mmap(start, start->bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_FIXED, start->file, 0) == MAP_FAILED)
            abort();
    }
}

__attribute__((constructor)) static void watch_forks(void) {
    if (getenv("MOCK_SWEEP"))
        pthread_atfork(NULL, NULL, unshare_in_child);
}

static xb_status allocate(void *context, xb_buffer *buffer, xb_error *error) {
    (void)context;
    if (is_pair("MOCK_UNREACHABLE", xb_the_world()->rank, xb_the_world()->rank))
        return XB_FAIL(error, XB_FAILED, "the mock has no shared memory");
    const size_t bytes = PAGE + buffer->bytes;
    const int file = memfd_create("mock", 0);
    header *start = file < 0 || ftruncate(file, (off_t)bytes) != 0 || shared_count == MAX_SHARED
                        ? MAP_FAILED
                        : mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    if (start == MAP_FAILED)
        return XB_FAIL(error, XB_FAILED, "the mock has no shared memory");
    start->file = file, start->bytes = bytes;
    buffer->handle = shared[shared_count++] = (char *)start + PAGE;
    memset(buffer->handle, 0x7f, buffer->bytes); /* a GPU's memory does not start as zeros */
    return XB_OK;
}

bool mock_release_shared(const xb_buffer *buffer) {
    for (size_t i = 0; i < shared_count; i++)
        if (shared[i] == buffer->handle) {
            header *start = header_of(buffer);
            if (atomic_load(&start->importers) != 0)
                abort();
            shared[i] = shared[--shared_count];
            close(start->file);
            munmap(start, start->bytes);
            return true;
        }
    return false;
}

static xb_status export_buffer(void *context, const xb_buffer *buffer, xb_ipc_handle *handle, xb_error *error) {
    (void)context, (void)error;
    const handle_contents contents = {getpid(), header_of(buffer)->file, xb_the_world()->rank,
                                      header_of(buffer)->bytes};
    memcpy(handle, &contents, sizeof contents);
    return XB_OK;
}

/* As with CUDA, a process cannot open its own handle. */
static xb_status map_buffer(void *context, const xb_ipc_handle *handle, xb_buffer *buffer, xb_error *error) {
    (void)context;
    handle_contents other;
    memcpy(&other, handle, sizeof other);
    const int own = xb_the_world()->rank;
    if (own == other.rank || is_pair("MOCK_UNREACHABLE", own, other.rank) ||
        is_pair("MOCK_UNREACHABLE", other.rank, own))
        return XB_FAIL(error, XB_FAILED, "the mock sees no such device");
    const int file = open(xb_format("/proc/%d/fd/%d", other.process, other.file).text, O_RDWR);
    header *start = mmap(NULL, other.bytes, PROT_READ | PROT_WRITE,
                         is_pair("MOCK_DEAF", own, other.rank) ? MAP_PRIVATE : MAP_SHARED, file, 0);
    if (file >= 0)
        close(file);
    if (start == MAP_FAILED)
        return XB_FAIL(error, XB_FAILED, "the mock cannot map it");
    atomic_fetch_add(&start->importers, 1);
    if (is_pair("MOCK_SLOW_LINK", own, other.rank) || is_pair("MOCK_SLOW_LINK", other.rank, own)) {
        slow_start = (uintptr_t)start;
        slow_end = (uintptr_t)start + other.bytes;
    }
    buffer->handle = (char *)start + PAGE;
    return XB_OK;
}

void mock_cross_link(uintptr_t address) {
    if (address >= slow_start && address < slow_end)
        usleep(SLOW_LINK_MICROSECONDS);
}

static void unmap_buffer(void *context, const xb_buffer *buffer) {
    (void)context;
    mock_block("unmap");
    header *start = header_of(buffer);
    const size_t bytes = start->bytes;
    atomic_fetch_sub(&start->importers, 1);
    slow_end = 0;
    munmap(start, bytes);
}

/* The mock has one queue, in which all is joined already. */
static xb_status join(void *context, xb_error *error) {
    (void)context, (void)error;
    return XB_OK;
}

typedef struct {
    const atomic_uint *flag;
    uint32_t value;
} awaited;

/* Like CUDA's, this wait knows nothing of xbench's release word. */
static void wait_for_flag(void *bytes) {
    const awaited *a = bytes;
    while ((int32_t)(atomic_load(a->flag) - a->value) < 0)
        sched_yield();
}

static xb_status await_flag(void *context, const xb_buffer *buffer, uint64_t offset, uint32_t value, xb_error *error) {
    (void)context, (void)error;
    mock_enqueue(wait_for_flag, &(awaited){(const atomic_uint *)((char *)buffer->handle + offset), value},
                 sizeof(awaited), false);
    return XB_OK;
}

const xb_peer_driver mock_peer_driver = {allocate, export_buffer, map_buffer, unmap_buffer, NULL, join, await_flag};
