// For a MAC whose own kernel does not deliver its state. Launch with one warp.
#include "deliver.cuh"

extern "C" __global__ void deliver(u32* state, u32 words, Mailbox* mailbox) { deliver_state(state, words, mailbox); }
