/* Stands in for ROCm SMI, with AMD's own header, so that the layouts which xbench declares are put to the test. The
   mock GPU is the second of two, draws 500 W and has only an edge sensor. */
#include <stdbool.h>

#include <rocm_smi/rocm_smi.h>
#include <stdio.h>
#include <time.h>

rsmi_status_t rsmi_init(uint64_t init_flags) {
    return init_flags == 0 ? RSMI_STATUS_SUCCESS : RSMI_STATUS_INVALID_ARGS;
}

rsmi_status_t rsmi_num_monitor_devices(uint32_t *num_devices) {
    *num_devices = 2;
    return RSMI_STATUS_SUCCESS;
}

static rsmi_status_t if_mock_gpu(uint32_t device) {
    return device == 1 ? RSMI_STATUS_SUCCESS : RSMI_STATUS_INVALID_ARGS;
}

rsmi_status_t rsmi_dev_pci_id_get(uint32_t dv_ind, uint64_t *bdfid) {
    *bdfid = (uint64_t)(1 - dv_ind) << 32 | 0xfe << 8 | 0x1f << 3;
    return RSMI_STATUS_SUCCESS;
}

rsmi_status_t rsmi_dev_gpu_metrics_info_get(uint32_t dv_ind, rsmi_gpu_metrics_t *pgpu_metrics) {
    *pgpu_metrics =
        (rsmi_gpu_metrics_t){.current_gfxclk = 1700, .current_uclk = 1600, .throttle_status = 2, .pcie_link_width = 8};
    return if_mock_gpu(dv_ind);
}

rsmi_status_t rsmi_version_str_get(rsmi_sw_component_t component, char *ver_str, uint32_t len) {
    snprintf(ver_str, len, "6.8.5");
    return component == RSMI_SW_COMP_DRIVER ? RSMI_STATUS_SUCCESS : RSMI_STATUS_INVALID_ARGS;
}

rsmi_status_t rsmi_dev_ecc_enabled_get(uint32_t dv_ind, uint64_t *enabled_blocks) {
    *enabled_blocks = RSMI_GPU_BLOCK_UMC;
    return if_mock_gpu(dv_ind);
}

rsmi_status_t rsmi_dev_power_cap_get(uint32_t dv_ind, uint32_t sensor_ind, uint64_t *cap) {
    *cap = 560000000;
    return if_mock_gpu(dv_ind + sensor_ind);
}

rsmi_status_t rsmi_dev_temp_metric_get(uint32_t dv_ind, uint32_t sensor_type, rsmi_temperature_metric_t metric,
                                       int64_t *temperature) {
    *temperature = 61500;
    return sensor_type == RSMI_TEMP_TYPE_EDGE && metric == RSMI_TEMP_CURRENT ? if_mock_gpu(dv_ind)
                                                                             : RSMI_STATUS_NOT_SUPPORTED;
}

rsmi_status_t rsmi_dev_energy_count_get(uint32_t dv_ind, uint64_t *power, float *counter_resolution,
                                        uint64_t *timestamp) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    *timestamp = (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
    *counter_resolution = 20;
    *power = *timestamp / 40;
    return if_mock_gpu(dv_ind);
}
