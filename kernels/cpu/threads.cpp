#include "threads.hpp"

#include <algorithm>
#include <atomic>
#include <exception>
#include <system_error>
#include <thread>
#include <vector>

namespace cipherassay {

using std::size_t;

void parallel_for(size_t count, unsigned threads, const std::function<void(size_t, size_t)>& work) {
    if (count == 0) return;
    const size_t parts = std::min<size_t>(count, threads);
    if (parts <= 1) return work(0, count);

    std::vector<std::exception_ptr> failures(parts);
    const auto start = [&](size_t part) { return count / parts * part + std::min(part, count % parts); };
    const auto run = [&](size_t part) {
        try {
            work(start(part), start(part + 1));
        } catch (...) {
            failures[part] = std::current_exception();
        }
    };

    std::vector<std::thread> workers;
    workers.reserve(parts);
    for (size_t part = 1; part < parts; ++part) {
        try {
            workers.emplace_back(run, part);
        } catch (const std::system_error&) {  // the system grants no more threads
            run(part);
        }
    }
    run(0);
    for (auto& worker : workers) worker.join();
    for (auto& failure : failures)
        if (failure) std::rethrow_exception(failure);
}

void parallel_each(size_t count, unsigned threads, const std::function<void(size_t)>& work) {
    const size_t few = 1 + count / (size_t{32} * std::max(threads, 1u));
    std::atomic<size_t> next{0};
    parallel_for(count, threads, [&](size_t, size_t) {
        for (size_t first; (first = next.fetch_add(few)) < count;)
            for (size_t i = first; i < std::min(first + few, count); ++i) work(i);
    });
}

}  // namespace cipherassay
