package facepad;

import java.util.Arrays;
import java.util.Locale;

/** Times each kind of call on the first frame of an exported folder's self-test. */
public final class Benchmark {
    private static final double FRAME_MS = 1000.0 / 30;

    private final Pipeline pipeline;
    private final Frame frame;
    private final Options endless;
    private Session session;
    private double nowMs;

    private Benchmark(Pipeline pipeline, Frame frame) {
        this.pipeline = pipeline;
        this.frame = frame;
        endless = new Options()
                .with("strictness", pipeline.codes.limit("strictness"))
                .with("timeout_ms", pipeline.codes.limit("timeout_ms"));
    }

    /** A line for each kind of call, with its 10th, 50th and 90th percentiles in milliseconds. */
    public static String run(Pipeline pipeline, Folder exported, int calls) {
        FacepadException.require(calls >= 1 && calls <= 1_000_000, "A benchmark makes 1 to 1,000,000 calls.");
        Frame frame = SelfTest.firstFrame(exported);
        String report = "ms          p10     p50     p90"
                + time("check", calls, () -> pipeline.check(frame))
                + time("session", calls, new Benchmark(pipeline, frame)::nextFrame);
        Template template = pipeline.hasMatcher() ? pipeline.enroll(frame).template : null;
        if (template == null) return report;
        return report
                + time("enroll", calls, () -> pipeline.enroll(frame))
                + time("verify", calls, () -> pipeline.verify(frame, template));
    }

    private void nextFrame() {
        if (session == null || session.getResult().isFinal()) session = pipeline.session(endless);
        session.update(frame, nowMs += FRAME_MS);
    }

    private static String time(String name, int calls, Runnable call) {
        for (int warmUp = 0; warmUp < calls / 4; warmUp++) call.run();
        double[] ms = new double[calls];
        for (int index = 0; index < calls; index++) {
            long start = System.nanoTime();
            call.run();
            ms[index] = (System.nanoTime() - start) / 1e6;
        }
        Arrays.sort(ms);
        return String.format(
                Locale.ROOT, "\n%-7s %7.2f %7.2f %7.2f", name, ms[calls / 10], ms[calls / 2], ms[calls * 9 / 10]);
    }
}
