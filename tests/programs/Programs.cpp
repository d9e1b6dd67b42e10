#include "programs/Programs.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>

namespace fixtures {

Outcome run(const std::vector<std::string>& words) {
    const char* path = std::getenv("PATH");
    std::vector<std::string> command{"env", "-u", "DISPLAY", std::string("OSG_LIBRARY_PATH=") + TESSERA_LIBRARIES,
                                     std::string("PATH=" TESSERA_PREFIX "/bin:") + (path ? path : "")};
    command.insert(command.end(), words.begin(), words.end());
    std::vector<char*> arguments(command.size() + 1);
    std::ranges::transform(command, arguments.begin(), [](std::string& word) { return word.data(); });

    const TemporaryFolder folder;
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, 1, (folder / "out").c_str(), O_WRONLY | O_CREAT, 0600);
    posix_spawn_file_actions_addopen(&actions, 2, (folder / "err").c_str(), O_WRONLY | O_CREAT, 0600);
    pid_t child = 0;
    int status = -1;
    if (posix_spawnp(&child, "env", &actions, nullptr, arguments.data(), environ) == 0)
        waitpid(child, &status, 0);
    posix_spawn_file_actions_destroy(&actions);
    return {WIFEXITED(status) ? WEXITSTATUS(status) : -1, readBytes(folder / "out"), readBytes(folder / "err")};
}

} // namespace fixtures
