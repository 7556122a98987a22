#include "tests/benchmarks/process_cost.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <chrono>
#include <stdexcept>

#include "tests/support/paths.h"

namespace cubesim {

ProcessCost cost_of_running(std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(), cubesim_binary());
  std::vector<char*> argv(arguments.size() + 1, nullptr);
  for (std::size_t i = 0; i < arguments.size(); ++i) argv[i] = arguments[i].data();
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  for (const int stream : {STDOUT_FILENO, STDERR_FILENO}) {
    posix_spawn_file_actions_addopen(&actions, stream, "/dev/null", O_WRONLY, 0);
  }

  const auto start = std::chrono::steady_clock::now();
  pid_t child = 0;
  int status = posix_spawn(&child, argv.front(), &actions, nullptr, argv.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  rusage usage{};
  if (status != 0 || wait4(child, &status, 0, &usage) < 0 || status != 0) {
    throw std::runtime_error("cubesim " + arguments[1] + " failed");
  }
  const auto seconds = [](timeval time) {
    return static_cast<double>(time.tv_sec) + 1e-6 * static_cast<double>(time.tv_usec);
  };
  return {std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count(),
          seconds(usage.ru_utime) + seconds(usage.ru_stime), 1_KiB * usage.ru_maxrss};
}

}  // namespace cubesim
