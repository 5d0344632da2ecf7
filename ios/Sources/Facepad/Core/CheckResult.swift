/// In pixels of the upright, unmirrored frame.
public struct Face: Equatable, Sendable {
    /// x, y, width, height.
    public let box: [Float]
    /// x and y of the eye on the picture's left, the other eye, the nose tip, and the mouth's corners in that order.
    public let points: [Float]
    public let confidence: Float
}

/// What a check, or a frame of a session, gives back. An attack is a result, not an error.
///
/// Other hosts call it `Result`, which here would hide Swift's own type from the app.
public struct CheckResult: CustomStringConvertible, Sendable {
    var finding: Finding
    /// What to report if the frames run out now, and what lies behind an undecided ending.
    let finish: Finding, behind: Finding

    public internal(set) var verdict = Verdict.undecided
    /// This frame's, 0 to 1, higher for live; nil when there is no face.
    public internal(set) var score: Float?
    public internal(set) var face: Face?
    /// False while a session wants more frames.
    public internal(set) var isFinal = false
    /// 0 to 1, for a progress ring.
    public internal(set) var progress: Float = 0
    /// This frame is the best of its session so far.
    public internal(set) var isBestFrame = false
    /// One for each template that was given, higher for the same person; empty when there was no face to compare.
    public internal(set) var similarities: [Float] = []
    /// This frame's face matches one of the templates. It does not say that the face is live.
    public internal(set) var isMatch = false
    /// When one was asked for, and the face is fit to enrol. A session gives one only when it has ended live.
    public internal(set) var template: Template?
    /// In a challenge, the number of the action that is asked for, from 1. Otherwise 0.
    public internal(set) var step = 0
    /// How many actions the challenge has.
    public internal(set) var stepCount = 0
    /// For the action that is asked for or, with none, for the session; nil for a still.
    public internal(set) var timeLeftMs: Float?

    /// The one test for accepting. When templates were given, the same face also matched one of them.
    public var isLive: Bool { verdict == .live }
    public var reason: Reason { finding.reason }
    /// The reason as a short English text for the user, from the model file.
    public var guidance: String { finding.guidance }
    /// Only on a final undecided result: the advice that held it back most, a wrong or late action, or the reason.
    public var cause: Reason? { hasCause ? behind.reason : nil }
    /// The cause as a short English text that says what to do.
    public var causeGuidance: String? { hasCause ? behind.guidance : nil }
    public var description: String { "\(verdict.rawValue) (\(reason))" }

    private var hasCause: Bool { isFinal && verdict == .undecided }

    /// The result if the session ends here.
    func finished() -> CheckResult {
        var ended = self
        (ended.isFinal, ended.finding) = (true, finish)
        return ended
    }
}
