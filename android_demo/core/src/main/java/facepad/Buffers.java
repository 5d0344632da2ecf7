package facepad;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.HashMap;
import java.util.Map;
import java.util.function.IntFunction;

/** Buffers that are used again. New direct ones would pile up until a garbage collection. For one thread at a time. */
final class Buffers {
    private final Map<String, ByteBuffer> byName = new HashMap<>();
    private final IntFunction<ByteBuffer> allocate;

    Buffers(IntFunction<ByteBuffer> allocate) {
        this.allocate = allocate;
    }

    /** The named buffer, with `size` bytes remaining. */
    ByteBuffer take(String name, int size) {
        ByteBuffer buffer = byName.get(name);
        if (buffer == null || buffer.capacity() < size) {
            buffer = allocate.apply(Math.max(size, 8)).order(ByteOrder.nativeOrder());
            byName.put(name, buffer);
        }
        buffer.clear().limit(size);
        return buffer;
    }

    /** Drops every buffer. */
    void clear() {
        byName.clear();
    }

    /** The frame with its planes in these buffers. An array that several planes share is copied once. */
    Frame copy(Frame frame) {
        ByteBuffer[] copies = new ByteBuffer[3];
        for (int index = 0; index < 3; index++) {
            ByteBuffer plane = frame.planes[index];
            if (index > 0 && isSameArray(plane, frame.planes[0])) {
                copies[index] = copies[0];
            } else {
                copies[index] = take("plane" + index, plane.remaining()).put(plane.duplicate());
                copies[index].flip();
            }
        }
        return Frame.of(copies[0], copies[1], copies[2], frame.layout);
    }

    private static boolean isSameArray(ByteBuffer one, ByteBuffer other) {
        return one.hasArray() && other.hasArray() && one.array() == other.array()
                && one.arrayOffset() == other.arrayOffset() && one.remaining() == other.remaining();
    }
}
