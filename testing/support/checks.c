#include "checks.h"

#include <stdio.h>

xb_error last_error;

bool is_full_run(void) {
    const char *setting = getenv("XBENCH_TEST_FULL");
    return setting && strcmp(setting, "1") == 0;
}

_Noreturn void skip_without(const char *what, const char *reason) {
    EXPECT(!getenv("XBENCH_TEST_STRICT") || strstr(what, "GPU") || strstr(what, "public data"), "no %s: %s", what,
           reason);
    printf("skipped: no %s: %s\n", what, reason);
    fflush(stdout);
    skip();
    abort();
}
