// Where to keep the round constants (Wang and Chu, section 4.2). These are `hash_short` of keccak.cu, which loops and
// reads constant memory, in the other ways. Immediates need every round written out.
#include "keccak.cuh"

template <int unrolled>
__device__ inline void from_shared_memory(const ShortMessages& messages) {
    __shared__ u64 constants[ROUNDS];
    if (threadIdx.x < ROUNDS) constants[threadIdx.x] = round_constants.at[threadIdx.x];
    __syncthreads();
    messages.hash<unrolled>(constants);
}

extern "C" __global__ void __launch_bounds__(THREADS) shared_looped(const ShortMessages messages) {
    from_shared_memory<LOOPED>(messages);
}

extern "C" __global__ void __launch_bounds__(THREADS) shared_unrolled(const ShortMessages messages) {
    from_shared_memory<ROUNDS>(messages);
}

extern "C" __global__ void __launch_bounds__(THREADS) constant_unrolled(const ShortMessages messages) {
    messages.hash<ROUNDS>(round_constants.at);
}

extern "C" __global__ void __launch_bounds__(THREADS) immediate_unrolled(const ShortMessages messages) {
    constexpr RoundConstants immediates;
    messages.hash<ROUNDS>(immediates.at);
}
