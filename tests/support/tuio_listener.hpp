#pragma once

#include <boost/test/unit_test.hpp>

#include <arpa/inet.h>
#include <lo/lo.h>
#include <sys/socket.h>
#include <unistd.h>

#include <string>
#include <vector>

namespace test {

/// Receives on loopback and lets liblo decode.
class tuio_listener {
public:
  struct message {
    std::string path, types, command;
    std::vector<double> numbers;
    std::string text{};
  };
  struct packet {
    std::size_t bytes;
    std::vector<message> messages;
  };

  tuio_listener() {
    sockaddr_in address{AF_INET, 0, {htonl(INADDR_LOOPBACK)}, {}};
    socklen_t length = sizeof(address);
    const int room = 1 << 22;
    setsockopt(socket_, SOL_SOCKET, SO_RCVBUF, &room, sizeof(room));
    BOOST_REQUIRE(bind(socket_, reinterpret_cast<sockaddr*>(&address), length) == 0);
    getsockname(socket_, reinterpret_cast<sockaddr*>(&address), &length);
    port_ = ntohs(address.sin_port);
    lo_server_add_method(decoder_, nullptr, nullptr, keep, this);
  }
  tuio_listener(const tuio_listener&) = delete;
  tuio_listener& operator=(const tuio_listener&) = delete;
  ~tuio_listener() {
    lo_server_free(decoder_);
    close(socket_);
  }

  int port() const { return port_; }

  /// What has arrived since the last call.
  std::vector<packet> received() {
    std::vector<packet> packets;
    std::vector<char> datagram(65536);
    for (ssize_t size = 0;
         (size = recv(socket_, datagram.data(), datagram.size(), MSG_DONTWAIT)) > 0;) {
      BOOST_REQUIRE(std::string(datagram.data()) == "#bundle");
      BOOST_REQUIRE(lo_server_dispatch_data(decoder_, datagram.data(), size) > 0);
      packets.push_back({static_cast<std::size_t>(size), std::exchange(messages_, {})});
    }
    return packets;
  }

private:
  static int keep(const char* path, const char* types, lo_arg** arguments, int count,
                  lo_message /*whole*/, void* listener) {
    message& kept = static_cast<tuio_listener*>(listener)->messages_.emplace_back(
        message{path, types, reinterpret_cast<const char*>(arguments[0]), {}});
    for (int i = 1; i < count; ++i)
      if (types[i] == 's')
        kept.text = reinterpret_cast<const char*>(arguments[i]);
      else
        kept.numbers.push_back(
            static_cast<double>(lo_hires_val(static_cast<lo_type>(types[i]), arguments[i])));
    return 0;
  }

  int socket_ = socket(AF_INET, SOCK_DGRAM, 0);
  int port_ = 0;
  lo_server decoder_ = lo_server_new(nullptr, nullptr);
  std::vector<message> messages_;
};

} // namespace test
