// The end of a replayed tag: see backends/cuda/replay.py.
#pragma once
#include "common.cuh"

// In pinned memory, where the host watches the flag.
struct Mailbox {
    u32 state[64];
    volatile u32 flag;
};

// One warp moves a state into the mailbox, leaves zeros for the next message, and then tells the host.
__device__ inline void deliver_state(u32* state, u32 words, Mailbox* mailbox) {
    __syncwarp();
    for (u32 i = lane_id(); i < words; i += WARP) mailbox->state[i] = __ldcg(state + i), state[i] = 0;
    __threadfence_system();
    __syncwarp();
    if (lane_id() == 0) mailbox->flag = 1;
}
