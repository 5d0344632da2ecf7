import Foundation

/// How a `LivenessView` ended: with its last attempt's result, or with an error.
public struct Outcome: Sendable {
    /// Nil after an error.
    public internal(set) var result: CheckResult?
    /// Only when live.
    public internal(set) var bestFrame: Frame?
    /// For the server that issued the options' ticket, whatever the result. Nil with no ticket, or after an error.
    public internal(set) var evidence: Data?
    public internal(set) var error: FacepadError?

    /// The one test for accepting. When a template was given, the same face also matched it.
    public var isLive: Bool { result?.isLive == true }
    /// Only when live, and when the options asked for enrolment.
    public var template: Template? { result?.template }
    public var isCancelled: Bool { error?.kind == .cancelled }
}
