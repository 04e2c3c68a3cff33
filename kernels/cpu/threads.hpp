// Splitting work over cores. The caller says how many to use: see cipherassay.backends.cpu.threads.
#pragma once

#include <cstddef>
#include <functional>

namespace cipherassay {

// Cuts [0, count) into at most `threads` consecutive ranges, none empty, and calls work(begin, end) on each, side by
// side. Rethrows an exception from any of them. No thread outlives the call, so a process may fork afterwards.
void parallel_for(std::size_t count, unsigned threads, const std::function<void(std::size_t, std::size_t)>& work);

// Calls work(i) for each i below `count`. A thread takes a few more whenever it is free, so items may differ in cost.
void parallel_each(std::size_t count, unsigned threads, const std::function<void(std::size_t)>& work);

}  // namespace cipherassay
