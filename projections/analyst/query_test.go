package analyst_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"parlor/domain"
	"parlor/projections/analyst"
)

const endless = "WITH RECURSIVE r(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM r) "

func TestReadsWork(t *testing.T) {
	f := newFixture(t)
	f.fillChoices(300)
	for query, want := range map[string]string{
		"select COUNT(*) from CHOICES":                                              "300",
		"SELECT count(*) FROM main.choices;":                                        "300",
		"-- it's; a note\n/* ; */ SELECT 1 -- ;\n ; ; -- done; really\n/* unclosed": "1",
		"SELECT ';', 'it''s;' AS \"a;b\", 2 AS [c;d], 3 AS `e;f` -- no line end":    "; it's; 2 3",
		"\ufeffSELECT\u00a01,\r\n'é\u00a0鸭';\u200b":                                 "1 é\u00a0鸭",
		"VALUES (1), (2)": "1 | 2",
		"SELECT seat FROM choices WHERE round = 1 ORDER BY seat DESC LIMIT 3":                                  "99 | 98 | 97",
		"SELECT count(*) FROM choices a JOIN choices b USING (seat) WHERE a.round = 0":                         "300",
		"WITH _mine AS MATERIALIZED (SELECT DISTINCT round FROM choices) SELECT count(*) FROM _mine":           "3",
		"WITH RECURSIVE r(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM r LIMIT 4) SELECT count(*) FROM r":       "4",
		"SELECT round, sum(count(*)) OVER (ORDER BY round) FROM choices GROUP BY round":                        "0 100 | 1 200 | 2 300",
		"SELECT count(*) FILTER (WHERE choice LIKE 'D%'), sqrt(16), date('2027-01-31', '+1 day') FROM choices": "100 4 2027-02-01",
		`SELECT json_object('a', 7) ->> 'a'`:                                                                   "7",
		"SELECT count(*) FROM votes WHERE player_id = 'uses a hidden index'":                                   "0",
	} {
		if got := line(f.ask(query).Rows); got != want {
			t.Errorf("%s\n got %s\nwant %s", query, got, want)
		}
	}
	if plan := line(f.ask("/* why slow? */ explain query plan SELECT * FROM choices").Rows); !strings.Contains(plan, "SCAN choices") {
		t.Errorf("the plan is %q", plan)
	}
}

func TestResultAsJSON(t *testing.T) {
	f := newFixture(t)
	for query, want := range map[string]string{
		"SELECT 1 AS a, 2 AS a, 1+ 2": `["a","a","1+ 2"],"rows":[[1,2,3]]`,
		"SELECT id FROM matches":      `["id"],"rows":[]`,
		"SELECT 1e999 a, -1e999 b, 1e999 - 1e999 c, x'00ff' d, x'' e, 9223372036854775807 f, 0.1 g, 'a' || char(0) || 'b' h": `["a","b","c","d","e","f","g","h"],` +
			`"rows":[["Infinity","-Infinity",null,"x'00ff'","x''",9223372036854775807,0.1,"a\u0000b"]]`,
	} {
		got, err := json.Marshal(f.ask(query))
		want = `{"columns":` + want + `,"truncated":false,"position":0,"lag":0}`
		if err != nil || string(got) != want {
			t.Errorf("%s\n got %s (%v)\nwant %s", query, got, err, want)
		}
	}
	if got, err := json.Marshal(f.ask("SELECT CAST(x'ff' AS TEXT)")); err != nil || strings.ToValidUTF8(string(got), "") != string(got) {
		t.Errorf("broken text became %q, %v", got, err)
	}
}

func TestMistakesGetSQLitesMessage(t *testing.T) {
	f := newFixture(t)
	for query, want := range map[string]string{
		"SELEC 1":                          `near "SELEC": syntax error`,
		"SELECT 1) UNION SELECT (2":        `near ")": syntax error`,
		"SELECT * FROM":                    "incomplete input",
		"SELECT * FROM matchs":             "no such table: matchs",
		"SELECT nme FROM matches":          "no such column: nme",
		"SELECT nope(1)":                   "no such function: nope",
		"SELECT 'open; SELECT 2":           `unrecognized token: "'open; SELECT 2"`,
		"SELECT abs(-9223372036854775808)": "integer overflow",
		"SELECT 1 LIMIT 'x'":               "datatype mismatch",
	} {
		if _, err := f.Query(t.Context(), query); domain.CodeOf(err) != domain.Invalid || err.Error() != want {
			t.Errorf("%s\n got %v\nwant %s", query, err, want)
		}
	}
}

func TestOnlyTheCatalogueCanBeRead(t *testing.T) {
	f := newFixture(t)
	f.fillChoices(10)
	elsewhere := t.TempDir()
	target := filepath.Join(elsewhere, "copy.db")
	for message, queries := range map[string][]string{
		"may only read": {
			"DELETE FROM choices", "DELETE FROM choices RETURNING *", "UPDATE choices SET seat = 0", "WITH x AS (SELECT 1) DELETE FROM choices",
			"INSERT INTO choices SELECT * FROM choices", "DROP TABLE choices", "ALTER TABLE choices RENAME TO c", "CREATE TEMP TABLE t (x)",
			"CREATE VIRTUAL TABLE f USING fts5(x)", "CREATE VIEW v AS SELECT 1", "ANALYZE", "REINDEX", "BEGIN", "COMMIT", "SAVEPOINT s",
			"ATTACH '" + target + "' AS other", "ATTACH '" + filepath.Join(f.Dir, "log.db") + "' AS log", "DETACH main",
			"VACUUM", "VACUUM INTO '" + target + "'", "PRAGMA query_only = 0", "PRAGMA database_list", "EXPLAIN PRAGMA temp_store = FILE",
		},
		"may only read these tables": {
			"SELECT * FROM _checkpoint", "SELECT count(*) FROM _checkpoint", "SELECT sql FROM sqlite_master", "SELECT 1 FROM sqlite_schema",
			"SELECT * FROM (SELECT 0 AS position) JOIN _checkpoint USING (position) WHERE 0 OR (SELECT 1 FROM _checkpoint)",
			"SELECT x.position FROM (SELECT 0 AS position) x NATURAL JOIN _checkpoint",
			"WITH matches AS (SELECT * FROM _checkpoint) SELECT * FROM matches",
			"SELECT * FROM pragma_database_list", "SELECT count(*) FROM pragma_database_list", "SELECT data FROM sqlite_dbpage", "SELECT count(*) FROM dbstat",
		},
		"not available":    {"SELECT load_extension('" + target + "')", "SELECT sqlite_log(1, 'x')"},
		"second statement": {"SELECT 1; SELECT 2", "SELECT 1;/**/DELETE FROM choices", "SELECT '--'; DROP TABLE choices"},
		"parameter":        {"SELECT ?", "SELECT :name", "SELECT ?1", "SELECT $a(') ; SELECT 2 --'"},
		"is empty":         {"", " ; ", "-- nothing"},
		"NUL":              {"SELECT 1\x00; SELECT 2"},
	} {
		for _, query := range queries {
			f.refuses(query, message)
		}
	}
	if files, _ := os.ReadDir(elsewhere); len(files) > 0 || line(f.ask("SELECT count(*), sum(seat) FROM choices").Rows) != "10 45" {
		t.Errorf("something was written: %v", files)
	}
}

func TestSizesAreBounded(t *testing.T) {
	f := newFixture(t)
	for limit, truncated := range map[int]bool{analyst.MaxRows: false, analyst.MaxRows + 1: true, -1: true} {
		got := f.ask(fmt.Sprint(endless, "SELECT n FROM r LIMIT ", limit))
		if len(got.Rows) != analyst.MaxRows || got.Truncated != truncated || got.Rows[analyst.MaxRows-1][0].String() != "1000" {
			t.Errorf("LIMIT %d gave %d rows, truncated %v", limit, len(got.Rows), got.Truncated)
		}
	}
	wide := f.ask(endless + "SELECT CAST(zeroblob(60000) AS TEXT) FROM r")
	if encoded, _ := json.Marshal(wide.Rows); !wide.Truncated || len(wide.Rows) == 0 || len(encoded) > analyst.MaxResultBytes {
		t.Errorf("wide rows gave %d bytes, truncated %v", len(encoded), wide.Truncated)
	}
	f.ask(fmt.Sprintf("SELECT zeroblob(%d)", analyst.MaxValueBytes))
	f.refuses(fmt.Sprintf("SELECT zeroblob(%d)", analyst.MaxValueBytes+1), "too big: the most is 65536 bytes")
	f.refuses("SELECT randomblob(1e9)", "too big")
	f.refuses("WITH RECURSIVE r(s) AS (SELECT 'x' UNION ALL SELECT s || s FROM r) SELECT max(length(s)) FROM r", "too big")
	f.refuses("SELECT 1"+strings.Repeat(" ", analyst.MaxSQLBytes), "the most is 32768")
	f.refuses("SELECT 1"+strings.Repeat(",1", analyst.MaxColumns), "too many columns")
	f.refuses("SELECT 'a' LIKE '"+strings.Repeat("%", analyst.MaxPatternBytes+1)+"'", "too complex")
}

func TestMemoryIsBounded(t *testing.T) {
	t.Parallel()
	if testing.Short() {
		t.Skip("it fills the memory of queries")
	}
	f := newFixture(t)
	// SQLite merges these subqueries into one expression of some millions of terms.
	nested := "SELECT seat AS x FROM choices"
	for range 5 {
		nested = "SELECT max(x" + strings.Repeat(", x", 19) + ") AS x FROM (" + nested + ")"
	}
	sorted := "WITH RECURSIVE r(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM r LIMIT %d) SELECT n, zeroblob(60000) FROM r ORDER BY -n"
	for query, fits := range map[string]bool{nested: false, fmt.Sprintf(sorted, 3000): false, fmt.Sprintf(sorted, 1000): true} {
		if err := f.QueryWithoutDeadline(t.Context(), query); fits != (err == nil) || !fits && !strings.Contains(err.Error(), "128 MiB of memory") {
			t.Errorf("%.120s: got %v", query, err)
		}
	}
}

func TestEndlessQueriesAreStoppedAndGiveUpTheirPlace(t *testing.T) {
	t.Parallel()
	if testing.Short() {
		t.Skip("it waits for queries to be stopped")
	}
	f := newFixture(t)
	var running sync.WaitGroup
	running.Go(func() { f.refuses(endless+"SELECT count(*) FROM r", "over 2 seconds") })
	running.Go(func() { f.refuses(endless+"SELECT n FROM r WHERE n < 3", "over 2 seconds") }) // It has a first row at once.
	running.Wait()
	f.awaitIdle()

	ctx, hangUp := context.WithCancel(t.Context())
	running.Go(func() {
		if _, err := f.Query(ctx, endless+"SELECT count(*) FROM r"); !errors.Is(err, context.Canceled) {
			t.Errorf("hanging up gave %v", err)
		}
	})
	f.await("the query to start", func() bool { return f.Running() == 1 })
	hangUp()
	running.Wait()
	f.awaitIdle()
}

func TestACrowdWaitsAndTheRestAreRefused(t *testing.T) {
	f := newFixture(t)
	release := f.Occupy()
	errs := make(chan error)
	for range analyst.MaxWaiting + 1 {
		go func() {
			_, err := f.Query(t.Context(), "VALUES (1)")
			errs <- err
		}()
	}
	if err := <-errs; domain.CodeOf(err) != domain.Unavailable {
		t.Errorf("one too many got %v", err)
	}
	release()
	served := 0
	for range analyst.MaxWaiting {
		if <-errs == nil {
			served++
		}
	}
	if served <= analyst.MaxQueries { // On a slow machine the last may give up.
		t.Errorf("only %d of those who waited were served", served)
	}
}

func TestADamagedFileIsNotTheAnalystsMistake(t *testing.T) {
	f := newFixture(t)
	f.write("DROP TABLE _checkpoint")
	_, err := f.Query(t.Context(), "SELECT 1")
	if refusal, ok := errors.AsType[*domain.Refusal](err); !ok || refusal.Code != domain.Unavailable || strings.Contains(refusal.Message, "_checkpoint") {
		t.Errorf("got %v", err)
	}
}

func TestAQueryThatMeetsDamageHasTheFileRebuilt(t *testing.T) {
	f := newFixture(t)
	f.fillChoices(300)
	f.write("PRAGMA writable_schema = 1; UPDATE sqlite_schema SET rootpage = 1000000 WHERE name = 'choices'")
	if _, err := f.Query(t.Context(), "SELECT count(*) FROM choices"); domain.CodeOf(err) != domain.Unavailable {
		t.Fatalf("got %v", err)
	}
	f.await("the rebuild", func() bool {
		result, err := f.Query(t.Context(), "SELECT count(*) FROM choices")
		return err == nil && line(result.Rows) == "0"
	})
}
