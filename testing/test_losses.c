/* Limits and signals lose no finished work, and leave nothing that cannot be read. */
#include "support/decks.h"
#include "support/forgery.h"

#define SAMPLE "'" RATED_SAMPLE "'"

TEST(a_limit_on_file_size_fails_the_command_and_leaves_nothing) {
    static const char *const commands[] = {"report " SAMPLE " --out new/er/r.html", "report " SAMPLE " --out new",
                                           "submit " SAMPLE " --site site.ini --out new/s.json",
                                           "run quick --backend cpu --out new/er"};
    write_file("site.ini", "site = a\nsystem = b\ncontact = c\nchanges = none\n");
    for (size_t i = 0; i < XB_COUNT(commands); i++) {
        expect_exit(1, "ulimit -f 1; " XBENCH " %s", commands[i]);
        assert_contains(err, "File too large");
        assert_false(exists("new"));
    }
    expect_exit(1, "mkdir new; ulimit -f 1; " XBENCH " %s", commands[0]);
    expect_exit(0, "rmdir new && " XBENCH " %s", commands[0]);
    expect_exit(1, "ulimit -f 1; " XBENCH " report " SAMPLE " --format html >page");
    assert_contains(err, "cannot write to standard output");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_FOLDER(a_limit_on_file_size_fails_the_command_and_leaves_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
