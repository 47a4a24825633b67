#include "cli/xhpcg/dat.h"

#include "base/integer.h"
#include "base/text.h"
#include "deck/deck.h"
#include "deck/encoding.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define BLANKS " \t"
#define DIGITS "0123456789"

enum { TITLE_LINES = 2 }; /* HPCG never looks at them, so they may hold any bytes */

typedef struct {
    const char *path, *at;
    unsigned line;
    xb_hpcg_inputs found;
} reader;

static void next_line(reader *r) {
    r->at += strcspn(r->at, "\n");
    r->line += *r->at == '\n';
    r->at += *r->at == '\n';
}

/* As in HPCG, a number may be on a later line. Returns whether there is a word. */
static bool find_word(reader *r) {
    for (r->at += strspn(r->at, BLANKS); *r->at == '\n' || *r->at == '#'; r->at += strspn(r->at, BLANKS))
        next_line(r);
    return *r->at != '\0';
}

/* Real decks have a lone number after the time, which HPCG passes over. Several numbers may be a process grid. */
static void skip_stray_number(reader *r) {
    const size_t length = strspn(r->at, DIGITS ".");
    reader after = *r;
    after.at += length;
    if (!isdigit((unsigned char)*r->at) || !strchr(BLANKS "\n#", *after.at))
        return;
    after.at += strcspn(after.at, DIGITS "\n#");
    if (find_word(&after) && isdigit((unsigned char)*after.at))
        return;
    fprintf(stderr, "xbench: warning: %s:%u: ignoring the lone number %.*s after the time; a process grid has three\n",
            r->path, r->line, (int)xb_min(length, 20), r->at);
    r->at += strcspn(r->at, "\n");
}

/* Words may follow the numbers on their line. One more number means that the lines are not what they seem. */
static xb_status read_numbers(reader *r, xb_hpcg_input first, unsigned count, xb_error *error) {
    for (xb_hpcg_input input = first; input < first + count; input++) {
        if (!find_word(r))
            return XB_FAIL(error, XB_BAD_INPUT, "the file ends before %s", xb_hpcg_input_names[input]);
        const size_t length = strcspn(r->at, BLANKS "\n#");
        XB_TRY(xb_set_hpcg_input(&r->found, input, xb_format("%.*s", (int)xb_min(length, 63), r->at).text, error));
        r->at += length;
    }
    r->at += strspn(r->at, BLANKS);
    if (first == XB_INPUT_RT && strspn(r->at, DIGITS) != 3) /* "1 800" may be one number */
        skip_stray_number(r);
    if (isdigit((unsigned char)*r->at))
        return XB_FAIL(error, XB_BAD_INPUT, "another number follows %s on its line",
                       xb_hpcg_input_names[first + count - 1]);
    if (first == XB_INPUT_RT && (strncasecmp(r->at, "min", 3) == 0 || strncasecmp(r->at, "hour", 4) == 0))
        return XB_FAIL(error, XB_BAD_INPUT, "rt is in seconds, and takes no other unit");
    r->at += strcspn(r->at, "\n");
    return XB_OK;
}

static xb_status read_lines(reader *r, xb_hpcg_inputs *inputs, xb_error *error) {
    for (int title = 0; title < TITLE_LINES; title++)
        next_line(r);
    XB_TRY(read_numbers(r, XB_INPUT_NX, 3, error));
    xb_fill_hpcg_inputs(inputs, &r->found, XB_INPUT_NX, 3);
    XB_TRY(xb_check_hpcg_aspect(inputs, error));
    if (find_word(r) || !(inputs->given[XB_INPUT_RT] || inputs->intel_time)) {
        XB_TRY(read_numbers(r, XB_INPUT_RT, 1, error));
        xb_fill_hpcg_inputs(inputs, &r->found, XB_INPUT_RT, 1);
    }
    if (find_word(r))
        skip_stray_number(r);
    if (find_word(r) && isdigit((unsigned char)*r->at)) {
        XB_TRY(read_numbers(r, XB_INPUT_NPX, 3, error));
        if (!xb_any_of_three_given(inputs, XB_INPUT_NPX)) {
            xb_fill_hpcg_inputs(inputs, &r->found, XB_INPUT_NPX, 3);
            XB_TRY(xb_settle_process_grid(inputs, (uint32_t[3]){0}, error));
        }
    }
    if (find_word(r))
        fprintf(stderr, "xbench: warning: %s:%u: ignoring the rest of the file\n", r->path, r->line);
    return XB_OK;
}

xb_status xb_read_hpcg_dat(const char *path, xb_hpcg_inputs *inputs, xb_error *error) {
    char *text;
    XB_TRY(xb_read_text_file(path, XB_MAX_DECK_BYTES, TITLE_LINES, &text, error));
    reader r = {.path = path, .at = text, .line = 1};
    const xb_status status = read_lines(&r, inputs, error);
    free(text);
    if (status == XB_OK)
        return XB_OK;
    xb_list_add(error->message, sizeof error->message, " ", "(the lines are: title, title, nx ny nz, rt, npx npy npz)");
    return XB_WRAP(error, status, "%s:%u", path, r.line);
}
