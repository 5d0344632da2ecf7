package facepad;

import java.util.List;

/** The model file's inputs, other than the frame. */
final class Request {
    final double[] settings;
    final List<Template> templates;
    double timestampMs;
    double[] state = {};
    float[] points = {};

    Request(double[] settings, List<Template> templates) {
        this.settings = settings;
        this.templates = templates;
    }
}
