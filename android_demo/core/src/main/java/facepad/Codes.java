package facepad;

import java.text.NumberFormat;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** The names behind a model file's numbers, with each reason's guidance and each setting's limit, from its metadata. */
final class Codes {
    static final int SETTING_SLOTS = 16;

    final List<String> settings, reasonNames, guidance;
    private final List<String> actions;
    private final double[] limits;
    private final Verdict[] verdicts;
    private final Reason[] reasons;

    Codes(Map<String, String> metadata) {
        settings = list(metadata, "settings", ",");
        actions = list(metadata, "actions", ",");
        reasonNames = list(metadata, "reasons", ",");
        guidance = list(metadata, "guidance", "\n");
        limits = ModelFile.numbers(metadata, "limits");
        if (guidance.size() != reasonNames.size() || limits.length != settings.size()) {
            throw ModelFile.refusal("its metadata is inconsistent; build it again", null);
        }
        verdicts = members(list(metadata, "verdicts", ","), Verdict.values(), Verdict.UNDECIDED);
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

    int code(Reason reason) {
        return find(reasonNames, name(reason));
    }

    double bit(Action action) {
        return 1 << find(actions, name(action));
    }

    /** The highest value that the model accepts. */
    double limit(String setting) {
        return limits[find(settings, setting)];
    }

    /** The `settings` input. */
    double[] slots(Map<String, Double> values) {
        double[] slots = new double[SETTING_SLOTS];
        for (String setting : values.keySet()) {
            double value = values.get(setting), limit = limit(setting);
            if (value > limit) {
                NumberFormat plain = NumberFormat.getInstance(Locale.ROOT);
                String problem = " must be at most " + plain.format(limit) + ", not " + plain.format(value) + ".";
                throw new FacepadException(FacepadException.Kind.INPUT, "The " + setting.replace('_', ' ') + problem);
            }
            slots[find(settings, setting)] = value;
        }
        return slots;
    }

    private static int find(List<String> names, String name) {
        FacepadException.require(names.contains(name), "This model does not know '" + name + "'; build it again.");
        return names.indexOf(name);
    }

    private static List<String> list(Map<String, String> metadata, String name, String separator) {
        return Arrays.asList(ModelFile.entry(metadata, name).split(separator));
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
