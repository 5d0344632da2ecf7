import Facepad
import XCTest

/// The public API, as an app uses it.
final class PipelineTests: XCTestCase {
    private let ticket = "fp1:0123456789abcdef:1,0,0,0,2,4,7,1500.5,0,1"

    func testAStillGivesPythonsFaceAndTemplate() throws {
        let pipeline = try Fixtures.pipeline(), result = try pipeline.check(Fixtures.frame("live"))
        XCTAssert(result.isLive && result.isFinal)
        XCTAssertNil(result.template)
        XCTAssertNil(result.timeLeftMs)
        let points = try XCTUnwrap(result.face).points, expected: [Float] = try Fixtures.json("points")
        XCTAssertEqual(points.count, expected.count)
        for (found, wanted) in zip(points, expected) { XCTAssertEqual(found, wanted, accuracy: 0.1) }

        let stored = try Fixtures.data("python.template"), template = try Template.fromBytes(stored)
        XCTAssertEqual(template.toBytes(), stored)
        XCTAssertEqual(try Template.fromBytes((Data([0]) + stored).dropFirst()), template)
        XCTAssert(try pipeline.verify(Fixtures.frame("again"), template).isLive)
        XCTAssertEqual(try pipeline.verify(Fixtures.frame("stranger"), template).description, "undecided (no_match)")
    }

    func testAnIdentityCardIsEnrolledAndCompared() throws {
        let pipeline = try Fixtures.pipeline(), owner = try Fixtures.frame("card-owner")
        for card in try [Fixtures.frame("card"), Fixtures.frame("card").withRotation(90)] {
            XCTAssertNotNil(try pipeline.enroll(card).template)
            XCTAssert(try pipeline.compare(card, owner).isMatch && pipeline.compare(owner, card).isMatch)
            let other = try pipeline.compare(card, Fixtures.frame("card-stranger"))
            XCTAssert(try !other.isMatch && other.similarity < pipeline.compare(card, owner).similarity)
        }
        let empty = try Fixtures.frame("empty")
        try assertRefused(.input, "first picture cannot be compared (no_face)", pipeline.compare(empty, owner))
        try assertRefused(.input, "second picture", pipeline.compare(owner, empty))
    }

    func testAGalleryFindsNamesHoweverTheyAreTyped() throws {
        let gallery = try Gallery(Folder(Fixtures.url("facepad.bundle"))), again = try Fixtures.frame("again")
        XCTAssertEqual(gallery.names, ["Kim", "Zoë"])
        XCTAssert(try Fixtures.pipeline().verify(again, gallery.templates(of: " Zoe\u{308}\n")).isLive)
        XCTAssertEqual(try Fixtures.pipeline().verify(again, gallery.templates(of: "Kim")).reason, .noMatch)
        try assertRefused(.input, "no one named 'Max'", gallery.templates(of: "Max"))
    }

    func testOnlyALiveSessionGivesATemplate() throws {
        for (clip, isLive) in ["live": true, "print": false] {
            let results = try Fixtures.pipeline().session(Options().withEnrollment()).play(Fixtures.clip(clip))
            XCTAssertEqual(results.last?.isLive, isLive)
            XCTAssertEqual(results.last?.template != nil, isLive)
            XCTAssert(results.dropLast().allSatisfy { $0.template == nil })
        }
    }

    func testAFinalResultStays() throws {
        let session = try Fixtures.pipeline().session(), frame = try Fixtures.frame("live")
        try session.update(frame, timestampMs: 0)
        let ended = session.finish().description
        XCTAssertEqual(try session.update(frame, timestampMs: 100).description, ended)
        XCTAssertEqual(session.finish().description, ended)
    }

    func testAChallengeFollowsItsOptionsAndIsNewEachTime() throws {
        let options = Options().withChallenge(3, [.turnLeft, .nod]).withActionLimitMs(400)
        var prompts: Set<Reason> = []
        for _ in 0..<40 where prompts.count < 2 {
            let results = try Fixtures.pipeline().session(options).play(Fixtures.clip("live"))
            let asked = try XCTUnwrap(results.first { $0.step == 1 })
            XCTAssert(asked.stepCount == 3 && results.last?.isLive == false)
            XCTAssertLessThanOrEqual(try XCTUnwrap(asked.timeLeftMs), 400)
            prompts.insert(asked.reason)
        }
        XCTAssertEqual(prompts, [.turnLeft, .nod])
    }

    func testOneIsSharedBetweenThreads() throws {
        let pipeline = try Fixtures.pipeline(), frames = try ["live", "print", "stranger"].map(Fixtures.frame)
        let scores = try frames.map { try XCTUnwrap(pipeline.check($0).score) }
        DispatchQueue.concurrentPerform(iterations: 30) { index in
            XCTAssertEqual(try? pipeline.check(frames[index % 3]).score, scores[index % 3])
        }
    }

    func testBadOptionsAreNamed() throws {
        let pipeline = try Fixtures.pipeline()
        let refusals: [(Options, String)] = [
            (Options().withChallenge(9), "challenge_count must be 0 to 8, not 9"),
            (Options().withChallenge(0), "challenge_count must be above 0"),
            (Options().withChallenge(1, []), "at least one action"),
            (Options().withTimeoutMs(0), "timeout_ms must be above 0"),
            (Options().withTimeoutMs(.max), "timeout_ms must be"),
            (Options().withActionLimitMs(-1), "action_limit_ms must be"),
            (Options().withStrictness(.nan), "strictness must be 0 to 100, not nan"),
            (Options().withTemplates([]), "There is no template"),
            (Options().withTicket(ticket).withEnrollment(), "A ticket sets the session's options"),
        ]
        for (options, words) in refusals { try assertRefused(.input, words, pipeline.session(options)) }
        try assertRefused(.input, "There is no template", pipeline.verify(Fixtures.frame("live"), []))
        try assertRefused(.input, "Only a session with a ticket", pipeline.session().evidence())
        try assertRefused(.input, "limit of attempts", Attempts(pipeline, limit: 0))
        try assertRefused(.input, "threads", Pipeline.load(Data(), threads: 0))
        let limited = try Pipeline.load(Fixtures.url("limited.onnx"))
        try assertRefused(.input, "0 to 2, not 2.5", limited.session(Options().withStrictness(2.5)))
        let plain = try Pipeline.load(Fixtures.url("plugins.onnx"))
        try assertRefused(.input, "no matcher", plain.enroll(Fixtures.frame("live")))
    }

    func testBadTicketsAreRefused() throws {
        let pipeline = try Fixtures.pipeline(), start = "fp1:0123456789abcdef:"
        let damaged = [
            "", start, "fp2:0123456789abcdef:1", "fp1:short:1", ticket + "\n", " " + ticket, ticket + ",",
            start + "1e0",
            start + "-1", start + "1,٣", start + "1\u{301}", "fp1:0123456789abcdee\u{301}:1",
            start + String(repeating: "1,", count: 16) + "1",
            start + String(repeating: "1000000000000000,", count: 15) + "1",
        ]
        for text in damaged { try assertRefused(.input, "The ticket is damaged", pipeline.session(ticket: text)) }
        try assertRefused(.input, "asks for no session", pipeline.session(ticket: start + "0"))
        try assertRefused(.input, "too old", pipeline.session(ticket: start + "1,0,0,0,0,0,0,0,0,1,0,0,0,0,0,1"))
        try assertRefused(.input, "too old", Pipeline.load(Fixtures.url("format-1.onnx")).session(ticket: ticket))
    }

    func testBadTemplatesAreNamed() throws {
        let stored = [UInt8](try Fixtures.data("python.template")), frame = try Fixtures.frame("live")
        let refusals: [([UInt8], String)] = [
            ([], "damaged"), (Array(stored.dropFirst()), "damaged"), (Array(stored.prefix(8)), "cut short"),
            (Array(stored.dropLast()), "damaged"), (stored[..<4] + [2] + stored[5...], "newer version"),
            (stored[..<6] + [33] + stored[7...], "not made by this model's matcher"),
        ]
        for (bytes, words) in refusals {
            try assertRefused(.template, words, Fixtures.pipeline().verify(frame, Template.fromBytes(Data(bytes))))
        }
    }

    func testBadFilesAreNamed() throws {
        let refusals = [
            "damaged": "damaged", "cut": "cut short", "empty": "not a facepad model", "newer": "upgrade it",
            "inconsistent": "inconsistent", "unloadable": "ONNX Runtime says", "external": "ONNX Runtime says",
        ]
        XCTAssert(try FileManager.default.changeCurrentDirectoryPath(Fixtures.url(".").path))  // to the external data
        for (name, words) in refusals { try assertRefused(.model, words, Pipeline.load(Fixtures.url("\(name).onnx"))) }
        try assertRefused(.input, "There is no", Pipeline.load(Fixtures.url("missing.onnx")))
        try assertRefused(.input, "facepad.bundle/model.onnx", Pipeline.bundled())
        try assertRefused(.input, "Cannot read", Pipeline.load(Fixtures.url("facepad.bundle")))
        try assertRefused(.input, "damaged; copy it", SelfTest.run(Fixtures.pipeline(), Folder(Fixtures.url("cut"))))
    }
}
