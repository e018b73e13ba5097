package browser_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"parlor/cmd/parlor/internal/apptest"
	"parlor/cmd/parlor/internal/apptest/browser"
	"parlor/domain"
	"parlor/domain/undercover"
	"parlor/domain/undercover/words"
)

// momentsAsSlides puts every act of the page's moments in place of the scene, whole, and each as a slide.
const momentsAsSlides = `addEventListener("page:updated", () => {
	const slides = Object.assign(document.createElement("div"), {className: "uc-moment"});
	slides.dataset.slides = "";
	slides.style.visibility = "visible";
	slides.append(...document.querySelectorAll("#moments .uc-act"));
	for (const beat of slides.querySelectorAll("[data-hold]")) beat.classList.add("shown");
	document.getElementById("stage").replaceChildren(slides);
	document.querySelector(".screen").style.visibility = "hidden";
}, true)`

func TestEverySceneOfUndercoversScreenIsLaidOut(t *testing.T) {
	t.Parallel()
	longest := func(prefix string, length int) string {
		return (prefix + strings.Repeat(" Wolfgang", length))[:length-1] + "W"
	}
	for _, players := range []int{8, undercover.MaxPlayers} {
		t.Run(fmt.Sprint(players, " players"), func(t *testing.T) {
			t.Parallel()
			s := apptest.NewServer(t)
			r := s.NewUndercover(0, obj{
				"name": longest("Night", 100), "turnSeconds": 60, "voteSeconds": 60, "mrWhite": true, "undercovers": 2,
				"words": obj{"normal": longest("A", words.MaxWordLength), "undercover": longest("B", words.MaxWordLength)},
			})
			for i := range players {
				seat := s.Join(r.Match, longest(fmt.Sprint(i), domain.MaxNameLength))[0]
				r.Tokens[seat.PlayerID] = seat.Token
			}
			r.Clue = func(undercover.View) string { return strings.Repeat("a lengthy ", undercover.MaxClueLength/10) }
			screen := browser.NewPhone(t).Size(1280, 720)
			laysOut := func(scene string) {
				t.Helper()
				screen.Open(r.Screen).LaysOut(fmt.Sprint("undercover-", players, "-", scene), "")
			}
			withRole := func(role undercover.Role) []undercover.SeatView {
				return slices.DeleteFunc(r.View(r.Token).Seats, func(s undercover.SeatView) bool { return s.Role != role })
			}

			laysOut("lobby")
			r.AsHost("/start", nil)
			r.Post(r.API("/clue"), r.Tokens[r.View("").Speaker], obj{"round": 1, "text": r.Clue(undercover.View{})}).OK()
			laysOut("clue")
			r.Describe()
			laysOut("vote")
			white := withRole(undercover.White)[0].PlayerID
			r.VoteOut(white)
			laysOut("guess")
			r.Post(r.API("/guess"), r.Tokens[white], obj{"text": r.Clue(undercover.View{})}).OK()
			laysOut("news")
			r.Describe()
			hidden := withRole(undercover.Undercover)
			r.Post(r.API("/suspect"), r.Tokens[white], obj{"target": hidden[0].PlayerID}).OK()
			r.VoteOut(hidden[0].PlayerID)
			r.AsHost("/remove", obj{"playerId": hidden[1].PlayerID}).AsHost("/accept-guess", nil)
			laysOut("end")
			screen.Eval(momentsAsSlides)
			screen.LaysOut(fmt.Sprint("undercover-", players, "-moments"), ".back")
			r.AsHost("/podium", nil)
			laysOut("podium")
		})
	}
}
