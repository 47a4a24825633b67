#include "deck/deck.h"

#include "base/integer.h"
#include "base/text.h"
#include "deck/process_grid_key.h"

#include <string.h>

typedef struct {
    const xb_section *section;
    size_t key;
    const xb_value *value;
} assignment;

static bool is_default(assignment a) {
    return strcmp(a.value->text, a.section->keys[a.key].default_text) == 0;
}

static assignment first_of(const xb_section *section, size_t key) {
    return (assignment){section, key, section->settings[key].values};
}

static void warn(const xb_deck *deck, assignment lost, assignment winner, FILE *stream) {
    const unsigned line = lost.section->settings[lost.key].line;
    fputs("xbench: warning: ", stream);
    if (line)
        fprintf(stream, "%s:%u: ", deck->name, line);
    fprintf(stream, "%s%s = %s is overridden by %s = %s in [%s%s%s]\n", lost.section == winner.section ? "" : "run.",
            lost.section->keys[lost.key].name, lost.value->text, winner.section->keys[winner.key].name,
            winner.value->text, winner.section->name, winner.section->label[0] ? " " : "", winner.section->label);
}

static void warn_within(const xb_deck *deck, const xb_section *section, FILE *stream) {
    bool was_named[XB_MAX_KEYS] = {0};
    xb_value values[XB_MAX_KEYS];
    for (uint64_t index = 0, count = xb_section_case_count(section); index < count; index++) {
        xb_section_case(section, index, values);
        for (size_t key = 0; section->keys[key].name; key++) {
            const assignment lost = {section, key, &values[key]};
            size_t winner;
            if (was_named[key] || is_default(lost) || !xb_is_overridden(section->keys, values, key, &winner))
                continue;
            warn(deck, lost, (assignment){section, winner, &values[winner]}, stream);
            was_named[key] = true;
        }
    }
}

/* A benchmark with a time of its own takes no rounds. That is worth a warning only if the deck has no other kind. */
static void warn_of_timing(const xb_deck *deck, FILE *stream) {
    static const size_t timing_keys[] = {XB_RUN_ROUNDS, XB_RUN_SAMPLES, XB_RUN_WARMUP, XB_RUN_SAMPLE_TIME};
    for (const xb_section *section = deck->sections; section < deck->sections + deck->section_count; section++)
        if (!section->keys[xb_key_with_parser(section->keys, xb_parse_duration)].name)
            return;
    const size_t time = xb_key_with_parser(deck->sections->keys, xb_parse_duration);
    for (size_t i = 0; i < XB_COUNT(timing_keys); i++)
        if (!is_default(first_of(&deck->run, timing_keys[i])))
            warn(deck, first_of(&deck->run, timing_keys[i]), first_of(deck->sections, time), stream);
}

/* The process grid of [run] is lost if every case that could take it has its own, or a key that overrides it. */
static void warn_of_process_grid(const xb_deck *deck, FILE *stream) {
    const assignment shared = first_of(&deck->run, XB_RUN_PROCESS_GRID);
    assignment winner = {0};
    xb_value values[XB_MAX_KEYS];
    for (const xb_section *section = deck->sections; section < deck->sections + deck->section_count; section++) {
        const size_t key = xb_key_with_parser(section->keys, xb_parse_process_grid);
        if (!section->keys[key].name || section->keys[key].min != xb_grid_directions(shared.value))
            continue;
        for (uint64_t index = 0, count = xb_section_case_count(section); index < count; index++) {
            xb_section_case(section, index, values);
            size_t by;
            const bool is_overridden = xb_is_overridden(section->keys, values, key, &by);
            winner = is_overridden ? (assignment){section, by, &values[by]} : (assignment){section, key, &values[key]};
            if (!is_overridden && (is_default(winner) || strcmp(winner.value->text, shared.value->text) == 0))
                return;
        }
    }
    if (winner.section)
        warn(deck, shared, winner, stream);
}

/* A rank that has a problem of its own takes neither `ranks` nor `scaling`. */
static void warn_of_mode(const xb_deck *deck, FILE *stream) {
    static const size_t lost_keys[] = {XB_RUN_RANKS, XB_RUN_SCALING};
    bool has_coupled = false, judges_speed = false;
    for (const xb_section *section = deck->sections; section < deck->sections + deck->section_count; section++) {
        const xb_value *mode = xb_run_setting_for(deck, section, XB_RUN_MODE)->values;
        has_coupled |= mode->number == XB_COUPLED;
        judges_speed |=
            mode->number != XB_COUPLED || xb_run_setting_for(deck, section, XB_RUN_DURATION)->values->seconds > 0;
        for (size_t i = 0; i < XB_COUNT(lost_keys) && mode->number != XB_COUPLED; i++) {
            const bool is_last = section + 1 == deck->sections + deck->section_count;
            const xb_setting *own = xb_own_run_setting(section, lost_keys[i]);
            const xb_setting *lost = own ? own : is_last && !has_coupled ? &deck->run.settings[lost_keys[i]] : NULL;
            const xb_key *key = &xb_run_keys[lost_keys[i]];
            if (!lost || (lost->count == 1 && strcmp(lost->values->text, key->default_text) == 0))
                continue;
            fprintf(stream, "xbench: warning: %s%s = %s is overridden by mode = %s in [%s%s%s]\n",
                    lost->line ? xb_format("%s:%u: ", deck->name, lost->line).text : "", key->name, lost->values->text,
                    mode->text, section->name, section->label[0] ? " " : "", section->label);
        }
    }
    const assignment margin = first_of(&deck->run, XB_RUN_SLOW_MARGIN);
    if (!judges_speed && !is_default(margin) && xb_run_value(deck, XB_RUN_MODE)->number == XB_COUPLED)
        warn(deck, margin, first_of(&deck->run, XB_RUN_MODE), stream);
}

void xb_warn_of_overridden_keys(const xb_deck *deck, FILE *stream) {
    warn_of_mode(deck, stream);
    warn_of_timing(deck, stream);
    warn_of_process_grid(deck, stream);
    for (size_t i = 0; i < deck->section_count; i++)
        warn_within(deck, &deck->sections[i], stream);
}
