import Facepad
import XCTest

#if os(Linux)
final class MemoryTests: XCTestCase {
    /// Sessions on frames of changing size, of which some enrol, verify or answer a ticket.
    func testItStaysFlatOver10000Frames() throws {
        let pipeline = try Fixtures.pipeline(), live = try Fixtures.clip("live")
        let verifying = Options().withEnrollment().withTemplate(try Fixtures.template("live"))
        let ticketed = Options().withTicket("fp1:0123456789abcdef:1,0,0,0,0,0,0,0,0,1")
        // The last gives most frames. They cost the host as much as any, and the model judges few of them.
        let kinds = [(Options(), live), (verifying, live), (ticketed, live), (ticketed, [try Fixtures.frame("empty")])]
        var frames = 0, round = 0, megabytes: [Double] = []
        while frames < 10_000 {
            let (options, clip) = kinds[round % kinds.count], attempts = try Attempts(pipeline, options, limit: 1)
            while !attempts.result.isFinal && frames < 10_000 {
                try attempts.update(clip[frames / 10 % clip.count].copy(), timestampMs: 10 * Double(frames))
                frames += 1
                if frames % 1000 == 0 { megabytes.append(try residentMegabytes()) }
            }
            round += 1
        }
        print("Resident MB after each 1,000 frames:", megabytes)
        XCTAssertLessThan(megabytes[9] - megabytes[1], 1)
    }

    private func residentMegabytes() throws -> Double {
        let pages = try String(contentsOfFile: "/proc/self/statm", encoding: .utf8).split(separator: " ")[1]
        return try XCTUnwrap(Double(pages)) * Double(getpagesize()) / 1e6
    }
}
#endif
