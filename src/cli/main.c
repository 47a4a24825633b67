#include "base/embedded.h"
#include "base/integer.h"
#include "base/json.h"
#include "base/mask.h"
#include "base/text.h"
#include "cli/commands.h"
#include "comm/ranks.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static const struct {
    const char *name;
    xb_command *run;
} commands[] = {
    {"run", xb_run_command},         {"hpcg", xb_hpcg_command},         {"devices", xb_devices_command},
    {"list", xb_list_command},       {"decks", xb_decks_command},       {"help", xb_help_command},
    {"version", xb_version_command}, {"--version", xb_version_command}, {"verify", xb_verify_command},
    {"compare", xb_compare_command}, {"report", xb_report_command},     {"submit", xb_submit_command},
    {"check", xb_check_command},
};

static xb_status dispatch(int count, char **arguments, xb_error *error) {
    if (count == 0)
        return XB_FAIL(error, XB_BAD_INPUT,
                       "no command: `xbench run` runs the quick deck, and `xbench --help` says more");
    for (int i = 0; i < count && strcmp(arguments[0], "hpcg") != 0; i++)
        if (strcmp(arguments[i], "--help") == 0 || strcmp(arguments[i], "-h") == 0)
            return xb_help_command(0, arguments, error);
    xb_speller speller = {.typed = arguments[0]};
    for (size_t i = 0; i < XB_COUNT(commands); i++)
        if (xb_speller_offer(&speller, commands[i].name))
            return commands[i].run(count - 1, arguments + 1, error);
    if (speller.hint[0] && arguments[0][0] != '-' && !xb_find_embedded(xb_deck_files, arguments[0]) &&
        access(arguments[0], F_OK) != 0)
        return XB_FAIL(error, XB_BAD_INPUT, "'%s' is neither a command nor a deck%s", arguments[0], speller.hint);
    return xb_run_command(count, arguments, error);
}

int main(int count, char **arguments) {
    xb_error error = {""};
    xb_json_watch_allocations();
    /* The name may also be xhpcg_cuda or the like, as vendors name their builds. */
    xb_command *const command =
        count > 0 && strncmp(program_invocation_short_name, "xhpcg", 5) == 0 ? xb_hpcg_command : dispatch;
    xb_status status = xb_mask_standard_streams(&error);
    if (status == XB_OK)
        status = command(count - 1, arguments + 1, &error);
    if ((fflush(stdout) != 0 || ferror(stdout)) && (status == XB_OK || status == XB_UNDECIDED))
        status = XB_FAIL(&error, XB_FAILED, "cannot write to standard output");
    if (status != XB_OK && error.message[0] && xb_is_root())
        fprintf(stderr, "xbench: %s\n", error.message);
    xb_finish_ranks();
    return (int)status;
}
