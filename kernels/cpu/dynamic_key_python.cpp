#include "dynamic_key.hpp"
#include "python.hpp"
#include "threads.hpp"

namespace cipherassay {
namespace {

using Bounds = Array<const Word, -1>;

nb::bytes derive_one(const nb::bytes& key, const nb::bytes& nonce) {
    require(key.size() <= dynamic_key_size && nonce.size() <= dynamic_key_size, "a key or nonce is too long");
    Byte dk[dynamic_key_size];
    derive_dynamic_key(static_cast<const Byte*>(key.data()), key.size(), static_cast<const Byte*>(nonce.data()),
                       nonce.size(), dk);
    return nb::bytes(dk, sizeof dk);
}

size_t item_size(const Bytes& data, const Bounds& bounds, size_t i) {
    const Word size = bounds(i + 1) - bounds(i);
    require(size <= dynamic_key_size && size <= bounds(i + 1) && bounds(i + 1) <= data.size(), "no such key or nonce");
    return size;
}

// Key i is keys[key_bounds[i] : key_bounds[i + 1]], and the nonces are laid out likewise.
void derive_many(const Bytes& keys, const Bounds& key_bounds, const Bytes& nonces, const Bounds& nonce_bounds,
                 const Array<Byte, -1, dynamic_key_size>& dks, unsigned threads) {
    const size_t count = dks.shape(0);
    require(key_bounds.size() == count + 1 && nonce_bounds.size() == count + 1, "one row for each key");
    parallel_for(count, threads, [&](size_t i, size_t end) {
        for (; i < end; ++i)
            derive_dynamic_key(keys.data() + key_bounds(i), item_size(keys, key_bounds, i),
                               nonces.data() + nonce_bounds(i), item_size(nonces, nonce_bounds, i), &dks(i, 0));
    });
}

const Bindings bindings([](nb::module_& m) {
    m.def("dynamic_key", derive_one, "key"_a, "nonce"_a);
    m.def("dynamic_keys", derive_many, "keys"_a, "key_bounds"_a, "nonces"_a, "nonce_bounds"_a, "dks"_a.noconvert(),
          "threads"_a, WithoutGil());
});

}  // namespace
}  // namespace cipherassay
