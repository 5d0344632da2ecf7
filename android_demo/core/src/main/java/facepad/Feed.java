package facepad;

import ai.onnxruntime.OnnxJavaType;
import ai.onnxruntime.OnnxTensor;
import ai.onnxruntime.OrtEnvironment;
import ai.onnxruntime.OrtException;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.Map;

/** The input tensors of one run. Closing frees them, and keeps the buffers for the next run. */
final class Feed implements AutoCloseable {
    private static final String[] PLANES = {"plane0", "plane1", "plane2"};

    private final OrtEnvironment runtime = OrtEnvironment.getEnvironment();
    private final Buffers buffers = new Buffers(size -> ByteBuffer.allocateDirect(size));
    private final Map<String, OnnxTensor> tensors = new HashMap<>();
    private int stateBytes;

    Map<String, OnnxTensor> fill(Frame frame, Request request) throws OrtException {
        boolean isDirect = frame.planes[0].isDirect() && frame.planes[1].isDirect() && frame.planes[2].isDirect();
        ByteBuffer[] planes = (isDirect ? frame : buffers.copy(frame)).planes;
        for (int index = 0; index < 3; index++) {
            add(PLANES[index], planes[index].duplicate(), OnnxJavaType.UINT8, planes[index].remaining());
        }
        ByteBuffer layout = buffers.take("layout", 4 * frame.layout.length);
        layout.asIntBuffer().put(frame.layout);
        add("layout", layout, OnnxJavaType.INT32, frame.layout.length);

        add("settings", request.settings);
        add("timestamp_ms", request.timestampMs);
        stateBytes = 8 * request.state.length;
        add("state", request.state);

        ByteBuffer points = buffers.take("given_points", 4 * request.points.length);
        points.asFloatBuffer().put(request.points);
        add("given_points", points, OnnxJavaType.FLOAT, request.points.length / 2, 2);

        int count = request.templates.size(), width = count == 0 ? 0 : request.templates.get(0).data.length;
        ByteBuffer rows = buffers.take("templates", count * width);
        for (Template template : request.templates) rows.put(template.data);
        rows.rewind();
        add("templates", rows, OnnxJavaType.UINT8, count, width);
        return tensors;
    }

    private void add(String name, double... values) throws OrtException {
        ByteBuffer buffer = buffers.take(name, 8 * values.length);
        buffer.asDoubleBuffer().put(values);
        add(name, buffer, OnnxJavaType.DOUBLE, values.length);
    }

    private void add(String name, ByteBuffer buffer, OnnxJavaType type, long... shape) throws OrtException {
        tensors.put(name, OnnxTensor.createTensor(runtime, buffer, shape, type));
    }

    @Override
    public void close() {
        for (OnnxTensor tensor : tensors.values()) tensor.close();
        tensors.clear();
        buffers.take("state", stateBytes).put(new byte[stateBytes]); // it must not outlive its session
    }
}
