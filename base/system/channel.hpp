// A two-way stream of bytes between processes.
#pragma once

#include <cstddef>
#include <string_view>
#include <utility>

#include "base/system/descriptor.hpp"

namespace cu2cl::system {

/// One end of it.
class Channel {
public:
    static std::pair<Channel, Channel> make_pair();

    /// Both wait until they have moved all bytes, and return false if the other end has gone.
    bool send(std::string_view bytes);
    bool receive(void* data, std::size_t size);

    int number() const { return socket_.number(); }

private:
    explicit Channel(int socket) : socket_(socket) {}

    Descriptor socket_;
};

}  // namespace cu2cl::system
