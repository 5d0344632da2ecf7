import facepad.*;
import java.io.File;
import java.nio.ByteBuffer;
import java.nio.file.*;
import java.util.*;
import java.util.concurrent.*;
import java.util.stream.*;
import javax.crypto.spec.SecretKeySpec;

/** Uses the public API as an app would, on the files in the working folder, and prints `name<tab>what happened`. */
public class App {
    static Pipeline pipeline;
    static Frame live, again, stranger, print;
    /** Clips of a head that turns, with a frame for each 200 ms. */
    static List<Frame> owner, other;

    public static void main(String[] arguments) throws Exception {
        pipeline = Pipeline.load(new File("model.onnx"));
        live = frame("live");
        again = frame("again");
        stranger = frame("stranger");
        print = frame("print");
        owner = clip("live");
        other = clip("stranger");
        frames();
        sessions();
        tickets();
        attempts();
        templates();
        models();
        threads();
    }

    static void frames() throws Exception {
        byte[] nv21 = Files.readAllBytes(Path.of("live.nv21")), rgba = Files.readAllBytes(Path.of("live.rgba"));
        int width = live.getHeight(), height = live.getWidth();
        say("score", () -> pipeline.check(live).getScore());
        say("points", () -> Arrays.toString(pipeline.check(live).getFace().getPoints()));
        say("nv21", () -> pipeline.check(Frame.nv21(nv21, width, height).withRotation(270)).getScore());
        say("rgba", () -> pipeline.check(
                Frame.rgba(ByteBuffer.wrap(rgba), height, width, 4 * height).withMirroring(true)).getScore());
        ByteBuffer y = ByteBuffer.allocateDirect(430_048), uv = ByteBuffer.allocateDirect(215_007);
        say("padded", () -> pipeline.check(Frame.yuv420(y, uv, uv, 864, 480, 896, 896, 2)));
        say("short plane", () -> Frame.yuv420(y, uv, uv.duplicate().position(1), 864, 480, 896, 896, 2));
        say("narrow stride", () -> Frame.yuv420(y, uv, uv, 864, 480, 800, 896, 2));
        say("huge stride", () -> Frame.yuv420(y, uv, uv, 864, 480, Integer.MAX_VALUE, 896, 2));
        say("no size", () -> Frame.nv21(nv21, 0, 480));
        say("rotation", () -> live.withRotation(45));
        try (Stream<Path> files = Files.list(Path.of("."))) {
            for (Path file : files.filter(path -> path.toString().matches(".*preview.*layout")).toList()) {
                String name = file.toString().replace(".layout", "");
                int[] argb = frame(name).toArgb();
                ByteBuffer bytes = ByteBuffer.allocate(4 * argb.length);
                bytes.asIntBuffer().put(argb);
                Files.write(Path.of(name + ".argb"), bytes.array());
            }
        }
    }

    static void sessions() throws Exception {
        Result enrolled = until(pipeline.session(new Options().withEnrollment()), owner);
        Files.write(Path.of("session.template"), enrolled.getTemplate().toBytes());
        say("enrolled attack", () -> until(pipeline.session(new Options().withEnrollment()), List.of(print)).getTemplate());
        say("enrolled early", () -> pipeline.session(new Options().withEnrollment()).update(live, 0).getTemplate());
        Options verify = new Options().withTemplate(enrolled.getTemplate());
        say("session same", () -> until(pipeline.session(verify), owner));
        say("session stranger", () -> until(pipeline.session(verify), other));
        say("frozen", () -> until(pipeline.session(new Options().withTimeoutMs(3000)), List.of(live)).isLive());
        say("strict", () -> until(pipeline.session(new Options().withStrictness(100).withTimeoutMs(2000)), owner));
        say("unmet", () -> until(pipeline.session(new Options().withChallenge(1).withActionLimitMs(500)), owner));
        say("prompts", () -> IntStream.range(0, 24)
                .mapToObj(index -> prompt(pipeline.session(new Options().withChallenge(1, Action.NOD, Action.TURN_RIGHT))))
                .map(Result::getReason)
                .collect(Collectors.toCollection(TreeSet::new)));
        Session early = pipeline.session(new Options().withEnrollment());
        early.update(live, 5);
        say("repeated time", () -> early.update(live, 5));
        early.update(live, 50);
        say("ended early", early::finish);
        say("cause", () -> {
            Session empty = pipeline.session();
            Result going = empty.update(Frame.nv21(new byte[6], 2, 2), 0), ended = empty.finish();
            return Arrays.asList(going.getCause(), ended.getCause(), ended.getCauseName(), ended.getCauseGuidance());
        });
        say("cause of a verdict", () -> pipeline.check(print).getCause() + " " + pipeline.check(live).getCauseName());
        say("step", () -> {
            Result asked = prompt(pipeline.session(new Options().withChallenge(3).withActionLimitMs(4000)));
            return asked.getStep() + " of " + asked.getStepCount() + ", " + asked.getTimeLeftMs();
        });
        say("final stays", () -> until(early, owner));
        Session ended = pipeline.session(new Options().withEnrollment());
        until(ended, owner);
        say("state after the end", () -> heldBy(early) + " " + heldBy(ended));
        say("bad challenge", () -> pipeline.session(new Options().withChallenge(9)));
        say("empty challenge", () -> new Options().withChallenge(0));
        say("bad strictness", () -> new Options().withStrictness(Double.NaN));
    }

    static void tickets() throws Exception {
        String head = "fp1:0123456789abcdef:", ticket = head + "1,0,0,0,2,4,77,1500.5,0,1";
        say("ticket", () -> {
            Result asked = prompt(pipeline.session(ticket));
            return asked + " of " + asked.getStepCount() + ", " + asked.getTimeLeftMs();
        });
        for (String name : List.of("owner", "print")) {
            Session answering = pipeline.session(Files.readString(Path.of(name + ".ticket")));
            until(answering, name.equals("owner") ? owner : List.of(print));
            Files.write(Path.of(name + ".evidence"), answering.evidence());
        }
        say("evidence of no frame", () -> HexFormat.of().formatHex(pipeline.session(head + 1).evidence()));
        say("evidence with no ticket", () -> pipeline.session().evidence());
        say("ticket and option", () -> pipeline.session(new Options().withTicket(ticket).withChallenge(1)));
        say("bad tickets", () -> Stream.of(
                        null, "", head, ticket + "\n", " " + ticket, head + "1e3", head + "-1", head + "0,".repeat(16) + 0,
                        "fp1:short:1", ticket.replace("fp1", "fp2"), head + "1000000000000000,".repeat(15) + 0)
                .map(text -> outcome(() -> pipeline.session(text)))
                .distinct()
                .toList());
        Attempts once = new Attempts(pipeline, new Options().withTicket(ticket), 3);
        for (int ms = 0; !once.update(print, ms).isFinal(); ms += 300) {}
        say("ticket again", once::canRetry);
    }

    static void attempts() {
        Attempts refused = new Attempts(pipeline, new Options(), 3);
        int sessions = 0;
        for (boolean goOn = true; goOn; sessions++, goOn = refused.canRetry(), refused.retry()) {
            for (int ms = 0; !refused.update(print, ms).isFinal(); ms += 300) {}
        }
        int count = sessions;
        say("attempts", () -> count + " " + refused.update(live, 1e6) + " " + refused.getBestFrame());

        Attempts passed = new Attempts(pipeline, new Options(), 3);
        Frame best = null;
        for (int index = 0; index < 60 && passed.getBestFrame() == null; index++) {
            if (passed.update(frame("live" + index % 8), 200 * index).isBestFrame()) best = owner.get(index % 8);
            lastBuffer.put(new byte[lastBuffer.remaining()]); // the camera takes its buffer back
        }
        int[] expected = best.toArgb();
        say("best frame", () -> Arrays.equals(passed.getBestFrame().toArgb(), expected) + " " + passed.canRetry());
    }

    static void templates() throws Exception {
        Template template = pipeline.enroll(live).getTemplate();
        byte[] stored = template.toBytes();
        say("similarity", () -> pipeline.verify(again, Template.fromBytes(stored)).getSimilarities()[0]);
        say("stranger", () -> pipeline.verify(stranger, template));
        say("python's template", () -> pipeline.verify(again, Template.fromBytes(Files.readAllBytes(Path.of("python.template")))));
        say("compare", () -> pipeline.compare(live, again).getSimilarity());
        say("compare verdicts", () -> {
            Comparison same = pipeline.compare(stranger, print);
            return List.of(same.isMatch(), same.getFirst().isLive(), same.getSecond().isLive());
        });
        say("compare stranger", () -> pipeline.compare(live, stranger).isMatch());
        say("compare nobody", () -> pipeline.compare(live, Frame.nv21(new byte[6], 2, 2)));
        say("card", () -> pipeline.compare(frame("card"), frame("holder")).isMatch());
        say("card of another", () -> pipeline.compare(live, frame("card")).isMatch());
        say("sideways card", () -> pipeline.compare(frame("holder"), frame("card").withRotation(0)).isMatch());
        say("no templates", () -> pipeline.verify(live, List.of()));
        say("null template", () -> new Options().withTemplate(null));
        say("cut template", () -> pipeline.verify(live, Template.fromBytes(Arrays.copyOf(stored, stored.length - 1))));
        say("newer template", () -> Template.fromBytes(changed(stored, 4)));
        say("foreign template", () -> pipeline.verify(live, Template.fromBytes(changed(stored, 6))));

        Gallery gallery = new Gallery(Folder.of(new File(".")));
        say("gallery", () -> gallery.getNames().size() + " " + pipeline.verify(live, gallery.templatesOf("Zoe\u0308")));
        say("gallery other", () -> pipeline.verify(live, gallery.templatesOf("Kim")));
        say("gallery unknown", () -> gallery.templatesOf("Max"));

        File folder = new File("store");
        TemplateStore store = new TemplateStore(folder, new SecretKeySpec(new byte[32], "AES"));
        store.save("../me", template);
        Path file = folder.listFiles()[0].toPath();
        Files.copy(file, Path.of("sealed"));
        say("store", () -> Arrays.equals(store.load("../me").toBytes(), stored));
        say("store unknown", () -> store.load("you"));
        say("store other key", () -> new TemplateStore(folder, new SecretKeySpec(new byte[16], "AES")).load("../me"));
        store.save("you", template);
        File yours = Arrays.stream(folder.listFiles()).filter(one -> !one.toPath().equals(file)).findAny().get();
        Files.copy(file, yours.toPath(), StandardCopyOption.REPLACE_EXISTING);
        say("store swapped", () -> store.load("you"));
        Files.write(file, changed(Files.readAllBytes(file), 500));
        say("store damaged", () -> store.load("../me"));
        store.delete("../me");
        store.delete("you");
        say("store emptied", () -> folder.list().length);
    }

    static void models() {
        for (String name : "damaged cut empty missing newer inconsistent unloadable external".split(" ")) {
            say(name + " model", () -> Pipeline.load(new File(name + ".onnx")));
        }
        try (Pipeline other = Pipeline.load(new File("renamed.onnx"))) {
            Result result = other.check(Frame.nv21(new byte[6], 2, 2));
            say("unknown reason", () -> result.getReason() + " " + result);
        }
        try (Pipeline other = Pipeline.load(new File("limited.onnx"))) {
            say("model's limit", () -> other.session(new Options().withStrictness(2.5)));
        }
        try (Pipeline other = Pipeline.load(new File("old.onnx"))) {
            say("old model's ticket", () -> other.session("fp1:0123456789abcdef:1"));
        }
    }

    static void threads() throws Exception {
        ExecutorService pool = Executors.newFixedThreadPool(8);
        List<Frame> frames = List.of(live, print, Frame.nv21(new byte[6], 2, 2));
        List<Float> serial = frames.stream().map(frame -> pipeline.check(frame).getScore()).toList();
        List<Callable<Boolean>> checks = new ArrayList<>();
        for (int index = 0; index < 48; index++) {
            int which = index % 3;
            checks.add(() -> serial.get(which).equals(pipeline.check(frames.get(which)).getScore()));
        }
        Set<Boolean> agreed = new HashSet<>();
        for (Future<Boolean> check : pool.invokeAll(checks)) agreed.add(check.get());
        say("threads", () -> agreed);

        Session open = pipeline.session();
        CountDownLatch running = new CountDownLatch(8);
        Callable<Boolean> endless = () -> {
            for (running.countDown(); ; ) pipeline.check(live);
        };
        List<Future<Boolean>> racing = Collections.nCopies(8, endless).stream().map(pool::submit).toList();
        running.await();
        pipeline.close();
        pipeline.close();
        Set<String> endings = new TreeSet<>();
        for (Future<Boolean> check : racing) endings.add(outcome(check::get).replaceAll(".*(IllegalState).*", "$1"));
        pool.shutdown();
        say("closed while running", () -> endings);
        say("closed", () -> pipeline.check(live));
        say("closed session", () -> open.update(live, 0));
    }

    static ByteBuffer lastBuffer;

    /** As Camera2 gives it: three direct buffers, which start at their planes. */
    static Frame frame(String name) {
        byte[] bytes = Folder.of(new File(".")).read(name + ".bin");
        int[] layout = Arrays.stream(new String(Folder.of(new File(".")).read(name + ".layout")).split(","))
                .mapToInt(Integer::parseInt).toArray();
        ByteBuffer all = lastBuffer = ByteBuffer.allocateDirect(bytes.length).put(bytes).rewind();
        if (name.contains("preview")) return Frame.of(all, all, all, layout);
        ByteBuffer u = all.duplicate().position(layout[10]), v = all.duplicate().position(layout[11]);
        return Frame.yuv420(all, u, v, layout[0], layout[1], layout[5], layout[7], layout[8]).withRotation(layout[2]);
    }

    static List<Frame> clip(String name) {
        return IntStream.range(0, 8).mapToObj(index -> frame(name + index)).toList();
    }

    static Result until(Session session, List<Frame> clip) {
        for (int index = 0; !session.update(clip.get(index % clip.size()), 1000 + 200 * index).isFinal(); index++) {}
        return session.getResult();
    }

    /** The private fields that describe the face. */
    static List<Object> heldBy(Session session) throws Exception {
        List<Object> held = new ArrayList<>();
        for (String name : List.of("request", "bestTemplate")) {
            var field = Session.class.getDeclaredField(name);
            field.setAccessible(true);
            held.add(field.get(session));
        }
        return held;
    }

    static Result prompt(Session session) {
        for (int index = 0; session.getResult().getStep() == 0 && !session.getResult().isFinal(); index++) {
            session.update(owner.get(index % 8), 200 * index);
        }
        return session.getResult();
    }

    static byte[] changed(byte[] bytes, int index) {
        byte[] copy = bytes.clone();
        copy[index]++;
        return copy;
    }

    static void say(String name, Callable<?> call) {
        System.out.println(name + "\t" + outcome(call));
    }

    static String outcome(Callable<?> call) {
        try {
            return String.valueOf(call.call());
        } catch (FacepadException error) {
            return error.getKind() + ": " + error.getMessage();
        } catch (Exception error) {
            return error.toString();
        }
    }
}
