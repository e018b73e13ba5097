package delivery

import (
	"encoding/json"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"unicode/utf16"

	"parlor/domain/webhook"
)

// chat is what one kind of chat service wants. The standard format is none.
type chat struct {
	// plain makes a person's text stay text.
	plain *strings.Replacer
	// maxLength is for the text and its link together, in UTF-16 units.
	maxLength int
	body      func(chatMessage) any
	// prepare, if set, changes a request before it is sent.
	prepare func(*http.Request)
	// gone has the statuses, besides 410, after which no message will ever be taken.
	gone []int
}

// chatMessage has lines of text, and a link with the words for its button.
type chatMessage struct {
	text   string
	link   string
	button string
}

// inert swaps what makes a mention, a link or an emoji for a look-alike. No escape
// does that in every chat: Slack links a bare domain, and Mattermost pings a bare @channel.
var inert = []string{"@", "＠", "#", "＃", ".", "․", "。", "․", ":", "∶", "/", "∕"}

// unmarked does the same for Markdown. Slack has no backslash escape, and Teams' apps disagree about it.
var unmarked = []string{"*", "∗", "_", "＿", "~", "∼", "`", "ˋ", "[", "［", "]", "］"}

func replacer(pairs ...[]string) *strings.Replacer {
	return strings.NewReplacer(slices.Concat(pairs...)...)
}

var chats = map[webhook.Format]chat{
	webhook.Slack: {
		plain:     replacer(inert, unmarked, []string{"&", "&amp;", "<", "&lt;", ">", "&gt;"}),
		maxLength: 16_000, // Mattermost splits a longer post.
		body:      func(m chatMessage) any { return slackBody{Text: m.text + "\n" + m.link} },
		gone:      []int{http.StatusForbidden, http.StatusNotFound},
	},
	webhook.Discord: {
		plain: replacer(inert, []string{
			`\`, `\\`, "*", `\*`, "_", `\_`, "~", `\~`, "`", "\\`", "|", `\|`, "<", `\<`, ">", `\>`, "[", `\[`, "]", `\]`,
		}),
		maxLength: 2000,
		body:      func(m chatMessage) any { return discordBody{Content: m.text + "\n" + m.link} },
		prepare:   prepareForDiscord,
		gone:      []int{http.StatusUnauthorized, http.StatusNotFound},
	},
	webhook.Teams: {
		plain:     replacer(inert, unmarked, []string{`\`, "＼", "&", "＆", "<", "＜", ">", "＞", "{", "｛", "}", "｝"}),
		maxLength: 6000, // At four bytes of JSON each, that is within Teams' 28 KB.
		body:      newTeamsBody,
		gone:      []int{http.StatusNotFound},
	},
}

// encode makes a request's body. A text that the chat would refuse is cut short, and keeps its link.
func (c chat) encode(m chatMessage) ([]byte, error) {
	m.text = shorten(m.text, c.maxLength-len("\n"+m.link))
	return json.Marshal(c.body(m))
}

// shorten fits a text into so many UTF-16 units. It keeps whole lines if it can.
func shorten(text string, most int) string {
	units := utf16.Encode([]rune(text))
	if len(units) <= most {
		return text
	}
	kept := string(utf16.Decode(units[:most-1]))
	if end := strings.LastIndex(kept, "\n"); end >= 0 {
		return kept[:end] + "\n…"
	}
	return strings.TrimSuffix(kept, "\uFFFD") + "…" // The cut may halve an emoji.
}

type slackBody struct {
	Text string `json:"text"`
}

type discordBody struct {
	Content  string `json:"content"`
	Mentions struct {
		Parse [0]string `json:"parse"`
	} `json:"allowed_mentions"`
}

var discordPath = regexp.MustCompile(`^/api/(v\d+/)?webhooks/`)

// prepareForDiscord names a version, because the URL from Discord's settings gets an old one that counts
// waits in milliseconds. Without "wait", Discord answers before it knows whether it can post.
func prepareForDiscord(r *http.Request) {
	r.URL.Path = discordPath.ReplaceAllString(r.URL.Path, "/api/v10/webhooks/")
	query := r.URL.Query()
	query.Set("wait", "true")
	r.URL.RawQuery = query.Encode()
	r.Header.Set("User-Agent", "DiscordBot (Parlor, 1)")
}

// teamsBody is the one shape that a Teams workflow posts, though it answers 202 to any.
type teamsBody struct {
	Type        string            `json:"type"`
	Attachments []teamsAttachment `json:"attachments"`
}

type teamsAttachment struct {
	ContentType string       `json:"contentType"`
	Content     adaptiveCard `json:"content"`
}

type adaptiveCard struct {
	Type    string       `json:"type"`
	Version string       `json:"version"`
	Body    []cardText   `json:"body"`
	Actions []cardAction `json:"actions"`
}

type cardText struct {
	Type string `json:"type"`
	Text string `json:"text"`
	Wrap bool   `json:"wrap"`
}

type cardAction struct {
	Type  string `json:"type"`
	Title string `json:"title"`
	URL   string `json:"url"`
}

func newTeamsBody(m chatMessage) any {
	paragraphs := strings.ReplaceAll(m.text, "\n", "\n\n") // Markdown joins single lines.
	card := adaptiveCard{
		Type:    "AdaptiveCard",
		Version: "1.2",
		Body:    []cardText{{Type: "TextBlock", Text: paragraphs, Wrap: true}},
		Actions: []cardAction{{Type: "Action.OpenUrl", Title: m.button, URL: m.link}},
	}
	return teamsBody{
		Type:        "message",
		Attachments: []teamsAttachment{{ContentType: "application/vnd.microsoft.card.adaptive", Content: card}},
	}
}
