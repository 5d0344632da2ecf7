package facepad;

/** One attempt by one person. It holds nothing to close. Use it from one thread at a time. */
public final class Session {
    private final Pipeline pipeline;
    private Request request;
    private Result result;
    private Template bestTemplate;

    Session(Pipeline pipeline, Request request) {
        this.pipeline = pipeline;
        this.request = request;
        result = new Result(pipeline.codes);
        result.reasonCode = result.finishReasonCode = pipeline.codes.code(Reason.NO_FACE);
    }

    /** Add a frame, with its time of capture on any steady clock. Once a result is final, it is given again. */
    public Result update(Frame frame, double timestampMs) {
        if (result.isFinal) return result;
        request.timestampMs = timestampMs;
        Result next = pipeline.run(frame, request);
        request.state = next.nextState;
        next.nextState = null; // it holds a thumbnail of the face, and the app may keep the result
        if (next.isBestFrame) bestTemplate = next.template;
        next.template = next.isLive() ? bestTemplate : null;
        return report(next);
    }

    /** The latest result. */
    public Result getResult() {
        return result;
    }

    /** End the session because the frames have run out. Without a verdict yet, it is undecided. */
    public Result finish() {
        return result.isFinal ? result : report(result.finished());
    }

    private Result report(Result latest) {
        if (latest.isFinal) { // these describe the face
            request = null;
            bestTemplate = null;
        }
        return result = latest;
    }
}
