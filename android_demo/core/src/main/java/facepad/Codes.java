package facepad;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** The names behind a model file's numbers, from its metadata. */
final class Codes {
    private static final int SETTING_SLOTS = 16;

    final List<String> settings;
    private final List<String> actions;
    private final List<String> reasonNames;
    private final Verdict[] verdicts;
    private final Reason[] reasons;

    Codes(Map<String, String> metadata) {
        settings = names(metadata, "settings");
        actions = names(metadata, "actions");
        reasonNames = names(metadata, "reasons");
        verdicts = members(names(metadata, "verdicts"), Verdict.values(), Verdict.UNDECIDED);
        reasons = members(reasonNames, Reason.values(), Reason.UNKNOWN);
    }

    static String name(Enum<?> member) {
        return member.name().toLowerCase(Locale.ROOT);
    }

    Verdict verdict(int code) {
        return verdicts[code];
    }

    Reason reason(int code) {
        return reasons[code];
    }

    /** The reasons from `hold_still` on are prompts; those before it are faults. */
    boolean isPrompt(Reason reason) {
        return reasonNames.indexOf(name(reason)) >= reasonNames.indexOf("hold_still");
    }

    double bit(Action action) {
        return 1 << find(actions, name(action));
    }

    double[] slots(Map<String, Double> values) {
        double[] slots = new double[SETTING_SLOTS];
        for (Map.Entry<String, Double> value : values.entrySet()) {
            slots[find(settings, value.getKey())] = value.getValue();
        }
        return slots;
    }

    private static int find(List<String> names, String name) {
        FacepadException.require(names.contains(name), "This model does not know '" + name + "'; build it again.");
        return names.indexOf(name);
    }

    private static List<String> names(Map<String, String> metadata, String kind) {
        return Arrays.asList(ModelFile.entry(metadata, kind).split(","));
    }

    private static <T extends Enum<T>> T[] members(List<String> names, T[] known, T otherwise) {
        T[] byCode = Arrays.copyOf(known, names.size());
        Arrays.fill(byCode, otherwise);
        for (T member : known) {
            if (names.contains(name(member))) byCode[names.indexOf(name(member))] = member;
        }
        return byCode;
    }
}
