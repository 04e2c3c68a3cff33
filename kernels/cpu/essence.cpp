// ESSENCE's key set-up, and the way from a keystream position to the lanes' states there.
#include "essence.hpp"

#include <algorithm>
#include <vector>

#include "dispatch.hpp"
#include "rc4.hpp"
#include "threads.hpp"

namespace cipherassay::essence {
namespace {

// The characteristic polynomial of xoroshiro128's update matrix is z^128 plus this. By Cayley and Hamilton, the n-th
// power of the matrix is z^n modulo that polynomial, evaluated at the matrix.
constexpr Polynomial characteristic = {0x095B8F76579AA001, 0x0008828E513B43D5};

Polynomial add_if(Word bit, Polynomial p, Polynomial q) { return {p.low ^ (q.low & -bit), p.high ^ (q.high & -bit)}; }

Polynomial times_z(Polynomial p) {
    return add_if(p.high >> 63, {p.low << 1, p.high << 1 | p.low >> 63}, characteristic);
}

Polynomial square(Polynomial p) {
    Polynomial result = {};
    for (Word half : {p.high, p.low})
        for (int i = 63; i >= 0; --i) result = add_if(half >> i & 1, times_z(result), p);
    return result;
}

void copy_lanes(Lanes from, size_t count, Lanes to) {
    std::copy_n(from.x, count, to.x);
    std::copy_n(from.y, count, to.y);
}

// A private copy of one group's states.
struct Group {
    Group() = default;
    explicit Group(Lanes from) { copy_lanes(from, group_lanes, lanes()); }
    Lanes lanes() { return {x, y}; }
    alignas(64) Word x[group_lanes], y[group_lanes];
};

// The set-up, short of drawing the lanes' seeds from their two streams.
void set_up_tables(const Byte* dk, Byte* pboxes, Byte* sbox, Rc4 (&for_lanes)[2]) {
    Rc4 for_pboxes, for_sbox;
    ksa<256, 4, Byte>({for_pboxes.table, for_sbox.table, for_lanes[0].table, for_lanes[1].table},
                      {dk, dk + 16, dk + 32, dk + 48}, 16);

    Byte subkeys[pbox_count][32];
    prga(for_pboxes, subkeys, sizeof subkeys);
    for (size_t t = 0; t < pbox_count; t += 4) {
        Byte* p = pboxes + 32 * t;
        ksa<32, 4, Byte>({p, p + 32, p + 64, p + 96}, {subkeys[t], subkeys[t + 1], subkeys[t + 2], subkeys[t + 3]}, 32);
    }

    prga(for_sbox, subkeys[0], 32);
    ksa<256, 1, Byte>({sbox}, {subkeys[0]}, 32);
}

}  // namespace

Polynomial jump_polynomial(Word steps) {
    if (steps < 64) return {Word{1} << steps, 0};
    const Polynomial even = square(jump_polynomial(steps / 2));
    return steps % 2 ? times_z(even) : even;
}

void jump(Lanes lanes, size_t groups, Word steps) {
    if (steps) CHOOSE_PATH(kernels).apply_polynomial(lanes, groups, jump_polynomial(steps));
}

void set_up(const Byte* dk, Byte* pboxes, Byte* sbox, Word* x, Word* y, size_t lanes) {
    Rc4 for_lanes[2];
    set_up_tables(dk, pboxes, sbox, for_lanes);
    prga(for_lanes, x, y, 8 * lanes);
    make_distinct(for_lanes[0], x, lanes);
    make_distinct(for_lanes[1], y, lanes);
}

// Working states for all lanes. Each group remembers its own step, and moves only when it is needed, so a short read
// is cheap however many lanes there are.
class Cursor {
public:
    Cursor(Lanes seeds, size_t lanes)
        : seeds_(seeds), lanes_(lanes), states_(2 * lanes), steps_(lanes / group_lanes, unset) {}

    void apply_keystream(const Tables& tables, Stream stream, size_t length, Word offset) {
        const auto kernel = CHOOSE_PATH(kernels).keystream;
        const size_t all = steps_.size();
        for (size_t at = 0; at < length;) {
            const Word step = (offset + at) / (8 * lanes_);
            const size_t first = (offset + at) / group_bytes % all, skip = (offset + at) % group_bytes;
            const size_t whole = (length - at) / group_bytes;
            if (skip || !whole) {
                // Part of a group. It runs on a copy, since the next call may want the rest.
                Byte bytes[group_bytes];
                kernel(tables, Group(seek(first, 1, step)).lanes(), 1, 1, {nullptr, bytes});
                for (size_t i = skip; i < group_bytes && at < length; ++i) emit(stream, at++, bytes[i]);
            } else {
                const size_t groups = std::min(whole, all - first), steps = groups == all ? whole / all : 1;
                kernel(tables, seek(first, groups, step), groups, steps, stream + at);
                std::fill_n(&steps_[first], groups, step + steps);
                at += groups * steps * group_bytes;
            }
        }
    }

private:
    static constexpr Word unset = ~Word{0};  // later than any step, so the group starts from its seeds

    Lanes group(size_t g) const { return Lanes{states_.get(), states_.get() + lanes_} + g * group_lanes; }

    // Brings `count` groups to a step. Neighbours that are at the same step jump together.
    Lanes seek(size_t first, size_t count, Word step) {
        for (size_t g = first, end; g < first + count; g = end) {
            const Word from = steps_[g];
            for (end = g; end < first + count && steps_[end] == from; ++end) steps_[end] = step;
            if (from > step) copy_lanes(seeds_ + g * group_lanes, (end - g) * group_lanes, group(g));
            jump(group(g), end - g, from > step ? step : step - from);
        }
        return group(first);
    }

    Lanes seeds_;
    size_t lanes_;
    AlignedWords states_;
    std::vector<Word> steps_;
};

Key::Key(const Byte* dk, size_t lanes, size_t pboxes)
    : lanes_(lanes), seeds_(lanes <= most_stored_lanes ? 2 * lanes : 0) {
    Byte p[pbox_count * group_lanes];
    if (lanes <= most_stored_lanes) {
        set_up(dk, p, tables_.sbox.at, seeds().x, seeds().y, lanes);
    } else {
        Rc4 for_lanes[2];
        set_up_tables(dk, p, tables_.sbox.at, for_lanes);
        for (const Rc4& stream : for_lanes) unstored_seeds_.emplace_back(stream, lanes);
    }
    tables_.shared_pboxes = pboxes == 16;
    const size_t h = pboxes - 16;
    for (size_t o = 0; o < group_lanes; ++o) {
        for (size_t t = 0; t < 16; ++t) {
            tables_.partners[0][o][t] = p[group_lanes * t + o];
            tables_.partners[1][o][t] = p[group_lanes * (h + t) + o];
        }
    }
}

Key::~Key() = default;

void Key::read_seeds(size_t first, size_t count, Lanes to) const {
    if (unstored_seeds_.empty()) return copy_lanes(seeds() + first, count, to);
    unstored_seeds_[0].read(first, count, to.x);
    unstored_seeds_[1].read(first, count, to.y);
}

// A run of lanes at a time: from their seeds to the step, and then one step.
void Key::apply_unstored(Stream stream, size_t length, Word offset) const {
    constexpr size_t run = DistinctWords::interval;
    alignas(64) Word x[run], y[run];
    alignas(64) Byte bytes[8 * run];
    for (size_t at = 0; at < length;) {
        const size_t in_step = (offset + at) % (8 * lanes_), first = in_step / sizeof bytes * run;
        const size_t count = std::min(run, lanes_ - first), skip = in_step - 8 * first;
        read_seeds(first, count, {x, y});
        jump({x, y}, count / group_lanes, (offset + at) / (8 * lanes_));
        CHOOSE_PATH(kernels).keystream(tables_, {x, y}, count / group_lanes, 1, {nullptr, bytes});
        const size_t size = std::min(8 * count - skip, length - at);
        for (size_t i = 0; i < size; ++i) emit(stream, at + i, bytes[skip + i]);
        at += size;
    }
}

void Key::apply_keystream(Stream stream, size_t length, Word offset, unsigned threads) const {
    if (!unstored_seeds_.empty()) {
        return parallel_for(length, threads, [&](size_t begin, size_t end) {
            apply_unstored(stream + begin, end - begin, offset + begin);
        });
    }
    const auto exchange = [&](std::unique_ptr<Cursor>& cursor) {
        const std::lock_guard held(cursor_lock_);
        cursor.swap(cursor_);
    };
    std::unique_ptr<Cursor> remembered;
    exchange(remembered);
    parallel_for(length, threads, [&](size_t begin, size_t end) {
        auto cursor = begin == 0 && remembered ? std::move(remembered) : std::make_unique<Cursor>(seeds(), lanes_);
        cursor->apply_keystream(tables_, stream + begin, end - begin, offset + begin);
        if (end == length) exchange(cursor);
    });
}

void Key::lane_words(size_t lane, Word first_step, Word* words, size_t count, unsigned threads) const {
    const size_t o = lane % group_lanes;
    parallel_for(count, threads, [&](size_t begin, size_t end) {
        Group group;
        read_seeds(lane - o, group_lanes, group.lanes());
        jump(group.lanes(), 1, first_step + begin);
        CHOOSE_PATH(kernels).lane_words(tables_, group.lanes(), o, end - begin, words + begin);
    });
}

}  // namespace cipherassay::essence
