package facepad;

import java.nio.ByteBuffer;
import org.jetbrains.annotations.Nullable;

/** Sessions up to a limit, as each new one gives an attacker another chance. It keeps a copy of the best frame. */
public final class Attempts {
    private final Pipeline pipeline;
    private final Options options;
    private final Buffers buffers = new Buffers(size -> ByteBuffer.allocate(size));
    private int left;
    private Session session;
    private Frame bestFrame;

    /** A ticket allows one attempt whatever the limit, as a second would repeat its challenge. */
    public Attempts(Pipeline pipeline, Options options, int limit) {
        FacepadException.require(limit >= 1, "The limit of attempts must be at least 1, not " + limit + ".");
        this.pipeline = pipeline;
        this.options = options;
        left = options.ticket == null ? limit - 1 : 0;
        session = pipeline.session(options);
    }

    /** As {@link Session#update}, for the current attempt. */
    public Result update(Frame frame, double timestampMs) {
        if (session.getResult().isFinal()) return session.getResult();
        Result result = session.update(frame, timestampMs);
        if (result.isBestFrame()) bestFrame = buffers.copy(frame);
        if (result.isFinal() && !result.isLive()) {
            bestFrame = null;
            buffers.clear();
        }
        return result;
    }

    /** The current attempt has ended, not live, and another is left. */
    public boolean canRetry() {
        return session.getResult().isFinal() && !session.getResult().isLive() && left > 0;
    }

    /** Start the next attempt, with a new challenge, if {@link #canRetry}. */
    public void retry() {
        if (!canRetry()) return;
        left--;
        session = pipeline.session(options);
    }

    /** As {@link Session#evidence}, or null if there is no ticket. */
    public @Nullable byte[] getEvidence() {
        return options.ticket == null ? null : session.evidence();
    }

    /** Only once an attempt has ended live. */
    public @Nullable Frame getBestFrame() {
        return session.getResult().isLive() ? bestFrame : null;
    }
}
