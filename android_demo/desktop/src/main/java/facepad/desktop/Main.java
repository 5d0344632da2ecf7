package facepad.desktop;

import facepad.Benchmark;
import facepad.FacepadException;
import facepad.Folder;
import facepad.PackRunner;
import facepad.Pipeline;
import facepad.SelfTest;
import java.io.File;

/** The phone's self-test, benchmark and pack runner, on a desktop JVM. */
public final class Main {
    private static final String USAGE = "Usage: self-test FOLDER | benchmark FOLDER [CALLS] | pack PACK RESULTS";

    private Main() {}

    public static void main(String[] arguments) {
        try {
            System.exit(run(arguments));
        } catch (FacepadException error) {
            System.err.println("facepad: " + error.getMessage());
            System.exit(1);
        }
    }

    private static int run(String[] arguments) {
        String command = arguments.length < 2 ? "" : arguments[0] + " " + (arguments.length - 1);
        switch (command) {
            case "self-test 1":
                return selfTest(Folder.of(new File(arguments[1])));
            case "benchmark 1":
                return benchmark(Folder.of(new File(arguments[1])), 200);
            case "benchmark 2":
                if (!arguments[2].matches("\\d{1,9}")) break;
                return benchmark(Folder.of(new File(arguments[1])), Integer.parseInt(arguments[2]));
            case "pack 2":
                String device = System.getProperty("os.name") + " " + System.getProperty("os.arch") + ", Java "
                        + System.getProperty("java.version");
                PackRunner.run(new File(arguments[1]), new File(arguments[2]), device, (done, total) -> {});
                System.out.println("Wrote " + arguments[2] + ".");
                return 0;
            default:
                break;
        }
        System.err.println(USAGE);
        return 2;
    }

    private static int selfTest(Folder exported) {
        try (Pipeline pipeline = Pipeline.load(exported.read("model.onnx"))) {
            SelfTest test = SelfTest.run(pipeline, exported);
            System.out.println(test);
            return test.isPassed() ? 0 : 1;
        }
    }

    private static int benchmark(Folder exported, int calls) {
        try (Pipeline pipeline = Pipeline.load(exported.read("model.onnx"))) {
            System.out.println(Benchmark.run(pipeline, exported, calls));
            return 0;
        }
    }
}
