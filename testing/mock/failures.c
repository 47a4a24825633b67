#include "failures.h"

#include "base/random.h"
#include "base/text.h"

#include <execinfo.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

enum { CALLERS = 5, MAX_FRAMES = 24, SEEN_SLOTS = 1 << 18, MAX_HELD = 1 << 20, LEAKED = 99, SECONDS_ALLOWED = 60 };

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the linker's names */
extern const char __executable_start[], etext[];
void *__real_malloc(size_t bytes), *__real_calloc(size_t count, size_t bytes), *__real_realloc(void *old, size_t bytes);
void *__wrap_malloc(size_t bytes), *__wrap_calloc(size_t count, size_t bytes), *__wrap_realloc(void *old, size_t bytes);
char *__real_strdup(const char *text), *__wrap_strdup(const char *text);
int __real_posix_memalign(void **memory, size_t alignment, size_t bytes),
    __wrap_posix_memalign(void **memory, size_t alignment, size_t bytes);
void __real_free(void *memory), __wrap_free(void *memory);

static const char *sweep;
static unsigned char *seen;
static bool is_child;
static uintptr_t held[MAX_HELD]; /* inverted, so that LeakSanitizer does not take them for pointers */
static size_t held_count;

__attribute__((constructor)) static void start_sweep(void) {
    sweep = getenv("MOCK_SWEEP");
    const int file = sweep ? open(sweep, O_RDWR | O_CREAT, 0600) : -1;
    if (sweep && (file < 0 || ftruncate(file, SEEN_SLOTS) != 0 ||
                  (seen = mmap(NULL, SEEN_SLOTS, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0)) == MAP_FAILED))
        abort();
}

__attribute__((destructor)) static void look_for_leaks(void) {
    if (held_count > 0)
        _exit(LEAKED);
}

/* The offsets of the program's own frames, for addr2line. */
static bool is_new_place(char *place, size_t size) {
    void *frames[MAX_FRAMES];
    uint64_t hash = 0;
    const int count = backtrace(frames, MAX_FRAMES);
    for (int i = 2, own = 0; i < count && own < CALLERS; i++) {
        const uintptr_t offset = (uintptr_t)frames[i] - (uintptr_t)__executable_start;
        if (offset >= (uintptr_t)etext - (uintptr_t)__executable_start)
            continue;
        xb_print(place + strlen(place), size - strlen(place), " %lx", (unsigned long)offset - 1);
        hash = xb_random_bits(hash, offset);
        own++;
    }
    const bool is_new = !seen[hash % SEEN_SLOTS] || getenv("MOCK_SWEEP_ALL");
    seen[hash % SEEN_SLOTS] = 1;
    return is_new;
}

static void judge(int outcome, int output, xb_status code, const char *message, const char *place) {
    static char said[1 << 16];
    const ssize_t length = pread(output, said, sizeof said - 1, 0);
    said[length > 0 ? length : 0] = '\0';
    const bool is_right = WIFEXITED(outcome) && WEXITSTATUS(outcome) == (int)code && strstr(said, message) &&
                          !strstr(said, "Sanitizer") && !strstr(said, "runtime error");
    char path[4096];
    xb_print(path, sizeof path, "%s.log", sweep);
    const int log = open(path, O_WRONLY | O_CREAT | O_APPEND, 0600);
    xb_make_printable(said, false);
    if (is_right)
        dprintf(log, "right: %s\n", message);
    else
        dprintf(log, "WRONG: %s; wait status 0x%x at%s: %.400s\n", message, outcome, place, said);
    close(log);
}

bool mock_should_fail(xb_status code, const char *message) {
    char place[128] = "";
    if (!sweep || is_child || !is_new_place(place, sizeof place))
        return false;
    fflush(NULL);
    const int output = memfd_create("output", 0);
    const pid_t child = fork();
    if (child == 0) {
        /* A file that the parent has open would share its position. */
        for (int descriptor = 3; descriptor < output; descriptor++) {
            char path[64];
            xb_print(path, sizeof path, "/proc/self/fd/%d", descriptor);
            const off_t position = lseek(descriptor, 0, SEEK_CUR);
            const int own = position >= 0 ? open(path, fcntl(descriptor, F_GETFL) & O_ACCMODE) : -1;
            if (own >= 0)
                lseek(own, position, SEEK_SET), dup2(own, descriptor), close(own);
        }
        dup2(output, STDOUT_FILENO), dup2(output, STDERR_FILENO);
        alarm(SECONDS_ALLOWED);
        return is_child = true;
    }
    int outcome = -1;
    waitpid(child, &outcome, 0);
    judge(outcome, output, code, message, place);
    close(output);
    return false;
}

static bool lacks_memory(void) {
    return mock_should_fail(XB_NO_RESOURCE, "out of memory");
}

static void *hold(void *memory) {
    if (sweep && memory && held_count < MAX_HELD)
        held[held_count++] = ~(uintptr_t)memory;
    return memory;
}

static void let_go(uintptr_t memory) {
    for (size_t i = held_count; memory && i-- > 0;)
        if (held[i] == ~memory) {
            memmove(held + i, held + i + 1, (--held_count - i) * sizeof *held);
            return;
        }
}

void *__wrap_malloc(size_t bytes) {
    return lacks_memory() ? NULL : hold(__real_malloc(bytes));
}

void *__wrap_calloc(size_t count, size_t bytes) {
    return lacks_memory() ? NULL : hold(__real_calloc(count, bytes));
}

void *__wrap_realloc(void *old, size_t bytes) {
    if (lacks_memory())
        return NULL;
    let_go((uintptr_t)old);
    return hold(__real_realloc(old, bytes));
}

char *__wrap_strdup(const char *text) {
    return lacks_memory() ? NULL : hold(__real_strdup(text));
}

int __wrap_posix_memalign(void **memory, size_t alignment, size_t bytes) {
    const int failure = lacks_memory() ? 1 : __real_posix_memalign(memory, alignment, bytes);
    hold(failure ? NULL : *memory);
    return failure;
}

void __wrap_free(void *memory) {
    let_go((uintptr_t)memory);
    __real_free(memory);
}
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
