/* Stands in for NVML. The mock GPU is known if MOCK_THROTTLE gives its reasons. It draws 250 W, or with MOCK_FROZEN has
   a counter that stands still, and is a degree warmer at each reading, unless it fades. MOCK_DRIVER, MOCK_ECC,
   MOCK_WATTS and MOCK_LANES change its setup, and with MOCK_ECC=-1 it has no ECC. */
#include "heat.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

int nvmlInit_v2(void);
int nvmlDeviceGetHandleByUUID(const char *uuid, void **device);
int nvmlDeviceGetHandleByPciBusId_v2(const char *pci_address, void **device);
int nvmlDeviceGetCurrentClocksThrottleReasons(void *device, unsigned long long *reasons);
int nvmlDeviceGetClockInfo(void *device, int clock, unsigned *mhz);
int nvmlDeviceGetEnforcedPowerLimit(void *device, unsigned *milliwatts);
int nvmlDeviceGetTemperature(void *device, int monitor, unsigned *celsius);
int nvmlDeviceGetTotalEnergyConsumption(void *device, unsigned long long *millijoules);
int nvmlSystemGetDriverVersion(char *version, unsigned length);
int nvmlDeviceGetEccMode(void *device, int *current, int *pending);
int nvmlDeviceGetMaxPcieLinkGeneration(void *device, unsigned *generation);
int nvmlDeviceGetMaxPcieLinkWidth(void *device, unsigned *lanes);
int nvmlDeviceGetCurrPcieLinkWidth(void *device, unsigned *lanes);

static int setting(const char *name, int otherwise) {
    const char *value = getenv(name);
    return value ? (int)strtol(value, NULL, 10) : otherwise;
}

int nvmlSystemGetDriverVersion(char *version, unsigned length) {
    const char *given = getenv("MOCK_DRIVER");
    return snprintf(version, length, "%s", given ? given : "580.65.06") >= (int)length;
}

int nvmlDeviceGetEccMode(void *device, int *current, int *pending) {
    *current = setting("MOCK_ECC", 1);
    *pending = !*current;
    return !device || *current < 0;
}

int nvmlDeviceGetMaxPcieLinkGeneration(void *device, unsigned *generation) {
    *generation = 5;
    return !device;
}

int nvmlDeviceGetMaxPcieLinkWidth(void *device, unsigned *lanes) {
    *lanes = 16;
    return !device;
}

int nvmlDeviceGetCurrPcieLinkWidth(void *device, unsigned *lanes) {
    *lanes = (unsigned)setting("MOCK_LANES", 16);
    return !device;
}

int nvmlInit_v2(void) {
    return 0;
}

int nvmlDeviceGetHandleByUUID(const char *uuid, void **device) {
    *device = getenv("MOCK_THROTTLE");
    return !*device || strcmp(uuid, "GPU-mock-uuid") != 0;
}

int nvmlDeviceGetHandleByPciBusId_v2(const char *pci_address, void **device) {
    *device = getenv("MOCK_THROTTLE");
    return !*device || strcmp(pci_address, "0000:fe:1f.0") != 0;
}

int nvmlDeviceGetCurrentClocksThrottleReasons(void *device, unsigned long long *reasons) {
    *reasons = strtoull(device, NULL, 0);
    return 0;
}

int nvmlDeviceGetClockInfo(void *device, int clock, unsigned *mhz) {
    *mhz = clock == 1 ? (unsigned)(1410 * mock_speed()) : 2619;
    return !device || clock < 1 || clock > 2;
}

int nvmlDeviceGetEnforcedPowerLimit(void *device, unsigned *milliwatts) {
    *milliwatts = 1000 * (unsigned)setting("MOCK_WATTS", 400);
    return !device;
}

int nvmlDeviceGetTemperature(void *device, int monitor, unsigned *celsius) {
    static unsigned readings;
    *celsius = 40 + (getenv("MOCK_FADE") ? (unsigned)(50 * mock_heat()) : readings++);
    return !device || monitor != 0;
}

int nvmlDeviceGetTotalEnergyConsumption(void *device, unsigned long long *millijoules) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    *millijoules = getenv("MOCK_FROZEN") ? 7 : 25000 * (unsigned long long)(now.tv_sec * 10 + now.tv_nsec / 100000000);
    return !device;
}
