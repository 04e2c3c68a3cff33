#include <algorithm>
#include <vector>

#include "keccak.hpp"
#include "python.hpp"

namespace cipherassay::keccak {
namespace {

using State = Array<Word, lanes>;
using Digests = Array<Byte, -1, -1>;

void construct(Sponge* sponge, size_t rate, Byte suffix, size_t digest_size) {
    require(rate && rate % 8 == 0 && rate < 8 * lanes && digest_size, "no such sponge");
    new (sponge) Sponge{rate, suffix, digest_size};
}

void absorb_piece(const Sponge& sponge, const State& state, size_t filled, const Bytes& piece) {
    require(filled < sponge.rate, "a block cannot be so full");
    absorb(sponge, state.data(), filled, {piece.data(), piece.size()});
}

void squeeze_digest(const Sponge& sponge, const State& state, size_t filled, const Array<Byte, -1>& digest) {
    require(filled < sponge.rate && digest.size() == sponge.digest_size, "not this sponge's block or digest");
    squeeze(sponge, state.data(), filled, digest.data());
}

// `size` is the bytes of all messages. A thread gets at least a millisecond's work, about 1 MiB.
void run(const Sponge& sponge, const Batch& batch, size_t count, size_t size, const Digests& digests, size_t threads) {
    require(digests.shape(0) == count && digests.shape(1) == sponge.digest_size, "one digest for each message");
    const size_t work = size + count * std::max(sponge.rate, sponge.digest_size);
    const nb::gil_scoped_release released;
    hash_many(sponge, batch, count, digests.data(), std::min(threads, work >> 20));
}

void hash_table(const Sponge& sponge, const Array<const Byte, -1, -1>& table, const Digests& digests, size_t threads) {
    run(sponge, {nullptr, {table.data(), table.shape(1)}}, table.shape(0), table.size(), digests, threads);
}

// Reads the messages where they are, since a tuple of `bytes` cannot change. Declines any other type of message.
bool hash_tuple(const Sponge& sponge, const nb::tuple& messages, const Digests& digests, size_t threads) {
    std::vector<Message> list;
    list.reserve(messages.size());
    size_t total = 0;
    for (nb::handle message : messages) {
        if (!PyBytes_Check(message.ptr())) return false;
        char* data;
        Py_ssize_t size;
        PyBytes_AsStringAndSize(message.ptr(), &data, &size);
        list.push_back({reinterpret_cast<const Byte*>(data), size_t(size)});
        total += size;
    }
    run(sponge, {list.data(), {}}, list.size(), total, digests, threads);
    return true;
}

const Bindings bindings([](nb::module_& m) {
    nb::class_<Sponge>(m, "KeccakSponge")
        .def("__init__", construct, "rate"_a, "suffix"_a, "digest_size"_a)
        .def("absorb", absorb_piece, "state"_a.noconvert(), "filled"_a, "piece"_a, WithoutGil())
        .def("squeeze", squeeze_digest, "state"_a, "filled"_a, "digest"_a.noconvert(), WithoutGil())
        .def("hash_table", hash_table, "table"_a, "digests"_a.noconvert(), "threads"_a)
        .def("hash_tuple", hash_tuple, "messages"_a, "digests"_a.noconvert(), "threads"_a);
});

}  // namespace
}  // namespace cipherassay::keccak
