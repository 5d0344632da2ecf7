/// What `Pipeline.compare` gives.
public struct Comparison: Sendable {
    /// The liveness check of the first picture.
    public let first: CheckResult
    /// That of the second, which is live only if it also matches.
    public let second: CheckResult

    /// The pictures show one person. It does not say that either is live.
    public var isMatch: Bool { second.isMatch }
    /// Higher for the same person.
    public var similarity: Float { second.similarities.first ?? .nan }
}
