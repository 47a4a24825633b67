#include "backends.h"

#include "checks.h"
#include "device/select.h"

#include <errno.h>

const xb_device_info *device_or_skip(const char *backend) {
    static xb_inventory inventory;
    const char *only = getenv("XBENCH_TEST_OPENCL_ONLY_IN"); /* for a second build, whose kernels are the same */
    if (only && strcmp(backend, "opencl") == 0 && strcmp(only, program_invocation_short_name) != 0)
        skip();
    if (inventory.list.count == 0)
        xb_take_inventory(&inventory, false);
    const xb_request request = {.backends = {backend}, .backend_count = 1, .device = "auto"};
    xb_selection selection;
    if (xb_select_devices(&inventory, &request, &selection, &last_error) != XB_OK)
        skip_without(strcmp(backend, "opencl") == 0 ? "OpenCL device" : "GPU", last_error.message);
    return selection.devices[0];
}
