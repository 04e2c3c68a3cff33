// What the bindings of `cipherassay._native` share. The Python side checks users' input and allocates all results.
#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>

#include "dynamic_key.hpp"
#include "words.hpp"

namespace cipherassay {

namespace nb = nanobind;
using namespace nb::literals;

// A contiguous array on the host. Bind an output with .noconvert(), or a copy of it might be filled instead.
template <class T, nb::ssize_t... shape>
using Array = nb::ndarray<T, nb::shape<shape...>, nb::c_contig, nb::device::cpu>;

using Bytes = Array<const Byte, -1>;
using DynamicKeys = Array<const Byte, -1, dynamic_key_size>;
using WithoutGil = nb::call_guard<nb::gil_scoped_release>;  // take arrays by reference under it

// A static object of this class adds a family's functions to the module, so no central list names the families.
struct Bindings {
    explicit Bindings(void (*define)(nb::module_&));
};

// The last line of defence for memory: raises ValueError.
inline void require(bool condition, const char* what) {
    if (!condition) throw nb::value_error(what);
}

inline const Byte* dynamic_key(const nb::bytes& dk) {
    require(dk.size() == dynamic_key_size, "a dynamic key has 64 bytes");
    return static_cast<const Byte*>(dk.data());
}

// Binds a cipher's apply_keystream. A source of None means the bare keystream.
template <class Key>
void define_apply_keystream(nb::class_<Key>& cipher) {
    cipher.def(
        "apply_keystream",
        [](const Key& key, const Bytes& source, const Array<Byte, -1>& target, Word offset, unsigned threads) {
            require(!source.is_valid() || source.size() == target.size(), "source and target differ in size");
            key.apply_keystream({source.data(), target.data()}, target.size(), offset, threads);
        },
        "source"_a.none(), "target"_a.noconvert(), "offset"_a, "threads"_a, WithoutGil());
}

}  // namespace cipherassay
