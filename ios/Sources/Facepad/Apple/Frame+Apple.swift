#if os(iOS)
import CoreVideo
import UIKit

extension Frame {
    /// A camera's buffer in the format 420f, 420v or BGRA, which is read in place.
    ///
    /// It stays locked for as long as the frame is kept, so keep a `copy()` if you need one for longer.
    public init(_ buffer: CVPixelBuffer) throws {
        let lock = try ReadLock(buffer)
        let matrix = CVBufferCopyAttachment(buffer, kCVImageBufferYCbCrMatrixKey, nil) as? String
        self = try .pixelBuffer(
            format: CVPixelBufferGetPixelFormatType(buffer),
            isBt709: matrix == (kCVImageBufferYCbCrMatrix_ITU_R_709_2 as String), planes: lock.planes,
            width: CVPixelBufferGetWidth(buffer), height: CVPixelBufferGetHeight(buffer))
    }

    /// A copy of a picture, such as a photo of an identity card, in sRGB and with the picture's orientation.
    public init(_ image: UIImage) throws {
        guard let stored = image.cgImage, let srgb = CGColorSpace(name: CGColorSpace.sRGB),
            let canvas = CGContext(
                data: nil, width: stored.width, height: stored.height, bitsPerComponent: 8, bytesPerRow: 0,
                space: srgb, bitmapInfo: CGImageAlphaInfo.noneSkipLast.rawValue)
        else { throw FacepadError(.input, "The picture has no bitmap; make the UIImage from a file or a CGImage.") }
        canvas.draw(stored, in: CGRect(x: 0, y: 0, width: stored.width, height: stored.height))
        let bytes = UnsafeRawBufferPointer(start: canvas.data, count: canvas.bytesPerRow * stored.height)
        let pixels = Plane(borrowing: bytes, owner: canvas)
        self = try Frame.rgba(pixels, width: stored.width, height: stored.height, rowStride: canvas.bytesPerRow)
            .withImageOrientation(image.imageOrientation.rawValue)
    }

    /// The upright, unmirrored picture.
    public func toImage() -> UIImage? {
        var pixels = toRgba()
        let image: CGImage? = pixels.withUnsafeMutableBytes { bytes in
            CGContext(
                data: bytes.baseAddress, width: width, height: height, bitsPerComponent: 8, bytesPerRow: 4 * width,
                space: CGColorSpaceCreateDeviceRGB(), bitmapInfo: CGImageAlphaInfo.noneSkipLast.rawValue
            )?.makeImage()
        }
        return image.map { UIImage(cgImage: $0) }
    }
}

/// A buffer's addresses are valid only while it is locked.
private final class ReadLock {
    private let buffer: CVPixelBuffer

    init(_ buffer: CVPixelBuffer) throws {
        let status = CVPixelBufferLockBaseAddress(buffer, .readOnly)
        try require(status == kCVReturnSuccess, "The pixel buffer cannot be read (Core Video's error \(status)).")
        self.buffer = buffer
    }

    deinit { CVPixelBufferUnlockBaseAddress(buffer, .readOnly) }

    var planes: [(plane: Plane, row: Int)] {
        guard CVPixelBufferIsPlanar(buffer) else {
            let row = CVPixelBufferGetBytesPerRow(buffer)
            return [plane(CVPixelBufferGetBaseAddress(buffer), row, CVPixelBufferGetHeight(buffer))]
        }
        return (0..<CVPixelBufferGetPlaneCount(buffer)).map {
            plane(
                CVPixelBufferGetBaseAddressOfPlane(buffer, $0), CVPixelBufferGetBytesPerRowOfPlane(buffer, $0),
                CVPixelBufferGetHeightOfPlane(buffer, $0))
        }
    }

    private func plane(_ start: UnsafeMutableRawPointer?, _ row: Int, _ rows: Int) -> (plane: Plane, row: Int) {
        (Plane(borrowing: UnsafeRawBufferPointer(start: start, count: start == nil ? 0 : row * rows), owner: self), row)
    }
}
#endif
