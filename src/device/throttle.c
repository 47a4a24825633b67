#include "device/throttle.h"

#include "base/integer.h"
#include "device/library.h"

/* NVML's bits. Idling and clocks that an administrator set are not throttling. */
const xb_throttle_reason xb_throttle_reasons[] = {
    {0x04, "power cap"},
    {0x08, "hardware slowdown"},
    {0x20, "software thermal slowdown"},
    {0x40, "hardware thermal slowdown"},
    {0x80, "power brake"},
    {0},
};

/* Declared here, since toolkits often lack nvml.h. All return 0 for success. */
static struct {
    int (*init)(void);
    int (*find_device)(const char *pci_address, void **device);
    int (*get_reasons)(void *device, unsigned long long *reasons);
} nvml;

static bool nvml_is_ready(void) {
    static const xb_symbol symbols[] = {
        {"nvmlInit_v2", &nvml.init},
        {"nvmlDeviceGetHandleByPciBusId_v2", &nvml.find_device},
        {"nvmlDeviceGetCurrentClocksThrottleReasons", &nvml.get_reasons},
    };
    static bool tried, ready;
    if (!tried) {
        xb_error unused;
        tried = true;
        ready = xb_load_library((const char *[]){"libnvidia-ml.so.1", NULL}, symbols, XB_COUNT(symbols), &unused) ==
                    XB_OK &&
                nvml.init() == 0;
    }
    return ready;
}

bool xb_read_throttle_reasons(const xb_device_info *info, uint64_t *reasons) {
    void *device;
    unsigned long long bits;
    if (!info->is_gpu || !info->pci_address[0] || !nvml_is_ready() ||
        nvml.find_device(info->pci_address, &device) != 0 || nvml.get_reasons(device, &bits) != 0)
        return false;
    for (const xb_throttle_reason *reason = xb_throttle_reasons; reason->name; reason++)
        *reasons |= bits & reason->bit;
    return true;
}
