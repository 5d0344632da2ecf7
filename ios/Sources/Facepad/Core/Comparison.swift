/// Whether two pictures show one person. It does not say that either is live.
public struct Comparison: Equatable, Sendable {
    public internal(set) var isMatch = false
    /// Higher for the same person; nil after a refusal.
    public internal(set) var similarity: Float?
    /// Why a picture was not fit to compare, such as `noFace`. `Pipeline.enroll` tells which of the two it is.
    public internal(set) var refusal: Reason?
}
