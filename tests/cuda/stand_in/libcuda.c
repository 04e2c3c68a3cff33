// Stands in for NVIDIA's driver. GPU_FAULT names what goes wrong, and GPU_ARCHITECTURE is such as 90.
#include <signal.h>
#include <stdlib.h>
#include <string.h>

static int fault_is(const char* name) { return !strcmp(getenv("GPU_FAULT"), name); }

int cuInit(unsigned flags) {
    if (fault_is("driver crashes")) raise(SIGKILL);
    return fault_is("no device") ? 100 : fault_is("mismatch") ? 803 : 0;
}

int cuDeviceGet(int* device, int ordinal) { return *device = 0; }

int cuDeviceGetAttribute(int* value, int attribute, int device) {
    const int architecture = atoi(getenv("GPU_ARCHITECTURE"));
    *value = attribute == 75 ? architecture / 10 : architecture % 10;
    return 0;
}

int cuPointerGetAttributes(unsigned count, int* attributes, void** answers, unsigned long long address) { return 0; }

int cuGetErrorString(int status, const char** text) {
    *text = "system has unsupported display driver / cuda driver combination";
    return 0;
}
