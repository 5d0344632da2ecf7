#if os(iOS)
import SwiftUI
import UIKit

/// The front camera with an oval, a progress ring and guidance. It runs one check; give it a new `id` for another.
@MainActor
public struct LivenessView: View {
    @StateObject private var model: CheckModel

    /// With no `pipeline`, the app's `facepad.bundle` is loaded. `onOutcome` is called once, on the main thread.
    public init(
        _ options: Options = Options(), maxAttempts: Int = 3, pipeline: Pipeline? = nil,
        onOutcome: @escaping @MainActor (Outcome) -> Void
    ) {
        let attempts: @Sendable () throws -> Attempts = {
            try Attempts(pipeline ?? Pipeline.bundled(), options, limit: maxAttempts)
        }
        _model = StateObject(wrappedValue: CheckModel(attempts: attempts, onOutcome: onOutcome))
    }

    public var body: some View {
        ZStack {
            Color.black
            // A preview keeps its last frame, and so a face, after the camera has stopped.
            CameraPreview(camera: model.camera, screen: model.screen).opacity(model.screen.isOver ? 0 : 1)
            GeometryReader { view in oval(in: view.size) }
            controls
        }
        .task { await model.run() }
    }

    private func oval(in size: CGSize) -> some View {
        let oval = model.screen.oval(width: Double(size.width), height: Double(size.height))
        // A trimmed ellipse starts on its right, so this one is drawn on its side and turned to start at the top.
        return ZStack {
            Ellipse().stroke(Color.white, lineWidth: 2)
            Ellipse().trim(from: 0, to: CGFloat(model.screen.progress)).stroke(Color.green, lineWidth: 5)
        }
        .frame(width: CGFloat(oval.height), height: CGFloat(oval.width))
        .rotationEffect(.degrees(-90))
        .position(x: size.width / 2, y: size.height / 2)
        .accessibilityHidden(true)
    }

    private var controls: some View {
        VStack {
            VStack {
                Text(model.screen.message).font(.title2)
                if !model.screen.detail.isEmpty { Text(model.screen.detail) }
            }
            .multilineTextAlignment(.center).foregroundColor(.white).padding().background(Color.black.opacity(0.6))
            Spacer()
            HStack {
                if model.screen.canRetry { Button(Guidance()[.tryAgain]) { model.send { $0.retry() } } }
                if !model.screen.isOver { Button(Guidance()[.cancel]) { model.send { $0.cancel() } } }
            }
            .buttonStyle(.borderedProminent)
        }
        .padding()
        .onChange(of: model.screen.message) { UIAccessibility.post(notification: .announcement, argument: $0) }
    }
}
#endif
