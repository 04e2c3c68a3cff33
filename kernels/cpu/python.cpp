// The module `cipherassay._native`. Each family adds its part from its own *_python.cpp.
#include "python.hpp"

#include <vector>

#include "dispatch.hpp"

namespace cipherassay {

static auto& families() {
    static std::vector<void (*)(nb::module_&)> all;
    return all;
}

Bindings::Bindings(void (*define)(nb::module_&)) { families().push_back(define); }

NB_MODULE(_native, m) {
    m.def("paths", [] {
        nb::dict available;
        for (Path path : {Path::portable, Path::avx2, Path::avx512})
            available[path_names[int(path)]] = is_available(path);
        return available;
    });
    m.def("current_path", [] { return path_names[int(current_path())]; });
    m.def("use_path", [](int index) { use_path(Path(index)); });
    for (auto define : families()) define(m);
}

}  // namespace cipherassay
