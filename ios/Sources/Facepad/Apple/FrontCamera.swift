#if os(iOS)
import AVFoundation

/// The front camera's frames, upright on the screen. Use it on `queue`, where the frames also come.
final class FrontCamera: NSObject, Camera, AVCaptureVideoDataOutputSampleBufferDelegate, @unchecked Sendable {
    let queue = DispatchQueue(label: "facepad", qos: .userInitiated, autoreleaseFrequency: .workItem)
    let session = AVCaptureSession()
    weak var check: Check?
    /// The raw value of the screen's `UIInterfaceOrientation`.
    var interface = 1

    /// Starting and stopping block, and may wait for a frame that is being judged, so they have their own queue.
    private let control = DispatchQueue(label: "facepad.camera")
    private var isConfigured = false

    func start() throws {
        guard AVCaptureDevice.authorizationStatus(for: .video) == .authorized else {
            throw FacepadError(.permissionDenied, "The app may not use the camera; the user can allow it in Settings.")
        }
        if !isConfigured { try configure() }
        isConfigured = true
        control.async { self.session.startRunning() }
    }

    func stop() { control.async { self.session.stopRunning() } }

    func captureOutput(
        _ output: AVCaptureOutput, didOutput sampleBuffer: CMSampleBuffer, from connection: AVCaptureConnection
    ) {
        guard let buffer = CMSampleBufferGetImageBuffer(sampleBuffer) else { return }
        check?.add(timestampMs: 1000 * CMTimeGetSeconds(CMSampleBufferGetPresentationTimeStamp(sampleBuffer))) {
            try Frame(buffer).facing(interface: interface, isMirrored: connection.isVideoMirrored)
        }
    }

    private func configure() throws {
        guard let device = AVCaptureDevice.default(.builtInWideAngleCamera, for: .video, position: .front) else {
            throw FacepadError(.noFrontCamera, "This device has no front camera.")
        }
        let input = try AVCaptureDeviceInput(device: device), output = AVCaptureVideoDataOutput()
        output.videoSettings = [
            kCVPixelBufferPixelFormatTypeKey as String: kCVPixelFormatType_420YpCbCr8BiPlanarFullRange
        ]
        output.alwaysDiscardsLateVideoFrames = true
        output.setSampleBufferDelegate(self, queue: queue)
        session.beginConfiguration()
        defer { session.commitConfiguration() }
        guard session.canAddInput(input), session.canAddOutput(output) else {
            throw FacepadError(.camera, "The front camera cannot give frames to this app.")
        }
        session.addInput(input)
        session.addOutput(output)
        if session.canSetSessionPreset(.vga640x480) { session.sessionPreset = .vga640x480 }
        // Sensors are mounted in several ways. This makes every device's buffers upright in portrait.
        output.connection(with: .video)?.videoOrientation = .portrait
    }
}
#endif
