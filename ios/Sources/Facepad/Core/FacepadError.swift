import Foundation

/// Something that the app or its user can put right. The message names the cause and the way out.
public struct FacepadError: LocalizedError, CustomStringConvertible, Equatable {
    /// What went wrong, for an app that wants to react or to translate.
    public enum Kind: Sendable {
        /// A frame, an option, a ticket or a file cannot be used.
        case input
        /// The model file is damaged or too new, or it failed to run.
        case model
        /// A template is missing or damaged, or another matcher made it. Enrol the person again.
        case template
        /// The Keychain refused, as it does while the device is locked.
        case storage
        case permissionDenied
        case noFrontCamera
        /// The camera is in use, or has stopped giving frames.
        case camera
        /// The user has cancelled a check in the view.
        case cancelled
    }

    public let kind: Kind
    public let description: String
    public var errorDescription: String? { description }

    public init(_ kind: Kind, _ description: String) {
        self.kind = kind
        self.description = description
    }
}

func require(_ condition: Bool, _ message: @autoclosure () -> String) throws {
    if !condition { throw FacepadError(.input, message()) }
}
