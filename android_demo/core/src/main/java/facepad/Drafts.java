package facepad;

import java.io.BufferedOutputStream;
import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;

/** Writes files so that none is ever left half done. */
final class Drafts {
    interface Content {
        void writeTo(OutputStream out) throws IOException;
    }

    private Drafts() {}

    static void write(File file, Content content) throws IOException {
        File folder = file.getAbsoluteFile().getParentFile();
        folder.mkdirs();
        File draft = new File(folder, "." + System.nanoTime() + ".draft");
        try {
            try (FileOutputStream raw = new FileOutputStream(draft)) {
                OutputStream out = new BufferedOutputStream(raw);
                content.writeTo(out);
                out.flush();
                raw.getFD().sync();
            }
            // Windows does not rename over a file.
            boolean isMoved = draft.renameTo(file) || file.isFile() && file.delete() && draft.renameTo(file);
            if (!isMoved) throw new IOException(file + " cannot be written");
        } finally {
            draft.delete();
        }
    }
}
