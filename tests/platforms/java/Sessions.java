import facepad.*;
import java.nio.ByteBuffer;
import java.nio.file.*;
import java.util.*;

/**
 * WIDTH HEIGHT FOLDER...: plays sessions.txt on each folder's model, and prints a line for each result.
 *
 * <p>A line of that file is a session: RGBA files, each followed by its timestamp.
 */
public class Sessions {
    public static void main(String[] arguments) throws Exception {
        int width = Integer.parseInt(arguments[0]), height = Integer.parseInt(arguments[1]);
        for (String folder : List.of(arguments).subList(2, arguments.length)) {
            try (Pipeline pipeline = Pipeline.load(Path.of(folder, "model.onnx").toFile())) {
                Options options = pipeline.hasMatcher() ? new Options().withEnrollment() : new Options();
                for (String line : Files.readAllLines(Path.of("sessions.txt"))) {
                    Session session = pipeline.session(options);
                    String[] words = line.split(" ");
                    for (int at = 0; at + 1 < words.length && !session.getResult().isFinal(); at += 2) {
                        ByteBuffer pixels = ByteBuffer.wrap(Files.readAllBytes(Path.of(words[at])));
                        Frame frame = Frame.rgba(pixels, width, height, 4 * width);
                        Result result = session.update(frame, Double.parseDouble(words[at + 1]));
                        print(folder, result, result.isBestFrame());
                    }
                    print(folder, session.finish(), false);
                }
            }
        }
    }

    static void print(String folder, Result result, boolean isBestFrame) {
        System.out.printf(
                Locale.ROOT,
                "[\"%s\", %b, \"%s\", \"%s\", %b, %b, %b, %f]%n",
                folder,
                result.isLive(),
                result.getReasonName(),
                result.getGuidance(),
                result.isFinal(),
                isBestFrame,
                result.getTemplate() != null,
                result.getProgress());
    }
}
