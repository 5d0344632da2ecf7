import Foundation

/// What to show the user. A bundle's `Localizable` table rewords or translates each text, by its key.
public struct Guidance {
    /// The view's own texts. A key is `facepad_` and the raw value.
    enum Text: String {
        case starting, step, cancel, cancelled, failed
        case timeLeft = "time_left"
        case generalAdvice = "general_advice"
        case tryAgain = "try_again"
        case permissionDenied = "permission_denied"
        case noFrontCamera = "no_front_camera"
        case cameraError = "camera_error"

        var english: String {
            switch self {
            case .starting: "Starting the camera…"
            case .step: "Step %1$d of %2$d"
            case .cancel: "Cancel"
            case .cancelled: "Cancelled"
            case .failed: "That did not work"
            case .timeLeft: "%d s left"
            case .generalAdvice: "Face the camera in good, even light"
            case .tryAgain: "Try again"
            case .permissionDenied: "Allow the camera for this app, then try again"
            case .noFrontCamera: "This device has no front camera"
            case .cameraError: "The camera is not available. Close other apps that use it"
            }
        }
    }

    private static let causesWithNothingToDo: Set<Reason> = [
        .uncertain, .looksLikeAttack, .badState, .badSettings, .badFrame, .badTimestamp, .invalidScore, .holdStill,
        .timedOut, .endedEarly,
    ]

    private let bundle: Bundle

    public init(_ bundle: Bundle = .main) { self.bundle = bundle }

    /// The text for a result's reason.
    public func text(_ result: CheckResult) -> String { localized(result.reason.rawValue, result.guidance) }

    /// What to do after a final result that is not live. An attack gets the same as any failure with no cause.
    public func advice(_ result: CheckResult) -> String {
        guard let cause = result.cause, !Self.causesWithNothingToDo.contains(cause) else { return self[.generalAdvice] }
        return localized(cause.rawValue, result.behind.guidance)
    }

    /// The text for an error. Its `description` is for the developer.
    public func text(_ error: FacepadError) -> String {
        switch error.kind {
        case .permissionDenied: self[.permissionDenied]
        case .noFrontCamera: self[.noFrontCamera]
        case .camera: self[.cameraError]
        case .cancelled: self[.cancelled]
        case .input, .model, .template, .storage: self[.failed]
        }
    }

    /// The step of a challenge and the time left for it; empty when no action is asked for.
    public func step(_ result: CheckResult) -> String {
        guard result.step > 0, !result.isFinal, let timeLeftMs = result.timeLeftMs else { return "" }
        let step = String(format: self[.step], Int32(result.step), Int32(result.stepCount))
        return step + " · " + String(format: self[.timeLeft], Int32((timeLeftMs / 1000).rounded(.up)))
    }

    subscript(text: Text) -> String { localized(text.rawValue, text.english) }

    private func localized(_ name: String, _ english: String) -> String {
        bundle.localizedString(forKey: "facepad_\(name)", value: english, table: nil)
    }
}
