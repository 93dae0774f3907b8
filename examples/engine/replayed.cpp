/* Step 4: after the first frame, one call queues all the layers. */
#include "port.hpp"

#include <cstdio>

void Replayed::forward()
{
    if (recording) {
        check(clutch_replay(queue, recording, nullptr, 0, nullptr));
        return;
    }
    Tuned::forward(); /* Recording runs nothing, and the tuner needs real inputs. */
    check(clutch_recording_create(gpu, nullptr, recording.out()));
    for (const Step &step : steps)
        check(clutch::record_run(recording, CLUTCH_APPEND, step.kernel, step.launch));
}

void Replayed::report() const
{
    Tuned::report();
    std::printf("recording: %zu steps\n", clutch_recording_length(recording));
}
