import XCTest

@testable import Facepad

final class FrameTests: XCTestCase {
    private let bytes = Plane(copying: [UInt8](repeating: 0, count: 48))

    /// Two rows of three pixels, whose reds are 1 to 6.
    private func numbered() throws -> Frame {
        let pixels = (1...6).flatMap { (red: UInt8) -> [UInt8] in [red, 0, 0, 255] }
        return try Frame.rgba(Plane(copying: pixels), width: 3, height: 2, rowStride: 12)
    }

    private func reds(_ frame: Frame) -> [UInt8] { frame.toRgba().enumerated().filter { $0.0 % 4 == 0 }.map(\.1) }

    private func code(_ name: String) -> UInt32 { name.utf8.reduce(0) { $0 << 8 | UInt32($1) } }

    func testEveryLayoutGivesTheUprightPicture() throws {
        let upright = try Fixtures.data("upright.rgba"), tolerances: [String: Double] = try Fixtures.json("previews")
        XCTAssertEqual(tolerances.count, 48)
        for (name, tolerance) in tolerances {
            let pixels = try Fixtures.frame(name).copy().toRgba()
            let total = zip(pixels, upright).reduce(0) { $0 + abs(Int($1.0) - Int($1.1)) }
            XCTAssertEqual(pixels.count, upright.count)
            XCTAssertLessThanOrEqual(Double(total) / Double(pixels.count), tolerance, name)
        }
    }

    func testOrientationsAreThoseOfPillow() throws {
        let expected: [[UInt8]] = try Fixtures.json("exif")
        XCTAssertEqual(try (1...8).map { reds(try numbered().withExifOrientation($0)) }, expected)
        // UIImage's up, down, left and right are EXIF's 1, 3, 8 and 6, and their mirror images 2, 4, 5 and 7.
        let images = try (0..<8).map { reds(try numbered().withImageOrientation($0)) }
        XCTAssertEqual(images, [1, 3, 8, 6, 2, 4, 5, 7].map { expected[$0 - 1] })
    }

    /// With the phone's top to the user's left, the front camera sees the top of the head on the buffer's left.
    func testTheFrontCameraFollowsTheScreen() throws {
        let upright: [Int: [UInt8]] = [
            1: [1, 2, 3, 4, 5, 6], 2: [6, 5, 4, 3, 2, 1], 3: [4, 1, 5, 2, 6, 3], 4: [3, 6, 2, 5, 1, 4],
        ]
        let mirrored = Plane(copying: try numbered().withMirroring(true).toRgba())
        let mirror = try Frame.rgba(mirrored, width: 3, height: 2, rowStride: 12)
        for (interface, expected) in upright {
            XCTAssertEqual(reds(try numbered().facing(interface: interface, isMirrored: false)), expected)
            XCTAssertEqual(reds(try mirror.facing(interface: interface, isMirrored: true)), expected)
        }
    }

    func testAPixelBufferWithSeparatePlanesGivesTheSameScore() throws {
        let pipeline = try Fixtures.pipeline()
        for (name, format) in ["ios-nv12": "420v", "ios-bgra": "BGRA"] {
            let whole = try Fixtures.frame(name), all = whole.planes[0], layout = whole.layout
            let split = format == "BGRA" ? all.bytes.count : layout[10]
            let planes = [(Plane(copying: all[0..<split].bytes), layout[5]), (all[split..<all.bytes.count], layout[7])]
            let frame = try Frame.pixelBuffer(
                format: code(format), isBt709: false, planes: Array(planes.prefix(format == "BGRA" ? 1 : 2)),
                width: layout[0], height: layout[1])
            XCTAssertEqual(try XCTUnwrap(pipeline.check(frame).score), try pipeline.check(whole).score)
        }
    }

    /// Pure red, by the formulas of BT.601 and BT.709.
    func testEachMatrix() throws {
        let reds: [(String, Bool, [UInt8])] = [
            ("420f", false, [76, 85, 255]), ("420v", false, [81, 90, 240]), ("420f", true, [54, 99, 255]),
            ("420v", true, [63, 102, 240]),
        ]
        for (format, isBt709, yuv) in reds {
            let planes = [(Plane(copying: [yuv[0]]), 1), (Plane(copying: [yuv[1], yuv[2]]), 2)]
            let frame = try Frame.pixelBuffer(
                format: code(format), isBt709: isBt709, planes: planes, width: 1, height: 1)
            XCTAssert(zip(frame.toRgba(), [255, 0, 0, 255]).allSatisfy { abs(Int($0) - $1) <= 1 }, "\(frame.toRgba())")
        }
    }

    func testPlanesAreReadInPlaceUntilTheyAreCopied() throws {
        var pixels: [UInt8] = [1, 0, 0, 0]
        try pixels.withUnsafeMutableBytes { memory in
            let plane = Plane(borrowing: UnsafeRawBufferPointer(memory))
            let frame = try Frame.rgba(plane, width: 1, height: 1, rowStride: 4), copy = frame.copy()
            memory[0] = 2
            XCTAssertEqual(reds(frame) + reds(copy), [2, 1])
        }
    }

    func testBadFramesAreNamed() throws {
        try assertRefused(.input, "R plane has 48 bytes", Frame.bgra(bytes, width: 4, height: 4, rowStride: 16))
        try assertRefused(.input, "strides (row 8", Frame.bgra(bytes, width: 4, height: 1, rowStride: 8))
        try assertRefused(.input, "sides must be 1 to", Frame.rgba(bytes, width: 0, height: 1, rowStride: 4))
        try assertRefused(.input, "32 bits", Frame.rgba(bytes, width: 1, height: 2, rowStride: .max))
        try assertRefused(.input, "12 numbers", Frame.of(bytes, bytes, bytes, layout: [1, 1]))
        try assertRefused(.input, "not 45", numbered().withRotation(45))
        try assertRefused(.input, "EXIF", numbered().withExifOrientation(9))
        try assertRefused(
            .input, "V plane has 5 bytes, but its size and strides need 6",
            Frame.nv12(y: bytes, cbCr: bytes[0..<5], width: 2, height: 4, yRow: 2, cbCrRow: 4, matrix: .bt601Full))
        try assertRefused(
            .input, "\"x420\"; ask for",
            Frame.pixelBuffer(format: code("x420"), isBt709: false, planes: [(bytes, 4)], width: 1, height: 1))
    }

    /// The model checks layouts too. Drawing one that reached past a plane would stop this debug build.
    func testEveryAcceptedLayoutFitsItsPlanes() throws {
        let layouts: [[Int]] = try Fixtures.json("layouts")
        let frames = layouts.compactMap { try? Frame.of(bytes, bytes, bytes, layout: $0) }
        XCTAssert(frames.count > 10 && frames.count < layouts.count / 2, "\(frames.count)")
        for frame in frames {
            XCTAssertEqual(frame.toRgba().count, 4 * frame.width * frame.height)
            XCTAssertEqual(try Fixtures.pipeline().check(frame).reason, .noFace, "\(frame.layout)")
        }
    }
}
