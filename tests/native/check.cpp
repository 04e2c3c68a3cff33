// The kernels without Python, for the sanitizers and for the emulated AVX-512 path. See sanitize.py.
//
//   check                        compares every path, on several threads, with the portable one on a single thread
//   check SCHEME P1 P2 LENGTH    reads a dynamic key (and a message) and writes the fastest path's tag or keystream
#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <random>
#include <string>
#include <vector>

#include "dispatch.hpp"
#include "dkema.hpp"
#include "essence.hpp"
#include "keccak.hpp"
#include "mac611.hpp"
#include "pixels.hpp"
#include "rc4.hpp"

using namespace cipherassay;
using Bytes = std::vector<Byte>;

namespace {

size_t comparisons = 0;

// Exactly as long as asked, so that the address sanitizer sees any overrun.
Bytes random_bytes(size_t length) {
    static std::minstd_rand generator;
    Bytes bytes(length);
    for (Byte& byte : bytes) byte = generator();
    return bytes;
}

void expect(bool condition, const char* what, size_t detail) {
    ++comparisons;
    if (condition) return;
    std::fprintf(stderr, "%s (%zu) is wrong on the %s path\n", what, detail, path_names[int(current_path())]);
    std::exit(1);
}

// compute(threads) must return the same on every path.
template <class Compute>
void compare_paths(const char* what, size_t detail, Compute compute) {
    use_path(Path::portable);
    const auto expected = compute(1);
    for (Path path : {Path::portable, Path::avx2, Path::avx512}) {
        if (!is_available(path)) continue;
        use_path(path);
        for (unsigned threads : {1, 3}) expect(compute(threads) == expected, what, detail);
    }
}

std::vector<size_t> boundary_lengths() {
    std::vector<size_t> lengths = {0, 1, 3 * 16384 + 77};
    for (size_t power = 8; power <= 16384; power *= 2) lengths.insert(lengths.end(), {power - 1, power, power + 1});
    return lengths;
}

// In the functions below, buffers start one byte into their allocation, so that none is aligned.

template <class Key>
void check_cipher(const Key& key) {
    for (size_t length : boundary_lengths()) {
        const Bytes plaintext = random_bytes(1 + length);
        for (Word offset : {Word{0}, Word{261}, (Word{8} << 32) - 4096, -Word{length}}) {
            compare_paths("keystream", length, [&](unsigned threads) {
                Bytes out = plaintext;
                const Byte* source = offset == 261 ? out.data() + 1 : nullptr;
                key.apply_keystream({source, out.data() + 1}, length, offset, threads);
                return out;
            });
        }
    }
}

void check_mac(const dkema::Key& key) {
    for (size_t length : boundary_lengths()) {
        const Bytes message = random_bytes(1 + length);
        for (Word first : {Word{0}, (Word{8} << 32) / key.block_size() - 5}) {
            compare_paths("sum", length, [&](unsigned threads) {
                Bytes sum(key.block_size());
                key.absorb(message.data() + 1, length, first, sum.data(), threads);
                return sum;
            });
        }
    }
    for (size_t length : {0, 1, 8, 13, 32, 129}) {
        for (size_t count : {64, 201}) {
            const Bytes messages = random_bytes(1 + count * length);
            compare_paths("many tags", length, [&](unsigned threads) {
                Bytes tags(1 + count * key.block_size());
                key.tag_many(messages.data() + 1, count, length, tags.data() + 1, threads);
                return tags;
            });
        }
    }
}

// Each message of a ragged batch has an allocation of its own. The lone sponge is other code than the batch's.
void check_sponge(const keccak::Sponge& sponge) {
    std::vector<Bytes> stored;
    std::vector<keccak::Message> list;
    Bytes alone(1);
    for (size_t index = 0; index < 2 * sponge.rate + 3; ++index) {
        const size_t length = index * 37 % (2 * sponge.rate + 3);
        list.push_back({stored.emplace_back(random_bytes(1 + length)).data() + 1, length});
        alone.resize(alone.size() + sponge.digest_size);
        keccak::hash_many(sponge, {&list.back(), {}}, 1, &alone.back() + 1 - sponge.digest_size, 1);
    }
    const auto digests = [&](const keccak::Batch& batch, size_t count, unsigned threads) {
        Bytes out(1 + count * sponge.digest_size);
        keccak::hash_many(sponge, batch, count, out.data() + 1, threads);
        return out;
    };
    expect(digests({list.data(), {}}, list.size(), 1) == alone, "a batch", sponge.rate);
    compare_paths("a ragged batch", sponge.rate,
                  [&](unsigned threads) { return digests({list.data(), {}}, list.size(), threads); });
    for (size_t length : {size_t{0}, size_t{10}, sponge.rate, 3 * sponge.rate - 1}) {
        const Bytes table = random_bytes(1 + 27 * length);
        compare_paths("an even batch", length,
                      [&](unsigned threads) { return digests({nullptr, {table.data() + 1, length}}, 27, threads); });
    }
}

void check_mac611(const mac611::Key& key) {
    for (size_t length : {0, 1, 223, 224, 7168, 7169, 5 * 7168 + 448}) {
        const Bytes message = random_bytes(length);
        compare_paths("mac611", length, [&](unsigned threads) {
            return key.finish(key.absorb(0, message.data(), length, 0, threads), length);
        });
    }
}

// RC4 repeats a word only after some 2^32 of them, so no key reaches this case in a test.
void check_repeated_seeds() {
    Rc4 stream;
    const Bytes key = random_bytes(16);
    ksa<256, 1, Byte>({stream.table}, {key.data()}, 16);
    Rc4 copy = stream;
    Word next[2];
    prga(copy, next, sizeof next);
    const Word same_slot = 7 + (Word{1} << 40);
    std::vector<Word> words = {7, 0, 7, same_slot, 0};
    make_distinct(stream, words.data(), words.size());
    expect(words == std::vector<Word>{7, 0, same_slot, next[0], next[1]}, "replacing repeated seeds", 0);
}

// A table with few different entries is no state of RC4's, but it makes a stream that is full of repeats.
void check_unstored_seeds() {
    constexpr size_t count = 3 * DistinctWords::interval;
    Rc4 stream;
    const Bytes entries = random_bytes(256);
    for (size_t i = 0; i < 256; ++i) stream.table[i] = 1 + 34 * (entries[i] % 4);
    const DistinctWords unstored(stream, count);
    std::vector<Word> all(count);
    prga(stream, all.data(), 8 * count);
    const std::vector<Word> drawn = all;
    make_distinct(stream, all.data(), count);
    expect(all != drawn, "a stream with repeats", 0);
    for (size_t first = 0; first < count; first += 61) {
        std::vector<Word> part(std::min(count - first, first % 1500));
        unstored.read(first, part.size(), part.data());
        expect(std::equal(part.begin(), part.end(), all.begin() + first), "reading unstored seeds", first);
    }
}

// With `spread` 256 the images are random, and with 1 they are white against black, which makes every sum largest.
void check_pixels(pixels::Shape shape, int spread) {
    using namespace pixels;
    const size_t size = shape.planes * shape.rows * shape.columns;
    Bytes first = random_bytes(1 + size), second = random_bytes(1 + size);
    for (Byte& byte : first) byte = 255 - byte % spread;
    for (Byte& byte : second) byte %= spread;
    const Byte *a = first.data() + 1, *b = second.data() + 1;
    std::vector<Sum> weights(tile * tile + 1);
    for (size_t count = 2; count < weights.size(); ++count) weights[count] = count * count;
    compare_paths("an image's sums", size, [&](unsigned) {
        const Kernels& kernels = CHOOSE_PATH(kernels);
        std::vector<Sum> sums(levels), tiles(shape.planes * (shape.rows / tile) * (shape.columns / tile));
        kernels.count(a, shape, weights.data(), sums.data(), tiles.data());
        const auto [bits, bytes, absolute, squared] = kernels.differences(a, b, size);
        const Sum first_place = 0, xy = kernels.moments(a, &first_place, 1, size - 1).xy;
        sums.insert(sums.end(), tiles.begin(), tiles.end());
        sums.insert(sums.end(), {bits, bytes, absolute, squared, xy});
        sums.insert(sums.end(), {kernels.similarity(a, b, shape), kernels.similarity(a, a, shape)});
        return sums;
    });
}

void check_all() {
    for (pixels::Shape shape : {pixels::Shape{1, 1, 1}, {1, 7, 7}, {3, 6, 40}, {3, 33, 50}, {1, 17, 1031}})
        for (int spread : {1, 256}) check_pixels(shape, spread);
    const Bytes dk = random_bytes(64);
    check_repeated_seeds();
    check_unstored_seeds();
    for (keccak::Sponge sponge : {keccak::Sponge{136, 6, 32}, {72, 6, 64}, {168, 31, 171}}) check_sponge(sponge);
    check_mac611(mac611::Key(dk.data() + 1, dk.data() + 17));
    check_mac(dkema::Key(dk.data()));
    for (auto [words, seeds] : {std::pair{2, 1}, {4, 256}, {8, 7}, {16, 1000}}) {
        const dkema::Key key(dk.data(), words, seeds);
        check_mac(key);
        check_cipher(key);
    }
    for (auto [lanes, pboxes] : {std::pair{32, 16}, {96, 32}, {256, 16}}) {
        const essence::Key key(dk.data(), lanes, pboxes);
        check_cipher(key);
        compare_paths("one lane", lanes, [&](unsigned threads) {
            std::vector<Word> words(100);
            key.lane_words(key.lanes() - 3, Word{1} << 40, words.data(), words.size(), threads);
            return words;
        });
    }
    std::printf("%zu comparisons agree, up to the %s path\n", comparisons, path_names[int(current_path())]);
}

Bytes read_input(size_t length) {
    Bytes bytes(length);
    expect(!length || std::fread(bytes.data(), 1, length, stdin) == length, "the input's length", length);
    return bytes;
}

Bytes answer(const std::string& scheme, size_t first, size_t second, size_t length) {
    const Bytes dk = read_input(64);
    Bytes out(length);
    if (scheme == "essence") {
        essence::Key(dk.data(), first, second).apply_keystream({nullptr, out.data()}, length, 0, 1);
        return out;
    }
    const auto key = scheme == "dkema-listing" ? dkema::Key(dk.data()) : dkema::Key(dk.data(), first, second);
    if (scheme == "dkema-stream") {
        key.apply_keystream({nullptr, out.data()}, length, 0, 1);
    } else {
        out.resize(key.block_size());
        key.tag(read_input(length).data(), length, out.data(), 1);
    }
    return out;
}

}  // namespace

int main(int argc, char** argv) {
    if (argc != 5) return check_all(), 0;
    const Bytes out = answer(argv[1], std::stoul(argv[2]), std::stoul(argv[3]), std::stoul(argv[4]));
    return std::fwrite(out.data(), 1, out.size(), stdout) != out.size();
}
