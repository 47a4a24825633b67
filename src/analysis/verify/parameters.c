/* A stored case's parameters, as its benchmark takes them. */
#include "analysis/verify/parts.h"

#include "base/text.h"
#include "deck/process_grid_key.h"

/* A file is never opened: the key's default stands in for it. */
xb_status xb_parse_stored_value(xb_key key, const char *text, xb_value *value, xb_error *error) {
    key.opens_no_files = true;
    return key.parse(&key, key.names_files && text[0] == '/' ? key.default_text : text, value, error);
}

xb_status xb_read_stored_job(const xb_field *entry, xb_stored_job *stored, xb_error *error) {
    const xb_field parameters = xb_member_of(entry, "parameters"), grid = xb_member_of(&parameters, "process_grid");
    xb_job *job = &stored->job;
    *stored = (xb_stored_job){.device.info = *xb_stand_in_for("gpu"), .job.device = &stored->device};
    job->ranks = (unsigned)xb_json_number(entry->value, "ranks");
    if (xb_find_benchmark(xb_json_text(entry->value, "benchmark"), &job->benchmark, error) != XB_OK)
        return XB_OK;
    int known = 0;
    bool needs_file = false;
    for (size_t i = 0; job->benchmark->keys[i].name; i++) {
        const xb_key *key = &job->benchmark->keys[i];
        const xb_field field = xb_member_of(&parameters, key->name);
        const char *text =
            field.value ? field.value->valuestring : key->default_text; /* the key may be newer than the result */
        xb_error cause;
        if (xb_parse_stored_value(*key, text, &job->parameters[i], &cause) != XB_OK)
            return XB_DISAGREE(&field, error, "%.500s", cause.message);
        needs_file |= key->file_sets_size && text[0] == '/';
        known += field.value != NULL;
    }
    stored->has_known_work = !needs_file && known == cJSON_GetArraySize(parameters.value);
    if (xb_grid_of(job) && !xb_grid_is_auto(xb_grid_of(job)) && xb_grid_ranks(xb_grid_of(job)) != job->ranks)
        return XB_DISAGREE(&grid, error, "the case has %u rank%s", job->ranks, xb_plural(job->ranks));
    xb_find_needs(job);
    return XB_OK;
}
