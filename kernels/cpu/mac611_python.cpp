#include "mac611.hpp"
#include "python.hpp"
#include "threads.hpp"

namespace cipherassay::mac611 {
namespace {

void construct(Key* key, const nb::bytes& secret, const nb::bytes& nonce) {
    require(secret.size() == 16 && nonce.size() == 8, "the key has 16 bytes and the nonce 8");
    new (key) Key(static_cast<const Byte*>(secret.data()), static_cast<const Byte*>(nonce.data()));
}

Word absorb(const Key& key, Word h, const Bytes& data, Word first_chunk, unsigned threads) {
    return key.absorb(h, data.data(), data.size(), first_chunk, threads);
}

void tag_many(const Key& key, const Array<const Byte, -1, -1>& messages, const Array<Byte, -1, 8>& tags,
              unsigned threads) {
    require(messages.shape(0) == tags.shape(0), "one tag for each message");
    const size_t length = messages.shape(1);
    parallel_for(tags.shape(0), threads, [&](size_t i, size_t end) {
        for (; i < end; ++i)
            store_le(&tags(i, 0), key.finish(key.absorb(0, messages.data() + i * length, length, 0, 1), length));
    });
}

const Bindings bindings([](nb::module_& m) {
    nb::class_<Key>(m, "Mac611Key")
        .def("__init__", construct, "key"_a, "nonce"_a)
        .def("absorb", absorb, "h"_a, "data"_a, "first_chunk"_a, "threads"_a, WithoutGil())
        .def("finish", &Key::finish, "h"_a, "length"_a)
        .def("tag_many", tag_many, "messages"_a, "tags"_a.noconvert(), "threads"_a, WithoutGil());
});

}  // namespace
}  // namespace cipherassay::mac611
