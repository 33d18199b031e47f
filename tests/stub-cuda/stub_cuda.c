/* Stands in for CUDA's driver library and NVML, with the two cards of the `cuda` capture.
 * STUB_CUDA_INIT makes cuInit return that code, or "crash". */
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct card {
    const char *name;
    int major, minor, clock_khz, multiprocessors, pci_bus;
    size_t total_memory, free_memory;
};

static const struct card cards[] = {
    {"NVIDIA GeForce GTX 1050 Ti", 6, 1, 1392000, 6, 1, 4227858432, 4127195136},
    {"NVIDIA GeForce RTX 4090", 8, 9, 2520000, 128, 2, 25393692672, 24956108800},
};
static const struct card *current;

enum { SUCCESS = 0, INVALID_VALUE = 1, INVALID_CONTEXT = 201 };

int cuInit(unsigned flags) {
    const char *outcome = getenv("STUB_CUDA_INIT");
    if (flags != 0) return INVALID_VALUE;
    if (outcome && strcmp(outcome, "crash") == 0) abort();
    return outcome ? atoi(outcome) : SUCCESS;
}

int cuDriverGetVersion(int *version) {
    *version = 12040;
    return SUCCESS;
}

int cuDeviceGetCount(int *count) {
    *count = sizeof cards / sizeof cards[0];
    return SUCCESS;
}

int cuDeviceGet(int *device, int index) {
    *device = index;
    return SUCCESS;
}

int cuDeviceGetName(char *name, int room, int device) {
    snprintf(name, room, "%s", cards[device].name);
    return SUCCESS;
}

int cuDeviceGetAttribute(int *value, int attribute, int device) {
    switch (attribute) {
    case 13: *value = cards[device].clock_khz; return SUCCESS;
    case 16: *value = cards[device].multiprocessors; return SUCCESS;
    case 33: *value = cards[device].pci_bus; return SUCCESS;
    case 75: *value = cards[device].major; return SUCCESS;
    case 76: *value = cards[device].minor; return SUCCESS;
    default: return INVALID_VALUE;
    }
}

int cuDeviceTotalMem_v2(size_t *bytes, int device) {
    *bytes = cards[device].total_memory;
    return SUCCESS;
}

int cuCtxCreate_v2(const void **context, unsigned flags, int device) {
    *context = current = &cards[device];
    return flags == 0 ? SUCCESS : INVALID_VALUE;
}

int cuMemGetInfo_v2(size_t *free_bytes, size_t *total_bytes) {
    if (!current) return INVALID_CONTEXT;
    *free_bytes = current->free_memory;
    *total_bytes = current->total_memory;
    return SUCCESS;
}

int cuCtxDestroy_v2(const void *context) {
    if (context != current) return INVALID_CONTEXT;
    current = NULL;
    return SUCCESS;
}

int nvmlInit_v2(void) { return SUCCESS; }

int nvmlSystemGetDriverVersion(char *version, unsigned room) {
    snprintf(version, room, "550.120");
    return SUCCESS;
}
