import java.io.File;
import java.io.FileInputStream;
import java.util.Set;
import org.codehaus.mojo.animal_sniffer.SignatureChecker;
import org.codehaus.mojo.animal_sniffer.logging.PrintWriterLogger;

/** Animal Sniffer: SIGNATURE JAR. It fails if the jar uses anything that the signature's Android lacks. */
public class ApiCheck {
    public static void main(String[] arguments) throws Exception {
        SignatureChecker checker = new SignatureChecker(
                new FileInputStream(arguments[0]),
                Set.of("facepad.*", "ai.onnxruntime.*"),
                new PrintWriterLogger(System.out));
        checker.setSourcePath(java.util.List.of());
        checker.process(new File(arguments[1]));
        System.exit(checker.isSignatureBroken() ? 1 : 0);
    }
}
