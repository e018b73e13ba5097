package api_test

import (
	"bytes"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/xuri/excelize/v2"

	"parlor/cmd/parlor/internal/apptest"
	"parlor/domain"
	"parlor/domain/room"
	"parlor/eventstore/engine"
)

const guestExport = "Badge,Name,Diet\nBADGE-ONE,Ada Quillfeather,no shellfish\nBADGE-TWO,Bo Marblewick,\nBADGE-THREE,Cy Thistledown,\n"

func guestMatch(s *apptest.Server) apptest.Match {
	m := s.NewMatch(obj{"name": "Keynote"})
	s.Post(m.API("/guests"), m.Token, guestExport).Is(http.StatusBadRequest, "Badge", "Diet")
	s.Post(m.API("/guests?reference=Badge"), m.Token, guestExport).OK(`"added":3`)
	s.Post(m.API("/guests?reference=Badge&name=Name"), m.Token, guestExport).OK(`"added":0`) // It brings the names that were forgotten.
	s.Post(m.API("/entry"), m.Token, obj{"mode": "guests"}).OK()
	return m
}

func TestRacingJoinsByOneGuestMakeOneSeat(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t)
	m := guestMatch(s)
	s.Post(m.API("/entry"), m.Token, obj{"mode": "signIn"}).Is(http.StatusBadRequest, "no provider")
	var seated atomic.Int32
	var racers sync.WaitGroup
	for range 8 {
		racers.Go(func() {
			if r, err := s.Try(http.MethodPost, m.JoinAll, "", obj{"reference": "badge-one", "name": "Ada Quillfeather"}); err == nil && r.Status == http.StatusOK {
				seated.Add(1)
			}
		})
	}
	racers.Wait()
	if seated.Load() != 1 {
		t.Errorf("%d joins are accepted", seated.Load())
	}
	s.Restart()
	s.Get(m.JoinAll, "").OK(`name="reference"`, `name="name"`)
	s.Get(m.API("/guests?status=in"), m.Token).OK(`"listed":3,"in":1,"total":1`, "Ada Quillfeather")
	s.Get("/control/"+m.ID+"?lang=fr&guestStatus=in", m.Token).OK(`<option value="in" selected>`)
	s.Post(m.API("/guests/free"), m.Token, obj{"reference": "BADGE-ONE"}).OK()
	s.Post(m.JoinAll, "", obj{"reference": "BADGE-ONE", "name": "Ada Quillfeather"}).OK(`"name":"Ada Quillfeather"`)
	s.Get(m.API(""), "").OK(`"players":1`, `"entry":"guests"`)
	s.Verify()
}

// signIn joins as the lobby does for a request that is signed in, and returns the player's id.
func signIn(s *apptest.Server, m apptest.Match, subject string) string {
	for _, event := range s.App.Engine.Do(s.T.Context(), engine.Request{To: engine.ID(m.ID), Command: room.Join{
		Secret: m.Code, Keys: room.Keys{Token: domain.KeyOf(subject)}, Identity: room.Identity{Issuer: "https://issuer.example", Subject: subject, Name: "Dee"},
	}}).Events {
		if joined, ok := event.(*room.PlayerJoined); ok {
			return joined.Player
		}
	}
	return ""
}

func TestWrongReferencesAreThrottled(t *testing.T) {
	t.Parallel()
	apptest.SkipIfShort(t, "it uses up a limit")
	s := apptest.NewServer(t)
	m := guestMatch(s)
	ticket := apptest.Decode[struct{ Guests []struct{ URL string } }](s.Get(m.API("/guests?search=marble"), m.Token)).Guests[0].URL
	for range 500 {
		s.Post(m.JoinAll, "", obj{"reference": "guess"}).Is(http.StatusNotFound)
		s.Post(m.JoinAll, "", obj{"reference": "BADGE-ONE", "name": "Guess"}).Is(http.StatusNotFound)
	}
	s.Post(m.JoinAll, "", obj{"reference": "BADGE-ONE", "name": "Ada Quillfeather"}).Is(http.StatusTooManyRequests)
	s.Post(ticket, "", obj{}).OK("Bo Marblewick")
}

func TestErasureLeavesNoByteOfAGuestOrAnIdentity(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t)
	m := guestMatch(s)
	left := apptest.Decode[apptest.Seat](s.Post(m.JoinAll, "", obj{"reference": "BADGE-ONE", "name": "Ada Quillfeather"}))
	s.Post(m.API("/leave"), left.Token, nil).OK()
	ada := apptest.Decode[apptest.Seat](s.Post(m.JoinAll, "", obj{"reference": "BADGE-ONE", "name": "Ada Quillfeather"}))
	setSignIn := engine.Request{To: engine.ID(m.ID), Command: room.SetEntry{Mode: room.EntrySignIn}, By: domain.Holder(m.Token)}
	if err := s.App.Engine.Do(t.Context(), setSignIn).Err; err != nil {
		t.Fatal(err)
	}
	removed := signIn(s, m, "subject-removed")
	var racers sync.WaitGroup
	for range 8 {
		racers.Go(func() { signIn(s, m, "subject-seated") })
	}
	racers.Wait()
	s.Get(m.API(""), "").OK(`"players":3`)
	s.Post(m.API("/remove"), m.Token, obj{"playerId": removed}).OK()
	s.Post(m.API("/cancel"), m.Token, nil).OK()
	next := apptest.Match{ID: apptest.Decode[struct{ Next string }](s.Post(m.API("/rematch"), m.Token, nil)).Next}
	if found := apptest.TextsOnDisk(t, s.Options.Data, "shellfish"); len(found) > 0 {
		t.Error("a column that was not picked is stored")
	}

	s.RequireErasure(func() { s.Post(m.API("/erase"), m.Token, obj{"playerId": removed}).OK() }, "subject-removed")
	s.RequireErasure(func() { s.Post(next.API("/erase"), m.Token, obj{"playerId": ada.PlayerID}).OK() }, "BADGE-ONE", "Quillfeather")
	s.RequireErasure(func() { s.Post(next.API("/guests/erase"), m.Token, obj{"reference": "badge-two"}).OK() }, "BADGE-TWO", "Marblewick")
	s.Get(next.API("/guests"), m.Token).OK(`"listed":1`, "Thistledown")
	s.Post(next.API("/cancel"), m.Token, nil).OK()
	s.RequireErasure(func() { s.Post(m.API("/erase"), m.Token, obj{"room": true}).OK() }, "BADGE-THREE", "Thistledown", "subject-seated", "issuer.example")
	s.Verify()
}

func TestTypingNeverGivesTheListsNameAway(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t)
	m := guestMatch(s)
	ada := joinBy(s, ticketFor(s, m, obj{"reference": "BADGE-ONE"}), "", obj{})
	unknown := s.Post(m.JoinAll, "", obj{"reference": "BADGE-NINE", "name": "Eve"}).Is(http.StatusNotFound).Body
	for _, taken := range []obj{{"reference": "BADGE-ONE", "name": "Eve"}, {"reference": "BADGE-ONE"}} {
		s.Post(m.JoinAll, "", taken).Is(http.StatusNotFound, unknown)
	}
	s.Post(m.JoinAll, "", obj{"reference": "BADGE-TWO", "name": "marblewick"}).OK(`"name":"marblewick"`)
	s.Post(m.API("/leave"), ada.Token, nil).OK()
	s.Post(m.JoinAll, "", obj{"reference": "BADGE-ONE", "name": "Ada"}).OK(ada.PlayerID).Lacks("Quillfeather")

	s.Post(m.API("/names"), m.Token, obj{"generatedNames": true}).OK()
	s.Get(m.JoinAll, "").OK(`name="name"`)
	s.Post(m.JoinAll, "", obj{"reference": "BADGE-THREE", "name": "Eve"}).Is(http.StatusNotFound)
	s.Post(m.JoinAll, "", obj{"reference": "BADGE-THREE", "name": "Thistledown"}).OK().Lacks("Thistledown")
	s.Verify()
}

func TestAModeratorSeesMaskedReferences(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t)
	m := newDraw(s)
	ada := joinBy(s, ticketFor(s, m, obj{"reference": "quill@example.org"}), "", obj{"name": "Ada"})
	bo := joinBy(s, ticketFor(s, m, obj{"reference": "BADGE-17"}), "", obj{"name": "Bo"})
	moderator := s.NewCrew(m, "moderator").Token
	s.Get(m.API("/players"), m.Token).OK("quill@example.org", "BADGE-17")
	s.Get(m.API("/players"), moderator).OK("q•••@example.org", "•••17").Lacks("quill", "BADGE")
	s.Get("/moderator/"+m.ID, moderator).OK("Ada").Lacks("quill", "BADGE")
	s.Get(m.API("/players?search=Quill@example.org"), moderator).OK(`"total":1`, ada.PlayerID).Lacks("quill")
	s.Get(m.API("/players?search=quill"), moderator).OK(`"total":0`)

	s.PlayOneRound(m, ada, bo)
	claim := apptest.Decode[struct{ Code string }](s.Post(m.API("/claim"), ada.Token, nil))
	s.Post(m.API("/check-claim"), moderator, obj{"code": claim.Code}).OK("Ada").Lacks("quill")
}

func TestAListImportedByTheWrongColumnIsReplaced(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t)
	m := s.NewMatch(obj{"name": "Keynote"})
	export := "Order,Email,Status\n"
	for i := range 600 { // So many are stored in groups, and their erasure is staged.
		export += fmt.Sprintf("ORDER-%d-X,guest%d@example.org,paid\n", i, i)
	}
	export += "LATE,late@example.org,cancelled\n"
	s.Post(m.API("/guests?reference=Order"), m.Token, export).OK(`"added":600`, `{"value":"cancelled","rows":1,"admitted":false}`)
	s.Post(m.API("/entry"), m.Token, obj{"mode": "guests"}).OK()
	s.Post(m.JoinAll, "", obj{"reference": "order-٧-x", "name": "Ada"}).OK()

	const query = "?reference=Email&replace=true&status=Status&admit=paid&admit=cancelled"
	s.Post(m.API("/guests/preview"+query), m.Token, export).OK(`"removed":600,"seated":1,"unmatched":0`)
	s.RequireErasure(func() { s.Post(m.API("/guests"+query), m.Token, export).OK(`"added":601,"removed":600`) }, "ORDER-8-X")
	s.RequireErasure(func() { s.Post(m.API("/guests/erase"), m.Token, obj{"reference": "guest300@example.org"}).OK() }, "guest300@")
	s.Restart()
	s.Get(m.API("/guests?status=in"), m.Token).OK(`"listed":600,"in":1`, "guest7@example.org")
	s.Get(m.API("/guests?search=guest30"), m.Token).OK("guest301@example.org").Lacks("guest300@")
	s.Get(m.API("/events"), m.Token).OK("adds 250 guests to the list.").Lacks("guest301@")
	s.Post(m.JoinAll, "", obj{"reference": "guest7@example.org", "name": "Ada"}).Is(http.StatusConflict)
	s.Post(m.JoinAll, "", obj{"reference": "ORDER-8-X", "name": "Bo"}).Is(http.StatusNotFound)
	s.Verify()
}

func TestReplacingAListCountsTheSeatedGuestsWhoAreNotFoundOnIt(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t)
	m := s.NewMatch(obj{"name": "Keynote"})
	s.Post(m.API("/guests?reference=Badge&name=Name"), m.Token, "Badge,Name\nA1,Ada King\nA2,Bob Stone\nA3,Cy Young\nA4,Di Absent\n").OK()
	s.Post(m.API("/entry"), m.Token, obj{"mode": "guests"}).OK()
	for reference, name := range map[string]string{"A1": "Ada King", "A2": "Bob Stone", "A3": "Cy Young"} {
		s.Post(m.JoinAll, "", obj{"reference": reference, "name": name}).OK()
	}

	const (
		query    = "?reference=Badge&name=Name&replace=true"
		renamed  = "Badge,Name\nB1,Ada King\nB2,Robert Hall\nA3,Cy Young\n"
		allFound = "Badge,Name\nB1,Ada King\nB2,Bob Stone\nA3,Cy Young\n"
	)
	s.Post("/preview/"+m.ID+"/guests"+query, m.Token, allFound).OK("keep their seats: 2.").Lacks("not found on the new list")
	s.Post("/preview/"+m.ID+"/guests"+query, m.Token, renamed).OK("keep their seats: 2.", "not found on the new list: 1.")
	s.Post(m.API("/guests"+query), m.Token, renamed).OK(`"removed":3,"seated":2,"unmatched":1`)
	s.Get(m.API("/guests"), m.Token).OK(`"listed":3,"in":2`)
}

func BenchmarkImport(b *testing.B) {
	var text strings.Builder
	var workbook bytes.Buffer
	book := excelize.NewFile()
	var err error
	for i := range room.MaxGuests + 1 {
		row := []string{"Badge", "First name", "Last name", "Email", "Company", "Status"}
		if i > 0 {
			row = []string{fmt.Sprint(100_000 + i), "José", fmt.Sprint("Lind", i), fmt.Sprintf("guest%d@example.org", i), "Pond & Co", "paid"}
		}
		fmt.Fprintln(&text, strings.Join(row, ","))
		err = errors.Join(err, book.SetSheetRow("Sheet1", fmt.Sprint("A", i+1), &row))
	}
	if err := errors.Join(err, book.Write(&workbook)); err != nil {
		b.Fatal(err)
	}
	for name, file := range map[string]string{"csv": text.String(), "xlsx": workbook.String()} {
		b.Run(name, func(b *testing.B) {
			s := apptest.NewServer(b)
			for b.Loop() {
				m := s.NewMatch(obj{"name": "Keynote"})
				s.Post(m.API("/guests?guessName=true"), m.Token, file).OK(`"added":50000`)
			}
		})
	}
}
