package tour

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"math"
	"strings"

	"github.com/xuri/excelize/v2"
)

// guestsPerPlayer makes a hall of 10,000 import the most guests that a list may have.
const guestsPerPlayer = 5

type file struct {
	media   string
	content []byte
}

var syllables = strings.Fields("ba be da di el fo gu ha in jo ka li lu ma mé na ño or pa ri sa šu ta ul va wo yu zé")

func (t *tour) word(length int) string {
	var word strings.Builder
	for range length {
		word.WriteString(syllables[t.random.IntN(len(syllables))])
	}
	return word.String()
}

// name is sometimes one that is taken.
func (t *tour) name() string { return t.word(2) + " " + t.word(1+t.random.IntN(3)) }

func (t *tour) makeFiles() {
	guests := [][]string{{"Name", "Email", "Company"}}
	for i := range guestsPerPlayer * t.Players {
		guests = append(guests, []string{t.name(), fmt.Sprintf("guest%d.%x@example.org", i, t.random.Uint32()), t.word(3)})
	}
	t.values["guest"] = guests[1][1]
	t.values["guestName"] = guests[1][0]
	pairs := [][]string{{"a", "b"}}
	for range t.Players {
		pairs = append(pairs, []string{t.word(5), t.word(5)})
	}
	t.files = map[string]file{
		"guests.csv":  t.csvOf(guests),
		"guests.xlsx": t.workbookOf(guests),
		"tickets.csv": t.csvOf(guests[:1+t.Players]),
		"pairs.csv":   t.csvOf(pairs),
		"logo.png":    t.picture(),
	}
}

func (t *tour) csvOf(rows [][]string) file {
	var text bytes.Buffer
	t.fail(csv.NewWriter(&text).WriteAll(rows))
	return file{media: "text/csv", content: text.Bytes()}
}

func (t *tour) workbookOf(rows [][]string) file {
	book := excelize.NewFile()
	for i, row := range rows {
		t.fail(book.SetSheetRow("Sheet1", fmt.Sprint("A", i+1), &row))
	}
	var zipped bytes.Buffer
	t.fail(book.Write(&zipped))
	t.fail(book.Close())
	return file{media: "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet", content: zipped.Bytes()}
}

// picture has 200 pixels for each player.
func (t *tour) picture() file {
	side := int(math.Sqrt(float64(200 * t.Players)))
	stripe := 5 + t.random.IntN(20)
	picture := image.NewNRGBA(image.Rect(0, 0, side, side))
	for y := range side {
		for x := range side {
			if (x+y)/stripe%2 == 0 {
				picture.SetNRGBA(x, y, color.NRGBA{R: 200, G: 30, B: 60, A: 255})
			}
		}
	}
	var encoded bytes.Buffer
	t.fail(png.Encode(&encoded, picture))
	return file{media: "image/png", content: encoded.Bytes()}
}
