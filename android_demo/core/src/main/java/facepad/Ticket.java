package facepad;

import static facepad.FacepadException.require;

import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A server's ticket: the settings that it asks for, and the head of the evidence that answers it. */
final class Ticket {
    private static final String NUMBER = "[0-9]{1,16}(?:\\.[0-9]{1,6})?";
    private static final Pattern TEXT = Pattern.compile(
            "fp1:[A-Za-z0-9_-]{16,64}:((?:" + NUMBER + ",){0," + (Codes.SETTING_SLOTS - 1) + "}" + NUMBER + ")");
    private static final int LONGEST = 255;
    private static final byte[] EVIDENCE_HEAD = {'F', 'P', 'E', 'V', 1};

    final double[] settings = new double[Codes.SETTING_SLOTS];
    private final byte[] text;

    Ticket(String text) {
        Matcher found = TEXT.matcher(text == null || text.length() > LONGEST ? "" : text);
        require(found.matches(), "The ticket is damaged, or from a newer facepad; pass it on just as it was issued.");
        String[] numbers = found.group(1).split(",");
        for (int slot = 0; slot < numbers.length; slot++) settings[slot] = Double.parseDouble(numbers[slot]);
        this.text = text.getBytes(StandardCharsets.US_ASCII);
    }

    /** The whole evidence, given what the model has put out. */
    byte[] evidence(byte[] frames) {
        ByteBuffer whole = ByteBuffer.allocate(EVIDENCE_HEAD.length + 1 + text.length + frames.length);
        return whole.put(EVIDENCE_HEAD).put((byte) text.length).put(text).put(frames).array();
    }
}
