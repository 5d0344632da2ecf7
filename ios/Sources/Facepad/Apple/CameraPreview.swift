#if os(iOS)
import AVFoundation
import SwiftUI
import UIKit

/// The camera's picture, which AVFoundation mirrors. It keeps the preview and the frames turned as the screen is.
struct CameraPreview: UIViewRepresentable {
    let camera: FrontCamera
    /// Each change updates the view, as neither the camera's start nor a half turn of the screen lays it out again.
    let screen: Screen

    func makeUIView(context: Context) -> PreviewView {
        let view = PreviewView()
        view.camera = camera
        view.preview.session = camera.session
        view.preview.videoGravity = .resizeAspectFill
        return view
    }

    func updateUIView(_ view: PreviewView, context: Context) { view.setNeedsLayout() }
}

final class PreviewView: UIView {
    override class var layerClass: AnyClass { AVCaptureVideoPreviewLayer.self }

    var camera: FrontCamera?
    var preview: AVCaptureVideoPreviewLayer { layer as! AVCaptureVideoPreviewLayer }

    override func layoutSubviews() {
        super.layoutSubviews()
        // The two kinds of orientation have the same raw values, but that only the screen's can be unknown.
        guard let camera, let interface = window?.windowScene?.interfaceOrientation, interface != .unknown,
            let orientation = AVCaptureVideoOrientation(rawValue: interface.rawValue)
        else { return }
        if preview.connection?.videoOrientation != orientation { preview.connection?.videoOrientation = orientation }
        camera.queue.async { camera.interface = interface.rawValue }
    }
}
#endif
