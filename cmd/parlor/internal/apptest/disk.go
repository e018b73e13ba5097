package apptest

import (
	"bytes"
	"database/sql"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"parlor/cmd/parlor/internal/app"
	"parlor/eventstore"
	"parlor/http/games"
	"parlor/projections/stats"
	"parlor/projections/verify"
)

// TextsOnDisk lists which of the texts any file of the data folder holds.
func TextsOnDisk(t testing.TB, dir string, texts ...string) (found []string) {
	t.Helper()
	var all []byte
	err := filepath.WalkDir(dir, func(path string, entry os.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		// Closing any descriptor of a file drops this process's locks on it, which
		// is harmless here: no other process has the folder open.
		data, err := os.ReadFile(path) //nolint:gosec // The folder is the test's own.
		if os.IsNotExist(err) {
			return nil
		}
		all = append(all, data...)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	for _, text := range texts {
		if bytes.Contains(all, []byte(text)) {
			found = append(found, text)
		}
	}
	return found
}

// RequireErasure requires that the texts are on disk before erase runs, and gone after it.
func (s *Server) RequireErasure(erase func(), texts ...string) {
	s.T.Helper()
	s.WaitForStats()
	if found := TextsOnDisk(s.T, s.Options.Data, texts...); len(found) != len(texts) {
		s.T.Fatalf("of %q only %q were stored", texts, found)
	}
	erase()
	Eventually(s.T, "the disk to lose "+strings.Join(texts, ", "), func() bool { return len(TextsOnDisk(s.T, s.Options.Data, texts...)) == 0 })
}

// CopyFolder returns a temporary copy of a folder.
func CopyFolder(t testing.TB, from string) string {
	t.Helper()
	dir := t.TempDir()
	if err := os.CopyFS(dir, os.DirFS(from)); err != nil {
		t.Fatal(err)
	}
	return dir
}

// Verify checks the log against the rules and the statistics against the log, as parlor verify does.
func (s *Server) Verify() {
	s.T.Helper()
	ctx, log := s.T.Context(), s.App.Store.Reader
	if _, err := verify.Log(ctx, log, app.Catalog, func(verify.Report) {}); err != nil {
		s.T.Error(err)
	}
	s.WaitForStats()
	if _, err := stats.Compare(ctx, s.Options.Data, games.All.Schema(), log, nil); err != nil {
		s.T.Error(err)
	}
}

// RewriteFirstEvent gives a stream's first event the data of an SQL expression, while the server is stopped.
func (s *Server) RewriteFirstEvent(stream, data string) {
	s.T.Helper()
	s.WaitForStats()
	s.Stop()
	db, err := sql.Open("sqlite", eventstore.DSN(filepath.Join(s.Options.Data, eventstore.FileName), ""))
	if err != nil {
		s.T.Fatal(err)
	}
	rewrite := "DROP TRIGGER events_never_change; UPDATE events SET data = " + data + " WHERE stream = ? AND version = 1" //nolint:gosec // The test wrote it.
	_, err = db.ExecContext(s.T.Context(), rewrite, stream)
	if err := errors.Join(err, db.Close()); err != nil {
		s.T.Fatal(err)
	}
	s.Start()
}
