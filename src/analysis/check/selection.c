#include "analysis/check/selection.h"

#include "base/integer.h"
#include "deck/transport_key.h"
#include "result/pairs.h"

#include <string.h>
#include <strings.h>

static bool is_pairs_key(const xb_key *key) {
    return key->choices == xb_pairs_key.choices;
}

static bool is_in_class(const xb_pair_view *pair, uint64_t class) {
    return class == XB_ALL_PAIRS || xb_is_between_nodes(pair) == (class == XB_PAIRS_BETWEEN_NODES);
}

static xb_string run_value(size_t run_key, const xb_case_view *c) {
    if (run_key == XB_RUN_MODE)
        return xb_format("%s", c->mode[0] ? c->mode : xb_mode_choices[XB_COUPLED].name);
    if (run_key == XB_RUN_RANKS)
        return xb_format("%.0f", c->ranks);
    if (run_key == XB_RUN_SCALING)
        return xb_format("%s", c->scaling);
    return c->duration > 0 ? xb_format("%.15gs", c->duration) : xb_format("0");
}

/* The first key is the size. With strong scaling the parameters hold a rank's part of it, unless it is a file. */
static const char *own_value(const xb_key *key, bool is_size, xb_candidate candidate) {
    const xb_case_view *c = candidate.c;
    const char *stored = xb_json_text(c->parameters, key->name);
    if (is_size && strcmp(c->scaling, xb_scaling_choices[XB_STRONG].name) == 0 && c->whole[0]) {
        xb_key without_files = *key;
        without_files.opens_no_files = true;
        if (key->parse(&without_files, c->whole, &(xb_value){0}, &(xb_error){""}) == XB_OK)
            return c->whole;
    }
    if (key->parse == xb_parse_transport && xb_find_transport(c->transport) == XB_AUTO_TRANSPORT)
        stored = xb_json_text(candidate.run->settings, key->name);
    return !stored[0] ? key->default_text : stored[0] == '/' ? strrchr(stored, '/') : stored;
}

xb_string xb_selector_value(const xb_section *section, size_t key, xb_candidate candidate) {
    if (key >= XB_MAX_KEYS)
        return run_value(xb_section_run_keys[key - XB_MAX_KEYS], candidate.c);
    if (key == XB_BACKEND_SELECTOR)
        return xb_format("%s", candidate.c->backend);
    if (section->benchmark == &xb_rating_benchmark)
        return xb_format("%s", candidate.run->rules->id);
    if (is_pairs_key(&section->keys[key]))
        return xb_format("%s", xb_pairs_key.default_text);
    const size_t own = key - XB_FIRST_OWN_SELECTOR;
    return xb_format("%s", own_value(&section->benchmark->keys[own], own == 0, candidate));
}

uint64_t xb_ranks_that_ran(const xb_case_view *c) {
    return xb_max(xb_to_count(c->ranks), c->each_count);
}

/* With mode = each or alone a case is on one rank, and also on as many as ran it. */
static bool has_ranks(uint64_t wanted, xb_candidate candidate) {
    const uint64_t own = xb_to_count(candidate.c->ranks), ranks = xb_ranks_that_ran(candidate.c);
    const bool is_all = ranks == (uint64_t)candidate.run->ranks;
    return wanted == XB_ALL_RANKS        ? is_all
           : wanted == XB_DOUBLING_RANKS ? is_all || (ranks & (ranks - 1)) == 0
                                         : wanted == ranks || wanted == own;
}

/* A case that did not run has no pairs, and must not escape its limits by that. */
static bool has_pairs(uint64_t class, const xb_case_view *c) {
    for (size_t i = 0; i < c->pair_count; i++)
        if (is_in_class(&c->pairs[i], class))
            return true;
    return c->pair_count == 0;
}

bool xb_has_value(const xb_section *section, size_t key, const xb_value *value, xb_candidate candidate) {
    const xb_key *definition = xb_section_key(section, key);
    if (definition == &xb_run_keys[XB_RUN_RANKS])
        return has_ranks(value->number, candidate);
    if (definition == &xb_run_keys[XB_RUN_DURATION])
        return fabs(fmax(candidate.c->duration, 0) - value->seconds) < 0.5e-6;
    if (is_pairs_key(definition))
        return has_pairs(value->number, candidate.c);
    return strcmp(xb_selector_value(section, key, candidate).text, value->text) == 0;
}

/* Labels are compared as they are printed, so that one can be copied from any view. */
bool xb_has_title(const xb_section *section, const xb_case_view *c) {
    if (section->benchmark == &xb_rating_benchmark)
        return true;
    if (section->benchmark != c->definition || !section->label[0])
        return section->benchmark == c->definition;
    xb_string wanted = xb_format("%s", section->label), own = xb_format("%s", c->label);
    xb_make_printable(wanted.text, false);
    xb_make_printable(own.text, false);
    return strcasecmp(wanted.text, own.text) == 0;
}

bool xb_passes_selector(const xb_section *section, size_t key, xb_candidate candidate) {
    const xb_setting *setting = &section->settings[key];
    for (size_t i = 0; i < setting->count; i++)
        if (xb_has_value(section, key, &setting->values[i], candidate))
            return true;
    return setting->count == 0;
}

bool xb_covers(const xb_section *section, xb_candidate candidate) {
    if (!xb_has_title(section, candidate.c))
        return false;
    XB_FOR_SELECTORS (key, section) {
        if (!xb_passes_selector(section, key, candidate))
            return false;
    }
    return true;
}

bool xb_covers_pair(const xb_section *section, const xb_pair_view *pair) {
    for (size_t key = XB_FIRST_OWN_SELECTOR; section->keys[key].name; key++)
        if (is_pairs_key(&section->keys[key]) && section->settings[key].count > 0)
            return is_in_class(pair, section->settings[key].values->number);
    return true;
}

xb_string xb_show_heading(const xb_section *section) {
    return xb_format("[%s%s%s]", section->name, section->label[0] ? " " : "", section->label);
}
