package facepad;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Locale;

/** Replays the frames of an exported folder, and compares each result with the desktop's. */
public final class SelfTest {
    private static final double TOLERANCE = 1e-3, BOX_TOLERANCE = 0.5;

    private final Pipeline pipeline;
    private final List<Table.Row> rows;
    private final ByteBuffer data;
    private final List<String> failures = new ArrayList<>();
    private double worstDifference;

    private SelfTest(Pipeline pipeline, Folder exported) {
        this.pipeline = pipeline;
        rows = Table.read(exported, "self-test.tsv", "self-test");
        byte[] content = exported.read("self-test.bin");
        data = ByteBuffer.allocateDirect(content.length).put(content);
        data.rewind();
    }

    public static SelfTest run(Pipeline pipeline, Folder exported) {
        SelfTest test = new SelfTest(pipeline, exported);
        test.replay();
        return test;
    }

    /** It shows a face. */
    static Frame firstFrame(Folder exported) {
        SelfTest test = new SelfTest(null, exported);
        return test.frame(test.rows.get(0));
    }

    public boolean isPassed() {
        return failures.isEmpty();
    }

    public List<String> getFailures() {
        return Collections.unmodifiableList(failures);
    }

    @Override
    public String toString() {
        String format = "Self-test %s: %d frames, largest score difference %.1e";
        String verdict = isPassed() ? "passed" : "FAILED";
        StringBuilder text =
                new StringBuilder(String.format(Locale.ROOT, format, verdict, rows.size(), worstDifference));
        for (String failure : failures) text.append('\n').append(failure);
        return text.toString();
    }

    private void replay() {
        String name = null;
        Session session = null;
        Template own = null;
        for (Table.Row row : rows) {
            if (row.text("template").equals("own") && own == null) {
                failures.add(row.text("case") + ": no template was enrolled");
                continue;
            }
            Options options = options(row, own);
            Result result;
            if (options.has("session")) {
                if (!row.text("case").equals(name)) session = pipeline.session(options);
                result = session.update(frame(row), row.number("timestamp_ms"));
            } else {
                result = pipeline.run(frame(row), pipeline.request(options));
            }
            name = row.text("case");
            if (options.has("enroll")) own = result.template == null ? own : result.template;
            compare(row, result);
        }
    }

    private Frame frame(Table.Row row) {
        ByteBuffer bytes = row.span("frame", data);
        return Frame.of(bytes, bytes, bytes, row.integers("layout"));
    }

    private Options options(Table.Row row, Template own) {
        Options options = new Options();
        double[] slots = row.numbers("settings");
        for (int slot = 0; slot < Math.min(slots.length, pipeline.codes.settings.size()); slot++) {
            options = options.with(pipeline.codes.settings.get(slot), slots[slot]);
        }
        String source = row.text("template");
        if (source.equals("-")) return options;
        return options.withTemplate(source.equals("own") ? own : row.template("template", data, pipeline.matcher));
    }

    private void compare(Table.Row row, Result result) {
        String expected = row.text("verdict") + " (" + row.text("reason") + ")";
        if (!expected.equals(result.toString())) fail(row, "the result", result, expected);
        if (result.isFinal != row.text("final").equals("1")) fail(row, "final", result.isFinal, !result.isFinal);
        float[] score = Float.isNaN(result.score) ? new float[0] : new float[] {result.score};
        worstDifference = Math.max(worstDifference, difference(row, "score", score, TOLERANCE));
        worstDifference = Math.max(worstDifference, difference(row, "similarities", result.similarities, TOLERANCE));
        difference(row, "box", result.face == null ? new float[0] : result.face.getBox(), BOX_TOLERANCE);
    }

    private double difference(Table.Row row, String column, float[] found, double tolerance) {
        double[] expected = row.numbers(column);
        double worst = found.length == expected.length ? 0 : Double.POSITIVE_INFINITY;
        for (int index = 0; index < Math.min(found.length, expected.length); index++) {
            worst = Math.max(worst, Math.abs(found[index] - expected[index]));
        }
        if (!(worst <= tolerance)) fail(row, column, Arrays.toString(found), Arrays.toString(expected));
        return worst;
    }

    private void fail(Table.Row row, String what, Object found, Object expected) {
        failures.add(row.text("case") + ": " + what + " is " + found + ", not " + expected);
    }
}
