package facepad;

import ai.onnxruntime.OrtEnvironment;
import java.io.BufferedReader;
import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Runs an evaluation pack, in the format of docs/on-device-evaluation.md. */
public final class PackRunner {
    private static final String HEADER =
            "step\tverdict\treason\tscore\tface_found\tfinal\tmatched\tsimilarities\ttemplate_bytes\tlatency_ms\n";

    public interface Progress {
        void onStep(int done, int total);
    }

    private final File pack;
    private final Buffers buffers = new Buffers(size -> ByteBuffer.allocateDirect(size));
    private final Map<String, List<Template>> templateSets = new HashMap<>();
    private String modelName;
    private Pipeline pipeline;
    private double[] state = {};

    private PackRunner(File pack) {
        this.pack = pack;
    }

    /** `results` appears only once it is complete. `device` describes this one, for the report. */
    public static void run(File pack, File results, String device, Progress progress) {
        PackRunner runner = new PackRunner(pack);
        try (BufferedReader lines = Table.open(Folder.of(pack), "steps.tsv")) {
            Table steps = new Table(lines, "steps.tsv", "pack");
            AtomicFile.write(results, out -> runner.runAll(steps, out, device, progress));
        } catch (IOException error) {
            throw FacepadException.of("run the pack", error);
        } finally {
            if (runner.pipeline != null) runner.pipeline.close();
        }
    }

    private void runAll(Table steps, OutputStream file, String device, Progress progress) throws IOException {
        if (steps.title.length != 4 || !steps.title[3].matches("\\d{1,9}")) throw steps.damaged();
        Writer out = new OutputStreamWriter(file, StandardCharsets.UTF_8);
        String runtime = "ONNX Runtime " + OrtEnvironment.getEnvironment().getVersion() + ", 1 thread";
        out.write(
                "facepad-results\t1\t" + steps.title[2] + "\t" + device.replaceAll("\\s", " ") + ", " + runtime + "\n");
        out.write(HEADER);
        int done = 0, total = Integer.parseInt(steps.title[3]);
        for (Table.Row step; (step = steps.next()) != null; progress.onStep(++done, total)) out.write(runStep(step));
        if (done != total) throw steps.damaged();
        out.flush();
    }

    private String runStep(Table.Row step) throws IOException {
        if (!step.text("model").equals(modelName)) {
            if (pipeline != null) pipeline.close();
            modelName = step.text("model");
            pipeline = Pipeline.load(inPack(modelName));
        }
        ByteBuffer bytes = read(inPack(step.text("frame")));
        Request request = new Request(step.numbers("settings"), templateSet(step.text("templates")));
        request.timestampMs = step.number("timestamp_ms");
        if (step.text("continues").equals("1")) request.state = state;
        double[] points = step.numbers("given_points");
        request.points = new float[points.length];
        for (int index = 0; index < points.length; index++) request.points[index] = (float) points[index];

        long start = System.nanoTime();
        Result result = pipeline.run(Frame.of(bytes, bytes, bytes, step.integers("layout")), request);
        double latencyMs = (System.nanoTime() - start) / 1e6;

        state = result.nextState;
        if (!step.text("enroll_into").equals("-")) {
            Template blank = new Template(pipeline.matcher, new byte[pipeline.templateBytes]);
            templateSet(step.text("enroll_into")).add(result.template == null ? blank : result.template);
        }
        String similarities = Arrays.toString(result.similarities).replaceAll("[\\[\\] ]", "");
        return String.format(
                Locale.ROOT,
                "%s\t%d\t%d\t%s\t%d\t%d\t%d\t%s\t%d\t%.3f\n",
                step.text("step"),
                result.verdictCode,
                result.reasonCode,
                result.score,
                result.face == null ? 0 : 1,
                result.isFinal ? 1 : 0,
                result.isMatch ? 1 : 0,
                similarities.isEmpty() ? "-" : similarities,
                result.template == null ? 0 : result.template.data.length,
                latencyMs);
    }

    private List<Template> templateSet(String name) throws IOException {
        if (name.equals("-")) return Collections.emptyList();
        if (templateSets.containsKey(name)) return templateSets.get(name);
        List<Template> set = new ArrayList<>();
        String file = "templates/" + name + ".bin";
        byte[] stored = inPack(file).exists() ? Folder.of(pack).read(file) : new byte[0];
        int size = pipeline.templateBytes;
        if (size == 0 || stored.length % size != 0) throw new IOException(file + " does not fit the model's matcher");
        for (int at = 0; at < stored.length; at += size) {
            set.add(new Template(pipeline.matcher, Arrays.copyOfRange(stored, at, at + size)));
        }
        templateSets.put(name, set);
        return set;
    }

    private File inPack(String name) throws IOException {
        if (Arrays.asList(name.split("[/\\\\]")).contains("..")) throw new IOException(name + " is outside it");
        return new File(pack, name);
    }

    private ByteBuffer read(File frame) throws IOException {
        try (FileChannel channel = new FileInputStream(frame).getChannel()) {
            if (channel.size() > 1 << 30) throw new IOException(frame + " is over the limit of 1 GiB");
            ByteBuffer bytes = buffers.take("frame", (int) channel.size());
            while (channel.read(bytes) > 0) {}
            bytes.flip();
            return bytes;
        }
    }
}
