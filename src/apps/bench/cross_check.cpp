#include "bench/cross_check.hpp"

#include <fmt/core.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>

#include "json/writer.hpp"

extern char** environ;

namespace holdform::bench {

namespace {

constexpr const char* node_script =
#include <cross_check.cjs.inc>
    ;

constexpr const char* what_to_install =
    "--cross-check needs Node.js and, in this folder or in NODE_PATH, these packages: "
    "npm install ajv ajv-formats @hyperjump/json-schema @hyperjump/browser";

}  // namespace

CrossCheck::Node::Node() {
  std::array<int, 2> ends{};
  if (::socketpair(AF_UNIX, SOCK_STREAM, 0, ends.data()) != 0) {
    throw std::system_error(errno, std::generic_category(), "cannot start Node.js");
  }
  posix_spawn_file_actions_t actions;
  ::posix_spawn_file_actions_init(&actions);
  ::posix_spawn_file_actions_addclose(&actions, ends[0]);
  ::posix_spawn_file_actions_adddup2(&actions, ends[1], STDIN_FILENO);
  ::posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
  std::string program = "node", option = "--eval", script = node_script;
  const std::array<char*, 4> arguments{program.data(), option.data(), script.data(), nullptr};
  const int fault =
      ::posix_spawnp(&process_, program.c_str(), &actions, nullptr, arguments.data(), environ);
  ::posix_spawn_file_actions_destroy(&actions);
  ::close(ends[1]);
  socket_ = ends[0];
  if (fault == 0) return;
  ::close(socket_);
  throw std::runtime_error(what_to_install);
}

CrossCheck::Node::~Node() {
  ::close(socket_);
  ::waitpid(process_, nullptr, 0);
}

std::string CrossCheck::Node::ask(std::string line) const {
  line += '\n';
  for (std::string_view rest = line; !rest.empty();) {
    const ssize_t written = ::write(socket_, rest.data(), rest.size());
    if (written < 0) break;
    rest.remove_prefix(std::size_t(written));
  }
  std::string reply;
  for (char byte = 0; ::read(socket_, &byte, 1) == 1; reply += byte) {
    if (byte == '\n') return reply;
  }
  throw std::runtime_error("--cross-check: Node.js ended without an answer");
}

CrossCheck::CrossCheck(std::span<const BenchSchema> schemas) {
  for (const BenchSchema& subject : schemas) {
    const std::string reply =
        node_.ask(fmt::format(R"({{"name":{},"schema":{}}})", json::quoted(subject.name),
                              json::to_string(subject.schema.source())));
    if (reply == "absent") throw std::runtime_error(what_to_install);
    if (reply != "ready") {
      throw std::runtime_error("--cross-check cannot use " + subject.name + ": " + reply);
    }
  }
}

void CrossCheck::review(Grid& grid) const {
  for (Cell& cell : grid.cells) {
    for (RunResult& run : cell.results) {
      if (run.judged.empty()) continue;
      const std::string accepting = node_.ask(fmt::format(
          R"({{"name":{},"text":{}}})", json::quoted(cell.subject.name), json::quoted(run.judged)));
      if (accepting != (run.bucket == Bucket::strict ? "2" : "0")) {
        run.bucket = Bucket::validator_disagreement;
      }
    }
  }
}

}  // namespace holdform::bench
