// The inner loop of backends/cuda/replay.py. The caller passes the addresses of the driver's functions, so this file
// needs nothing of CUDA's to build or to load.
#include <chrono>
#include <string>
#include <vector>

#include "python.hpp"

namespace cipherassay::replay {
namespace {

using Handle = std::uintptr_t;

// From cuda.h. Each function returns a status, which is 0 for success.
struct Driver {
    int (*cuCtxPushCurrent)(Handle context);
    int (*cuCtxPopCurrent)(Handle* context);
    int (*cuCtxSynchronize)();
    int (*cuStreamSynchronize)(Handle stream);
    int (*cuPointerGetAttributes)(unsigned count, int* attributes, void** answers, Word address);
    int (*cuLaunchKernel)(Handle function, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned shared,
                          Handle stream, void** arguments, void** extra);
};
constexpr int pointer_context = 1, pointer_device_ordinal = 9;
constexpr Handle parameter_buffer = 1, parameter_size = 2;

constexpr int foreign = -1;  // no status of CUDA's

struct Launch {
    Handle function;
    unsigned blocks, threads, shared;
    std::string parameters;
    std::vector<size_t> message_at;  // the offsets in `parameters` that take the message's address
};

class Launches {
public:
    Launches(const nb::bytes& driver, Handle context, int ordinal, Handle flag)
        : context_(context), ordinal_(ordinal), flag_(reinterpret_cast<std::uint32_t*>(flag)) {
        require(driver.size() == sizeof(Driver), "not the driver's functions");
        std::memcpy(&driver_, driver.data(), sizeof(Driver));
    }

    void add(Handle function, unsigned blocks, unsigned threads, unsigned shared, const nb::bytes& parameters,
             const nb::list& message_at) {
        Launch launch = {function, blocks, threads, shared, {parameters.c_str(), parameters.size()}, {}};
        for (nb::handle offset : message_at) {
            launch.message_at.push_back(nb::cast<std::uint32_t>(offset));
            require(launch.message_at.back() + sizeof(Word) <= parameters.size(), "no such parameter");
        }
        launches_.push_back(std::move(launch));
    }

    int run(Word message, Handle stream, bool after_all_streams) {
        if (const int status = driver_.cuCtxPushCurrent(context_)) return status;
        Handle owner = 0;
        int status = find_owner(message, owner);
        if (!status && owner && owner != context_) status = wait_for_context(owner), stream = 0;
        else if (!status && after_all_streams) status = driver_.cuCtxSynchronize();
        __atomic_store_n(flag_, 0, __ATOMIC_SEQ_CST);
        for (size_t i = 0; !status && i < launches_.size(); ++i) status = enqueue(launches_[i], message, stream);
        if (!status) status = wait(stream);
        Handle popped;
        driver_.cuCtxPopCurrent(&popped);
        return status;
    }

private:
    // The context that allocated the memory. Memory from a pool or a mapped range has none.
    int find_owner(Word address, Handle& owner) const {
        int ordinal = -1, attributes[] = {pointer_context, pointer_device_ordinal};
        void* answers[] = {&owner, &ordinal};
        return driver_.cuPointerGetAttributes(2, attributes, answers, address) || ordinal != ordinal_ ? foreign : 0;
    }

    // Our kernels cannot join the streams of another context, such as the one that pycuda.autoinit makes.
    int wait_for_context(Handle other) const {
        if (const int status = driver_.cuCtxPushCurrent(other)) return status;
        const int status = driver_.cuCtxSynchronize();
        driver_.cuCtxPopCurrent(&other);
        return status;
    }

    int enqueue(Launch& launch, Word message, Handle stream) const {
        for (size_t at : launch.message_at) store_le(&launch.parameters[at], message);
        size_t size = launch.parameters.size();
        void* extra[] = {reinterpret_cast<void*>(parameter_buffer), launch.parameters.data(),
                         reinterpret_cast<void*>(parameter_size), &size, nullptr};
        return driver_.cuLaunchKernel(launch.function, launch.blocks, 1, 1, launch.threads, 1, 1, launch.shared, stream,
                                      nullptr, extra);
    }

    // The flag shows a short job's end sooner than the driver does. A long or failed one is left to the driver.
    int wait(Handle stream) const {
        const auto deadline = std::chrono::steady_clock::now() + std::chrono::milliseconds(1);
        do {
            for (int i = 0; i < 256; ++i)
                if (__atomic_load_n(flag_, __ATOMIC_ACQUIRE)) return 0;
        } while (std::chrono::steady_clock::now() < deadline);
        return driver_.cuStreamSynchronize(stream);
    }

    Driver driver_;
    Handle context_;
    int ordinal_;
    std::uint32_t* flag_;  // in pinned memory; the last launch sets it
    std::vector<Launch> launches_;
};

const Bindings bindings([](nb::module_& m) {
    m.attr("FOREIGN_MEMORY") = foreign;
    nb::class_<Launches>(m, "Launches")
        .def(nb::init<const nb::bytes&, Handle, int, Handle>(), "driver"_a, "context"_a, "ordinal"_a, "flag"_a)
        .def("add", &Launches::add, "function"_a, "blocks"_a, "threads"_a, "shared"_a, "parameters"_a, "message_at"_a)
        .def("run", &Launches::run, "message"_a, "stream"_a, "after_all_streams"_a, WithoutGil());
});

}  // namespace
}  // namespace cipherassay::replay
