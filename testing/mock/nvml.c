/* Stands in for NVML: the mock GPU reports the reasons in MOCK_THROTTLE. */
#include <stdlib.h>
#include <string.h>

int nvmlInit_v2(void);
int nvmlDeviceGetHandleByPciBusId_v2(const char *pci_address, void **device);
int nvmlDeviceGetCurrentClocksThrottleReasons(void *device, unsigned long long *reasons);

int nvmlInit_v2(void) {
    return 0;
}

int nvmlDeviceGetHandleByPciBusId_v2(const char *pci_address, void **device) {
    *device = getenv("MOCK_THROTTLE");
    return !*device || strcmp(pci_address, "0000:fe:1f.0") != 0;
}

int nvmlDeviceGetCurrentClocksThrottleReasons(void *device, unsigned long long *reasons) {
    *reasons = strtoull(device, NULL, 0);
    return 0;
}
