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

/**
 * What a session asks of the user. `new Options()` is a passive check, and each method gives a changed copy.
 *
 * <p>The model file sets each option's highest value, which {@link Pipeline#session} checks.
 */
public final class Options {
    final Map<String, Double> settings = new HashMap<>();
    Set<Action> actions = Collections.emptySet();
    List<Template> templates = Collections.emptyList();
    Ticket ticket;

    /** Ask for `count` actions, drawn at random from those given, or from all. */
    public Options withChallenge(int count, Action... allowed) {
        require(count > 0, "A challenge has at least one action, not " + count + ".");
        Options changed = with("challenge_count", count);
        changed.actions = allowed.length == 0 ? Collections.emptySet() : EnumSet.copyOf(Arrays.asList(allowed));
        return changed;
    }

    /** The time for each action of a challenge; by default 5 s. */
    public Options withActionLimitMs(long limit) {
        require(limit > 0, "An action's limit must be above 0 ms, not " + limit + ".");
        return with("action_limit_ms", limit);
    }

    /** By default 10 s plus the actions' limits. */
    public Options withTimeoutMs(long timeout) {
        require(timeout > 0, "The time-out must be above 0 ms, not " + timeout + ".");
        return with("timeout_ms", timeout);
    }

    /** 1 asks for twice the evidence, 2 for three times. */
    public Options withStrictness(double strictness) {
        require(strictness >= 0, "The strictness must be at least 0, not " + strictness + ".");
        return with("strictness", strictness);
    }

    /** A session that ends live then has a template. */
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

    /** A server's ticket sets every option but the templates, and the session collects {@link Session#evidence}. */
    public Options withTicket(String ticket) {
        Options changed = copy();
        changed.ticket = new Ticket(ticket);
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
        copy.ticket = ticket;
        return copy;
    }
}
