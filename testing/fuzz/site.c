#include "fuzz.h"

#include "analysis/submit/site.h"
#include "deck/encoding.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length) {
    xb_error error = {""};
    char *text;
    if (!accepts(xb_decode_text((const char *)bytes, length, &text, &error), &error))
        return 0;
    cJSON *site;
    if (accepts(xb_parse_site("site", text, &site, &error), &error))
        require(xb_json_text(site, "changes")[0], "a site must declare its changes", &error);
    cJSON_Delete(site);
    free(text);
    return 0;
}
