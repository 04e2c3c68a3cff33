#include "dispatch.hpp"

#include <atomic>
#include <stdexcept>

namespace cipherassay {

// These are the features that CMakeLists.txt enables for each file suffix. The compiler's test also asks whether the
// operating system saves the wide registers.
bool is_available(Path path) {
#ifdef CIPHERASSAY_X86
    __builtin_cpu_init();
    const bool avx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi") && __builtin_cpu_supports("bmi2");
    if (path == Path::avx2) return avx2;
#ifdef CIPHERASSAY_EMULATE_AVX512
    if (path == Path::avx512) return avx2;
#endif
    if (path == Path::avx512)
        return avx2 && __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512bw") &&
               __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vl") &&
               __builtin_cpu_supports("avx512vbmi");
#endif
    return path == Path::portable;
}

static std::atomic<Path> chosen{is_available(Path::avx512) ? Path::avx512
                                : is_available(Path::avx2) ? Path::avx2
                                                           : Path::portable};

Path current_path() { return chosen.load(std::memory_order_relaxed); }

void use_path(Path path) {
    if (!is_available(path)) throw std::invalid_argument("this processor cannot run that path");
    chosen.store(path, std::memory_order_relaxed);
}

}  // namespace cipherassay
