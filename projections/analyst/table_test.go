package analyst_test

import (
	"bytes"
	"database/sql"
	"fmt"
	"io"
	"log/slog"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"parlor/domain"
	"parlor/projections/analyst"
	"parlor/projections/internal/party"
)

func (f *fixture) selection(table, query string) analyst.Selection {
	f.Helper()
	parameters, err := url.ParseQuery(query)
	f.check(err)
	s, err := f.Select(table, parameters)
	f.check(err)
	return s
}

func (f *fixture) page(table, query string) analyst.Page {
	f.Helper()
	page, err := f.Page(f.Context(), f.selection(table, query))
	f.check(err)
	return page
}

func (f *fixture) export(table, query string, format analyst.Format) string {
	f.Helper()
	var file strings.Builder
	f.check(f.Export(f.Context(), f.selection(table, query), format, &file))
	return file.String()
}

func TestPagesAndExportsAgreeWithSQL(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	f.fillChoices(4500)
	for filter, where := range map[string]string{
		"seat__lt=20":      "seat < 20",
		"response_ms=4498": "response_ms = 4498",
		"response_ms__gte=1990&response_ms__lte=2010": "response_ms BETWEEN 1990 AND 2010",
		"match_no=3&match_no=0&choice=duck":           "match_no IN (0, 3) AND choice = 'duck'",
		"match_no__gt=1&match_no__lt=3.5&round=9":     "match_no IN (2, 3) AND round = 9",
		"MATCH_NO=+2+&timed_out=TRUE":                 "match_no = 2 AND timed_out",
		"response_ms__null=1&choice__not=rock":        "response_ms IS NULL AND choice = 'duck'",
		"response_ms__null=false&seat__gte=98":        "seat = 98",
		"response_ms__not=8&seat=8&seat=9":            "seat IN (8, 9) AND response_ms IS NOT 8",
		"choice=" + url.QueryEscape("x' OR 1=1 --"):   "false",
	} {
		want := f.ask("SELECT * FROM choices WHERE " + where)
		var got [][]analyst.Value
		for cursor := new(""); cursor != nil; {
			page := f.page("choices", filter+"&limit=300&cursor="+*cursor)
			got = append(got, page.Rows...)
			cursor = page.Next
		}
		if want.Truncated || line(got) != line(want.Rows) {
			t.Errorf("%s: pages hold %d rows, SQL finds %d", filter, len(got), len(want.Rows))
		}
		var file strings.Builder
		f.check(want.WriteCSV(&file))
		if f.export("choices", filter, analyst.CSV) != file.String() {
			t.Errorf("%s: the export differs from SQL", filter)
		}
	}
	for query, want := range map[string]int{"": 4500, "limit=2001": 2001, "cursor=" + *f.page("choices", "").Next: 4400} {
		if got := strings.Count(f.export("choices", query, analyst.NDJSON), "\n"); got != want {
			t.Errorf("%q exported %d rows, want %d", query, got, want)
		}
	}
}

func TestTheLastCursorLeadsToLaterRows(t *testing.T) {
	f := newFixture(t)
	f.write("INSERT INTO word_pairs VALUES (1, 'tea', 'coffee', NULL)")
	first := f.page("word_pairs", "limit=1")
	f.write("INSERT INTO word_pairs VALUES (2, 'cat', 'dog', 'normal')")
	if later := f.page("word_pairs", "cursor="+first.Cursor); first.Next != nil || line(later.Rows) != "2 cat dog normal" {
		t.Errorf("got %+v, then %+v", first, later)
	}
}

func TestBadSelectionsNameTheirFault(t *testing.T) {
	f := newFixture(t)
	f.fillChoices(2)
	for query, want := range map[string]string{
		"gme=ducks": "gme is not a column of rounds", "round=one": "round must be a number", "round=NaN": "round must be a number",
		"round__near=1": "unknown ending", "limit=0": "limit must be", "limit=1&limit=2": "more than once", "limit=1001": "the most for a page is 1000",
		"cursor=!": "cursor is not", "cursor=" + f.page("choices", "").Cursor: "cursor is not",
		strings.Repeat("round=1&", analyst.MaxFilterValues+1): "over 200 values",
	} {
		parameters, _ := url.ParseQuery(query)
		s, err := f.Select("rounds", parameters)
		if err == nil {
			_, err = f.Page(t.Context(), s)
		}
		if domain.CodeOf(err) != domain.Invalid || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40s: got %v, want %q", query, err, want)
		}
	}
	f.page("rounds", strings.Repeat("match_no__gte=1&", analyst.MaxFilterValues))
	if _, err := f.Select("_checkpoint", nil); domain.CodeOf(err) != domain.NotFound {
		t.Errorf("a hidden table gave %v", err)
	}
	for _, table := range party.Games.Schema().Tables {
		f.page(table.Name, "")
		for _, name := range table.ColumnNames() {
			if name == "limit" || name == "cursor" || strings.Contains(name, "__") {
				t.Errorf("%s.%s cannot be filtered on", table.Name, name)
			}
		}
	}
}

func TestFormats(t *testing.T) {
	f := newFixture(t)
	f.write(`INSERT INTO word_pairs VALUES (1, '=1+1', '茶, "thé"', NULL)`)
	for format, want := range map[analyst.Format]string{
		analyst.CSV:    "\ufeffmatch_no,normal_word,undercover_word,winner\r\n1,'=1+1,\"茶, \"\"thé\"\"\",\r\n",
		analyst.NDJSON: `{"match_no":1,"normal_word":"=1+1","undercover_word":"茶, \"thé\"","winner":null}` + "\n",
	} {
		if got := f.export("word_pairs", "", format); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

// watcher calls a function whenever it is written to.
type watcher func()

func (w watcher) Write(p []byte) (int, error) {
	w()
	return len(p), nil
}

func TestASlowExportHoldsNoTransactionAndNoticesARebuild(t *testing.T) {
	f := newFixture(t)
	f.fillChoices(2500)
	f.write("UPDATE _checkpoint SET position = 9")
	rebuilt := false
	err := f.Export(t.Context(), f.selection("choices", ""), analyst.CSV, watcher(func() {
		if !rebuilt {
			f.write("DELETE FROM choices; UPDATE _checkpoint SET position = 0; PRAGMA wal_checkpoint(TRUNCATE)")
			if wal, err := os.Stat(f.stats.Path() + "-wal"); err != nil || wal.Size() > 0 {
				t.Errorf("the export holds up erasure: %v", err)
			}
		}
		rebuilt = true
	}))
	if domain.CodeOf(err) != domain.Unavailable {
		t.Errorf("a cut-off export ended with %v", err)
	}
}

func TestDownloadIsOneCleanSnapshot(t *testing.T) {
	f := newFixture(t)
	f.fillChoices(500)
	f.write("INSERT INTO word_pairs VALUES (1, 'forgotten', 'word', NULL); DELETE FROM word_pairs")
	var file []byte
	f.check(f.Download(t.Context(), func(d analyst.Download) (err error) {
		f.write("DELETE FROM choices")
		file, err = io.ReadAll(d)
		if int64(len(file)) != d.Bytes {
			t.Errorf("announced %d bytes, sent %d", d.Bytes, len(file))
		}
		return err
	}))
	path := filepath.Join(t.TempDir(), "copy.db")
	f.check(os.WriteFile(path, file, 0o600))
	db, err := sql.Open("sqlite", path)
	f.check(err)
	defer db.Close()
	var got string
	f.check(db.QueryRow(`SELECT concat_ws(' ', (SELECT count(*) FROM choices), (SELECT count(*) FROM sqlite_schema),
		(SELECT * FROM pragma_integrity_check), (SELECT * FROM pragma_journal_mode))`).Scan(&got))
	if want := fmt.Sprint("500 ", len(party.Games.Schema().Tables)+1, " ok delete"); got != want || bytes.Contains(file, []byte("forgotten")) {
		t.Errorf("got %q, want %q and no deleted row", got, want)
	}

	copies := func() []string {
		names, _ := filepath.Glob(f.stats.Path() + ".download-*")
		return names
	}
	left := copies()
	f.check(os.WriteFile(f.stats.Path()+".download-crashed", nil, 0o600))
	analyst.NewService(f.stats, slog.New(slog.DiscardHandler))
	if len(slices.Concat(left, copies())) > 0 {
		t.Errorf("copies were left: %v, %v", left, copies())
	}
}

// The live heap during an export should not grow with the table.
func BenchmarkExportMemory(b *testing.B) {
	peak := func(rows int) (most uint64) {
		f := newFixture(b)
		writes := 0
		f.fillChoices(rows)
		f.check(f.Export(b.Context(), f.selection("choices", ""), analyst.CSV, watcher(func() {
			writes++
			if writes%20 == 0 {
				var memory runtime.MemStats
				runtime.GC()
				runtime.ReadMemStats(&memory)
				most = max(most, memory.HeapAlloc)
			}
		})))
		return most
	}
	for b.Loop() {
		small := peak(10_000)
		b.ReportMetric(float64(peak(1_000_000))/float64(small), "heap-for-100x-rows")
	}
}
