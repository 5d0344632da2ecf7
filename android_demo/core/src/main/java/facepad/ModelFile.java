package facepad;

import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Map;

/** The checks that a model file must pass. */
final class ModelFile {
    private static final int FORMAT = 1, CHECKSUM_LENGTH = 64;

    private ModelFile() {}

    /** ONNX Runtime does not notice damaged weights, so this comes before it sees the file. */
    static void checkWhole(byte[] content) {
        int end = content.length - CHECKSUM_LENGTH;
        if (end < 0
                || !sha256(content, end).equals(new String(content, end, CHECKSUM_LENGTH, StandardCharsets.UTF_8))) {
            throw refusal("it is damaged, cut short or not a facepad model file; export it again", null);
        }
    }

    static void checkFormat(Map<String, String> metadata) {
        int format = number(metadata, "format");
        if (format > FORMAT) {
            throw refusal(
                    "it has format " + format + ", and this library reads up to " + FORMAT + "; upgrade it", null);
        }
    }

    static String entry(Map<String, String> metadata, String name) {
        String value = metadata.get("facepad." + name);
        if (value == null) throw refusal("its metadata has no facepad." + name + "; build it again", null);
        return value;
    }

    static int number(Map<String, String> metadata, String name) {
        String value = entry(metadata, name);
        if (!value.matches("\\d{1,9}")) throw refusal("its facepad." + name + " is no number; build it again", null);
        return Integer.parseInt(value);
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
