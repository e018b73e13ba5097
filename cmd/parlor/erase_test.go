package main

import (
	"bytes"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
)

// textsOnDisk returns those of the texts that some file in the data folder holds.
func (s *server) textsOnDisk(texts ...string) []string {
	s.t.Helper()
	paths, _ := filepath.Glob(filepath.Join(s.options.data, "*"))
	var all []byte
	for _, path := range paths {
		// Closing any descriptor of a file drops this process's locks on it, which
		// is harmless here: no other process has the folder open.
		data, err := os.ReadFile(path)
		if err != nil && !os.IsNotExist(err) {
			s.t.Fatal(err)
		}
		all = append(all, data...)
	}
	return slices.DeleteFunc(slices.Clone(texts), func(text string) bool { return !bytes.Contains(all, []byte(text)) })
}

// erases requires that the texts are on disk before the deed, and gone after it.
func (s *server) erases(deed func(), texts ...string) {
	s.t.Helper()
	s.statsCatchUp()
	if found := s.textsOnDisk(texts...); len(found) != len(texts) {
		s.t.Fatalf("of %q only %q were stored", texts, found)
	}
	deed()
	eventually(s.t, "the disk to lose "+strings.Join(texts, ", "), func() bool { return len(s.textsOnDisk(texts...)) == 0 })
}

func TestEraseAPersonAndThenTheRoom(t *testing.T) {
	t.Parallel()
	s := newServer(t)
	m := s.replayedRoom()
	tickets := decode[struct{ Links []struct{ URL string } }](s.post("/api/newLink", m.Token, obj{"references": []string{"zelda@example.com", "quentin@example.com"}})).Links
	seats := append(s.join(hosted{JoinAll: tickets[0].URL}, "Zeldina"), s.join(m, "Bartholomew", "Cyrille")...)
	s.replayedUndercover(m, seats)
	next := hosted{ID: decode[struct{ Next string }](s.post(m.api("/rematch"), m.Token, nil)).Next}
	late := s.join(hosted{JoinAll: tickets[1].URL}, "Quentinus")[0]
	s.replayEverything(m.ID, m.Token).ok("Zeldina", "hint-of-Zeldina", "zelda@example.com")

	s.post(m.api("/erase"), seats[0].Token, obj{"playerId": seats[0].PlayerID}).is(http.StatusForbidden)
	s.post(m.api("/erase"), m.Token, obj{"playerId": ""}).is(http.StatusNotFound, "playerId")
	s.post(m.api("/erase"), m.Token, obj{"room": true}).is(http.StatusConflict, "latest game is still on")
	s.post(next.api("/erase"), m.Token, nil).is(http.StatusConflict, "still on")
	s.get(m.api(""), "").ok("Den of spies", "Zeldina")

	s.erases(func() { s.post(m.api("/erase"), m.Token, obj{"playerId": seats[0].PlayerID}).ok(m.ID, next.ID) }, "Zeldina", "zelda@example.com")
	// The latecomer has no seat in the first match, but that is where their link was made.
	s.erases(func() { s.post(next.api("/erase"), adminToken, obj{"playerId": late.PlayerID}).ok(m.ID, next.ID) }, "Quentinus", "quentin@example.com")
	s.replayEverything(m.ID, m.Token).ok("Player 1 gives the clue (erased).", "hint-of-Cyrille", "The admin erases").lacks("Zeldina", "@example.com")

	s.post(next.api("/cancel"), m.Token, nil).ok()
	rest := []string{"Den of spies", "Bring biscuits", "Bartholomew", "hint-of-Cyrille", "lighthouse", "watchtower"}
	eraseRoom := func() { s.post(m.api("/erase"), m.Token, obj{"room": true}).ok(m.ID, next.ID) }
	s.erases(eraseRoom, rest...)
	eraseRoom()
	s.restart()
	s.replayEverything(m.ID, m.Token).ok("Erased game", "Player 2 votes for Player 1.").lacks(rest...)
	if err := verifyFolder(t.Context(), s.options.data, console{out: s.logs, err: s.logs}); err != nil {
		t.Error(err)
	}
}

func TestRetentionErasesOldMatches(t *testing.T) {
	t.Parallel()
	s := newServer(t, func(o *options) { o.retentionDays = 2 })
	old, _ := s.replayedDucks()
	s.advance(25 * time.Hour)
	recent := s.newMatch(obj{"name": "Yesterday's game"})
	s.post(recent.api("/cancel"), recent.Token, nil).ok()
	s.advance(24 * time.Hour)
	s.erases(s.restart, "Friday draw", "Adam", "Laptop", "example.com/redeem")
	s.replayEverything(old.ID, old.Token).ok("The server erases the game’s names and texts.", "Player 2 is the last one standing")
	s.get(recent.api(""), "").ok("Yesterday")
}
