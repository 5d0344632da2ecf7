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
            "cause",
            "step",
            "step_count",
            "time_left_ms",
            "progress",
            "is_best_frame",
            "next_state",
            "similarities",
            "matched",
            "template",
            "keeps_template",
            "evidence",
            "restarts_evidence"));

    private final OrtSession.Result tensors;

    Outputs(OrtSession.Result tensors) {
        this.tensors = tensors;
    }

    Result toResult(Codes codes, String matcher) {
        Result result = new Result(codes);
        result.verdictCode = integer("verdict");
        result.reasonCode = integer("reason");
        result.finishReasonCode = integer("finish_reason");
        result.causeCode = integer("cause");
        result.step = integer("step");
        result.stepCount = integer("step_count");
        result.timeLeftMs = floats("time_left_ms")[0];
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
        if (size("template") > 0) result.template = new Template(matcher, bytes("template"));
        result.keepsTemplate = integer("keeps_template") != 0;
        result.evidence = bytes("evidence");
        result.restartsEvidence = integer("restarts_evidence") != 0;
        return result;
    }

    private byte[] bytes(String name) {
        byte[] values = new byte[size(name)];
        if (values.length > 0) tensor(name).getByteBuffer().get(values);
        return values;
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
