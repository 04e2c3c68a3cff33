// 64-bit words and S-boxes, as every kernel sees them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <memory>
#include <new>

static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "the kernels need a little-endian machine");

// For functions in headers. Each file keeps its own copy, because the linker would otherwise be free to hand the copy
// compiled for AVX-512 to the portable path.
#define KERNEL_INLINE static inline __attribute__((always_inline))
#define UNROLLED _Pragma("GCC unroll 16")

namespace cipherassay {

using Byte = std::uint8_t;
using Word = std::uint64_t;
using std::size_t;

struct alignas(64) Sbox {
    Byte at[256];
};

// T is a Word or a vector of them, here and wherever a kernel has such a parameter. Any alignment will do.
template <class T = Word>
KERNEL_INLINE T load_le(const void* source) {
    T value;
    std::memcpy(&value, source, sizeof value);
    return value;
}

template <class T>
KERNEL_INLINE void store_le(void* target, T value) {
    std::memcpy(target, &value, sizeof value);
}

// The count is taken modulo 64.
template <class T, class Count>
KERNEL_INLINE T rotl(T x, Count count) {
    return x << (count & 63) | x >> (-count & 63);
}

// reference.words.sub
KERNEL_INLINE Word sub(Word x, const Sbox& even, const Sbox& odd) {
    Word result = 0;
    UNROLLED for (int i = 0; i < 8; ++i) result |= Word{(i % 2 ? odd : even).at[x >> 8 * i & 255]} << 8 * i;
    return result;
}

// A stream cipher's output: the keystream, XORed with `source` unless that is null. The two are the same memory or
// disjoint.
struct Stream {
    const Byte* source;
    Byte* target;
};

KERNEL_INLINE Stream operator+(Stream stream, size_t bytes) {
    return {stream.source ? stream.source + bytes : nullptr, stream.target + bytes};
}

template <class T>
KERNEL_INLINE void emit(Stream stream, size_t at, T keystream) {
    if (stream.source) keystream ^= load_le<T>(stream.source + at);
    store_le(stream.target + at, keystream);
}

// Uninitialised words that start on a cache line, so that no vector load straddles two.
class AlignedWords {
public:
    explicit AlignedWords(size_t count) : words_(static_cast<Word*>(operator new(count * sizeof(Word), line))) {}
    Word* get() const { return words_.get(); }
    Word& operator[](size_t i) const { return get()[i]; }

private:
    static constexpr std::align_val_t line{64};
    struct Free {
        void operator()(Word* words) const { operator delete(words, line); }
    };
    std::unique_ptr<Word, Free> words_;
};

}  // namespace cipherassay
