#pragma once

#include "document/Diagnostics.h"
#include "scene/ImageSource.h"

#include <osgTessera/Task.h>

namespace osgTessera::edit {

/// Passes progress from any thread to a task, and its warnings once the work is over.
class Reporter {
public:
    Reporter(const Task& task, std::string step) : _task(task), _step(std::move(step)) {}

    /// Throws Cancelled if the task says so.
    void progress(double share) {
        const std::scoped_lock lock(_mutex);
        if (_task.onProgress && !_task.onProgress(_step, share))
            throw Cancelled();
    }
    void progress(std::size_t done, std::size_t total) {
        progress(static_cast<double>(done) / static_cast<double>(std::max<std::size_t>(total, 1)));
    }

    void finish() {
        for (const std::string& warning : warnings.take())
            _task.onWarning ? _task.onWarning(warning) : scene::logWarning(warning);
    }

    document::Warnings warnings;

private:
    const Task& _task;
    std::string _step;
    std::mutex _mutex;
};

/// Runs `work`, and puts `name` in front of the message of any failure.
template <typename Work>
auto naming(const std::string& name, const Work& work) {
    try {
        return work();
    } catch (const Cancelled&) {
        throw;
    } catch (const std::bad_alloc&) {
        throw document::Error("{}: there is not enough memory", name);
    } catch (const std::exception& error) {
        throw document::Error("{}: {}", name, error.what());
    }
}

} // namespace osgTessera::edit
