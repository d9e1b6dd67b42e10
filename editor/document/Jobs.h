#pragma once

#include <osgTessera/Task.h>

#include <QFutureWatcher>

#include <atomic>
#include <deque>

namespace osgTessera::editor {

/// Runs what the user asks for in order, one thing at a time, with the long parts on another thread.
class Jobs : public QObject {
    Q_OBJECT
public:
    using Finish = std::function<void()>;            ///< runs on the GUI thread, unless the work failed
    using Work = std::function<Finish(const Task&)>; ///< runs on another thread
    using Start = std::function<Work()>;             ///< runs on the GUI thread in its turn; null if that was all

    Jobs();
    ~Jobs() override;

    /// A job replaces a waiting one of the same gesture, so that a drag never falls behind.
    void add(const QString& label, Start start, int gesture = 0);
    /// Goes before those that wait, and is not cancelled.
    void addFirst(const QString& label, Start start);
    bool isBusy() const { return _isRunning || !_waiting.empty(); }
    void cancel();
    /// Keeps the window alive until no job is left.
    void wait();

Q_SIGNALS:
    void progressed(const QString& step, int percent);
    void warned(const QString& warning);
    void failed(const QString& label, const QString& message);
    void idle();

private:
    struct Job {
        QString label;
        Start start;
        int gesture = 0;
        bool canCancel = true;
    };

    void startNext();
    Finish perform(const Job& job, const Work& work);

    std::deque<Job> _waiting;
    bool _isRunning = false;
    std::atomic<bool> _isCancelled = false;
    QFutureWatcher<Finish> _watcher;
};

} // namespace osgTessera::editor
