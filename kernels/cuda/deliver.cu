// The last launch of a replayed tag: see backends/cuda/replay.py.
#include "common.cuh"

// Moves a state into pinned memory, leaves zeros for the next message, and then tells the host. Launch with one warp.
extern "C" __global__ void deliver(u32* state, u32* mailbox, volatile u32* flag, u32 words) {
    for (u32 i = threadIdx.x; i < words; i += WARP) mailbox[i] = state[i], state[i] = 0;
    __threadfence_system();
    __syncwarp();
    if (threadIdx.x == 0) *flag = 1;
}
