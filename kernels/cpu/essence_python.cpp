#include "essence.hpp"
#include "python.hpp"
#include "threads.hpp"

namespace cipherassay::essence {
namespace {

using States = Array<Word, -1, 2, -1>;  // for each key, every lane's x and then every lane's y

void check_parameters(size_t lanes, size_t pboxes = 16) {
    require(lanes && lanes % group_lanes == 0 && lanes <= 1 << 24, "lanes must be a multiple of 32, up to 2^24");
    require(pboxes == 16 || pboxes == 32, "there are 16 or 32 P-boxes");
}

void construct(Key* key, const nb::bytes& dk, size_t lanes, size_t pboxes) {
    check_parameters(lanes, pboxes);
    const Byte* bytes = dynamic_key(dk);
    const nb::gil_scoped_release released;
    new (key) Key(bytes, lanes, pboxes);
}

void lane_words(const Key& key, size_t lane, Word first_step, const Array<Word, -1>& words, unsigned threads) {
    require(lane < key.lanes(), "no such lane");
    key.lane_words(lane, first_step, words.data(), words.size(), threads);
}

void keystream_batch(const DynamicKeys& dks, size_t lanes, size_t pboxes, const Array<Byte, -1, -1>& streams,
                     unsigned threads) {
    const size_t count = dks.shape(0), length = streams.shape(1);
    check_parameters(lanes, pboxes);
    require(streams.shape(0) == count, "one row for each key");
    // A lane's seeds do not depend on later lanes, so a short keystream needs only the groups that it reaches.
    if (length < 8 * lanes) lanes = (length / group_bytes + 1) * group_lanes;
    parallel_each(count, threads, [&](size_t i) {
        Key(&dks(i, 0), lanes, pboxes)
            .apply_keystream({nullptr, streams.data() + i * length}, length, 0, threads / count);
    });
}

void tables(const DynamicKeys& dks, const Array<Byte, -1, pbox_count, group_lanes>& pboxes,
            const Array<Byte, -1, 256>& sbox, const States& states, unsigned threads) {
    const size_t count = dks.shape(0), lanes = states.shape(2);
    check_parameters(lanes);
    require(pboxes.shape(0) == count && sbox.shape(0) == count && states.shape(0) == count, "one row for each key");
    parallel_for(count, threads, [&](size_t i, size_t end) {
        for (; i < end; ++i)
            set_up(&dks(i, 0), &pboxes(i, 0, 0), &sbox(i, 0), &states(i, 0, 0), &states(i, 1, 0), lanes);
    });
}

// Each row becomes an `EssenceKey` of kernels/cuda/essence.cuh, and then x and y of each lane in turn.
void device_keys(const DynamicKeys& dks, size_t lanes, size_t pboxes, const Array<Word, -1, -1>& rows,
                 unsigned threads) {
    constexpr size_t choices = 16 * group_lanes, table_words = (sizeof(Sbox) + 2 * choices) / 8;
    check_parameters(lanes, pboxes);
    require(rows.shape(0) == dks.shape(0) && rows.shape(1) == table_words + 2 * lanes, "one row for each key");
    parallel_for(rows.shape(0), threads, [&](size_t i, size_t end) {
        const AlignedWords x(lanes);
        for (; i < end; ++i) {
            Byte all[pbox_count * group_lanes], *sbox = reinterpret_cast<Byte*>(&rows(i, 0));
            Word *states = &rows(i, table_words), *y = states + lanes;
            set_up(&dks(i, 0), all, sbox, x.get(), y, lanes);
            std::memcpy(sbox + sizeof(Sbox), all, choices);
            std::memcpy(sbox + sizeof(Sbox) + choices, all + (pboxes - 16) * group_lanes, choices);
            for (size_t k = 0; k < lanes; ++k) states[2 * k + 1] = y[k], states[2 * k] = x[k];  // never overtakes y
        }
    });
}

void jump_states(const States& states, Word steps, unsigned threads) {
    check_parameters(states.shape(2));
    for (size_t i = 0; i < states.shape(0); ++i)
        parallel_for(states.shape(2) / group_lanes, threads, [&](size_t begin, size_t end) {
            jump(Lanes{&states(i, 0, 0), &states(i, 1, 0)} + begin * group_lanes, end - begin, steps);
        });
}

nb::bytes polynomial_le(Word steps) {
    const Polynomial polynomial = jump_polynomial(steps);
    return nb::bytes(&polynomial, sizeof polynomial);
}

const Bindings bindings([](nb::module_& m) {
    nb::class_<Key> key(m, "EssenceKey");
    key.def("__init__", construct, "dk"_a, "lanes"_a, "pboxes"_a);
    key.def("lane_words", lane_words, "lane"_a, "first_step"_a, "words"_a.noconvert(), "threads"_a, WithoutGil());
    define_apply_keystream(key);
    m.def("essence_keystream_batch", keystream_batch, "dks"_a, "lanes"_a, "pboxes"_a, "streams"_a.noconvert(),
          "threads"_a, WithoutGil());
    m.def("essence_tables", tables, "dks"_a, "pboxes"_a.noconvert(), "sbox"_a.noconvert(), "states"_a.noconvert(),
          "threads"_a, WithoutGil());
    m.def("essence_device_keys", device_keys, "dks"_a, "lanes"_a, "pboxes"_a, "rows"_a.noconvert(), "threads"_a,
          WithoutGil());
    m.def("essence_jump", jump_states, "states"_a.noconvert(), "steps"_a, "threads"_a, WithoutGil());
    m.def("essence_jump_polynomial_le", polynomial_le, "steps"_a);
});

}  // namespace
}  // namespace cipherassay::essence
