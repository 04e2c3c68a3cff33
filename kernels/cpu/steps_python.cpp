// Counts the instructions of a compiled function, so that an audit can size its searches without a clock.
//
// With the trap flag set, an x86 processor raises SIGTRAP after each instruction. Those of the C library are not
// counted, since their number depends on the heap and on alignment. Elsewhere than on x86-64 Linux, the count is zero.
#include <cstdint>

#include "python.hpp"

#if defined(__x86_64__) && defined(__linux__)
#define CIPHERASSAY_STEPPING
#include <link.h>
#include <signal.h>
#include <ucontext.h>
#include <unistd.h>
#include <x86intrin.h>
#endif

namespace cipherassay::steps {
namespace {

using Address = std::uintptr_t;
volatile Word counted, trapped;

#ifdef CIPHERASSAY_STEPPING

// Every signature of SUPERCOP has at most nine arguments, all integers or pointers, and the caller removes them.
using Entry = int(Word, Word, Word, Word, Word, Word, Word, Word, Word);

constexpr Word TRAP_FLAG = 0x100;
constexpr Word MOST_TRAPS_EACH = 4;  // for each instruction of the limit, since the C library's are not counted
Entry* target;
Word limit;
Address libc_start, libc_end;

int find_libc(dl_phdr_info* library, size_t, void*) {
    const auto inside = reinterpret_cast<Address>(&getppid);
    for (int i = 0; i < library->dlpi_phnum; ++i) {
        const auto& segment = library->dlpi_phdr[i];
        const Address start = library->dlpi_addr + segment.p_vaddr;
        if (segment.p_type == PT_LOAD && inside - start < segment.p_memsz)
            return libc_start = start, libc_end = start + segment.p_memsz, 1;
    }
    return 0;
}

void on_trap(int, siginfo_t*, void* context) {
    auto& registers = static_cast<ucontext_t*>(context)->uc_mcontext.gregs;
    if (Address(registers[REG_RIP]) - libc_start >= libc_end - libc_start) counted = counted + 1;
    if ((trapped = trapped + 1) >= MOST_TRAPS_EACH * limit) counted = limit;
    if (counted >= limit) registers[REG_EFL] &= ~TRAP_FLAG;
}

__attribute__((no_sanitize("address", "undefined"))) int call_stepping(Word a, Word b, Word c, Word d, Word e, Word f,
                                                                       Word g, Word h, Word i) {
    struct sigaction action = {}, before;
    action.sa_sigaction = on_trap, action.sa_flags = SA_SIGINFO;
    sigaction(SIGTRAP, &action, &before);
    counted = 0, trapped = 0;
    __writeeflags(__readeflags() | TRAP_FLAG);
    const int status = target(a, b, c, d, e, f, g, h, i);
    __writeeflags(__readeflags() & ~TRAP_FLAG);
    sigaction(SIGTRAP, &before, nullptr);
    return status;
}

// The address to call in place of `function`. Counting stops at `most`.
Address stepped(Address function, Word most) {
    target = reinterpret_cast<Entry*>(function), limit = most;
    dl_iterate_phdr(find_libc, nullptr);
    return reinterpret_cast<Address>(&call_stepping);
}

#else

Address stepped(Address function, Word) { return function; }

#endif

const Bindings bindings([](nb::module_& m) {
    m.def("stepped", stepped, "function"_a, "most"_a);
    m.def("steps_taken", [] { return Word(counted); });
});

}  // namespace
}  // namespace cipherassay::steps
