#include "result/provenance.h"

#include "base/host.h"
#include "base/integer.h"
#include "base/text.h"
#include "base/version.h"
#include "comm/ranks.h"
#include "device/source.h"

#include <math.h>
#include <omp.h>
#include <stdlib.h>
#include <sys/utsname.h>

/* Only these are recorded: an environment may hold secrets. */
static const char *const recorded_variables[] = {
    "OMP_NUM_THREADS",     "OMP_PROC_BIND",          "OMP_PLACES",          "OMP_WAIT_POLICY",
    "GOMP_CPU_AFFINITY",   "CUDA_VISIBLE_DEVICES",   "CUDA_DEVICE_ORDER",   "CUDA_LAUNCH_BLOCKING",
    "HIP_VISIBLE_DEVICES", "ROCR_VISIBLE_DEVICES",   "HSA_XNACK",           "GPU_DEVICE_ORDINAL",
    "OCL_ICD_FILENAMES",   "ONEAPI_DEVICE_SELECTOR", "ZE_AFFINITY_MASK",    "ZE_FLAT_DEVICE_HIERARCHY",
    "SLURM_CLUSTER_NAME",  "SLURM_JOB_PARTITION",    "SLURM_CPUS_PER_TASK",
};

cJSON *xb_describe_program(void) {
    cJSON *program = cJSON_CreateObject();
    xb_json_add_text(program, "version", XB_VERSION);
    xb_json_add_text(program, "commit", xb_commit);
    xb_json_add_text(program, "compiler", xb_compiler);
    xb_json_add_text(program, "flags", xb_compiler_flags);
    xb_json_add_text(program, "kernel_sha256", xb_kernel_digest().hex);
    xb_json_add_text(program, "cpu_kernel_sha256", xb_cpu_kernel_sha256);
    return program;
}

static const char *text_or_null(const char *text) {
    return text[0] ? text : NULL;
}
static double number_or_null(double number) {
    return number > 0 ? number : NAN;
}

static void add_setup(cJSON *device, const xb_gpu_setup *setup) {
    xb_json_add_text(device, "driver_version", text_or_null(setup->driver_version));
    xb_json_add_text(device, "ecc", text_or_null(setup->ecc));
    xb_json_add_number(device, "power_limit_watts", number_or_null(setup->power_limit_watts));
    xb_json_add_number(device, "pcie_max_generation", number_or_null(setup->pcie_max_generation));
    xb_json_add_number(device, "pcie_max_width", number_or_null(setup->pcie_max_width));
    xb_json_add_number(device, "pcie_width", number_or_null(setup->pcie_width));
}

static cJSON *describe_device(const xb_device_info *info) {
    cJSON *device = cJSON_CreateObject();
    xb_json_add_text(device, "backend", info->driver->name);
    xb_json_add_text(device, "name", info->name);
    xb_json_add_text(device, "type", info->is_gpu ? "gpu" : "cpu");
    xb_json_add_text(device, "architecture", text_or_null(info->architecture));
    xb_json_add_text(device, "driver", text_or_null(info->driver_version));
    xb_json_add_text(device, "kernel_compiler", text_or_null(info->compiler));
    xb_json_add_text(device, "uuid", text_or_null(info->uuid));
    xb_json_add_text(device, "pci_address", text_or_null(info->pci_address));
    xb_json_add_number(device, "compute_units", info->compute_units);
    xb_json_add_number(device, "memory_bytes", (double)info->memory_bytes);
    xb_json_add_number(device, "cache_bytes", number_or_null((double)info->cache_bytes));
    xb_json_add_number(device, "peak_gbytes_per_second", number_or_null(info->peak_bytes_per_second / 1e9));
    const xb_gpu_setup setup = xb_read_gpu_setup(info);
    add_setup(device, &setup);
    return device;
}

/* Lists the CPUs as ranges, as in 0-7,16-23. */
static void add_affinity(cJSON *object, cpu_set_t cpus) {
    char list[4 * CPU_SETSIZE] = "";
    for (size_t first = 0; first < CPU_SETSIZE; first++) {
        if (!CPU_ISSET(first, &cpus))
            continue;
        size_t last = first;
        while (CPU_ISSET(last + 1, &cpus))
            last++;
        xb_list_add(list, sizeof list, ",", xb_format(last > first ? "%zu-%zu" : "%zu", first, last).text);
        first = last;
    }
    xb_json_add_text(object, "affinity", text_or_null(list));
}

static const char *job_id(void) {
    static const char *const variables[] = {"SLURM_JOB_ID", "PBS_JOBID", "LSB_JOBID", "FLUX_JOB_ID"};
    const char *id = NULL;
    for (size_t i = 0; i < XB_COUNT(variables) && !id; i++)
        id = getenv(variables[i]);
    return id;
}

static cJSON *describe_rank(int rank, const xb_placement *placement) {
    cJSON *described = cJSON_CreateObject();
    xb_json_add_number(described, "rank", rank);
    xb_json_add_text(described, "host", placement->host);
    xb_json_add_number(described, "node_rank", placement->node_rank);
    xb_json_add_number(described, "threads", placement->threads);
    add_affinity(described, placement->cpus);
    xb_json_add(described, "shares_cores", cJSON_CreateBool(placement->shares_cores));
    cJSON *devices = xb_json_add(described, "devices", cJSON_CreateArray());
    for (const xb_device_tag *tag = placement->devices; tag < placement->devices + placement->device_count; tag++) {
        cJSON *device = xb_json_add(devices, NULL, cJSON_CreateObject());
        xb_json_add_text(device, "backend", tag->backend);
        xb_json_add_text(device, "name", tag->name);
        xb_json_add_text(device, "uuid", text_or_null(tag->uuid));
        xb_json_add_text(device, "pci_address", text_or_null(tag->pci_address));
        xb_json_add(device, "shared", cJSON_CreateBool(tag->is_shared));
        add_setup(device, &tag->setup);
    }
    return described;
}

cJSON *xb_describe_system(const xb_selection *selection, const xb_placement *placements) {
    const xb_world *world = xb_the_world();
    cJSON *system = cJSON_CreateObject();
    struct utsname names = {0};
    uname(&names);
    char text[256];
    xb_json_add_text(system, "host", names.nodename);
    xb_json_add_text(system, "os", xb_format("%s %s %s", names.sysname, names.release, names.machine).text);
    xb_host_cpu_name("", text, sizeof text);
    xb_json_add_text(system, "cpu", text);
    xb_json_add_number(system, "memory_bytes", (double)xb_host_total_memory(""));
    xb_json_add_number(system, "threads", omp_get_max_threads());
    add_affinity(system, xb_host_affinity());
    xb_json_add_text(system, "mpi", text_or_null(world->library));
    xb_json_add_text(system, "job_id", job_id());
    cJSON *environment = xb_json_add(system, "environment", cJSON_CreateObject());
    for (size_t i = 0; i < XB_COUNT(recorded_variables); i++)
        if (getenv(recorded_variables[i]))
            xb_json_add_text(environment, recorded_variables[i], getenv(recorded_variables[i]));
    cJSON *devices = xb_json_add(system, "devices", cJSON_CreateArray());
    for (size_t i = 0; i < selection->count; i++)
        xb_json_add(devices, NULL, describe_device(selection->devices[i]));
    cJSON *ranks = world->size > 1 ? xb_json_add(system, "ranks", cJSON_CreateArray()) : NULL;
    for (int rank = 0; ranks && rank < world->size; rank++)
        xb_json_add(ranks, NULL, describe_rank(rank, &placements[rank]));
    return system;
}
