#include "editor/document/Jobs.h"

#include <QEventLoop>
#include <QtConcurrentRun>

namespace osgTessera::editor {

Jobs::Jobs() {
    connect(&_watcher, &QFutureWatcherBase::finished, this, [this] {
        if (const Finish finish = _watcher.result())
            finish();
        _isRunning = false;
        startNext();
    });
}

Jobs::~Jobs() {
    _isCancelled = true;
    _watcher.waitForFinished();
}

void Jobs::add(const QString& label, Start start, int gesture) {
    if (gesture != 0 && !_waiting.empty() && _waiting.back().gesture == gesture)
        _waiting.pop_back();
    _waiting.push_back({label, std::move(start), gesture});
    startNext();
}

void Jobs::addFirst(const QString& label, Start start) {
    _waiting.push_front({label, std::move(start), 0, false});
    startNext();
}

void Jobs::cancel() {
    std::erase_if(_waiting, [](const Job& job) { return job.canCancel; });
    _isCancelled = true;
}

void Jobs::wait() {
    QEventLoop loop;
    connect(this, &Jobs::idle, &loop, &QEventLoop::quit);
    if (isBusy())
        loop.exec();
}

void Jobs::startNext() {
    if (std::exchange(_isRunning, true))
        return;
    while (!_waiting.empty()) {
        const Job job = std::move(_waiting.front());
        _waiting.pop_front();
        if (Work work = job.start()) {
            _isCancelled = false;
            Q_EMIT progressed(job.label, 0);
            return _watcher.setFuture(
                QtConcurrent::run([this, job, work = std::move(work)] { return perform(job, work); }));
        }
    }
    _isRunning = false;
    Q_EMIT idle();
}

Jobs::Finish Jobs::perform(const Job& job, const Work& work) {
    int shown = -1;
    const Task task{[&](std::string_view step, double share) {
                        if (const int percent = static_cast<int>(100 * share); std::exchange(shown, percent) != percent)
                            Q_EMIT progressed(QString::fromUtf8(step.data(), std::ssize(step)), percent);
                        return !_isCancelled;
                    },
                    [this](const std::string& warning) { Q_EMIT warned(QString::fromStdString(warning)); }};
    try {
        return work(task);
    } catch (const Cancelled&) {
        return {};
    } catch (const std::exception& error) {
        return [this, label = job.label, message = QString::fromUtf8(error.what())] { Q_EMIT failed(label, message); };
    }
}

} // namespace osgTessera::editor
