package facepad;

import ai.onnxruntime.OrtEnvironment;
import ai.onnxruntime.OrtException;
import ai.onnxruntime.OrtLoggingLevel;
import ai.onnxruntime.OrtSession;
import java.io.File;
import java.security.SecureRandom;
import java.util.Collection;
import java.util.Collections;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;

/**
 * A loaded model file. Load it once, off the UI thread, and keep it; it is safe to share between threads.
 *
 * <p>Bad input throws {@link FacepadException}, and any use after {@link #close} throws {@link IllegalStateException}.
 */
public final class Pipeline implements AutoCloseable {
    private static final SecureRandom SEEDS = new SecureRandom();
    /** Together these take a fifth of the time to load a model, and make no frame faster. */
    private static final String IDLE_OPTIMIZERS =
            "CommonSubexpressionElimination;GatherSliceToSplitFusion;MatMulAddFusion;ReshapeFusion";

    final Codes codes;
    final String matcher;
    final int templateBytes;
    private final OrtSession model;
    private final Queue<Feed> idleFeeds = new ConcurrentLinkedQueue<>();
    /** Closing waits for the runs in progress, which would otherwise crash in native code. */
    private final ReadWriteLock closing = new ReentrantReadWriteLock();

    private boolean isClosed;

    private Pipeline(OrtSession model) throws OrtException {
        Map<String, String> metadata = model.getMetadata().getCustomMetadata();
        this.model = model;
        codes = new Codes(metadata);
        matcher = ModelFile.entry(metadata, "matcher");
        templateBytes = ModelFile.number(metadata, "template_bytes");
    }

    public static Pipeline load(File file) {
        return load(Folder.of(file.getParentFile()).read(file.getName()));
    }

    public static Pipeline load(byte[] content) {
        return load(content, 1);
    }

    /** `threads` work on each frame. */
    public static Pipeline load(byte[] content, int threads) {
        FacepadException.require(threads >= 1, "A pipeline needs at least one thread.");
        ModelFile.verifyChecksum(content);
        try {
            OrtSession model = open(content, threads);
            try {
                int format = ModelFile.format(model.getMetadata().getCustomMetadata());
                if (format < ModelFile.FORMAT) {
                    model.close();
                    model = open(ModelFile.upgraded(content, format), threads);
                }
                return new Pipeline(model);
            } catch (FacepadException error) {
                model.close();
                throw error;
            }
        } catch (OrtException error) {
            throw ModelFile.refusal("ONNX Runtime says " + firstLine(error), error);
        }
    }

    private static OrtSession open(byte[] content, int threads) throws OrtException {
        OrtEnvironment runtime = OrtEnvironment.getEnvironment();
        try (OrtSession.SessionOptions options = new OrtSession.SessionOptions()) {
            options.setIntraOpNumThreads(threads);
            options.setSessionLogLevel(OrtLoggingLevel.ORT_LOGGING_LEVEL_FATAL);
            options.setMemoryPatternOptimization(false); // it keeps a plan for each frame size, for ever
            options.addConfigEntry("optimization.disable_specified_optimizers", IDLE_OPTIMIZERS);
            // External data would be looked for under the working folder; under a device there can be none.
            options.addConfigEntry("session.model_external_initializers_file_folder_path", "/dev/null");
            return runtime.createSession(content, options);
        }
    }

    /** Judge one picture. For a camera, a session is safer. */
    public Result check(Frame frame) {
        return run(frame, request(new Options()));
    }

    /**
     * Judge one picture, and give its face's template whatever the verdict, as for an identity card. If the picture is
     * unfit for matching, there is no template, and the reason says why.
     */
    public Result enroll(Frame frame) {
        return run(frame, request(new Options().withEnrollment()));
    }

    /** The verdict is live only if the face is live and also matches. */
    public Result verify(Frame frame, Template template) {
        return verify(frame, Collections.singletonList(template));
    }

    public Result verify(Frame frame, Collection<Template> templates) {
        return run(frame, request(new Options().withTemplates(templates)));
    }

    /** Whether two pictures show one person, live or not. It throws if either is unfit for matching. */
    public Comparison compare(Frame first, Frame second) {
        Options enrolling = new Options().withEnrollment();
        Result one = enrolled("first", first, enrolling);
        return new Comparison(one, enrolled("second", second, enrolling.withTemplate(one.template)));
    }

    private Result enrolled(String which, Frame frame, Options options) {
        Result result = run(frame, request(options));
        String problem = result.getReasonName().replace('_', ' ');
        FacepadException.require(
                result.template != null, "The " + which + " picture cannot be compared (" + problem + "); use another.");
        return result;
    }

    public Session session() {
        return session(new Options());
    }

    /** Answer a server's ticket. See {@link Options#withTicket}. */
    public Session session(String ticket) {
        return session(new Options().withTicket(ticket));
    }

    /** Start one attempt on a camera's frames. It throws if an option is above the model's limit. */
    public Session session(Options options) {
        if (options.ticket != null) return new Session(this, ticketRequest(options), options.ticket);
        Options asked = options.with("session", 1);
        if (asked.has("challenge_count") && !asked.has("challenge_seed")) {
            asked = asked.with("challenge_seed", 1 + (SEEDS.nextLong() >>> 12));
        }
        double allowed = 0;
        for (Action action : asked.actions) allowed += codes.bit(action);
        return new Session(this, request(allowed > 0 ? asked.with("challenge_actions", allowed) : asked), null);
    }

    /** Whether the model has a matcher, which enrolment and verification need. */
    public boolean hasMatcher() {
        return templateBytes > 0;
    }

    @Override
    public void close() {
        closing.writeLock().lock();
        try {
            if (isClosed) return;
            isClosed = true;
            idleFeeds.clear();
            model.close();
        } catch (OrtException error) {
            throw failure(error);
        } finally {
            closing.writeLock().unlock();
        }
    }

    Request request(Options options) {
        FacepadException.require(
                hasMatcher() || options.templates.isEmpty() && !options.has("enroll"),
                "This model has no matcher; build one with `facepad build --matcher NAME`.");
        for (Template template : options.templates) {
            if (!template.matcher.equals(matcher)) throw Template.refusal("was not made by this model's matcher");
            if (template.data.length != templateBytes) throw Template.refusal("is damaged");
        }
        return new Request(codes.slots(options.settings), options.templates);
    }

    private Request ticketRequest(Options options) {
        FacepadException.require(
                options.settings.isEmpty(), "A ticket sets the session's options, so give no other but templates.");
        FacepadException.require(
                codes.settings.contains("evidence"), "This model file is too old to answer a ticket; export it again.");
        return new Request(options.ticket.settings, request(options).templates);
    }

    Result run(Frame frame, Request request) {
        closing.readLock().lock();
        try {
            if (isClosed) throw new IllegalStateException("The pipeline has been closed; load it again.");
            Feed idle = idleFeeds.poll(), feed = idle == null ? new Feed() : idle;
            try (OrtSession.Result outputs = model.run(feed.fill(frame, request), Outputs.NAMES)) {
                return new Outputs(outputs).toResult(codes, matcher);
            } finally {
                feed.close();
                idleFeeds.add(feed);
            }
        } catch (OrtException error) {
            throw failure(error);
        } finally {
            closing.readLock().unlock();
        }
    }

    private static FacepadException failure(OrtException error) {
        return new FacepadException(FacepadException.Kind.MODEL, "The model failed to run: " + firstLine(error), error);
    }

    private static String firstLine(OrtException error) {
        return error.getMessage().split("\n", 2)[0];
    }
}
