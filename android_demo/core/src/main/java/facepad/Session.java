package facepad;

/** One attempt by one person. It holds nothing to close. Use it from one thread at a time. */
public final class Session {
    private final Pipeline pipeline;
    private final Request request;
    private Result result = new Result();
    private Template bestTemplate;

    Session(Pipeline pipeline, Request request) {
        this.pipeline = pipeline;
        this.request = request;
    }

    /** Add a frame, with its time of capture on any steady clock. Once a result is final, it is given again. */
    public Result update(Frame frame, double timestampMs) {
        if (result.isFinal) return result;
        request.timestampMs = timestampMs;
        result = pipeline.run(frame, request);
        request.state = result.isFinal ? null : result.nextState;
        result.nextState = null; // it holds a coarse picture of the face
        if (result.isBestFrame) bestTemplate = result.template;
        result.template = result.isLive() ? bestTemplate : null;
        return result;
    }

    /** The latest result. */
    public Result getResult() {
        return result;
    }

    /** End the session because the frames have run out. Without a verdict yet, it is undecided. */
    public Result finish() {
        if (result.isFinal) return result;
        result = result.copy();
        result.isFinal = true;
        if (pipeline.codes.isPrompt(result.reason)) result.reason = Reason.ENDED_EARLY;
        request.state = null;
        return result;
    }
}
