package ducks

import (
	"strings"
	"testing"
	"unicode/utf8"

	"parlor/domain/ducks"
)

func TestSlidesHoldAWholeIntro(t *testing.T) {
	for _, intro := range []string{
		strings.Repeat("One sentence, and then another. ", 62),
		strings.Repeat("鴨", 2000),
		strings.Repeat("word\n", 400),
	} {
		var shown string
		for _, s := range lobbySlides(intro, nil) {
			if length := utf8.RuneCountInString(s.Intro); length > introPerSlide {
				t.Errorf("a slide has %d characters", length)
			}
			shown += s.Intro
		}
		letters := func(text string) string { return strings.Join(strings.Fields(text), "") }
		if letters(shown) != letters(intro) {
			t.Errorf("the slides show %q", shown)
		}
	}
}

func TestSlidesNameEveryWinnerBelowThePodium(t *testing.T) {
	stage := &ducks.Stage{Podium: make([]ducks.Standing, 3)}
	for rank := 1; rank <= 100; rank++ {
		prize := min(rank, 9)
		stage.PrizeWinners = append(stage.PrizeWinners, ducks.PrizeWinner{Rank: rank, PrizeRank: prize, Prize: strings.Repeat("x", prize)})
	}
	next := 4
	for _, s := range awardSlides(stage) {
		for _, awarded := range s.Awards {
			for _, winner := range awarded.Winners {
				if winner.Rank != next || winner.Prize != awarded.Prize {
					t.Fatalf("rank %d stands under %q, where rank %d is next", winner.Rank, awarded.Prize, next)
				}
				next++
			}
		}
	}
	if next != 101 {
		t.Errorf("the slides end before rank %d", next)
	}
}
