/* The commands that only print information: devices, list, decks, help and version. */
#include "cli/commands.h"

#include "base/embedded.h"
#include "base/table.h"
#include "base/version.h"
#include "comm/mpi_calls.h"
#include "deck/settings.h"
#include "device/select.h"
#include "device/source.h"
#include "harness/benchmark.h"

#include <strings.h>

static xb_status limit_arguments(int max, int count, char **arguments, xb_error *error) {
    return count <= max ? XB_OK
                        : XB_FAIL(error, XB_BAD_INPUT, "unexpected argument '%s'; see `xbench --help`", arguments[max]);
}

xb_status xb_help_command(int count, char **arguments, xb_error *error) {
    (void)count, (void)arguments, (void)error;
    fputs("xbench: validated benchmarks of memory-bound kernels on CUDA, HIP, OpenCL, SYCL and the CPU\n"
          "\n"
          "  xbench run [DECK] [options]   run a deck: a file, - for stdin, or a built-in name (default quick)\n"
          "  xbench DECK [options]         the same\n"
          "  xbench verify FILE...         check results against their samples and digest; --schema prints the format\n"
          "  xbench compare A [B]          B against A, each a file, a folder or a reference; or the backends of A\n"
          "  xbench check FILE|FOLDER... --require LIMITS.ini   PASS or FAIL for each device, against your limits\n"
          "  xbench report FILE|FOLDER...  tables, CSV, or one HTML page with charts\n"
          "  xbench submit FILE --site SITE.ini   join a rated result to a site; --template prints a SITE.ini\n"
          "  xbench hpcg [ARGUMENTS]       stand in for HPCG's xhpcg; see `xbench hpcg --help`\n"
          "  xbench devices                the devices of each backend\n"
          "  xbench list [BENCHMARK|run]   the benchmarks, or the keys of a section\n"
          "  xbench decks [NAME]           the built-in decks, or the text of one\n"
          "  xbench --help | --version\n"
          "\n"
          "Options of run:\n"
          "  --backend LIST            cuda, hip, opencl, sycl, cpu, gpu or all (default: first with a GPU, else cpu)\n"
          "  --device N|TEXT           an index from `xbench devices`, or part of a name\n"
          "  --set SECTION.KEY=VALUE   override the deck; repeatable\n"
          "  --only PATTERN            only the benchmarks or labels that match; repeatable\n"
          "  --out PATH                a folder (default out/) or a new .json file\n"
          "  --dry-run                 show the cases, their memory and a time estimate\n"
          "  --ranks N                 with --dry-run: plan for N ranks, also where there is no GPU\n"
          "  --device-memory SIZE      with --ranks: plan for such devices, and say how many a strong case needs\n"
          "  --inject KIND             see the checks fail: wrong, nan or unwritten damages one output element;\n"
          "                            idle makes the timed launches do nothing; short halves a solver's iterations,\n"
          "                            or what crosses a link\n"
          "\n"
          "Options of compare:\n"
          "  --margin 3%               differences within it count as equivalent; 7% against a reference\n"
          "  --backends A[,B]          which backend to take on each side\n"
          "  --format text|csv|json\n"
          "  --format ranks            CSV with a row for each device and host that both sides have\n"
          "\n"
          "Options of check:\n"
          "  --require LIMITS.ini      sections as in a deck, or [rating], with min_gbytes_per_second, min_gflops,\n"
          "                            min_fraction_of_triad, min_efficiency, max_seconds or max_spread\n"
          "  --template                print limits 5% short of one result, to start from\n"
          "  --format text|csv|json\n"
          "\n"
          "Options of report:\n"
          "  --format html|text|csv    default: by the ending of --out, or else text\n"
          "  --references              add the reference results that are installed with xbench\n"
          "  --format league           CSV with a row for each entry of the league table\n"
          "  --format pairs            CSV with a row for each pair of ranks that comm.pair timed\n"
          "  --format ranks            CSV with a row for each rank and host of mode = each\n"
          "  --format scaling          CSV with a row for each number of ranks in a scaling study\n"
          "  --format history          CSV with a row for each device, case and day\n"
          "  --format soak             CSV with speed, clocks, power and temperature against time\n"
          "  --out PATH                a folder or a new file (default: stdout)\n"
          "\n"
          "Options of submit:\n"
          "  --redact                  remove host names, UUIDs, user names and paths\n"
          "  --out PATH                a folder (default out/) or a new .json file\n"
          "\n"
          "`xbench run rated` gives the rating, and --set run.energy=on adds joules.\n"
          "Under mpirun or srun the ranks share each problem; with --set run.mode=each, each runs it alone.\n"
          "`mpirun -n 8 xbench run node` examines a node's devices, links and scaling.\n"
          "\n"
          "Exit codes: 0 all well; 1 internal or I/O error, or interrupted; 2 bad usage, deck or input file;\n"
          "3 no such device, or too little memory; 4 a case failed its checks; 5 slower than the baseline or a limit,\n"
          "or a slow rank; 6 a comparison or a check cannot be decided; 7 a result fails verification.\n",
          stdout);
    return XB_OK;
}

xb_status xb_version_command(int count, char **arguments, xb_error *error) {
    XB_TRY(limit_arguments(0, count, arguments, error));
    printf("xbench %s (commit %s), backends:", XB_VERSION, xb_commit);
    for (size_t i = 0; xb_drivers[i]; i++)
        printf(" %s", xb_drivers[i]->name);
    puts(xb_mpi ? "; with MPI" : "");
    printf("kernel_sha256     %s\ncpu_kernel_sha256 %s\n", xb_kernel_digest().hex, xb_cpu_kernel_sha256);
    return XB_OK;
}

xb_status xb_devices_command(int count, char **arguments, xb_error *error) {
    XB_TRY(limit_arguments(0, count, arguments, error));
    xb_inventory inventory;
    xb_take_inventory(&inventory, &XB_EVERY_DEVICE);
    xb_table table = {0};
    XB_TABLE_CELLS(&table, XB_LEFT, "index", "backend", "type", "name", "memory", "cache", "units", "driver");
    xb_table_end_row(&table);
    for (size_t i = 0; i < inventory.list.count; i++) {
        const xb_device_info *info = &inventory.list.devices[i];
        xb_table_cell(&table, XB_LEFT, "%s", i <= XB_MAX_INDEX ? xb_format("%zu", i).text : "-");
        XB_TABLE_CELLS(&table, XB_LEFT, info->driver->name, info->is_gpu ? "gpu" : "cpu", info->name,
                       xb_show_bytes(info->memory_bytes).text,
                       info->cache_bytes ? xb_show_bytes(info->cache_bytes).text : "-");
        xb_table_cell(&table, XB_LEFT, "%u", info->compute_units);
        xb_table_cell(&table, XB_LEFT, "%s", info->driver_version);
        xb_table_end_row(&table);
    }
    XB_TRY(xb_table_print(&table, "", stdout, error));
    for (size_t i = 0; xb_drivers[i]; i++)
        if (inventory.absence[i].message[0])
            printf("%s has no device: %s\n", xb_drivers[i]->name, inventory.absence[i].message);
    return XB_OK;
}

static xb_status print_keys(const char *section, const char *summary, const xb_key *keys, xb_error *error) {
    printf("[%s]  %s\n", section, summary);
    xb_table table = {0};
    for (const xb_key *key = keys; key->name; key++) {
        char values[256];
        xb_describe_values(key, values, sizeof values);
        xb_table_cell(&table, XB_LEFT, "%s = %s", key->name, key->default_text);
        xb_table_cell(&table, XB_LEFT, values[0] ? "%s (%s)" : "%s%s", key->help, values);
        xb_table_end_row(&table);
    }
    return xb_table_print(&table, "  ", stdout, error);
}

xb_status xb_list_command(int count, char **arguments, xb_error *error) {
    XB_TRY(limit_arguments(1, count, arguments, error));
    if (count == 1 && strcasecmp(arguments[0], "run") == 0)
        return print_keys("run", "where and how all cases are timed", xb_run_keys, error);
    if (count == 1) {
        const xb_benchmark *benchmark;
        XB_TRY(xb_find_benchmark(arguments[0], &benchmark, error));
        return print_keys(benchmark->name, benchmark->summary, benchmark->keys, error);
    }
    xb_table table = {0};
    for (size_t i = 0; xb_benchmarks[i]; i++) {
        XB_TABLE_CELLS(&table, XB_LEFT, xb_benchmarks[i]->name, xb_benchmarks[i]->summary);
        xb_table_end_row(&table);
    }
    return xb_table_print(&table, "", stdout, error);
}

static xb_status print_deck(const char *name, xb_error *error) {
    xb_speller speller = {.typed = name};
    for (const xb_embedded_file *deck = xb_deck_files; deck->name; deck++)
        if (xb_speller_offer(&speller, deck->name)) {
            fputs(deck->text, stdout);
            return XB_OK;
        }
    return XB_FAIL(error, XB_BAD_INPUT, "there is no built-in deck '%s'%s", name,
                   speller.hint[0] ? speller.hint : "; `xbench decks` lists them");
}

xb_status xb_decks_command(int count, char **arguments, xb_error *error) {
    XB_TRY(limit_arguments(1, count, arguments, error));
    if (count == 1)
        return print_deck(arguments[0], error);
    xb_table table = {0};
    for (const xb_embedded_file *deck = xb_deck_files; deck->name; deck++) {
        const char *summary = deck->text + strspn(deck->text, "# "); /* a deck's first line */
        xb_table_cell(&table, XB_LEFT, "%s", deck->name);
        xb_table_cell(&table, XB_LEFT, "%.*s", (int)strcspn(summary, "\n"), summary);
        xb_table_end_row(&table);
    }
    return xb_table_print(&table, "", stdout, error);
}
