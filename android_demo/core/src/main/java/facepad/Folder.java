package facepad;

import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;

/** Files by name: a folder on disk, or an app's assets. */
public interface Folder {
    InputStream open(String name) throws IOException;

    static Folder of(File directory) {
        return name -> new FileInputStream(new File(directory, name));
    }

    /** A whole file, of at most 1 GiB. */
    default byte[] read(String name) {
        int limit = 1 << 30;
        try (InputStream stream = open(name)) {
            // A phone's heap has room for a large model once, not twice, so the array is neither grown nor copied.
            int expected = stream.available();
            ByteArrayOutputStream content = new ByteArrayOutputStream(expected > limit ? 0 : expected) {
                @Override
                public byte[] toByteArray() {
                    return count == buf.length ? buf : super.toByteArray();
                }
            };
            byte[] chunk = new byte[1 << 16];
            for (int count; (count = stream.read(chunk)) > 0; content.write(chunk, 0, count)) {
                if ((long) content.size() + count + stream.available() > limit) {
                    throw new IOException("it is over the limit of 1 GiB");
                }
            }
            return content.toByteArray();
        } catch (IOException error) {
            throw FacepadException.of("read " + name, error);
        } catch (OutOfMemoryError error) {
            String message = "Cannot read " + name + ": the app's memory is too small for it.";
            throw new FacepadException(FacepadException.Kind.INPUT, message, error);
        }
    }
}
