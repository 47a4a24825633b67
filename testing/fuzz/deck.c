/* A deck that is taken must print as one that reads the same, and its cases must plan. The same
   bytes are also read as a limits file, whose limits must be numbers. */
#include "fuzz.h"

#include "analysis/check/limits_file.h"
#include "comm/process_grid.h"
#include "harness/plan.h"

static void plan_first_cases(const xb_deck *deck, unsigned ranks) {
    xb_device device = {.info = *xb_stand_in_for("gpu")};
    for (size_t i = 0; i < deck->section_count && i < 8; i++) {
        xb_job job = {.benchmark = deck->sections[i].benchmark, .device = &device, .ranks = ranks};
        xb_section_case(&deck->sections[i], xb_section_case_count(&deck->sections[i]) - 1, job.parameters);
        const xb_value *grid = xb_grid_of(&job);
        if (grid && !xb_grid_is_auto(grid) && xb_grid_ranks(grid) > 1 << 20)
            continue;
        job.ranks = grid && !xb_grid_is_auto(grid) ? (unsigned)xb_grid_ranks(grid) : ranks;
        xb_find_needs(&job);
    }
}

static void read_limits(const uint8_t *bytes, size_t length) {
    xb_error error = {""};
    xb_deck limits = {0};
    char *text = strndup((const char *)bytes, length);
    if (text && accepts(xb_parse_limits(&limits, "limits", text, &error), &error))
        for (const xb_section *section = limits.sections; section < limits.sections + limits.section_count; section++)
            for (xb_limit limit = 0; limit < XB_LIMITS; limit++)
                require(!xb_sets_limit(section, limit) || xb_bound_of(section, limit) >= 0, "a limit must be a number",
                        &error);
    xb_deck_free(&limits);
    free(text);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length) {
    read_limits(bytes, length);
    xb_error error = {""};
    xb_deck deck, again = {0};
    char *printed = NULL, *reprinted = NULL;
    if (accepts(xb_deck_parse(&deck, xb_benchmark_section, "deck", (const char *)bytes, length, &error), &error)) {
        require(xb_deck_print(&deck, &printed, &error) == XB_OK &&
                    xb_deck_parse(&again, xb_benchmark_section, "again", printed, strlen(printed), &error) == XB_OK &&
                    xb_deck_print(&again, &reprinted, &error) == XB_OK && strcmp(printed, reprinted) == 0,
                "the resolved deck must read the same", &error);
        plan_first_cases(&deck, 1 + (unsigned)length % 6);
    }
    free(printed), free(reprinted);
    xb_deck_free(&deck), xb_deck_free(&again);
    return 0;
}
