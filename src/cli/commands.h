/* Each command takes the arguments after its name. A status with an empty message has been reported already. */
#ifndef XB_CLI_COMMANDS_H
#define XB_CLI_COMMANDS_H

#include "base/error.h"

typedef xb_status xb_command(int count, char **arguments, xb_error *error);

xb_command xb_run_command, xb_hpcg_command, xb_verify_command, xb_compare_command, xb_report_command, xb_submit_command,
    xb_check_command, xb_devices_command, xb_list_command, xb_decks_command, xb_help_command, xb_version_command;

#endif
