// The sums behind the image metrics, for a batch of images on the device: the counterpart of kernels/cpu/pixels.hpp.
// Every sum is of whole numbers, so the order of the atomic additions changes nothing.
#include "common.cuh"

constexpr u32 THREADS = 256, LEVELS = 256;
constexpr u32 TILE = 16, WINDOW = 7;
constexpr u32 STRIP = 64;  // rows of windows that one thread walks down

// Images that start `pitch` bytes apart, a multiple of 16. Neighbouring thread blocks share the work on one.
struct Layout {
    u32 pitch, planes, rows, columns, blocks_each;

    __device__ u32 item() const { return blockIdx.x / blocks_each; }
    __device__ u64 start() const { return u64(item()) * pitch; }
    __device__ u32 size() const { return planes * rows * columns; }
    __device__ u32 thread() const { return blockIdx.x % blocks_each * THREADS + threadIdx.x; }
    __device__ u32 threads() const { return blocks_each * THREADS; }
};

// Adds every lane's value to `total`. All lanes must take part. Negative values work as two's complement.
__device__ inline void add_up(u64* total, u64 value) {
    for (u32 distance = 1; distance < WARP; distance *= 2) value += __shfl_xor_sync(ALL_LANES, value, distance);
    if (lane_id() == 0) atomicAdd(total, value);
}

// target = source ^ image, with the lowest bit of byte flips[item] flipped. `image` and `flips` may each be null.
extern "C" __global__ void pixels_xor(const u8* source, u8* target, const u8* image, const u64* flips, Layout layout) {
    for (u32 at = 16 * layout.thread(); at < layout.size(); at += 16 * layout.threads()) {
        uint4 bytes = load_padded<uint4>(source + layout.start(), at, layout.size());
        if (image) bytes = bytes ^ load_padded<uint4>(image, at, layout.size());
        if (flips && flips[layout.item()] - at < 16) {
            const u32 place = flips[layout.item()] - at, word = place / 4, bit = 1u << 8 * (place % 4);
            bytes = bytes ^ uint4{bit * (word == 0), bit * (word == 1), bit * (word == 2), bit * (word == 3)};
        }
        store_clipped(target + layout.start(), at, layout.size(), bytes);
    }
}

// Four sums for each item, as in `Differences`. With a `second_pitch` of 0, all are compared with one image.
extern "C" __global__ void pixels_differences(const u8* first, const u8* second, u64 second_pitch, u64* sums,
                                              Layout layout) {
    first += layout.start(), second += layout.item() * second_pitch;
    u64 bits = 0, bytes = 0, absolute = 0, squared = 0;
    for (u32 at = 16 * layout.thread(); at < layout.size(); at += 16 * layout.threads()) {
        const uint4 a = load_padded<uint4>(first, at, layout.size()), b = load_padded<uint4>(second, at, layout.size());
        const auto compare = [&](u32 x, u32 y) {
            const u32 distances = __vabsdiffu4(x, y);
            bits += __popc(x ^ y), bytes += __popc(__vsetne4(x, y));
            absolute += __dp4a(distances, 0x01010101u, 0u), squared += __dp4a(distances, distances, 0u);
        };
        compare(a.x, b.x), compare(a.y, b.y), compare(a.z, b.z), compare(a.w, b.w);
    }
    sums += 4 * layout.item();
    add_up(sums, bits), add_up(sums + 1, bytes), add_up(sums + 2, absolute), add_up(sums + 3, squared);
}

// For each item, its histogram, and then the sum of weights[count] over the counts of all whole tiles. A warp counts
// one tile at a time, whole or not, and each lane then reads eight of the counts.
extern "C" __global__ void pixels_counts(const u8* images, const u64* weights, u64* sums, Layout layout) {
    constexpr u32 EACH = LEVELS / WARP;
    __shared__ u32 tables[THREADS / WARP][LEVELS];
    u32* counts = tables[threadIdx.x / WARP];
    const u32 down = (layout.rows + TILE - 1) / TILE, across = (layout.columns + TILE - 1) / TILE;
    u32 histogram[EACH] = {};
    u64 weighed = 0;
    for (u32 tile = layout.thread() / WARP; tile < layout.planes * down * across; tile += layout.threads() / WARP) {
        const u32 top = tile / across % down * TILE, left = tile % across * TILE;
        const u8* plane = images + layout.start() + tile / (across * down) * layout.rows * layout.columns;
#pragma unroll
        for (u32 i = 0; i < EACH; i++) counts[i * WARP + lane_id()] = 0;
        __syncwarp();
#pragma unroll
        for (u32 i = 0; i < EACH; i++) {
            const u32 row = top + (i * WARP + lane_id()) / TILE, column = left + lane_id() % TILE;
            if (row < layout.rows && column < layout.columns) atomicAdd(&counts[plane[row * layout.columns + column]], 1u);
        }
        __syncwarp();
        const bool whole = top + TILE <= layout.rows && left + TILE <= layout.columns;
#pragma unroll
        for (u32 i = 0; i < EACH; i++) {
            const u32 count = counts[i * WARP + lane_id()];
            histogram[i] += count;
            if (whole) weighed += weights[count];
        }
    }
    sums += (LEVELS + 1) * layout.item();
#pragma unroll
    for (u32 i = 0; i < EACH; i++) atomicAdd(sums + i * WARP + lane_id(), u64(histogram[i]));
    add_up(sums + LEVELS, weighed);
}

// The sums over a window from which its SSIM follows.
struct WindowSums {
    int x = 0, y = 0, squares = 0, products = 0;

    __device__ void add_row(const u8* first, const u8* second, int sign) {
#pragma unroll
        for (u32 i = 0; i < WINDOW; i++) {
            const int a = first[i], b = second[i];
            x += sign * a, y += sign * b, squares += sign * (a * a + b * b), products += sign * (a * b);
        }
    }

    // `score` of kernels/cpu/pixels_kernels.hpp, with the same roundings.
    __device__ int score() const {
        constexpr int n = WINDOW * WINDOW;
        constexpr float c1 = 2.55 * 2.55 * n * n, c2 = 7.65 * 7.65 * n * (n - 1);
        const int product = x * y, square = x * x + y * y;
        const float above = (float(2 * product) + c1) * (float(2 * (n * products - product)) + c2);
        const float below = (float(square) + c1) * (float(n * squares - square) + c2);
        return int(__fdiv_rn(above, below) * 0x1p30f);
    }
};

// For each item, the sum of SSIM against `original` over all windows, in units of 2^-30.
extern "C" __global__ void pixels_similarity(const u8* images, const u8* original, u64* sums, Layout layout) {
    if (layout.rows < WINDOW || layout.columns < WINDOW) return;
    images += layout.start();
    const u32 down = layout.rows - WINDOW + 1, across = layout.columns - WINDOW + 1, strips = (down + STRIP - 1) / STRIP;
    long long total = 0;
    for (u32 task = layout.thread(); task < layout.planes * strips * across; task += layout.threads()) {
        const u32 plane = task / (strips * across), top = task / across % strips * STRIP;
        const u32 corner = (plane * layout.rows + top) * layout.columns + task % across;
        const u32 rows = min(STRIP, down - top) + WINDOW - 1;
        WindowSums window;
        for (u32 row = 0; row < rows; row++) {
            const u32 at = corner + row * layout.columns, oldest = at - (WINDOW - 1) * layout.columns;
            window.add_row(original + at, images + at, +1);
            if (row + 1 < WINDOW) continue;
            total += window.score();
            window.add_row(original + oldest, images + oldest, -1);
        }
    }
    add_up(sums + layout.item(), total);
}

// Five sums for each item, as in `Moments`.
extern "C" __global__ void pixels_moments(const u8* images, const u64* places, u32 count, u32 step, u64* sums,
                                          Layout layout) {
    images += layout.start();
    u64 sum_x = 0, sum_y = 0, xx = 0, yy = 0, xy = 0;
    for (u32 i = layout.thread(); i < count; i += layout.threads()) {
        const u32 x = images[places[i]], y = images[places[i] + step];
        sum_x += x, sum_y += y, xx += x * x, yy += y * y, xy += x * y;
    }
    sums += 5 * layout.item();
    add_up(sums, sum_x), add_up(sums + 1, sum_y), add_up(sums + 2, xx), add_up(sums + 3, yy), add_up(sums + 4, xy);
}
