package delivery

import (
	"encoding/json"
	"strings"
	"testing"
	"unicode/utf16"

	"parlor/domain/webhook"
)

func TestALongMessageFitsItsChatAndKeepsItsLink(t *testing.T) {
	t.Parallel()
	const link = "https://games.example.org/screen/1"
	for _, piece := range []string{"🦆", "鴨", "\n", "<&\"", "Ada wins a mug\n"} {
		for format, c := range chats {
			body, err := c.encode(chatMessage{text: strings.Repeat(c.plain.Replace(piece), 20_000), link: link})
			if err != nil {
				t.Fatal(err)
			}
			var discord discordBody
			if err := json.Unmarshal(body, &discord); err != nil {
				t.Fatal(err)
			}
			if len(utf16.Encode([]rune(discord.Content))) > 2000 || format == webhook.Teams && len(body) > 28_000 {
				t.Errorf("%s would refuse %d bytes of %q", format, len(body), piece)
			}
			if text := string(body); !strings.Contains(text, link) || !strings.Contains(text, "…") || strings.Contains(text, "\uFFFD") {
				t.Errorf("%s: %q is cut badly: %s", format, piece, body[len(body)-200:])
			}
		}
	}
}
