#include "dkema.hpp"
#include "python.hpp"
#include "threads.hpp"

namespace cipherassay::dkema {
namespace {

using Block = Array<Byte, -1>;
using Rows = Array<Byte, -1, -1>;

Key make_key(const Byte* dk, size_t words, size_t seeds, bool listing) {
    require(words == 2 || words == 4 || words == 8 || words == 16, "a block has 2, 4, 8 or 16 words");
    require(seeds >= 1 && seeds <= 1 << 20 && (!listing || words == 4), "no such DKEMA");
    return listing ? Key(dk) : Key(dk, words, seeds);
}

void construct(Key* key, const nb::bytes& dk, size_t words, size_t seeds, bool listing) {
    const Byte* bytes = dynamic_key(dk);
    const nb::gil_scoped_release released;
    new (key) Key(make_key(bytes, words, seeds, listing));
}

void absorb(const Key& key, const Bytes& data, Word first, const Block& sum, unsigned threads) {
    require(sum.size() == key.block_size(), "the sum is one block");
    key.absorb(data.data(), data.size(), first, sum.data(), threads);
}

nb::bytes finish(const Key& key, const Bytes& sum, Word blocks) {
    require(sum.size() == key.block_size(), "the sum is one block");
    Byte tag[8 * max_words];
    std::memcpy(tag, sum.data(), sum.size());
    key.finish(tag, blocks);
    return nb::bytes(tag, sum.size());
}

nb::bytes tag(const Key& key, const Bytes& message, unsigned threads) {
    Byte tag[8 * max_words];
    {
        const nb::gil_scoped_release released;
        key.tag(message.data(), message.size(), tag, threads);
    }
    return nb::bytes(tag, key.block_size());
}

void tag_many(const Key& key, const Array<const Byte, -1, -1>& messages, const Rows& tags, unsigned threads) {
    require(tags.shape(0) == messages.shape(0) && tags.shape(1) == key.block_size(), "one tag for each message");
    key.tag_many(messages.data(), messages.shape(0), messages.shape(1), tags.data(), threads);
}

// Message i is data[bounds[i] : bounds[i + 1]].
void tag_batch(const DynamicKeys& dks, const Bytes& data, const Array<const Word, -1>& bounds, size_t words,
               size_t seeds, bool listing, const Rows& tags, unsigned threads) {
    const size_t count = dks.shape(0);
    require(bounds.size() == count + 1 && tags.shape(0) == count && tags.shape(1) == 8 * words, "one tag for each key");
    parallel_each(count, threads, [&](size_t i) {
        require(bounds(i) <= bounds(i + 1) && bounds(i + 1) <= data.size(), "a message lies outside the data");
        make_key(&dks(i, 0), words, seeds, listing)
            .tag(data.data() + bounds(i), bounds(i + 1) - bounds(i), &tags(i, 0), threads / count);
    });
}

void keystream_batch(const DynamicKeys& dks, size_t words, size_t seeds, const Rows& streams, unsigned threads) {
    const size_t count = dks.shape(0), length = streams.shape(1);
    require(streams.shape(0) == count, "one row for each key");
    parallel_each(count, threads, [&](size_t i) {
        make_key(&dks(i, 0), words, seeds, false)
            .apply_keystream({nullptr, streams.data() + i * length}, length, 0, threads / count);
    });
}

void tables(const DynamicKeys& dks, const Array<Byte, -1, 2, 256>& sboxes, const Array<Word, -1, -1>& seeds,
            unsigned threads) {
    const size_t count = dks.shape(0);
    require(sboxes.shape(0) == count && seeds.shape(0) == count && seeds.shape(1), "one row for each key");
    parallel_for(count, threads, [&](size_t i, size_t end) {
        for (; i < end; ++i) set_up(&dks(i, 0), &sboxes(i, 0, 0), &sboxes(i, 1, 0), &seeds(i, 0), seeds.shape(1));
    });
}

void listing_tables(const DynamicKeys& dks, const Array<Byte, -1, 256>& sbox, const Array<Word, -1, listing_keys>& keys,
                    const Array<Byte, -1, listing_rotations>& rotations, unsigned threads) {
    const size_t count = dks.shape(0);
    require(sbox.shape(0) == count && keys.shape(0) == count && rotations.shape(0) == count, "one row for each key");
    parallel_for(count, threads, [&](size_t i, size_t end) {
        for (; i < end; ++i) set_up_listing(&dks(i, 0), &sbox(i, 0), &keys(i, 0), &rotations(i, 0));
    });
}

// Each row becomes a `DkemaKey` of kernels/cuda/dkema.cuh: two S-boxes, then the seeds, repeated to the row's end.
void device_keys(const DynamicKeys& dks, size_t seeds, bool listing, const Array<Word, -1, -1>& rows,
                 unsigned threads) {
    constexpr size_t sbox_words = 2 * sizeof(Sbox) / 8;
    require(seeds && (!listing || seeds == listing_keys), "no such DKEMA");
    require(rows.shape(0) == dks.shape(0) && rows.shape(1) >= sbox_words + seeds, "one row for each key");
    parallel_for(rows.shape(0), threads, [&](size_t i, size_t end) {
        for (; i < end; ++i) {
            Byte *s1 = reinterpret_cast<Byte*>(&rows(i, 0)), *s2 = s1 + sizeof(Sbox), rotations[listing_rotations];
            Word* words = &rows(i, sbox_words);
            if (listing) set_up_listing(&dks(i, 0), s1, words, rotations), std::memcpy(s2, s1, sizeof(Sbox));
            else set_up(&dks(i, 0), s1, s2, words, seeds);
            for (size_t k = seeds; sbox_words + k < rows.shape(1); ++k) words[k] = words[k - seeds];
        }
    });
}

const Bindings bindings([](nb::module_& m) {
    nb::class_<Key> key(m, "DkemaKey");
    key.def("__init__", construct, "dk"_a, "words"_a, "seeds"_a, "listing"_a);
    key.def("absorb", absorb, "data"_a, "first"_a, "sum"_a.noconvert(), "threads"_a, WithoutGil());
    key.def("finish", finish, "sum"_a, "blocks"_a);
    key.def("tag", tag, "message"_a, "threads"_a);
    key.def("tag_many", tag_many, "messages"_a, "tags"_a.noconvert(), "threads"_a, WithoutGil());
    define_apply_keystream(key);
    m.def("dkema_tag_batch", tag_batch, "dks"_a, "data"_a, "bounds"_a, "words"_a, "seeds"_a, "listing"_a,
          "tags"_a.noconvert(), "threads"_a, WithoutGil());
    m.def("dkema_keystream_batch", keystream_batch, "dks"_a, "words"_a, "seeds"_a, "streams"_a.noconvert(), "threads"_a,
          WithoutGil());
    m.def("dkema_device_keys", device_keys, "dks"_a, "seeds"_a, "listing"_a, "rows"_a.noconvert(), "threads"_a,
          WithoutGil());
    m.def("dkema_tables", tables, "dks"_a, "sboxes"_a.noconvert(), "seeds"_a.noconvert(), "threads"_a, WithoutGil());
    m.def("dkema_listing_tables", listing_tables, "dks"_a, "sbox"_a.noconvert(), "keys"_a.noconvert(),
          "rotations"_a.noconvert(), "threads"_a, WithoutGil());
});

}  // namespace
}  // namespace cipherassay::dkema
