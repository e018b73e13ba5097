package main

import (
	"bytes"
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
