/// All that a `LivenessView` draws.
struct Screen: Equatable, Sendable {
    private static let ovalHeightToWidth = 1.35

    var message: String
    /// A smaller line under the message.
    var detail = ""
    var progress = 0.0
    var canRetry = false
    var isOver = false
    /// Of the upright camera frame.
    var frameWidth = 480, frameHeight = 640

    /// In a view of this size, which the preview fills and overflows.
    func oval(width: Double, height: Double) -> (width: Double, height: Double) {
        let zoom = max(width / Double(frameWidth), height / Double(frameHeight))
        let wanted = Generated.ovalWidth * Double(min(frameWidth, frameHeight)) * zoom
        let across = min(wanted, width, height / Self.ovalHeightToWidth)  // a long, thin view has no room for more
        return (across, across * Self.ovalHeightToWidth)
    }
}
