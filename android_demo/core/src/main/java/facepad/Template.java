package facepad;

import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;

/** One enrolled face, and the identity of the matcher that it fits. It is biometric data: store it encrypted. */
public final class Template {
    private static final int MAGIC = 0x46505450, VERSION = 1, HEAD_BYTES = 6;

    final String matcher;
    final byte[] data;

    Template(String matcher, byte[] data) {
        this.matcher = matcher;
        this.data = data;
    }

    /** "FPTP", the format's version, the length of the matcher's identity, that identity, and the template. */
    public byte[] toBytes() {
        byte[] identity = matcher.getBytes(StandardCharsets.UTF_8);
        ByteBuffer stored = ByteBuffer.allocate(HEAD_BYTES + identity.length + data.length);
        return stored.putInt(MAGIC).put((byte) VERSION).put((byte) identity.length).put(identity).put(data).array();
    }

    public static Template fromBytes(byte[] stored) {
        if (stored.length < HEAD_BYTES || ByteBuffer.wrap(stored).getInt() != MAGIC) throw refusal("is damaged");
        if (stored[4] != VERSION) throw refusal("was stored by a newer version of this library");
        int length = stored[5] & 0xff;
        if (stored.length <= HEAD_BYTES + length) throw refusal("is cut short");
        String matcher = new String(stored, HEAD_BYTES, length, StandardCharsets.UTF_8);
        return new Template(matcher, Arrays.copyOfRange(stored, HEAD_BYTES + length, stored.length));
    }

    static FacepadException refusal(String problem) {
        String message = "The template " + problem + "; enrol the person again.";
        return new FacepadException(FacepadException.Kind.TEMPLATE, message);
    }
}
