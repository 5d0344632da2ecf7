package facepad;

import static facepad.FacepadException.require;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** What a session asks of the user. `new Options()` is a passive check, and each method gives a changed copy. */
public final class Options {
    final Map<String, Double> settings = new HashMap<>();
    Set<Action> actions = Collections.emptySet();
    List<Template> templates = Collections.emptyList();

    /** Ask for 1 to 8 actions, drawn at random from those given, or from all. */
    public Options withChallenge(int count, Action... allowed) {
        require(count >= 1 && count <= 8, "A challenge has 1 to 8 actions, not " + count + ".");
        Options changed = with("challenge_count", count);
        changed.actions = allowed.length == 0 ? Collections.emptySet() : EnumSet.copyOf(Arrays.asList(allowed));
        return changed;
    }

    /** The time for each action of a challenge; by default 5 s. */
    public Options withActionLimitMs(long limit) {
        require(limit > 0 && limit <= 600_000, "An action's limit must be 1 to 600,000 ms, not " + limit + ".");
        return with("action_limit_ms", limit);
    }

    /** By default 10 s plus the actions' limits. */
    public Options withTimeoutMs(long timeout) {
        require(timeout > 0 && timeout <= 86_400_000, "The time-out must be 1 ms to a day, not " + timeout + " ms.");
        return with("timeout_ms", timeout);
    }

    /** 1 asks for twice the evidence, 2 for three times. */
    public Options withStrictness(double strictness) {
        require(strictness >= 0 && strictness <= 100, "The strictness must be 0 to 100, not " + strictness + ".");
        return with("strictness", strictness);
    }

    /** A session that ends live then has its best frame's template. */
    public Options withEnrollment() {
        return with("enroll", 1);
    }

    /** The session ends live only if the face also matches. */
    public Options withTemplate(Template template) {
        return withTemplates(Collections.singletonList(template));
    }

    /** Several templates of one person, of which one must match. */
    public Options withTemplates(Collection<Template> given) {
        Options changed = copy();
        changed.templates = new ArrayList<>(given);
        // A failed look-up must not turn verification into a plain liveness check.
        require(!given.isEmpty() && !changed.templates.contains(null), "There is no template; enrol the person first.");
        return changed;
    }

    Options with(String setting, double value) {
        Options changed = copy();
        changed.settings.put(setting, value);
        return changed;
    }

    boolean has(String setting) {
        return settings.getOrDefault(setting, 0.0) != 0;
    }

    private Options copy() {
        Options copy = new Options();
        copy.settings.putAll(settings);
        copy.actions = actions;
        copy.templates = templates;
        return copy;
    }
}
