package facepad;

import org.jetbrains.annotations.Nullable;

/** What a check, or a frame of a session, gives back. An attack is a result, not an exception. */
public final class Result implements Cloneable {
    private final Codes codes;
    Verdict verdict = Verdict.UNDECIDED;
    int verdictCode, reasonCode, finishReasonCode, causeCode, step, stepCount;
    float score = Float.NaN, timeLeftMs = Float.NaN, progress;
    boolean isFinal, isBestFrame, isMatch, keepsTemplate, restartsEvidence;
    Face face;
    float[] similarities = {};
    Template template;
    double[] nextState = {};
    byte[] evidence;

    Result(Codes codes) {
        this.codes = codes;
    }

    /** The one test for accepting. When templates were given, the same face also matched one of them. */
    public boolean isLive() {
        return verdict == Verdict.LIVE;
    }

    public Verdict getVerdict() {
        return verdict;
    }

    /** A plugin's reason is {@link Reason#UNKNOWN}, and {@link #getReasonName} tells which it is. */
    public Reason getReason() {
        return codes.reason(reasonCode);
    }

    /** The reason as the model file names it, such as `too_far`. */
    public String getReasonName() {
        return codes.reasonNames.get(reasonCode);
    }

    /** The reason as a short English text for the user, from the model file. */
    public String getGuidance() {
        return codes.guidance.get(reasonCode);
    }

    /** Behind a final, undecided result: the advice that held it back most, a wrong or late action, or the reason. */
    public @Nullable Reason getCause() {
        return hasCause() ? codes.reason(causeCode) : null;
    }

    public @Nullable String getCauseName() {
        return hasCause() ? codes.reasonNames.get(causeCode) : null;
    }

    /** The cause as a short English text that says what to do, from the model file. */
    public @Nullable String getCauseGuidance() {
        return hasCause() ? codes.guidance.get(causeCode) : null;
    }

    /** In a challenge, the number of the action that is asked for, from 1. Otherwise 0. */
    public int getStep() {
        return step;
    }

    /** How many actions the challenge has. */
    public int getStepCount() {
        return stepCount;
    }

    /** For the action that is asked for or, with none, for the session; NaN for a still. */
    public float getTimeLeftMs() {
        return timeLeftMs;
    }

    /** This frame's, 0 to 1, higher for live; NaN when there is no face. */
    public float getScore() {
        return score;
    }

    public @Nullable Face getFace() {
        return face;
    }

    /** False while a session wants more frames. */
    public boolean isFinal() {
        return isFinal;
    }

    /** 0 to 1, for a progress ring. */
    public float getProgress() {
        return progress;
    }

    /** This frame is the best of its session so far. */
    public boolean isBestFrame() {
        return isBestFrame;
    }

    /** One for each template that was given, higher for the same person; empty when there was no face to compare. */
    public float[] getSimilarities() {
        return similarities.clone();
    }

    /** This frame's face matches one of the templates. It does not say that the face is live. */
    public boolean isMatch() {
        return isMatch;
    }

    /** When one was asked for. A session gives one only when it has ended live. */
    public @Nullable Template getTemplate() {
        return template;
    }

    @Override
    public String toString() {
        return Codes.name(verdict) + " (" + getReasonName() + ")";
    }

    private boolean hasCause() {
        return isFinal && verdict == Verdict.UNDECIDED;
    }

    /** The result if the session ends here. */
    Result finished() {
        try {
            Result ended = (Result) clone();
            ended.isFinal = true;
            ended.reasonCode = finishReasonCode;
            return ended;
        } catch (CloneNotSupportedException impossible) {
            throw new AssertionError(impossible);
        }
    }
}
