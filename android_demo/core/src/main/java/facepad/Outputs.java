package facepad;

import ai.onnxruntime.OnnxTensor;
import ai.onnxruntime.OrtSession;
import java.util.Arrays;
import java.util.HashSet;
import java.util.Set;

/** Reads the output tensors of one run. */
final class Outputs {
    static final Set<String> NAMES = new HashSet<>(Arrays.asList(
            "verdict",
            "reason",
            "score",
            "face_found",
            "box",
            "points",
            "confidence",
            "final",
            "finish_reason",
            "progress",
            "is_best_frame",
            "next_state",
            "similarities",
            "matched",
            "template"));

    private final OrtSession.Result tensors;

    Outputs(OrtSession.Result tensors) {
        this.tensors = tensors;
    }

    Result toResult(Codes codes, String matcher) {
        Result result = new Result(codes);
        result.verdictCode = integer("verdict");
        result.reasonCode = integer("reason");
        result.finishReasonCode = integer("finish_reason");
        result.verdict = codes.verdict(result.verdictCode);
        result.isMatch = integer("matched") != 0;
        result.score = floats("score")[0];
        result.isFinal = integer("final") != 0;
        result.progress = floats("progress")[0];
        result.isBestFrame = integer("is_best_frame") != 0;
        result.similarities = floats("similarities");
        result.nextState = doubles("next_state");
        if (integer("face_found") != 0)
            result.face = new Face(floats("box"), floats("points"), floats("confidence")[0]);
        byte[] template = new byte[size("template")];
        if (template.length > 0) {
            tensor("template").getByteBuffer().get(template);
            result.template = new Template(matcher, template);
        }
        return result;
    }

    private int integer(String name) {
        return tensor(name).getIntBuffer().get();
    }

    private float[] floats(String name) {
        float[] values = new float[size(name)];
        if (values.length > 0) tensor(name).getFloatBuffer().get(values);
        return values;
    }

    private double[] doubles(String name) {
        double[] values = new double[size(name)];
        if (values.length > 0) tensor(name).getDoubleBuffer().get(values);
        return values;
    }

    /** An empty tensor has no memory to wrap, so sizes are read first. */
    private int size(String name) {
        return (int) tensor(name).getInfo().getNumElements();
    }

    private OnnxTensor tensor(String name) {
        return (OnnxTensor) tensors.get(name).get();
    }
}
