/* xbench hpcg, or xhpcg: HPCG's inputs become a deck, and the record becomes HPCG's files. */
#include "cli/commands.h"

#include "base/text.h"
#include "cli/run.h"
#include "cli/xhpcg/inputs.h"
#include "cli/xhpcg/official.h"
#include "cli/xhpcg/report.h"
#include "comm/ranks.h"
#include "harness/benchmark.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

static void print_help(void) {
    fputs("xhpcg, or xbench hpcg: HPCG 3.1 with the reference's inputs and output files\n"
          "\n"
          "  xhpcg [NX [NY [NZ [SECONDS]]]] [options]\n"
          "  xhpcg [DECK] [options]        without a size, the deck is ./hpcg.dat if there is one\n"
          "\n"
          "  --nx=N --ny=N --nz=N      a rank's size: multiples of 8 from 16; one left out is the largest given\n"
          "  --rt=SECONDS              length of the timed phase; 0 runs one set\n"
          "  --npx=N --npy=N --npz=N   the process grid, under mpirun or srun\n"
          "  -nN -tSECONDS             Intel's forms, where no other argument or deck gives the size or time\n"
          "  --backend NAME            cuda, hip, opencl, sycl or cpu (default: the first with a GPU, else cpu)\n"
          "  --device N|TEXT           an index from `xbench devices`, or part of a name\n"
          "  --out PATH                for xbench's own result: a folder (default out/) or a new .json file\n"
          "  --dry-run, --ranks N, --device-memory SIZE, --inject KIND   as for `xbench run`\n"
          "\n"
          "A space may stand for '='. Flags override the deck, and unknown flags get a warning.\n"
          "HPCG's two files go in the working directory. An invalid run exits 4.\n"
          "An official run takes 1800 s and a quarter of the memory; --dry-run names the size.\n",
          stdout);
}

static xb_status require_one_backend(const xb_deck *deck, xb_error *error) {
    const xb_setting *backends = &deck->run.settings[XB_RUN_BACKEND];
    if (backends->count > 1 || strcmp(backends->values->text, "all") == 0 || strcmp(backends->values->text, "gpu") == 0)
        return XB_FAIL(error, XB_BAD_INPUT,
                       "--backend: HPCG's files hold one result, so name one backend; `xbench run` takes several");
    return XB_OK;
}

static xb_status make_deck(xb_hpcg_inputs *inputs, uint32_t ranks, xb_deck *deck, xb_error *error) {
    inputs->ranks = ranks;
    XB_TRY(xb_complete_hpcg_inputs(inputs, error));
    const uint64_t *values = inputs->values;
    uint32_t grid[3];
    XB_TRY(xb_settle_process_grid(inputs, grid, error));
    const xb_string ini = xb_format(
        "[run]\nceiling = off\n[hpcg.cg]\nsize = %" PRIu64 "x%" PRIu64 "x%" PRIu64 "\ntime = %" PRIu64 "s\n"
        "process_grid = %ux%ux%u\n",
        values[XB_INPUT_NX], values[XB_INPUT_NY], values[XB_INPUT_NZ], values[XB_INPUT_RT], grid[0], grid[1], grid[2]);
    return xb_deck_parse(deck, xb_benchmark_section, "hpcg", ini.text, strlen(ini.text), error);
}

static xb_status read_inputs(int count, char **arguments, xb_run_options *options, xb_deck *deck, xb_error *error) {
    xb_hpcg_inputs inputs;
    int own_count;
    char **own = calloc((size_t)count + 1, sizeof *own);
    xb_status status =
        own ? xb_read_hpcg_arguments(count, arguments, &inputs, own, &own_count, error) : XB_OUT_OF_MEMORY(error);
    if (status == XB_OK)
        status = xb_read_run_options(own_count, own, options, error);
    if (status == XB_OK)
        status = make_deck(&inputs, options->planned_ranks ? options->planned_ranks : xb_ranks(), deck, error);
    if (status == XB_OK)
        status = xb_read_run_arguments(own_count, own, options, deck, error);
    free(own);
    XB_TRY(status);
    XB_TRY(require_one_backend(deck, error));
    return options->dry_run ? XB_OK : xb_check_hpcg_folder(error);
}

xb_status xb_hpcg_command(int count, char **arguments, xb_error *error) {
    for (int i = 0; i < count; i++) {
        if (strcmp(arguments[i], "--version") == 0)
            return xb_version_command(0, arguments, error);
        if (strcmp(arguments[i], "--help") == 0 || strcmp(arguments[i], "-h") == 0) {
            print_help();
            return XB_OK;
        }
    }
    static const xb_extra_output output = {xb_judge_hpcg_plan, xb_write_hpcg_files};
    return xb_run_job(count, arguments, read_inputs, &output, error);
}
