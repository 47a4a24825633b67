#include "result/division.h"

#include <string.h>

/* A change to the kernels adds the digests that `xbench --version` prints. A released one is never removed. */
const xb_released_kernels xb_releases[] = {
    {"0.1.0", "69d2880bf724e39cf7ac4d1a52d2a05a186bb8a8925dbc8b13a66f0c8f4b2c65"},
    {"0.2.0", "a2b569a25e79503d94e5b9e3e8cbd1259caf34c6c74d27acbdad148593575e3f"},
    {"0.2.0", "57213b73e7e965783dec687e0d8bbb473362801e5fa29b7c41cfe2560f734f5e"},
    {NULL, NULL},
};

static bool is_released(const char *sha256) {
    const xb_released_kernels *release = xb_releases;
    while (release->sha256 && strcmp(release->sha256, sha256) != 0)
        release++;
    return release->sha256 != NULL;
}

const char *xb_why_open(const xb_run_view *run) {
    if (run->changes[0])
        return "it declares changes";
    for (const xb_device_view *device = run->devices; device < run->devices + run->device_count; device++)
        if (!is_released(strcmp(device->backend, xb_cpu_driver.name) == 0 ? run->cpu_kernel_sha256
                                                                          : run->kernel_sha256))
            return "its kernels are not those of a release that this xbench knows";
    return "";
}

const char *xb_division_of(const xb_run_view *run) {
    return !run->rules->has_divisions ? "" : xb_why_open(run)[0] ? "open" : "closed";
}
