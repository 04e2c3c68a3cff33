// ESSENCE: see reference/essence.py and docs/schemes.md.
#pragma once

#include <mutex>

#include "rc4.hpp"
#include "words.hpp"

namespace cipherassay::essence {

// A lane's partners are in its own group, so groups are independent of each other.
constexpr size_t group_lanes = 32, group_bytes = 8 * group_lanes;
constexpr size_t pbox_count = 32;

// A key with more lanes would need too much memory for their states, so it makes them again for every read.
constexpr size_t most_stored_lanes = 1 << 20;

// Key set-up from a 64-byte dynamic key. `pboxes` is 32 tables of 32 entries; x and y are the lanes' first states.
void set_up(const Byte* dk, Byte* pboxes, Byte* sbox, Word* x, Word* y, size_t lanes);

// A polynomial over GF(2) of degree below 128. Applied to a state, it XORs the state after i updates for each bit i.
struct Polynomial {
    Word low, high;
};
Polynomial jump_polynomial(Word steps);

// The states of consecutive lanes.
struct Lanes {
    Word *x, *y;
};

KERNEL_INLINE Lanes operator+(Lanes lanes, size_t count) { return {lanes.x + count, lanes.y + count}; }

// reference.essence.jump on whole groups, in place.
void jump(Lanes lanes, size_t groups, Word steps);

struct Tables {
    Sbox sbox;
    Byte partners[2][group_lanes][16];  // [0][o][x mod 16] is lane o's partner a, and [1][o][y mod 16] its b
    bool shared_pboxes;                 // 16 P-boxes: the two halves of `partners` are equal
};

class Cursor;

// Any number of threads may use one key at once.
class Key {
public:
    Key(const Byte* dk, size_t lanes, size_t pboxes);
    ~Key();

    size_t lanes() const { return lanes_; }
    void apply_keystream(Stream stream, size_t length, Word offset, unsigned threads) const;
    // The output of one lane in `count` steps from `first_step` on.
    void lane_words(size_t lane, Word first_step, Word* words, size_t count, unsigned threads) const;

private:
    Lanes seeds() const { return {seeds_.get(), seeds_.get() + lanes_}; }
    void read_seeds(size_t first, size_t count, Lanes to) const;
    void apply_unstored(Stream stream, size_t length, Word offset) const;

    Tables tables_;
    size_t lanes_;
    AlignedWords seeds_;
    std::vector<DistinctWords> unstored_seeds_;  // of x and of y; or none, if `seeds_` has them
    mutable std::mutex cursor_lock_;
    mutable std::unique_ptr<Cursor> cursor_;  // where the last call ended, so that the next need not jump there
};

// One path's kernels. All of them update the states in place.
struct Kernels {
    // `steps` steps of a cipher that has just these groups. Neither count may be zero.
    void (*keystream)(const Tables&, Lanes lanes, size_t groups, size_t steps, Stream stream);
    // The same for one group, keeping only lane o.
    void (*lane_words)(const Tables&, Lanes group, size_t o, size_t steps, Word* words);
    void (*apply_polynomial)(Lanes lanes, size_t groups, Polynomial polynomial);
};
extern const Kernels kernels_portable, kernels_avx2, kernels_avx512;

}  // namespace cipherassay::essence
