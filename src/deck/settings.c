#include "deck/settings.h"

#include "base/backends.h"
#include "deck/process_grid_key.h"
#include "deck/transport_key.h"

#include <string.h>

#define CHOICE(backend) {.name = #backend},
static const xb_choice backends[] = {CHOICE(auto) XB_BACKENDS(CHOICE) CHOICE(gpu) CHOICE(all){0}};
static const xb_choice modes[] = {{"coupled", XB_COUPLED, NULL}, {"each", XB_EACH, NULL}, {0}};
static const xb_choice overlaps[] = {
    {"auto", XB_TUNED_OVERLAP, NULL}, {"off", XB_NO_OVERLAP, "no false 0"}, {"on", XB_OVERLAP, "yes true 1"}, {0}};

static bool mode_overrides(const xb_value *values, size_t other) {
    return other == XB_RUN_SLOW_MARGIN && strcmp(values[XB_RUN_MODE].text, "each") != 0;
}

const xb_key xb_run_keys[] = {
    [XB_RUN_BACKEND] = {"backend", "auto", "auto: the first backend with a GPU, else cpu; gpu: all that have one",
                        xb_parse_choice, .choices = backends},
    [XB_RUN_DEVICE] = {"device", "auto", "an index from `xbench devices`, or part of a name", xb_parse_text,
                       .single = true},
    [XB_RUN_ROUNDS] = {"rounds", "6", "timed rounds; an interval needs six", xb_parse_count, .min = 1, .max = 1000,
                       .single = true},
    [XB_RUN_SAMPLES] = {"samples", "5", "timed samples in each round", xb_parse_count, .min = 1, .max = 1000,
                        .single = true},
    [XB_RUN_WARMUP] = {"warmup", "3", "untimed samples before each round", xb_parse_count, .min = 0, .max = 1000,
                       .single = true},
    [XB_RUN_SAMPLE_TIME] = {"sample_time", "10ms", "least length of a sample", xb_parse_duration, .min = 1,
                            .max = 60000000, .single = true},
    [XB_RUN_SEED] = {"seed", "1", "keys all random inputs", xb_parse_count, .min = 0, .max = UINT64_MAX,
                     .single = true},
    [XB_RUN_CEILING] = {"ceiling", "on", "measure stream.triad on each device, for the share of triad", xb_parse_choice,
                        .choices = xb_switch_choices, .single = true},
    [XB_RUN_TUNING] = {"tuning", "on", "time several launch configurations at set-up and keep the fastest",
                       xb_parse_choice, .choices = xb_switch_choices, .single = true},
    [XB_RUN_ENERGY] = {"energy", "off", "measure joules too, which takes 6 s more for each case", xb_parse_choice,
                       .choices = xb_switch_choices, .single = true},
    [XB_RUN_MODE] = {"mode", "coupled", "coupled: the ranks share each problem; each: every rank runs it alone",
                     xb_parse_choice, .choices = modes, .overrides = mode_overrides, .single = true},
    [XB_RUN_PROCESS_GRID] = {"process_grid", "auto", "for the benchmarks with as many directions, such as 2x2x1",
                             xb_parse_process_grid, .single = true},
    [XB_RUN_SLOW_MARGIN] = {"slow_margin", "5%", "with mode = each, how far below the median a slow rank is at least",
                            xb_parse_percentage, .single = true},
    [XB_RUN_TRANSPORT] =
        XB_TRANSPORT_KEY_WITH("how halos and sums travel; auto is peer where it works, else host", true),
    [XB_RUN_OVERLAP] = {"overlap", "auto", "compute the interior while a halo travels; auto lets tuning choose",
                        xb_parse_choice, .choices = overlaps, .single = true},
    {0},
};
