#include "checks.h"

#include <stdio.h>

xb_error last_error;

_Noreturn void skip_without(const char *what, const char *reason) {
    EXPECT(!getenv("XBENCH_TEST_STRICT") || strstr(what, "GPU") || strstr(what, "public data"), "no %s: %s", what,
           reason);
    printf("skipped: no %s: %s\n", what, reason);
    fflush(stdout);
    skip();
    abort();
}
