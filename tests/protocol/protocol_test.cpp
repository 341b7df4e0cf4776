#include <random>

#include <gmock/gmock.h>

#include "protocol/framing.h"
#include "protocol/json_rpc.h"
#include "protocol/positions.h"
#include "protocol/uri.h"

namespace cudals::protocol {
namespace {

using testing::ElementsAre;

std::vector<std::string> framesOf(const std::string& stream, std::mt19937& random) {
  FrameReader reader;
  std::vector<std::string> frames;
  for (std::size_t at = 0; at < stream.size();) {
    const std::size_t size = 1 + random() % 40;
    reader.feed(std::string_view(stream).substr(at, size));
    at += size;
    while (const auto frame = reader.next()) frames.push_back(frame->fault.empty() ? frame->body : "fault");
  }
  return frames;
}

TEST(Framing, SurvivesAnyCutAndAnyMalformedHeader) {
  std::mt19937 random(1);
  for (const std::string& junk : {std::string("Content-Length: x\r\n\r\n{}"), std::string("Content-Type: a\r\n\r\n{}"),
                                  std::string("Content-Length: 99999999999\r\n\r\n{"), std::string(9000, 'x')}) {
    for (int round = 0; round < 20; ++round) {
      EXPECT_THAT(
          framesOf(framed("one") + junk + framed("") + "content-length:3\r\nContent-Type: x\r\n\r\ntwo", random),
          ElementsAre("one", "fault", "", "two"));
    }
  }
}

TEST(Uri, DecodesWhatEditorsSend) {
  EXPECT_EQ(pathOfUri("file:///a%20b/%C3%A9%25.cu"), "/a b/\xC3\xA9%.cu");
  EXPECT_EQ(pathOfUri("file:///c%3A/x.cu"), "C:/x.cu");
  EXPECT_EQ(pathOfUri("file://localhost/x.cu"), "/x.cu");
  EXPECT_EQ(pathOfUri("file://server/share/x.cu"), "//server/share/x.cu");
  EXPECT_EQ(pathOfUri("untitled:Untitled-1"), std::nullopt);
  EXPECT_EQ(pathOfUri("file:///a%00b"), std::nullopt);
}

TEST(Uri, RoundTripsAnyPath) {
  std::mt19937 random(2);
  for (int round = 0; round < 500; ++round) {
    std::string path = "/d/";
    for (int i = 0; i < 8; ++i) path += static_cast<char>(1 + random() % 255);
    EXPECT_EQ(pathOfUri(uriOfPath(path)), path);
  }
}

LineIndex indexOf(const std::string& text, bool fromDisk = false) {
  return LineIndex(std::make_shared<std::string>(text), fromDisk);
}

TEST(Positions, CountInTheAgreedEncoding) {
  const std::string text = "a\r\n\xF0\x9F\x98\x80\xC3\xA9x\ry\n";
  const std::size_t x = text.find('x');
  EXPECT_EQ(indexOf(text).positionOf(x, Encoding::Utf8), (Position{1, 6}));
  EXPECT_EQ(indexOf(text).positionOf(x, Encoding::Utf16), (Position{1, 3}));
  EXPECT_EQ(indexOf(text).positionOf(x, Encoding::Utf32), (Position{1, 2}));
  EXPECT_EQ(indexOf(text).positionOf(text.find('y'), Encoding::Utf16), (Position{2, 0}));
  EXPECT_EQ(indexOf(text).offsetOf({1, 3}, Encoding::Utf16), x);
}

TEST(Positions, ClampToTheLineAndTheText) {
  EXPECT_EQ(indexOf("ab\r\nc").offsetOf({0, 9}, Encoding::Utf16), 2);
  EXPECT_EQ(indexOf("ab\r\nc").offsetOf({7, 0}, Encoding::Utf16), 5);
}

TEST(Positions, SeeAFileOnDiskAsAnEditorDoes) {
  EXPECT_EQ(indexOf("\xEF\xBB\xBF/*\xE9*/x", true).positionOf(8, Encoding::Utf16), (Position{0, 5}));
  EXPECT_EQ(indexOf("/*\xE9*/x", true).positionOf(5, Encoding::Utf8), (Position{0, 6}));
}

class Rpc : public testing::Test {
 protected:
  std::vector<Json> sent;
  Connection connection{[this](std::string_view body) { sent.push_back(Json::parse(body)); },
                        {[](const std::string&, Json& params, const Json&) { std::ignore = params.at("needed"); },
                         [](const std::string&, Json&) {}}};

  int errorFor(const std::string& body) {
    connection.receive({.body = body});
    return sent.at(sent.size() - 1).at("error").at("code");
  }
};

TEST_F(Rpc, NamesEachKindOfBadMessage) {
  EXPECT_EQ(errorFor("{"), -32700);
  EXPECT_EQ(errorFor(std::string(100000, '[')), -32700);
  EXPECT_EQ(errorFor("[1]"), -32600);
  EXPECT_EQ(errorFor(R"({"id": {}, "method": "m"})"), -32600);
  EXPECT_EQ(errorFor(R"({"id": 1, "method": "m", "params": {}})"), -32602);
}

TEST(Message, ThatIsNotUnicodeKeepsItsColumns) {
  Json received;
  Connection connection([](std::string_view) {},
                        {nullptr, [&](const std::string&, Json& params) { received = params; }});
  connection.receive({.body = "{\"method\": \"m\", \"params\": [\"\xE9 \xC3\xA9 \xED\xA0\xBD\", "
                              R"("\ud83d \ude00 \ud83d\ude00 \\ud83d"]})"});
  EXPECT_EQ(received, Json::array({"? é ???", "? ? 😀 \\ud83d"}));
}

TEST_F(Rpc, AnswersACancelledRequestOnce) {
  connection.receive({.body = R"({"id": "a", "method": "m", "params": {"needed": 1}})"});
  EXPECT_EQ(errorFor(R"({"method": "$/cancelRequest", "params": {"id": "a"}})"), -32800);
  connection.answer("a", 1);
  EXPECT_EQ(sent.size(), 1);
}

}  // namespace
}  // namespace cudals::protocol
