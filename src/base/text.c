#include "base/text.h"

#include "base/integer.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_WORD_LENGTH = 63 };

void xb_vprint(char *buffer, size_t size, const char *format, va_list arguments) {
    const int wanted = vsnprintf(buffer, size, format, arguments);
    if (wanted < 0)
        buffer[0] = '\0';
    if (wanted < 0 || (size_t)wanted < size || size < 2)
        return;
    size_t last = size - 2;
    while (last > 0 && ((unsigned char)buffer[last] & 0xC0) == 0x80)
        last--;
    if (xb_utf8_length(buffer + last, size - 1 - last) == 0)
        buffer[last] = '\0';
}

void xb_print(char *buffer, size_t size, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    xb_vprint(buffer, size, format, arguments);
    va_end(arguments);
}

xb_string xb_format(const char *format, ...) {
    xb_string string;
    va_list arguments;
    va_start(arguments, format);
    xb_vprint(string.text, sizeof string.text, format, arguments);
    va_end(arguments);
    return string;
}

void xb_list_add(char *list, size_t size, const char *separator, const char *item) {
    const size_t used = strlen(list);
    xb_print(list + used, size - used, "%s%s", used ? separator : "", item);
}

static bool reserve(xb_text *text, size_t extra) {
    if (text->failed)
        return false;
    if (text->data && text->length + extra < text->capacity)
        return true;
    const size_t capacity = 2 * (text->length + extra) + 64;
    char *data = realloc(text->data, capacity);
    if (!data) {
        text->failed = true;
        return false;
    }
    text->data = data;
    text->capacity = capacity;
    return true;
}

void xb_text_append(xb_text *text, const char *bytes, size_t length) {
    if (!reserve(text, length))
        return;
    memcpy(text->data + text->length, bytes, length);
    text->length += length;
    text->data[text->length] = '\0';
}

void xb_text_printf(xb_text *text, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const int length = vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);
    if (length < 0 || !reserve(text, (size_t)length))
        return;
    va_start(arguments, format);
    vsnprintf(text->data + text->length, (size_t)length + 1, format, arguments);
    va_end(arguments);
    text->length += (size_t)length;
}

xb_status xb_text_finish(xb_text *text, char **string, xb_error *error) {
    xb_text_append(text, "", 0);
    const xb_text finished = *text;
    *text = (xb_text){0};
    if (finished.failed) {
        free(finished.data);
        return XB_OUT_OF_MEMORY(error);
    }
    *string = finished.data;
    return XB_OK;
}

char *xb_trim(char *string) {
    while (isspace((unsigned char)*string))
        string++;
    size_t length = strlen(string);
    while (length > 0 && isspace((unsigned char)string[length - 1]))
        string[--length] = '\0';
    return string;
}

/* Insertions, deletions, changes and swaps of neighbours, ignoring case. */
static size_t edit_distance(const char *a, const char *b) {
    const size_t rows = strnlen(a, MAX_WORD_LENGTH), columns = strnlen(b, MAX_WORD_LENGTH);
    size_t cost[MAX_WORD_LENGTH + 1][MAX_WORD_LENGTH + 1] = {{0}};
    for (size_t i = 0; i <= rows; i++)
        for (size_t j = 0; j <= columns; j++) {
            if (i == 0 || j == 0) {
                cost[i][j] = i + j;
                continue;
            }
            const bool differ = tolower((unsigned char)a[i - 1]) != tolower((unsigned char)b[j - 1]);
            cost[i][j] = xb_min(cost[i - 1][j - 1] + differ, xb_min(cost[i - 1][j], cost[i][j - 1]) + 1);
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                cost[i][j] = xb_min(cost[i][j], cost[i - 2][j - 2] + 1);
        }
    return cost[rows][columns];
}

bool xb_speller_offer(xb_speller *speller, const char *name) {
    const size_t length = strlen(speller->typed), allowed = length / 3 + (length > 3);
    const bool is_part = length >= 3 && strcasestr(name, speller->typed);
    size_t distance = edit_distance(speller->typed, name);
    if (is_part)
        distance = xb_min(distance, 2);
    if ((is_part || distance <= allowed) && (!speller->hint[0] || distance < speller->distance)) {
        speller->distance = distance;
        xb_print(speller->hint, sizeof speller->hint, "; did you mean '%s'?", name);
    }
    return strcmp(name, speller->typed) == 0;
}

xb_string xb_show_bytes(uint64_t bytes) {
    static const char *const units[] = {"B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
    double amount = (double)bytes;
    size_t unit = 0;
    for (; amount >= 1024; unit++)
        amount /= 1024;
    return xb_format("%.*f %s", unit == 0 ? 0 : amount < 10 ? 2 : 1, amount, units[unit]);
}

xb_string xb_show_seconds(double seconds) {
    if (seconds >= 7200)
        return xb_format("%.1f h", seconds / 3600);
    if (isnan(seconds) || seconds >= 120)
        return xb_format(isnan(seconds) ? "-" : "%.1f min", seconds / 60);
    const double amount = seconds >= 1 ? seconds : seconds >= 1e-3 ? seconds * 1e3 : seconds * 1e6;
    const char *unit = seconds >= 1 ? "s" : seconds >= 1e-3 ? "ms" : "us";
    return xb_format("%.*f %s", amount < 10 ? 3 : amount < 100 ? 2 : 1, amount, unit);
}

xb_string xb_show_estimate(double seconds) {
    return seconds < 120    ? xb_format("%.0f s", ceil(seconds))
           : seconds < 7200 ? xb_format("%.0f min", ceil(seconds / 60))
                            : xb_format("%.1f h", ceil(seconds / 360) / 10);
}

xb_string xb_show_rate(double rate) {
    return xb_format(rate > 0 ? "%.*f" : "-", rate < 10 ? 2 : rate < 1000 ? 1 : 0, rate);
}

xb_string xb_show_percentage(double fraction, int decimals) {
    return xb_format(isnan(fraction) ? "-" : "%.*f%%", decimals, 100 * fraction);
}
