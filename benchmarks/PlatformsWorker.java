import facepad.*;
import java.io.*;
import java.lang.management.ManagementFactory;
import java.nio.ByteBuffer;
import java.nio.file.*;
import java.util.*;

/** The Java side of platforms_speed.py, which asks for `KIND SIZE CALLS` a line, and gets one line back for each. */
public class PlatformsWorker {
    static final Map<String, List<Frame>> clips = new TreeMap<>();
    static Pipeline pipeline;
    static String ticket;
    static double frameMs;

    public static void main(String[] arguments) throws Exception {
        pipeline = Pipeline.load(new File("model.onnx"));
        ticket = arguments[0];
        frameMs = Double.parseDouble(arguments[1]);
        for (String line : Files.readAllLines(Path.of("frames.txt"))) {
            String[] cells = line.split(" ");
            byte[] bytes = Files.readAllBytes(Path.of(cells[1]));
            ByteBuffer all = ByteBuffer.allocateDirect(bytes.length).put(bytes).rewind();
            int[] layout = Arrays.stream(cells[2].split(",")).mapToInt(Integer::parseInt).toArray();
            clips.computeIfAbsent(cells[0], size -> new ArrayList<>()).add(Frame.of(all, all, all, layout));
        }
        for (Scanner asked = new Scanner(System.in); asked.hasNext(); ) {
            String kind = asked.next(), size = asked.next();
            int calls = asked.nextInt();
            System.out.println(kind.equals("soak") ? soak(calls) : cpuMs(kind, clips.get(size), calls));
        }
    }

    static double cpuMs(String kind, List<Frame> clip, int calls) {
        Template template = pipeline.enroll(clip.get(0)).getTemplate();
        long start = ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime();
        int frames = 0;
        for (int index = 0; index < calls; index++) frames += call(kind, clip, template);
        return (ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime() - start) / 1e6 / frames;
    }

    /** It gives the number of frames that were judged. */
    static int call(String kind, List<Frame> clip, Template template) {
        switch (kind) {
            case "check" -> pipeline.check(clip.get(0));
            case "enroll" -> pipeline.enroll(clip.get(0));
            case "verify" -> pipeline.verify(clip.get(0), template);
            default -> {
                Session session = kind.equals("ticket") ? pipeline.session(ticket) : pipeline.session();
                int frames = 0;
                for (; !session.getResult().isFinal(); frames++) {
                    session.update(clip.get(frames % clip.size()), frames * frameMs);
                }
                if (kind.equals("ticket")) session.evidence();
                return frames;
            }
        }
        return 1;
    }

    /** Sessions on frames of changing size, of which some enrol and verify. It gives the resident and the live heap's MB. */
    static String soak(int calls) throws IOException {
        List<List<Frame>> all = new ArrayList<>(clips.values());
        Options options = new Options().withEnrollment().withTemplate(pipeline.enroll(all.get(0).get(0)).getTemplate());
        Attempts attempts = null;
        for (int index = 0; index < calls; index++) {
            List<Frame> clip = all.get(index / 7 % all.size());
            if (attempts == null) attempts = new Attempts(pipeline, index % 5 == 0 ? options : new Options(), 1);
            if (attempts.update(clip.get(index % clip.size()), index * 33.0).isFinal()) attempts = null;
        }
        long resident = Long.parseLong(Files.readString(Path.of("/proc/self/statm")).split(" ")[1]) * 4096;
        attempts = null;
        System.gc();
        return resident / 1e6 + " " + ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed() / 1e6;
    }
}
