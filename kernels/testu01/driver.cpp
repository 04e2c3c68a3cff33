// Runs one test of a TestU01 battery on words that its parent supplies. TestU01 keeps global state and exits on
// errors, and its packaged versions have a licence that restricts their sale. So this is a program of its own, built on
// the user's machine. The parent is cipherassay/checks/batteries/testu01.py.
//
//   driver BATTERY TEST BITS DESCRIPTOR
//   driver --version
//
// BITS sizes Rabbit and Alphabit. DESCRIPTOR is an open file that both processes map, so no word is ever copied.
// The driver writes lines to standard output:
//
//   more            the parent refills the file and answers, on standard input, with the number of words in it
//   p VALUE NAME    one statistic
//   done WORDS CPU  the test is over, and has read so many words in so many seconds
//
// TestU01's own messages go to standard error.

#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>
#ifdef __linux__
#include <sys/prctl.h>
#endif

#include <csignal>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <string>

extern "C" {
#if __has_include(<testu01/bbattery.h>)  // Debian's layout
#include <testu01/bbattery.h>
#include <testu01/swrite.h>
#else
#include <bbattery.h>
#include <swrite.h>
#endif
}

#ifndef ORIGIN
#define ORIGIN "installed"  // where the library came from; it is recorded with each result
#endif

namespace {

constexpr int max_tests = 200;  // NDIM in TestU01's bbattery.c

std::FILE* parent;
const uint32_t *words, *next, *end;
unsigned long long supplied;

[[noreturn]] void stop(const char* reason) {
    std::fprintf(stderr, "%s\n", reason);
    std::exit(2);
}

[[gnu::noinline, gnu::cold]] void refill() {
    std::fputs("more\n", parent);
    std::fflush(parent);
    unsigned long count;
    if (std::scanf("%lu", &count) != 1 || count == 0) stop("the input ended");
    next = words;
    end = words + count;
    supplied += count;
}

unsigned long next_bits(void*, void*) {
    if (next == end) refill();
    uint32_t word = *next++;
#if __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
    word = __builtin_bswap32(word);
#endif
    return word;
}

double next_fraction(void*, void*) { return static_cast<uint32_t>(next_bits(nullptr, nullptr)) * 0x1p-32; }

void run(const std::string& battery, int test, double bits) {
    // TestU01 reads one byte past the name's terminator, in search of a filter's name.
    char name[16] = "stream";
    unif01_Gen generator = {nullptr, nullptr, name, next_fraction, next_bits, [](void*) {}};
    int repeats[max_tests + 1] = {};
    repeats[test] = 1;
    swrite_Basic = FALSE;
    if (battery == "smallcrush") bbattery_RepeatSmallCrush(&generator, repeats);
    else if (battery == "crush") bbattery_RepeatCrush(&generator, repeats);
    else if (battery == "bigcrush") bbattery_RepeatBigCrush(&generator, repeats);
    else if (battery == "rabbit") bbattery_RepeatRabbit(&generator, bits, repeats);
    else if (battery == "alphabit") bbattery_RepeatAlphabit(&generator, bits, 0, 32, repeats);
    else stop("unknown battery");
}

}  // namespace

int main(int argc, char** argv) {
    if (argc == 2 && argv[1] == std::string("--version")) return std::puts("TestU01 (" ORIGIN ")") < 0;
    if (argc != 5) stop("usage: driver BATTERY TEST BITS DESCRIPTOR");
    const int test = std::atoi(argv[2]), descriptor = std::atoi(argv[4]);
    if (test < 1 || test > max_tests) stop("no such test");

#ifdef __linux__
    prctl(PR_SET_PDEATHSIG, SIGKILL);  // some tests compute for minutes before they would notice that the parent is gone
#endif

    struct stat file;
    if (fstat(descriptor, &file) != 0) stop("the shared file is not open");
    void* memory = mmap(nullptr, file.st_size, PROT_READ, MAP_SHARED, descriptor, 0);
    if (memory == MAP_FAILED) stop("the shared file cannot be mapped");
    words = next = end = static_cast<const uint32_t*>(memory);

    parent = fdopen(dup(STDOUT_FILENO), "w");
    dup2(STDERR_FILENO, STDOUT_FILENO);
    run(argv[1], test, std::atof(argv[3]));

    for (int i = 0; i < bbattery_NTests; i++)  // -1 marks a statistic that was not computed
        if (!(bbattery_pVal[i] < 0)) std::fprintf(parent, "p %.17g %s\n", bbattery_pVal[i], bbattery_TestNames[i]);
    std::fprintf(parent, "done %llu %f\n", supplied - (end - next), static_cast<double>(std::clock()) / CLOCKS_PER_SEC);
}
