/* cmocka, and assertions that the tests share. */
#ifndef XB_TESTING_CHECKS_H
#define XB_TESTING_CHECKS_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "base/error.h"
#include "base/integer.h"

#include <math.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#define SAMPLES_FOLDER SOURCE_FOLDER "/testing/samples"

#define TEST(name) static void name(void **state __attribute__((unused)))

/* fail_msg does not return, but not every cmocka declares that. */
#define STOP(...)                                                                                                      \
    do {                                                                                                               \
        fail_msg(__VA_ARGS__);                                                                                         \
        abort();                                                                                                       \
    } while (0)

#define EXPECT(condition, ...)                                                                                         \
    do {                                                                                                               \
        if (!(condition))                                                                                              \
            STOP(__VA_ARGS__);                                                                                         \
    } while (0)

/* Where the tests' calls leave their messages. */
extern xb_error last_error;

#define assert_ok(call) EXPECT((call) == XB_OK, "%s", last_error.message)
#define assert_contains(text, part) EXPECT(strstr(text, part), "no '%s' in:\n%s", part, text)
#define assert_lacks(text, part) EXPECT(!strstr(text, part), "'%s' in:\n%s", part, text)
#define assert_near(found, expected, tolerance)                                                                        \
    EXPECT(fabs((found) - (expected)) <= (tolerance), "%.17g is not within %g of %.17g", (double)(found),              \
           (double)(tolerance), (double)(expected))

#define assert_relative(found, expected, tolerance) assert_near((found) / (expected), 1, tolerance)

/* Skips the test, saying why. Under XBENCH_TEST_STRICT only a missing GPU or missing public data is an excuse. */
_Noreturn void skip_without(const char *what, const char *reason);

/* Whether the sweeps run too, as with `make test FULL=1`. Otherwise only the small set does. */
bool is_full_run(void);

/* The exit code of a program with two lists of tests: its part of the small set, and its sweeps. */
#define RUN_WITH_SWEEPS(tests, sweeps)                                                                                 \
    (cmocka_run_group_tests(tests, NULL, NULL) + (is_full_run() ? cmocka_run_group_tests(sweeps, NULL, NULL) : 0))

#endif
