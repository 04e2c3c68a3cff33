// Counting cycles: with the core's own counter where Linux offers it, and else with x86's time-stamp counter.
#include <nanobind/stl/string.h>

#include "python.hpp"

#if defined(__linux__) && __has_include(<linux/perf_event.h>)
#include <linux/perf_event.h>
#include <sys/syscall.h>
#include <unistd.h>
#define CIPHERASSAY_PERF
#endif
#ifdef __x86_64__
#include <cpuid.h>
#include <x86intrin.h>
#endif

namespace cipherassay::calls {
namespace {

// Counts for the thread that makes it.
class Cycles {
public:
    Cycles() {
#ifdef CIPHERASSAY_PERF
        perf_event_attr event{};
        event.size = sizeof event, event.type = PERF_TYPE_HARDWARE, event.config = PERF_COUNT_HW_CPU_CYCLES;
        event.exclude_kernel = event.exclude_hv = event.pinned = 1;
        file_ = int(syscall(SYS_perf_event_open, &event, 0, -1, -1, PERF_FLAG_FD_CLOEXEC));
        if (file_ >= 0 && from_core()) counter = "core";  // some virtual machines offer one that stays at zero
#endif
#ifdef __x86_64__
        unsigned a, b, c, d;
        const bool invariant = __get_cpuid(0x8000'0007, &a, &b, &c, &d) && d >> 8 & 1;
        if (counter.empty() && invariant) counter = "time-stamp";
#endif
    }
    Cycles(const Cycles&) = delete;
#ifdef CIPHERASSAY_PERF
    ~Cycles() {
        if (file_ >= 0) close(file_);
    }
#endif

    Word now() const {
#ifdef __x86_64__
        if (counter == "time-stamp") return __rdtsc();
#endif
        return from_core();
    }

    std::string counter;  // empty if there is none

private:
    Word from_core() const {
        Word count = 0;
#ifdef CIPHERASSAY_PERF
        if (read(file_, &count, sizeof count) != sizeof count) return 0;
#endif
        return count;
    }

    int file_ = -1;
};

const Bindings bindings([](nb::module_& m) {
    nb::class_<Cycles>(m, "Cycles").def(nb::init<>()).def("now", &Cycles::now).def_ro("counter", &Cycles::counter);
});

}  // namespace
}  // namespace cipherassay::calls
