package facepad;

import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Arrays;
import java.util.Map;

/** A model file's checksum, format and metadata. */
final class ModelFile {
    private static final int CHECKSUM_LENGTH = 64;
    static final int FORMAT = Upgrades.FROM_FORMAT.length + 1;

    private ModelFile() {}

    /** ONNX Runtime does not notice damaged weights, so this comes before it sees the file. */
    static void verifyChecksum(byte[] content) {
        int end = content.length - CHECKSUM_LENGTH;
        if (end < 0
                || !sha256(content, end).equals(new String(content, end, CHECKSUM_LENGTH, StandardCharsets.UTF_8))) {
            throw refusal("it is damaged, cut short or not a facepad model file; export it again", null);
        }
    }

    /** The format's version, if this library reads it. */
    static int format(Map<String, String> metadata) {
        int format = number(metadata, "format");
        if (format > FORMAT) {
            throw refusal(
                    "it has format " + format + ", and this library reads up to " + FORMAT + "; upgrade it", null);
        }
        return format;
    }

    /** A file of an earlier format with what later ones add: protocol buffers merge when they are joined. */
    static byte[] upgraded(byte[] content, int format) {
        byte[] upgrade = new BigInteger(Upgrades.FROM_FORMAT[format - 1], 16).toByteArray();
        byte[] joined = Arrays.copyOf(content, content.length + upgrade.length);
        System.arraycopy(upgrade, 0, joined, content.length, upgrade.length);
        return joined;
    }

    static String entry(Map<String, String> metadata, String name) {
        String value = metadata.get("facepad." + name);
        if (value == null) throw refusal("its metadata has no facepad." + name + "; build it again", null);
        return value;
    }

    static int number(Map<String, String> metadata, String name) {
        return (int) numbers(metadata, name)[0];
    }

    /** Whole numbers, separated by commas. */
    static double[] numbers(Map<String, String> metadata, String name) {
        String[] parts = entry(metadata, name).split(",", -1);
        double[] numbers = new double[parts.length];
        for (int index = 0; index < parts.length; index++) {
            if (!parts[index].matches("\\d+")) {
                throw refusal("its facepad." + name + " is not a number; build it again", null);
            }
            numbers[index] = Double.parseDouble(parts[index]);
        }
        return numbers;
    }

    static FacepadException refusal(String problem, Throwable cause) {
        return new FacepadException(FacepadException.Kind.MODEL, "Cannot load the model: " + problem + ".", cause);
    }

    static String sha256(byte[] content, int length) {
        try {
            MessageDigest digest = MessageDigest.getInstance("SHA-256");
            digest.update(content, 0, length);
            return String.format("%064x", new BigInteger(1, digest.digest()));
        } catch (NoSuchAlgorithmException impossible) {
            throw new AssertionError(impossible);
        }
    }
}
