package facepad;

import java.io.BufferedOutputStream;
import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;

/** Writes a file under a temporary name and then renames it, so that it is never left half written. */
final class AtomicFile {
    interface Content {
        void writeTo(OutputStream out) throws IOException;
    }

    private AtomicFile() {}

    static void write(File file, Content content) throws IOException {
        File folder = file.getAbsoluteFile().getParentFile();
        folder.mkdirs();
        File temporary = new File(folder, "." + System.nanoTime() + ".tmp");
        try {
            try (FileOutputStream raw = new FileOutputStream(temporary)) {
                OutputStream out = new BufferedOutputStream(raw);
                content.writeTo(out);
                out.flush();
                raw.getFD().sync();
            }
            // Windows does not rename over a file.
            boolean isMoved = temporary.renameTo(file) || file.isFile() && file.delete() && temporary.renameTo(file);
            if (!isMoved) throw new IOException(file + " cannot be written");
        } finally {
            temporary.delete();
        }
    }
}
