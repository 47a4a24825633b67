#include "deck/settings.h"

static const xb_choice backends[] = {{.name = "auto"}, {.name = "cuda"}, {.name = "hip"}, {.name = "opencl"},
                                     {.name = "cpu"},  {.name = "gpu"},  {.name = "all"}, {0}};
static const xb_choice only_off[] = {{"off", 0, "no false 0"}, {0}};
static const xb_choice only_coupled[] = {{.name = "coupled"}, {0}};
static const xb_choice only_auto[] = {{.name = "auto"}, {0}};

const xb_key xb_run_keys[] = {
    [XB_RUN_BACKEND] = {"backend", "auto", "auto: the first backend with a GPU, else cpu; gpu: all that have one",
                        xb_parse_choice, .choices = backends},
    [XB_RUN_DEVICE] = {"device", "auto", "an index from `xbench devices`, or part of a name", xb_parse_text,
                       .single = true},
    [XB_RUN_ROUNDS] = {"rounds", "6", "timed rounds; an interval needs six", xb_parse_count, .least = 1, .most = 1000,
                       .single = true},
    [XB_RUN_SAMPLES] = {"samples", "5", "timed samples in each round", xb_parse_count, .least = 1, .most = 1000,
                        .single = true},
    [XB_RUN_WARMUP] = {"warmup", "3", "untimed samples before each round", xb_parse_count, .least = 0, .most = 1000,
                       .single = true},
    [XB_RUN_SAMPLE_TIME] = {"sample_time", "10ms", "least length of a sample", xb_parse_duration, .least = 1,
                            .most = 60000000, .single = true},
    [XB_RUN_SEED] = {"seed", "1", "keys all random inputs", xb_parse_count, .least = 0, .most = UINT64_MAX,
                     .single = true},
    [XB_RUN_CEILING] = {"ceiling", "on", "measure stream.triad on each device, for the share of triad", xb_parse_choice,
                        .choices = xb_switch_choices, .single = true},
    [XB_RUN_TUNING] = {"tuning", "on", "time several launch shapes at set-up and keep the fastest", xb_parse_choice,
                       .choices = xb_switch_choices, .single = true},
    [XB_RUN_ENERGY] = {"energy", "off", "this version measures no energy", xb_parse_choice, .choices = only_off,
                       .single = true},
    [XB_RUN_MODE] = {"mode", "coupled", "this version runs on one rank", xb_parse_choice, .choices = only_coupled,
                     .single = true},
    [XB_RUN_PROCESS_GRID] = {"process_grid", "auto", "this version runs on one rank", xb_parse_choice,
                             .choices = only_auto, .single = true},
    {0},
};
