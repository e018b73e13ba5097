package upload

import (
	"errors"
	"slices"

	"github.com/labstack/echo/v4"

	"parlor/http/internal/upload/table"
	"parlor/http/internal/web"
)

// readingsAtOnce is how many encodings are offered before "Show more".
const readingsAtOnce = 4

// charsets are the encodings that a page offers, the likeliest first.
var charsets = []string{
	"utf-8", "windows-1252", "macintosh", "windows-1250", "windows-1254", "windows-1251", "windows-1257", "windows-1253",
	"windows-1255", "windows-1256", "windows-874", "windows-1258", "gbk", "big5", "shift_jis", "euc-kr", "utf-16le",
}

// localCharsets are what Excel saves in where a page's language is spoken, if that is not Windows-1252.
var localCharsets = map[string]string{
	"ar":      "windows-1256",
	"ja":      "shift_jis",
	"ko":      "euc-kr",
	"ru":      "windows-1251",
	"zh-Hans": "gbk",
	"zh-Hant": "big5",
}

// Reading is a line of the file in one encoding, which a press picks.
type Reading struct {
	Charset string
	Label   string
	Text    string
}

// readings are the answers to a refusal that asks for the file's encoding. Any other has none.
func readings(c echo.Context, err error) []Reading {
	question, ok := errors.AsType[*table.CharsetError](err)
	if !ok {
		return nil
	}
	language := web.Language(c)
	var found []Reading
	for _, charset := range charsets {
		reading := Reading{Charset: charset, Label: language.Say("upload.charset." + charset), Text: question.Sample(charset)}
		switch {
		case reading.Text == "" || charset == "utf-16le":
		case charset == localCharsets[language.Tag]:
			found = slices.Insert(found, 0, reading)
		default:
			found = append(found, reading)
		}
	}
	return found
}

// LikelyReadings are shown at once.
func (p Preview) LikelyReadings() []Reading { return p.readings[:min(len(p.readings), readingsAtOnce)] }

// OtherReadings are folded away.
func (p Preview) OtherReadings() []Reading { return p.readings[len(p.LikelyReadings()):] }

func charsetField(c echo.Context) field {
	language := web.Language(c)
	f := newField(c, "charset", "")
	f.Label = language.Say("upload.encoding")
	f.Disabled = Pasted(c) // Pasted text has no encoding.
	f.Options = []option{{Value: "", Label: language.Say("upload.automatic")}}
	for _, charset := range charsets {
		f.Options = append(f.Options, option{Value: charset, Label: language.Say("upload.charset." + charset)})
	}
	return f
}
