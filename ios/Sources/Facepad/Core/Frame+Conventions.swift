/// Apple's pixel formats and orientations, by their raw values, so that they need none of its frameworks.
extension Frame {
    /// `orientation` is EXIF's, 1 to 8, which is the raw value of a `CGImagePropertyOrientation`.
    public func withExifOrientation(_ orientation: Int) throws -> Frame {
        try require((1...8).contains(orientation), "An EXIF orientation is 1 to 8, not \(orientation).")
        let degrees = [0, 0, 180, 180, 90, 90, 270, 270][orientation - 1]
        return try withRotation(degrees).withMirroring([2, 4, 5, 7].contains(orientation))
    }

    /// `orientation` is a `UIImage.Orientation`: up, down, left and right, and then the same mirrored.
    func withImageOrientation(_ orientation: Int) throws -> Frame {
        try withExifOrientation([0: 1, 1: 3, 2: 8, 3: 6, 4: 2, 5: 4, 6: 5, 7: 7][orientation] ?? 0)
    }

    /// For a front camera's buffer that is upright in portrait. `interface` is a `UIInterfaceOrientation`.
    func facing(interface: Int, isMirrored: Bool) throws -> Frame {
        let degrees = [2: 180, 3: 90, 4: 270][interface] ?? 0  // upside down, landscape right, landscape left
        return try withRotation(isMirrored ? (360 - degrees) % 360 : degrees).withMirroring(isMirrored)
    }

    /// `format` is Core Video's code of four characters.
    static func pixelBuffer(
        format: UInt32, isBt709: Bool, planes: [(plane: Plane, row: Int)], width: Int, height: Int
    ) throws -> Frame {
        let code = withUnsafeBytes(of: format.bigEndian) { String(decoding: $0, as: UTF8.self) }
        if code == "BGRA", planes.count == 1 {
            return try bgra(planes[0].plane, width: width, height: height, rowStride: planes[0].row)
        }
        try require(
            (code == "420f" || code == "420v") && planes.count == 2,
            "The pixel buffer's format is \(code.debugDescription); ask for 420f, 420v or BGRA.")
        let (full, limited): (Matrix, Matrix) = isBt709 ? (.bt709Full, .bt709Limited) : (.bt601Full, .bt601Limited)
        return try nv12(
            y: planes[0].plane, cbCr: planes[1].plane, width: width, height: height,
            yRow: planes[0].row, cbCrRow: planes[1].row, matrix: code == "420f" ? full : limited)
    }
}
