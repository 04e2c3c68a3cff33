// Which instruction set the kernels use. Every path gives the same results.
#pragma once

namespace cipherassay {

enum class Path { portable, avx2, avx512 };  // slowest first
inline constexpr const char* path_names[] = {"portable", "avx2", "avx512"};

bool is_available(Path path);
Path current_path();       // at first, the fastest available
void use_path(Path path);  // for all threads; throws if it is not available

template <class T>
T& choose_path(T& portable, T& avx2, T& avx512) {
    const Path path = current_path();
    return path == Path::avx512 ? avx512 : path == Path::avx2 ? avx2 : portable;
}

}  // namespace cipherassay

// The current one of NAME_portable, NAME_avx2 and NAME_avx512. Only the first need exist on other processors than x86.
#ifdef CIPHERASSAY_X86
#define CHOOSE_PATH(name) choose_path(name##_portable, name##_avx2, name##_avx512)
#else
#define CHOOSE_PATH(name) name##_portable
#endif
