package ducks

import (
	"slices"
	"strings"
	"unicode/utf8"

	"parlor/domain/ducks"
	"parlor/domain/room"
)

// What a slide holds while it can still be read from the back of a hall. Lengths are in characters.
const (
	briefLength    = 110
	briefPrizes    = 3
	introPerSlide  = 220
	prizesPerSlide = 5
	rowsPerSlide   = 5
	namesPerSlide  = 20
	// headingCost is the room that a prize's heading takes, in names.
	headingCost = 5
)

// slide is one of the pictures that take turns on the projector.
type slide struct {
	Rules  bool
	Intro  string
	Prizes []ducks.PrizeView
	Awards []award
	Table  []room.TableRow
	// CallsRoll asks those who are absent to open their pages.
	CallsRoll bool
	// Unnamed is how many winners are too many to name.
	Unnamed int
}

// award is a prize, and some of its winners.
type award struct {
	Prize   string
	Winners []ducks.PrizeWinner
}

// lobbySlides begin with the rules. A brief intro and a few prizes stand beside them,
// so that most lobbies are one still picture.
func lobbySlides(intro string, prizes []ducks.PrizeView) []slide {
	slides := []slide{{Rules: true}}
	if utf8.RuneCountInString(intro) <= briefLength {
		slides[0].Intro = intro
	} else {
		for _, page := range paginate(intro, introPerSlide) {
			slides = append(slides, slide{Intro: page})
		}
	}
	length := 0
	for _, prize := range prizes {
		length += utf8.RuneCountInString(prize.Name)
	}
	if len(prizes) <= briefPrizes && length <= briefLength {
		slides[0].Prizes = prizes
		return slides
	}
	for some := range slices.Chunk(prizes, prizesPerSlide) {
		slides = append(slides, slide{Prizes: some})
	}
	return slides
}

// paginate splits a text into pages of at most so many characters. It breaks after
// a sentence if it can, or else after a word.
func paginate(text string, most int) []string {
	var pages []string
	rest := []rune(strings.Join(strings.Fields(text), " "))
	for len(rest) > most {
		end := pageEnd(rest[:most])
		pages = append(pages, strings.TrimSpace(string(rest[:end])))
		rest = rest[end:]
	}
	return append(pages, strings.TrimSpace(string(rest)))
}

// pageEnd finds the best place to break in the second half of a page.
func pageEnd(page []rune) int {
	for _, endings := range [][]string{{". ", "! ", "? ", "。", "！", "？"}, {" "}} {
		for end := len(page); end > len(page)/2; end-- {
			last := string(page[end-2 : end])
			if slices.ContainsFunc(endings, func(ending string) bool { return strings.HasSuffix(last, ending) }) {
				return end
			}
		}
	}
	return len(page)
}

// awardSlides name the prizes' winners whom the podium does not.
func awardSlides(stage *ducks.Stage) []slide {
	var slides []slide
	space := 0
	prize := 0
	for _, winner := range stage.PrizeWinners {
		if winner.Rank <= len(stage.Podium) {
			continue
		}
		heads := winner.PrizeRank != prize
		if space == 0 || (heads && space <= headingCost) {
			slides = append(slides, slide{})
			space = namesPerSlide + headingCost
			heads = true
		}
		last := &slides[len(slides)-1]
		if heads {
			last.Awards = append(last.Awards, award{Prize: winner.Prize})
			prize = winner.PrizeRank
			space -= headingCost
		}
		awarded := &last.Awards[len(last.Awards)-1]
		awarded.Winners = append(awarded.Winners, winner)
		space--
	}
	if stage.UnnamedWinners > 0 {
		slides[len(slides)-1].Unnamed = stage.UnnamedWinners
	}
	return slides
}

func tableSlides(table room.Table) []slide {
	var slides []slide
	for rows := range slices.Chunk(table.People, rowsPerSlide) {
		slides = append(slides, slide{Table: rows})
	}
	return slides
}
