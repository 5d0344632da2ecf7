#if os(iOS)
import AVFoundation
import Combine
import UIKit

/// Carries a `LivenessView`'s events to its `Check` on the camera's queue, and the answers back to the main thread.
@MainActor
final class CheckModel: ObservableObject {
    @Published private(set) var screen = Screen(message: Guidance()[.starting])
    let camera = FrontCamera()

    private var check: Check?

    init(attempts: @escaping @Sendable () throws -> Attempts, onOutcome: @escaping @MainActor (Outcome) -> Void) {
        check = Check(
            camera: camera, attempts: attempts,
            onScreen: { @Sendable [weak self] screen in
                DispatchQueue.main.async { [weak self] in self?.screen = screen }
            },
            onOutcome: { @Sendable outcome in DispatchQueue.main.async { onOutcome(outcome) } })
        camera.check = check
    }

    /// It lasts while the view is shown.
    func run() async {
        _ = await AVCaptureDevice.requestAccess(for: .video)
        send { $0.appear() }
        while (try? await Task.sleep(nanoseconds: 1_000_000_000)) != nil {
            if UIApplication.shared.applicationState == .active { send { $0.tick() } }
        }
        send { $0.disappear() }
    }

    func send(_ event: @escaping @Sendable (Check) -> Void) {
        if let check { camera.queue.async { event(check) } }
    }
}
#endif
