package facepad;

import java.io.ByteArrayOutputStream;

/** One attempt by one person. It holds nothing to close. Use it from one thread at a time. */
public final class Session {
    private final Pipeline pipeline;
    private final Ticket ticket;
    private final ByteArrayOutputStream evidence = new ByteArrayOutputStream();
    private Request request;
    private Result result;
    private Template bestTemplate;

    Session(Pipeline pipeline, Request request, Ticket ticket) {
        this.pipeline = pipeline;
        this.request = request;
        this.ticket = ticket;
        result = new Result(pipeline.codes);
        result.reasonCode = result.finishReasonCode = result.causeCode = pipeline.codes.code(Reason.NO_FACE);
    }

    /** Add a frame, with its time of capture on any steady clock. Once a result is final, it is given again. */
    public Result update(Frame frame, double timestampMs) {
        if (result.isFinal) return result;
        request.timestampMs = timestampMs;
        Result next = pipeline.run(frame, request);
        request.state = next.nextState;
        if (next.restartsEvidence) evidence.reset();
        evidence.write(next.evidence, 0, next.evidence.length);
        next.nextState = null; // these show the face, and the app may keep the result
        next.evidence = null;
        if (next.keepsTemplate) bestTemplate = next.template;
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

    /** What the server that issued the ticket needs to judge this session for itself. It shows the user's face. */
    public byte[] evidence() {
        FacepadException.require(ticket != null, "Only a session with a ticket collects evidence; see withTicket.");
        return ticket.evidence(evidence.toByteArray());
    }

    private Result report(Result latest) {
        if (latest.isFinal) { // these describe the face
            request = null;
            bestTemplate = null;
        }
        return result = latest;
    }
}
