package facepad;

/** In pixels of the upright, unmirrored frame. */
public final class Face {
    private final float[] box, points;
    private final float confidence;

    Face(float[] box, float[] points, float confidence) {
        this.box = box;
        this.points = points;
        this.confidence = confidence;
    }

    /** x, y, width, height. */
    public float[] getBox() {
        return box.clone();
    }

    /** x and y of the eye on the picture's left, the other eye, the nose tip, and the mouth's corners in that order. */
    public float[] getPoints() {
        return points.clone();
    }

    public float getConfidence() {
        return confidence;
    }
}
