/* The GPU kernels on a simulated device that watches every access. */
#include "support/decks.h"
#include "support/program.h"

/* With tuning, so that every launch shape runs. Solvers take too long here, and have tests of their own. */
TEST(oclgrind_finds_no_race_and_no_bad_access) {
    expect_exit(0, "command -v oclgrind; " XBENCH " --version");
    if (!strstr(out, "oclgrind") || !strstr(out, "opencl"))
        skip_without("Oclgrind", "it is not installed, or OpenCL was not built");
    write_file("deck.ini", BRIEF_RUN
               "ceiling = off\n" BEFORE_HPCG HPCG_OPERATORS ICON
               "[icon.chain3 sphere]\ngrid = icosahedron:R1B0\nlevels = 5\n"
               "[staggered.dslash small]\nlattice = 6x2x6x2\nlinks = 18\nvectors = 1, 5\ntemporal_gauge = on\n");
    expect_exit(0, "oclgrind --data-races --check-api --local-mem-size 49152 --log found " XBENCH
                   " deck.ini --backend opencl");
    assert_contains(out, "opencl: Oclgrind");
    assert_string_equal(read_file("found"), "");
}

int main(void) {
    const struct CMUnitTest tests[] = {IN_FOLDER(oclgrind_finds_no_race_and_no_bad_access)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
